package capture

import (
	"cmp"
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
	"rea/evidence/role"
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
	// windowed are the processes of its windows. One that the bus started is none of its descendants.
	windowed []int
}

func (s *Session) launch() error {
	layout, home := s.places, cmp.Or(s.desktop.sandboxedHome(), s.host.Home)
	before := layout.entries(home)
	started, err := s.desktop.launch(s.app)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(s.life)
	r := &run{launched: started, ready: make(chan struct{}), stopWatching: cancel}
	s.run.Store(r)
	s.log.edit(func(session *evidence.Session) { session.LaunchPID = r.pid() })
	r.watchers.Go(func() { s.followProcesses(ctx, r) })
	r.watchers.Go(func() {
		s.awaitMain(ctx, r, func() []string {
			return slices.DeleteFunc(layout.entries(home), func(path string) bool { return slices.Contains(before, path) })
		})
	})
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
	if !s.mayExit.Load() {
		s.end(errExited)
	}
}

func (s *Session) sample(r *run, thorough bool) {
	r.sampling.Lock()
	defer r.sampling.Unlock()
	r.windowed = slices.DeleteFunc(r.windowed, func(pid int) bool { return !procs.Beside(pid, r.pid()) })
	pids := r.pids()
	for _, pid := range r.windowed {
		if !slices.Contains(pids, pid) {
			pids = append(pids, pid)
		}
	}
	for _, process := range r.sampler.Sample(pids, thorough) {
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

// awaitMain waits for the main window. made lists the places that the launch has made.
func (s *Session) awaitMain(ctx context.Context, r *run, made func() []string) {
	main, err := s.conn.WaitMain(ctx, r.owns, r.busy)
	if err != nil {
		return
	}
	r.main = main
	s.log.addMadeAtLaunch(made())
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
			switch {
			case s.log.hasWindow(event.Window.ID):
				s.log.addWindow(event, "")
			case event.Kind != x11.Closed && r != nil && r.owns(event.Window):
				s.log.addWindow(event, s.follow(r, event.Window))
			default:
				continue
			}
			s.keepNamedIn(event.Window.Title)
		}
		s.end(errDisplayLost)
	}()
	return nil
}

// follow has a new window's process sampled, and returns its program or "".
func (s *Session) follow(r *run, w x11.Window) string {
	pid := r.pidOf(w)
	if pid == 0 {
		return ""
	}
	if s.opts.Private {
		r.sampling.Lock()
		r.windowed = append(r.windowed, pid)
		r.sampling.Unlock()
	}
	return strings.ToValidUTF8(programOf(procs.Identify(pid)), "")
}

// keepBesideWritten keeps the opened files in the places that the application writes to. One of them says which profile it uses.
func (s *Session) keepBesideWritten() {
	session, _ := s.log.read()
	written := role.WrittenPlaces(&evidence.Result{Host: s.host, Session: session})
	s.tree.KeepOpened(func(path string) bool {
		return slices.ContainsFunc(written, func(place string) bool { return memfs.Under(s.short(path), place) })
	})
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
