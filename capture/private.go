package capture

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"github.com/godbus/dbus/v5"

	"rea/capture/internal/bus"
	"rea/capture/internal/procs"
	"rea/evidence"
	"rea/internal/desktop/sandbox"
	"rea/internal/desktop/x11"
	"rea/internal/fault"
	"rea/internal/files/memfs"
	"rea/internal/host/launchline"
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
			if s.opts.repeats == nil {
				s.app.OutsideFiles = append(s.app.OutsideFiles, argument)
			}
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
	if err == nil {
		err = s.layOut(root)
	}
	// Every desktop session has these, and some applications keep no settings without them.
	for _, folder := range []string{".config", ".cache", ".local/share"} {
		_ = root.MkdirAll(folder, 0o700) // The starting files may have a link there.
	}
	return err
}

// layOut adds what plain files do not carry: empty folders, links and modes.
func (s *Session) layOut(root *os.Root) error {
	layout, err := s.layout()
	// Backwards, so that a folder's own mode cannot be in the way of what is inside it.
	for _, name := range slices.Backward(slices.Sorted(maps.Keys(layout))) {
		entry := layout[name]
		switch entry.Type {
		case evidence.TypeDirectory:
			err = errors.Join(err, root.MkdirAll(name, 0o755), root.Chmod(name, fs.FileMode(entry.Mode).Perm()|0o700))
		case evidence.TypeFile:
			_ = root.Chmod(name, fs.FileMode(entry.Mode).Perm()) // Its bytes may not have been kept.
		case evidence.TypeSymlink:
			if entry.Target != "" {
				err = errors.Join(err, root.MkdirAll(path.Dir(name), 0o755), root.Symlink(entry.Target, name))
			}
		}
	}
	return err
}

// layout returns the entries that the home is to have, by name.
func (s *Session) layout() (map[string]evidence.Entry, error) {
	c := s.opts.repeats
	if c == nil {
		return s.opts.Layout, nil
	}
	seed, err := c.State(evidence.CheckpointSeed)
	if err != nil {
		return nil, err
	}
	listing, err := seed.Listing()
	layout := map[string]evidence.Entry{}
	for file, entry := range listing {
		if name, ok := c.HomePath(file); ok {
			layout[name] = entry
		}
	}
	return layout, err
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
			return copyFolder(root, entry, name)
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

// copyFolder and copyFile keep a mode, but that the owner may write: starting files often lie on a read-only shelf.
func copyFolder(to *os.Root, from fs.DirEntry, name string) error {
	info, err := from.Info()
	if err != nil || name == "." {
		return err
	}
	return errors.Join(to.MkdirAll(name, 0o755), to.Chmod(name, info.Mode().Perm()|0o700))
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
	copied, err := to.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(copied, source)
	return errors.Join(err, copied.Chmod(info.Mode().Perm()|0o600), copied.Close())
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
	if app.WorkingDirectory != sandbox.Home {
		argv = launchline.InFolder(app.WorkingDirectory, argv)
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

func (r privateRun) pidOf(w x11.Window) int {
	if w.Pid == 0 {
		return 0
	}
	return procs.Outer(w.Pid, r.pid())
}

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
	defer r.endServices(ctx)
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

// endAll asks each of the processes that it is given to end, and waits for them.
const endAll = `kill "$@"; for pid; do while kill -0 "$pid"; do sleep 0.02; done; done`

// endServices ends what the bus started for the application. A settings service may hold changes that it has not
// written yet: they belong in the next checkpoint, and must not outlive it in the service's memory.
func (r privateRun) endServices(ctx context.Context) {
	const patience = 5 * time.Second
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	conn, err := r.box.DialBus()
	if err != nil {
		return // With the bus gone, so are its services.
	}
	defer conn.Close()
	if pids := bus.Services(ctx, conn); pids != nil {
		_ = r.box.Run(ctx, append([]string{"sh", "-c", endAll, "sh"}, pids...), sandbox.Streams{}) // One that stays is left.
	}
}
