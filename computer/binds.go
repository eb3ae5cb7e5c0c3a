package computer

import (
	"os"
	"path/filepath"
	"slices"

	"rea/export/bundle"
	"rea/internal/memfs"
	"rea/internal/sandbox"
)

// binds shows the sandbox an application that is installed outside the system's folders, and hides
// the bundle, with its checks and witness, where the system's folders would show it.
func (c *Computer) binds(bundleDir string) ([]sandbox.Bind, error) {
	bundleDir = realPath(bundleDir)
	binds := programBinds(c.manifest.Launch.Argv[c.manifest.Launch.Program()], bundleDir)
	shown := slices.ContainsFunc([]string{"/usr", "/etc"}, func(dir string) bool { return memfs.Under(bundleDir, dir) })
	if !shown {
		return binds, nil
	}
	var err error
	if c.scratch, err = sandbox.TempDir(); err != nil {
		return nil, err
	}
	return append(binds, sandbox.Bind{Source: c.scratch.Path, Target: bundleDir}), nil
}

// programBinds gives the program's folder, unless that would show the bundle or any of the user's
// home: a stranger's bundle chooses the program. Then it gives the program's file alone.
func programBinds(program, bundleDir string) []sandbox.Bind {
	if memfs.Under(program, bundle.Home) {
		return nil
	}
	userHome, _ := os.UserHomeDir()
	if program == os.Getenv(bundle.ProgramVariable) {
		userHome = "" // The user chose this one.
	}
	if !filepath.IsAbs(program) {
		program = filepath.Join("/usr/bin", filepath.Base(program)) // A vendor's package links from there into /opt.
	}
	binds := sandbox.BindsFor(filepath.Clean(program))
	for _, bind := range binds {
		folder := realPath(bind.Source)
		for _, private := range []string{bundleDir, realPath(userHome)} {
			if private != "" && (memfs.Under(private, folder) || memfs.Under(folder, private)) {
				return []sandbox.Bind{{Source: program}}
			}
		}
	}
	return binds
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
