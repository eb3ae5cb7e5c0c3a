package computer

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"rea/export/bundle"
	"rea/internal/desktop/sandbox"
	"rea/internal/escape"
	"rea/internal/fault"
	"rea/internal/files/memfs"
)

// binds shows the sandbox an application that is installed outside the system's folders.
func (c *Computer) binds(bundleDir string) ([]sandbox.Bind, error) {
	bundleDir = realPath(bundleDir)
	binds, err := programBinds(c.manifest, bundleDir)
	if err != nil {
		return nil, err
	}
	for _, bind := range binds {
		if !memfs.Under(bind.Source, "/opt") && !usersChoice(c.manifest) {
			c.warn(fmt.Sprintf("the bundle's program is not among this machine's packages, so its computer is shown %q, read-only", bind.Source))
		}
	}
	return binds, nil
}

// confinement hides the bundle, with its checks and witness, and any copy of it, where the system's folders would show them.
func confinement(m *bundle.Manifest, bundleDir string) *sandbox.Confinement {
	return &sandbox.Confinement{
		Launch: m.Launch.Argv, Packages: append([]string{m.Application.Package}, m.Install.Packages...), Private: realPath(bundleDir),
	}
}

func programOf(m *bundle.Manifest) string { return m.Launch.Argv[m.Launch.Program()] }

// usersChoice reports whether the user has named the program. If not, a stranger may have.
func usersChoice(m *bundle.Manifest) bool { return programOf(m) == os.Getenv(bundle.ProgramVariable) }

// programBinds gives the program's folder, unless that would show the bundle or, unasked, any of a
// home. Then it gives the program's file alone.
func programBinds(m *bundle.Manifest, bundleDir string) ([]sandbox.Bind, error) {
	program := programOf(m)
	if memfs.Under(program, bundle.Home) {
		return nil, nil
	}
	if !filepath.IsAbs(program) {
		program = filepath.Join("/usr/bin", filepath.Base(program)) // A vendor's package links from there into /opt.
	}
	binds := sandbox.BindsFor(filepath.Clean(program))
	shows := func(private string) bool {
		return private != "" && slices.ContainsFunc(binds, func(bind sandbox.Bind) bool {
			folder := realPath(bind.Source)
			return memfs.Under(private, folder) || memfs.Under(folder, private)
		})
	}
	inHome := !usersChoice(m) && slices.ContainsFunc([]string{realPath(os.Getenv("HOME")), "/home", "/root"}, shows)
	if binds != nil && !usersChoice(m) && !mayShow(program, inHome, m.Install.Download) {
		return nil, fault.Invalid("the bundle names %q as its program, which may be a file of your own", program).
			WithHint("if it is the application, say so: export %s=%s", bundle.ProgramVariable, escape.Shell(program))
	}
	if inHome || shows(bundleDir) {
		return []sandbox.Bind{{Source: program}}, nil
	}
	return binds, nil
}

// mayShow reports whether a file can be taken for an application on a bundle's word. On some disks every
// document is executable, and a script in a home may hold a password, unless it is the very download.
func mayShow(program string, inHome bool, download *bundle.Download) bool {
	file, err := os.Open(program)
	if err != nil {
		return false
	}
	defer file.Close()
	head := make([]byte, 4)
	if _, err := file.ReadAt(head, 0); err != nil || !memfs.IsProgram(head) {
		return false
	}
	if isScript := head[0] == '#'; !isScript || !inHome {
		return true
	}
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return err == nil && download != nil && fmt.Sprintf("%x", hash.Sum(nil)) == download.SHA256
}

// realPath is the absolute path with links resolved, as far as that can be done.
func realPath(name string) string {
	if name == "" {
		return ""
	}
	if absolute, err := filepath.Abs(name); err == nil {
		name = absolute
	}
	if resolved, err := filepath.EvalSymlinks(name); err == nil {
		return resolved
	}
	return name
}
