package capture

import (
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"rea/capture/internal/procs"
	"rea/evidence"
	"rea/internal/desktop/x11"
)

// maxListed bounds each list of a session, so that a long one keeps its checkpoints fast.
const maxListed = 1000

// A logbook gathers what the watchers see. It is safe for concurrent use.
type logbook struct {
	mu          sync.Mutex
	session     evidence.Session
	limitations []string
	// windows and processes give the place in the session's lists of each that is still there.
	windows   map[uint32]int
	processes map[int]int
	opened    map[string]evidence.OpenedFile
	mapped    map[string]bool
	// loaded are the files outside the watched trees that the application used. Those that it ran in a terminal are true.
	loaded map[string]bool
	// launchMade are the entries of the places that were made before a main window opened.
	launchMade []string
}

func newLogbook() *logbook {
	return &logbook{
		session: evidence.Session{StartedAt: time.Now(), EndReason: evidence.EndInterrupted, Cleanup: cleanupNone},
		windows: map[uint32]int{}, processes: map[int]int{},
		opened: map[string]evidence.OpenedFile{}, mapped: map[string]bool{}, loaded: map[string]bool{},
	}
}

// at converts a time to the session's clock.
func (l *logbook) at(t time.Time) int64 { return t.Sub(l.session.StartedAt).Milliseconds() }
func (l *logbook) now() int64           { return l.at(time.Now()) }

func (l *logbook) edit(change func(*evidence.Session)) {
	l.mu.Lock()
	defer l.mu.Unlock()
	change(&l.session)
}

// read returns a copy of the session so far, and its limitations.
func (l *logbook) read() (evidence.Session, []string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	s := l.session
	s.StartedAt, s.DurationMS = s.StartedAt.UTC(), l.now()
	s.Processes, s.Windows = slices.Clone(s.Processes), slices.Clone(s.Windows)
	s.OpenedFiles = slices.SortedFunc(maps.Values(l.opened), func(a, b evidence.OpenedFile) int { return strings.Compare(a.Path, b.Path) })
	return s, slices.Clone(l.limitations)
}

func (l *logbook) addLimitation(message string) (isNew bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if isNew = !slices.Contains(l.limitations, message); isNew {
		l.limitations = append(l.limitations, message)
	}
	return isNew
}

func (l *logbook) hasWindow(id uint32) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	_, ok := l.windows[id]
	return ok
}

func (l *logbook) addWindow(event x11.Event, program string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	at, seen := l.at(event.Time), event.Window
	i, known := l.windows[seen.ID]
	if !known {
		if i = len(l.session.Windows); i == maxListed {
			return
		}
		l.windows[seen.ID], l.session.Windows = i, append(l.session.Windows, evidence.Window{ID: seen.ID, Program: program, OpenedMS: at})
		l.session.FirstWindowMS = new(l.session.Windows[0].OpenedMS)
	}
	w := &l.session.Windows[i]
	w.WindowMatch, w.Type = matchOf(seen), seen.Type
	if n := len(w.Titles); n == 0 || n < maxListed && w.Titles[n-1].Title != seen.Title {
		w.Titles = append(w.Titles, evidence.Title{AtMS: at, Title: seen.Title})
	}
	if event.Kind == x11.Closed {
		w.ClosedMS = &at
		delete(l.windows, seen.ID)
	}
}

func matchOf(w x11.Window) evidence.WindowMatch {
	return evidence.WindowMatch{Class: w.Class, Instance: w.Instance}
}

// titles returns every title so far, a line each.
func (l *logbook) titles() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	var all strings.Builder
	for _, w := range l.session.Windows {
		for _, title := range w.Titles {
			all.WriteString(title.Title + "\n")
		}
	}
	return all.String()
}

// addProcess lists a process again when it has become another program.
func (l *logbook) addProcess(p procs.Process) {
	l.mu.Lock()
	defer l.mu.Unlock()
	i, known := l.processes[p.PID]
	if p.Executable != "" {
		l.loaded[p.Executable] = l.loaded[p.Executable] || p.InTerminal
	}
	if p.Executable == "" || known && l.session.Processes[i].Executable == p.Executable || len(l.session.Processes) == maxListed {
		return
	}
	l.processes[p.PID] = len(l.session.Processes)
	l.session.Processes = append(l.session.Processes, evidence.Process{
		PID: p.PID, ParentPID: p.Parent, Executable: p.Executable, Argv: p.Argv, FirstSeenMS: l.now(),
	})
}

// addOpened reports whether this is the first sight of a watched file.
func (l *logbook) addOpened(file procs.File) (isNew bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if file.Mapped {
		l.mapped[file.Path] = true
	}
	opened, known := l.opened[file.Path]
	if !known {
		if len(l.opened) == maxListed {
			return false
		}
		opened = evidence.OpenedFile{Path: file.Path, FirstSeenMS: l.now()}
	}
	opened.Written = opened.Written || file.Writable
	l.opened[file.Path] = opened
	return !known
}

func (l *logbook) wasOpened(path string) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	_, ok := l.opened[path]
	return ok
}

func (l *logbook) addLoaded(path string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if _, known := l.loaded[path]; !known {
		l.loaded[path] = false
	}
}

func (l *logbook) mappedFiles() []string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Collect(maps.Keys(l.mapped))
}

func (l *logbook) loadedFiles() map[string]bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return maps.Clone(l.loaded)
}

func (l *logbook) sawTerminal() bool {
	return slices.Contains(slices.Collect(maps.Values(l.loadedFiles())), true)
}

func (l *logbook) addMadeAtLaunch(paths []string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.launchMade = append(l.launchMade, paths...)
}

func (l *logbook) madeAtLaunch() []string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.launchMade)
}

func (l *logbook) addBusName(name string) {
	l.edit(func(s *evidence.Session) {
		if len(s.BusNames) < maxListed && !slices.Contains(s.BusNames, name) {
			s.BusNames = append(s.BusNames, name)
		}
	})
}

func (l *logbook) addDconf(key string) {
	l.edit(func(s *evidence.Session) {
		if len(s.DconfChanges) < maxListed {
			s.DconfChanges = append(s.DconfChanges, evidence.DconfChange{AtMS: l.now(), Key: key})
			s.DconfDefaults = withDefaultsNear(s.DconfDefaults, key)
		}
	})
}
