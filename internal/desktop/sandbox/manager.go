package sandbox

import (
	"context"
	_ "embed"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"
)

//go:embed manager.xml
var managerSettings []byte

// managerMenu replaces the window manager's own, from which an agent could open a terminal or end the desktop.
const managerMenu = `<openbox_menu xmlns="http://openbox.org/3.4/menu"><menu id="root-menu" label=""/></openbox_menu>`

// managerEnv spares the window manager loading animated cursors and a compose table, which no screenshot shows.
var managerEnv = append(slices.Clip(daemonEnv), "XCURSOR_THEME=core", "XCOMPOSEFILE=/dev/null")

// PrepareManager writes the window manager's settings into the folder that will be its home.
func PrepareManager(home string) error {
	dir := filepath.Join(home, ".config", "openbox")
	return errors.Join(
		os.MkdirAll(dir, 0o700),
		os.WriteFile(filepath.Join(dir, "menu.xml"), []byte(managerMenu), 0o600),
		os.WriteFile(filepath.Join(dir, "rc.xml"), managerSettings, 0o600),
	)
}

func (s *Sandbox) startManager() error {
	output, err := s.daemon(managerEnv, Openbox.Program, "--sm-disable")
	if err != nil {
		return err
	}
	go func() {
		defer closeAll(output)
		_, _ = io.Copy(io.Discard, output)
	}()
	return nil
}

// awaitManager returns once the window manager has claimed the screen. From then on a new window waits
// for it, so it can load its fonts and theme while the application loads.
func (s *Sandbox) awaitManager(ctx context.Context) error {
	for !s.conn.HasManager() {
		select {
		case <-time.After(2 * time.Millisecond):
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
	go func() { _ = s.conn.WaitManager(s.life) }() // Being asked makes it look at a window that came early.
	return nil
}

// renewManager puts a new window manager on a wiped screen, in place of one that has been killed.
func (s *Sandbox) renewManager() error {
	ctx, cancel := context.WithTimeoutCause(s.life, bootLimit, errors.New("the window manager did not start again in a minute"))
	defer cancel()
	if err := s.conn.Wipe(ctx); err != nil {
		return err
	}
	if err := s.startManager(); err != nil {
		return err
	}
	return s.awaitManager(ctx)
}
