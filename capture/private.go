package capture

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/godbus/dbus/v5"

	"rea/evidence"
	"rea/internal/desktop/sandbox"
	"rea/internal/desktop/x11"
	"rea/internal/fault"
	"rea/internal/files/memfs"
)

// privateDesktop is a sandbox, in which every window is the application's.
type privateDesktop struct{ box *sandbox.Sandbox }

func (s *Session) openPrivate(ctx context.Context) (desktop, error) {
	options := sandbox.Options{Visible: s.opts.Visible, Binds: sandbox.BindsFor(s.app.Executable.Path), Env: s.opts.Env}
	for _, argument := range s.app.Arguments {
		if !filepath.IsAbs(argument) || memfs.Under(argument, sandbox.Home) || memfs.Under(argument, "/usr") {
			continue
		}
		s.warn("%s is outside the private home, so it cannot be changed or captured; a file of --home is written '~/NAME', in quotes", argument)
		if info, err := os.Stat(argument); err == nil && info.Mode().IsRegular() {
			options.Binds = append(options.Binds, sandbox.Bind{Source: argument})
		}
	}
	box, err := sandbox.Start(ctx, options)
	if err != nil {
		return nil, err
	}
	if err := s.furnish(box.Home()); err != nil {
		return nil, errors.Join(fault.Invalid("cannot copy the starting files: %w", err).At("--home"), box.Close())
	}
	return privateDesktop{box}, nil
}

// furnish puts the starting files into the sandbox's home.
func (s *Session) furnish(home string) error {
	root, err := os.OpenRoot(home)
	if err != nil {
		return err
	}
	defer root.Close()
	if s.opts.Home != nil {
		err = s.copyHome(root)
	}
	// Every desktop session has these, and some applications keep no settings without them.
	for _, folder := range []string{".config", ".cache", ".local/share"} {
		_ = root.MkdirAll(folder, 0o700) // The starting files may have a link there.
	}
	return err
}

// copyHome copies a link as a link.
func (s *Session) copyHome(root *os.Root) error {
	return fs.WalkDir(s.opts.Home, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case !fs.ValidPath(name):
			return fault.Invalid("the name %q is not UTF-8", name).WithHint("rename it")
		case entry.IsDir():
			return root.MkdirAll(name, 0o755)
		case entry.Type().IsRegular():
			return copyFile(root, s.opts.Home, name)
		case entry.Type() != fs.ModeSymlink:
			s.warn("%q is not a file, a folder or a link, and is left out of the private home", name)
			return nil
		}
		target, err := fs.ReadLink(s.opts.Home, name)
		if err != nil {
			return err
		}
		return root.Symlink(target, name)
	})
}

func copyFile(to *os.Root, from fs.FS, name string) error {
	source, err := from.Open(name)
	if err != nil {
		return err
	}
	defer source.Close()
	info, err := source.Stat()
	if err != nil {
		return err
	}
	copied, err := to.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644|info.Mode()&0o111)
	if err != nil {
		return err
	}
	_, err = io.Copy(copied, source)
	return errors.Join(err, copied.Close())
}

func (d privateDesktop) display() string              { return d.box.Display() }
func (d privateDesktop) env() []string                { return d.box.Env() }
func (d privateDesktop) sandboxedHome() string        { return d.box.Home() }
func (d privateDesktop) dialBus() (*dbus.Conn, error) { return d.box.DialBus() }
func (d privateDesktop) close() error                 { return d.box.Close() }

func (d privateDesktop) launch(app evidence.Application) (launched, error) {
	const noSandbox = "--no-sandbox"
	argv := app.Argv
	// Electron cannot make its own sandbox inside ours.
	if len(app.Executable.ElectronMarkers) > 0 && !slices.Contains(argv, noSandbox) {
		argv = append(slices.Clone(argv), noSandbox)
	}
	process, err := d.box.Launch(argv)
	if err != nil {
		return nil, err
	}
	return privateRun{d.box, process}, nil
}

type privateRun struct {
	box     *sandbox.Sandbox
	process *sandbox.Process
}

func (r privateRun) pid() int            { return r.process.Pid() }
func (r privateRun) pids() []int         { return r.process.Pids() }
func (r privateRun) hasPID(pid int) bool { return r.process.HostPid(pid) != 0 }
func (privateRun) owns(x11.Window) bool  { return true }
func (r privateRun) busy() bool          { return r.box.Busy() }
func (r privateRun) stderr() string      { return r.process.Output() }

func (r privateRun) gone() bool {
	select {
	case <-r.process.Done():
		return true
	default:
		return false
	}
}

func (r privateRun) exit() *evidence.Exit {
	if code, exited := r.process.ExitCode(); exited {
		return &evidence.Exit{Code: &code}
	}
	return nil
}

func (r privateRun) quit(ctx context.Context) string {
	if r.gone() {
		return cleanupNone
	}
	_ = r.process.Quit(ctx) // The application has gone even if this fails.
	switch code, _ := r.process.ExitCode(); syscall.Signal(code - 128) {
	case syscall.SIGTERM:
		return cleanupTerminated
	case syscall.SIGKILL:
		return cleanupKilled
	}
	return cleanupClosed
}
