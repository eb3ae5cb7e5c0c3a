package capture

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"rea/capture/internal/bus"
	"rea/capture/internal/procs"
	"rea/evidence"
	"rea/internal/desktop/x11"
	"rea/internal/files/memfs"
)

const samplePeriod = 500 * time.Millisecond

// A run is one launch of the application, with its watchers.
type run struct {
	launched
	// ready is closed once main, the main window, is up.
	ready chan struct{}
	main  x11.Window

	stopWatching context.CancelFunc
	watchers     sync.WaitGroup
	sampling     sync.Mutex
	sampler      procs.Sampler
}

func (s *Session) launch() error {
	started, err := s.desktop.launch(s.app)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(s.life)
	r := &run{launched: started, ready: make(chan struct{}), stopWatching: cancel}
	s.run.Store(r)
	s.log.edit(func(session *evidence.Session) { session.LaunchPID = r.pid() })
	r.watchers.Go(func() { s.followProcesses(ctx, r) })
	r.watchers.Go(func() { s.awaitMain(ctx, r) })
	return nil
}

// quit ends the application on purpose, which unlike its own exit does not end the session.
func (s *Session) quit(ctx context.Context) (cleanup string) {
	r := s.run.Load()
	r.stopWatching()
	r.watchers.Wait()
	return r.quit(ctx)
}

func (s *Session) followProcesses(ctx context.Context, r *run) {
	ticker := time.NewTicker(samplePeriod)
	defer ticker.Stop()
	for !r.gone() {
		s.sample(r, false)
		select {
		case <-ticker.C:
		case <-ctx.Done():
			return
		}
	}
	s.end(errExited)
}

func (s *Session) sample(r *run, thorough bool) {
	r.sampling.Lock()
	defer r.sampling.Unlock()
	for _, process := range r.sampler.Sample(r.pids(), thorough) {
		s.log.addProcess(process)
		for _, file := range process.Files {
			file.Path = s.inRecordedHome(file.Path)
			watched := slices.ContainsFunc(s.roots, func(root string) bool { return memfs.Under(file.Path, root) })
			if !watched {
				s.log.addLoaded(file.Path)
			} else if utf8.ValidString(file.Path) && s.log.addOpened(file) {
				s.tree.Keep(file.Path)
			}
		}
	}
}

func (s *Session) awaitMain(ctx context.Context, r *run) {
	main, err := s.conn.WaitMain(ctx, r.owns, r.busy)
	if err != nil {
		return
	}
	r.main = main
	s.log.edit(func(session *evidence.Session) { session.WindowMatch = new(matchOf(main)) })
	select {
	case <-s.begun:
		s.opts.Report(Event{Kind: EventWindowOpen, Message: "the application's window is open"})
		close(r.ready)
	case <-ctx.Done():
	}
}

// rematch reads the main window's class again, since it can change as a document loads.
// If that window has closed, the one that has taken its place counts.
func (s *Session) rematch(r *run) {
	select {
	case <-r.ready:
	default:
		return
	}
	main, ok := s.conn.Window(r.main.ID)
	if !ok {
		windows, _ := s.conn.Windows()
		i := slices.IndexFunc(windows, func(w x11.Window) bool { return !w.IsDialog() && r.owns(w) })
		if i < 0 {
			return
		}
		main = windows[i]
	}
	s.log.edit(func(session *evidence.Session) { session.WindowMatch = new(matchOf(main)) })
}

func (s *Session) watchWindows() error {
	ctx, cancel := context.WithCancel(context.Background())
	events, err := x11.Watch(ctx, s.Display())
	if err != nil {
		cancel()
		return err
	}
	done := make(chan struct{})
	s.onClose(func() error { cancel(); <-done; return nil })
	go func() {
		defer close(done)
		for event := range events {
			r := s.run.Load()
			if s.log.hasWindow(event.Window.ID) || event.Kind != x11.Closed && r != nil && r.owns(event.Window) {
				s.log.addWindow(event)
				s.keepNamedIn(event.Window.Title)
			}
		}
		s.end(errDisplayLost)
	}()
	return nil
}

// keepNamedIn keeps the opened files that titles name: those are the application's documents.
func (s *Session) keepNamedIn(titles string) {
	const shortestStem = 4
	s.tree.KeepOpened(func(path string) bool {
		name := filepath.Base(path)
		stem := strings.TrimSuffix(name, filepath.Ext(name))
		return !isHidden(s.short(path)) && (strings.Contains(titles, name) || len(stem) >= shortestStem && strings.Contains(titles, stem))
	})
}

func (s *Session) watchBus() {
	conn, err := s.desktop.dialBus()
	var stop func()
	if err == nil {
		stop, err = bus.Listen(conn, bus.Listener{
			Named: func(name string, pid int) {
				if r := s.run.Load(); r != nil && r.hasPID(pid) {
					s.log.addBusName(name)
				}
			},
			Dconf: s.log.addDconf,
			Lost: func() {
				if !errors.Is(context.Cause(s.life), errDisplayLost) {
					s.limit("the session bus went away, so later bus names and dconf changes are not recorded")
				}
			},
		})
	}
	if err != nil {
		s.log.addLimitation("there was no session bus, so bus names and dconf changes are not recorded")
		return
	}
	s.onClose(func() error { stop(); return nil })
}
