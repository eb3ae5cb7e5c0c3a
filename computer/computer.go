package computer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"sync"

	"rea/computer/internal/home"
	"rea/export/bundle"
	"rea/export/runs"
	"rea/internal/desktop/sandbox"
	"rea/internal/desktop/screen"
	"rea/internal/fault"
	"rea/internal/files/memfs"
)

// DefaultBound is how much memory, and how much disk, a computer may take.
const DefaultBound = 4 << 30

// Options adjust a boot.
type Options struct {
	// Visible shows the screen in a window on the user's desktop.
	Visible bool
	// Settings hold withheld files by their variable's name, ahead of the process's environment.
	Settings map[string]string
	// Memory bounds all of the computer's processes and temporary files, and Disk its home, in bytes. Zero means
	// DefaultBound. Past either, the application is ended; its files can still be graded.
	Memory, Disk int64
	// Warn, unless nil, is told of what differs from the bundle's capture, and of an application that exits while it is served.
	Warn func(message string)
}

func (o Options) setting(variable string) (string, bool) {
	if value, ok := o.Settings[variable]; ok {
		return value, true
	}
	return os.LookupEnv(variable)
}

// A Computer is a bundle's application, running on its seed in a sandbox. It is safe for concurrent use.
type Computer struct {
	manifest  *bundle.Manifest
	installed installation
	box       *sandbox.Sandbox
	home      *home.Home
	driver    *screen.Driver
	views     *stateViews
	warn      func(message string)
	// exits is signalled whenever an application has gone, be it by our hand.
	exits chan struct{}

	mu          sync.RWMutex     // held while the application is stopped and started
	app         *sandbox.Process // nil once stopped
	firstScreen firstScreen
}

// Boot starts a computer, and returns once the application's main window is up. ctx bounds only the boot.
func Boot(ctx context.Context, b *bundle.Bundle, options Options) (*Computer, error) {
	if options.Warn == nil {
		options.Warn = func(string) {}
	}
	manifest := b.Manifest
	manifest.Launch = manifest.LocalLaunch()
	c := &Computer{
		manifest: &manifest, installed: newInstallation(&manifest), views: newStateViews(b),
		warn: options.Warn, exits: make(chan struct{}, 1),
	}
	if err := c.boot(ctx, b, options); err != nil {
		return nil, errors.Join(err, c.Close())
	}
	return c, nil
}

func (c *Computer) boot(ctx context.Context, b *bundle.Bundle, options Options) (err error) {
	if err := c.installed.require(); err != nil {
		return err
	}
	go c.installed.describe() // Reading dpkg's database takes a while, and so does the X server.
	binds, err := c.binds(b.Dir)
	if err != nil {
		return err
	}
	c.box, err = sandbox.Start(ctx, sandbox.Options{
		Visible: options.Visible, Binds: binds, Confinement: confinement(c.manifest, b.Dir),
		Bounds: sandbox.Bounds{Memory: cmp.Or(options.Memory, DefaultBound), Disk: cmp.Or(options.Disk, DefaultBound)},
	})
	if err != nil {
		return err
	}
	if c.home, err = home.New(c.box.Home(), b, options.setting); err != nil {
		return err
	}
	if warning := c.installed.warning(); warning != "" {
		c.warn(warning)
	}
	for _, w := range c.home.Lacking() {
		c.warn(fmt.Sprintf("%s is not set, so the application starts without the withheld file ~/%s", w.Variable, w.File))
	}
	if c.driver, err = screen.Open(c.box.Display()); err != nil {
		return err
	}
	c.driver.Follow(c.box.Busy)
	if err := c.home.Reset(); err != nil {
		return err
	}
	if err = c.launch(ctx); err == nil && c.app.StartedInTray() {
		c.warn("the application starts in the system tray, and showed its window when it was launched again; agentenv launches it only once")
	}
	return err
}

// Reset gives the application a new home with the seed in it, and returns once it is ready again.
func (c *Computer) Reset(ctx context.Context) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	err := c.reset(ctx)
	return cmp.Or(c.Err(), err)
}

func (c *Computer) reset(ctx context.Context) error {
	if err := c.stop(); err != nil {
		return err
	}
	if err := c.home.Reset(); err != nil {
		return err
	}
	return c.launch(ctx)
}

// Add closes the application, writes files under its owned paths, and starts it again. Files that
// are refused change nothing; any later failure is followed by a reset.
func (c *Computer) Add(ctx context.Context, files fs.FS) error {
	added, err := memfs.Load(files)
	if err != nil {
		return err
	}
	if err := c.home.Accepts(added); err != nil {
		return err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if err := c.add(ctx, added); err != nil {
		err = errors.Join(err, c.reset(ctx))
		return cmp.Or(c.Err(), err)
	}
	return nil
}

func (c *Computer) add(ctx context.Context, files memfs.Files) error {
	// The home is kept, so the application gets the chance to leave it in good order.
	if c.app != nil {
		if err := c.app.Quit(ctx); err != nil {
			return err
		}
	}
	if err := c.stop(); err != nil {
		return err
	}
	if err := c.home.Add(files); err != nil {
		return err
	}
	return c.launch(ctx)
}

// Files returns the owned files as they are now.
func (c *Computer) Files(context.Context) (fs.FS, error) {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return c.home.Read()
}

// Digest is a fingerprint of the owned files as they are now. It costs little even if they are large.
func (c *Computer) Digest(context.Context) (string, error) {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return c.home.Digest()
}

// ErrBrokenDown means that a part of the computer itself has failed, which says nothing of the work done in it.
var ErrBrokenDown = errors.New("the computer has broken down")

// Err says why the computer can no longer be used, or is nil. An application that has exited is no
// such reason: its files can still be graded, and a reset starts it again.
func (c *Computer) Err() error {
	if err := c.box.Err(); err != nil {
		return fault.Failed("%w: %w", ErrBrokenDown, err).
			WithHint("run this again; if it was not ended on purpose, see whether this machine ran out of memory")
	}
	return nil
}

// Done is closed once the computer has broken down or been closed.
func (c *Computer) Done() <-chan struct{} { return c.box.Done() }

// Describe names the system and the application's version.
func (c *Computer) Describe() runs.Computer { return c.installed.describe() }

// Close ends the computer and removes its home.
func (c *Computer) Close() error {
	c.firstScreen.abandon()
	var err error
	if c.driver != nil {
		err = c.driver.Close()
	}
	if c.box != nil {
		err = errors.Join(err, c.box.Close())
	}
	return err
}
