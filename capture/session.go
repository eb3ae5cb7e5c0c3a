package capture

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"rea/capture/internal/tree"
	"rea/evidence"
	"rea/internal/desktop/x11"
	"rea/internal/fault"
	"rea/internal/files/atomicfs"
	"rea/internal/files/store"
	"rea/internal/host/dpkg"
)

// Session is a capture in progress. It is safe for concurrent use.
type Session struct {
	opts         Options
	dir          string
	host         evidence.Host
	resolvedHome string
	roots        []string
	places       places
	packages     *dpkg.Database
	// startingEntries are those of the places at the baseline.
	startingEntries []string

	desktop desktop
	conn    *x11.Conn
	objects *store.Writer
	tree    *tree.Tree
	log     *logbook
	run     atomic.Pointer[run]
	tracing sync.WaitGroup
	// mayExit is set while the application's exit does not end the session, as when the seed will start it again.
	mayExit atomic.Bool
	closers []func() error

	// life ends, with the reason as its cause, when the session should.
	life context.Context
	end  context.CancelCauseFunc
	// begun is closed once the baseline is reported, and done once the capture is complete.
	begun, done chan struct{}

	// mu is held through each checkpoint, and guards the rest.
	mu      sync.Mutex
	app     evidence.Application
	history evidence.History
	journal journal
	input   input
	record  evidence.Record
	err     error
}

// Start takes the baseline and launches the application. The session runs until
// Stop, the application's exit, the time limit or the end of ctx, and writes
// its capture in each case. If Start fails, it leaves nothing behind.
func Start(ctx context.Context, opts Options) (*Session, error) {
	if err := opts.complete(); err != nil {
		return nil, err
	}
	s := &Session{opts: opts, log: newLogbook(), packages: dpkg.Open(), begun: make(chan struct{}), done: make(chan struct{})}
	s.life, s.end = context.WithCancelCause(ctx)
	undo, err := s.prepare(ctx)
	if err == nil {
		err = s.begin(ctx)
	}
	if err != nil {
		s.end(err)
		if s.run.Load() != nil {
			s.quit(context.WithoutCancel(ctx))
		}
		return nil, errors.Join(err, s.close(), undo())
	}
	if app := s.app; opts.repeats == nil {
		s.tracing.Go(func() { s.traceBeside(context.WithoutCancel(ctx), app) })
	}
	timer := time.AfterFunc(opts.MaxDuration, func() { s.end(errTimeLimit) })
	context.AfterFunc(s.life, func() {
		timer.Stop()
		s.finish()
	})
	return s, nil
}

// prepare does all that can refuse a request, and returns how to remove what it wrote.
func (s *Session) prepare(ctx context.Context) (undo func() error, err error) {
	undo = func() error { return nil }
	if s.dir, err = filepath.Abs(s.opts.Output); err != nil {
		return undo, err
	}
	if err := atomicfs.Vacant(s.opts.Output); err != nil {
		return undo, err
	}
	if s.host, err = describeHost(s.opts.Private); err != nil {
		return undo, err
	}
	if s.resolvedHome = s.host.Home; !s.opts.Private {
		s.resolvedHome = resolved(s.host.Home)
	}
	if s.app, err = s.resolve(ctx); err != nil {
		return undo, err
	}
	s.places = newPlaces(s.host, s.app.Names)
	if err := s.openDesktop(ctx); err != nil {
		return undo, err
	}
	return s.claimOutput()
}

func (s *Session) openDesktop(ctx context.Context) (err error) {
	if s.opts.Private {
		s.step("starting a private desktop")
		s.desktop, err = s.openPrivate(ctx)
	} else {
		s.desktop, err = openLive(s.app, s.opts.Env, s.dir)
	}
	if err != nil {
		return err
	}
	s.onClose(s.desktop.close)
	if s.conn, err = x11.Open(s.Display()); err != nil {
		return err
	}
	s.onClose(func() error { s.conn.Close(); return nil })
	s.host.Display = s.Display()
	s.host.Screen = evidence.Size{Width: s.conn.Bounds().Dx(), Height: s.conn.Bounds().Dy()}
	return nil
}

// claimOutput makes the capture's folder. Of two captures given the same one, only one can make the store in it.
func (s *Session) claimOutput() (undo func() error, err error) {
	undo = func() error { return nil }
	var made []string // innermost first
	for dir := s.dir; isMissing(dir); dir = filepath.Dir(dir) {
		made = append(made, dir)
	}
	if err := os.MkdirAll(s.dir, 0o700); err != nil {
		return undo, fault.Invalid("cannot make the capture's folder: %w", err).At("--output")
	}
	if s.objects, err = store.Create(s.dir); errors.Is(err, fs.ErrExist) {
		return undo, fault.Invalid("another capture is writing to %s", s.opts.Output).At("--output").WithHint("name a new folder")
	} else if err != nil {
		return undo, err
	}
	s.onClose(s.objects.Close)
	s.journal = journal{dir: s.dir, objects: s.objects, parameters: s.opts.parameters()}
	if s.opts.repeats != nil {
		s.journal.links = []string{s.opts.repeats.Record.ID}
	}
	return func() error {
		err := errors.Join(os.RemoveAll(filepath.Join(s.dir, store.Folder)), os.RemoveAll(filepath.Join(s.dir, evidence.RecordFile)))
		for _, dir := range made {
			_ = os.Remove(dir) // Another program may have put something there since.
		}
		return err
	}, os.Chmod(s.dir, 0o700)
}

func isMissing(name string) bool {
	_, err := os.Lstat(name)
	return errors.Is(err, fs.ErrNotExist)
}

// begin launches the application as soon as the files are listed and kept, and puts the baseline on record while it starts.
func (s *Session) begin(ctx context.Context) error {
	cfg, err := s.scope()
	if err != nil {
		return err
	}
	s.step("listing the files")
	var baseline tree.Snapshot
	if s.tree, baseline, err = tree.Watch(ctx, cfg, s.objects); err != nil {
		return err
	}
	s.roots = s.history.Roots
	s.onClose(s.tree.Close)
	s.onClose(s.closeInput)
	s.watchBus()
	if err := s.watchWindows(); err != nil {
		return err
	}
	cp := evidence.Checkpoint{Name: evidence.CheckpointBaseline, Trigger: "baseline", AtMS: s.log.now()}
	if err := s.launch(); err != nil {
		return err
	}
	if cp.Listing, err = s.tree.StoreListing(); err != nil {
		return err
	}
	cp.Links = baseline.Links
	summary, err := s.commit(cp, baseline)
	if err == nil {
		s.announce(summary)
		close(s.begun)
	}
	return err
}

func (s *Session) onClose(closer func() error) { s.closers = append(s.closers, closer) }

func (s *Session) close() (err error) {
	for _, closer := range slices.Backward(s.closers) {
		err = errors.Join(err, closer())
	}
	return err
}

// Display is the X display that the application is on.
func (s *Session) Display() string { return s.desktop.display() }

// Busy reports whether the application is at work, as against waiting for input.
func (s *Session) Busy() bool { return s.run.Load().busy() }

// Done is closed once the session has ended and its capture is written.
func (s *Session) Done() <-chan struct{} { return s.done }

// Stop takes the last checkpoints, closes the application and returns the
// capture's record. After the session has ended, it only returns that again.
func (s *Session) Stop() (evidence.Record, error) {
	s.end(errStopped)
	<-s.done
	return s.record, s.err
}

// Discard ends a private session whose capture is not wanted, without waiting for the application to agree.
func (s *Session) Discard() error {
	var err error
	if s.opts.Private {
		err = s.desktop.close()
	}
	_, _ = s.Stop() // It complains that the display has gone.
	return err
}
