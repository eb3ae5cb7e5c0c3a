// Package pool keeps computers warm, and serves episodes in them over HTTP.
package pool

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"rea/computer"
	"rea/export/bundle"
)

// ErrNoneFree means that every computer was in use for as long as the caller would wait.
var ErrNoneFree = errors.New("every computer is in use")

var errClosed = errors.New("the pool is closed")

// A Pool is a fixed number of computers. One that is given back is reset in the background, or is replaced
// by one of another bundle if somebody waits for that. A Pool is safe for concurrent use.
type Pool struct {
	options computer.Options
	life    context.Context
	stop    context.CancelFunc
	work    sync.WaitGroup

	mu      sync.Mutex
	seats   []*seat
	waiters []*waiter // in the order of their coming
}

type state int

const (
	spent state = iota // its computer was used, or it has none
	warming
	warm
	lent
)

// A seat is the place of one computer.
type seat struct {
	state state
	// bundle is what the seat holds, or is being made ready for. It is nil after a boot that failed.
	bundle   *bundle.Bundle
	computer *computer.Computer
	since    time.Time // when it became warm
}

type waiter struct {
	bundle *bundle.Bundle
	// promised is set while a computer is being made ready for this waiter.
	promised bool
	answer   chan answer
}

type answer struct {
	computer *computer.Computer
	err      error
}

// Start boots size computers, of each bundle in turn, and returns once all are warm. ctx bounds only that.
func Start(ctx context.Context, bundles []*bundle.Bundle, size int, options computer.Options) (*Pool, error) {
	p := &Pool{options: options}
	if warn := options.Warn; warn != nil {
		var given sync.Map // Every computer of a bundle has the same warnings.
		p.options.Warn = func(message string) {
			if _, again := given.LoadOrStore(message, true); !again {
				warn(message)
			}
		}
	}
	p.life, p.stop = context.WithCancel(context.Background())
	defer context.AfterFunc(ctx, p.stop)()
	failures := make([]error, size)
	for i := range size {
		s := &seat{state: warm, bundle: bundles[i%len(bundles)]}
		p.seats = append(p.seats, s)
		p.work.Go(func() { s.computer, failures[i] = p.ready(nil, s.bundle) })
	}
	p.work.Wait()
	if i := slices.IndexFunc(failures, func(err error) bool { return err != nil }); i >= 0 {
		return nil, errors.Join(failures[i], p.Close())
	}
	return p, nil
}

// Take lends a computer of a bundle, at its seed. Callers are served in the order of their coming.
// If none has come free within patience, the error is [ErrNoneFree]; one that has is waited for while it starts.
func (p *Pool) Take(ctx context.Context, b *bundle.Bundle, patience time.Duration) (*computer.Computer, error) {
	w := &waiter{bundle: b, answer: make(chan answer, 1)}
	p.change(func() { p.waiters = append(p.waiters, w) })
	for {
		pc, err := p.await(ctx, w, patience)
		if err != nil || pc.Err() == nil && pc.Exited() == nil {
			return pc, err
		}
		// It was killed while it was warm. The waiter keeps its place.
		p.change(func() {
			p.spend(pc)
			p.waiters = slices.Insert(p.waiters, 0, w)
		})
	}
}

func (p *Pool) await(ctx context.Context, w *waiter, patience time.Duration) (*computer.Computer, error) {
	timeout := time.NewTimer(patience)
	defer timeout.Stop()
	for {
		var err error
		select {
		case got := <-w.answer:
			return got.computer, got.err
		case <-timeout.C:
			err = ErrNoneFree
		case <-ctx.Done():
			err = context.Cause(ctx)
		case <-p.life.Done():
			err = errClosed
		}
		left := false
		p.change(func() {
			if i := slices.Index(p.waiters, w); i >= 0 && (!w.promised || !errors.Is(err, ErrNoneFree)) {
				p.waiters, left = slices.Delete(p.waiters, i, i+1), true
			}
		})
		if left {
			return nil, err
		}
		timeout.Reset(time.Second)
	}
}

// Return takes back a computer that Take lent, in whatever state it is.
func (p *Pool) Return(pc *computer.Computer) { p.change(func() { p.spend(pc) }) }

func (p *Pool) spend(pc *computer.Computer) {
	if s := p.find(func(s *seat) bool { return s.state == lent && s.computer == pc }); s != nil {
		s.state = spent
	}
}

// Close ends every computer, lent or not.
func (p *Pool) Close() error {
	p.change(p.stop)
	p.work.Wait()
	failures := make([]error, len(p.seats))
	for i, s := range p.seats {
		if s.computer != nil {
			p.work.Go(func() { failures[i] = s.computer.Close() })
		}
	}
	p.work.Wait()
	return errors.Join(failures...)
}

// change makes a change to the seats or the waiters, and then matches the two anew.
func (p *Pool) change(do func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if do(); p.life.Err() != nil {
		return
	}
	promised := map[*seat]bool{}
	p.waiters = slices.DeleteFunc(p.waiters, func(w *waiter) bool { return p.serve(w, promised) })
	for _, s := range p.seats {
		if s.state == spent && s.bundle != nil {
			p.prepare(s, s.bundle)
		}
	}
}

// serve gives a waiter a warm computer, and reports whether it did. Otherwise it has one made ready, if any is free.
func (p *Pool) serve(w *waiter, promised map[*seat]bool) bool {
	if s := p.find(func(s *seat) bool { return s.state == warm && s.bundle == w.bundle }); s != nil {
		s.state = lent
		w.answer <- answer{computer: s.computer}
		return true
	}
	for _, fits := range []func(*seat) bool{
		func(s *seat) bool { return s.state == warming && s.bundle == w.bundle && !promised[s] },
		func(s *seat) bool { return s.state == spent && s.bundle == w.bundle },
		func(s *seat) bool { return s.state == spent },
		func(s *seat) bool { return s.state == warm },
		// This one is replaced once it is warm.
		func(s *seat) bool { return s.state == warming && !promised[s] },
	} {
		if s := p.find(fits); s != nil {
			if promised[s], w.promised = true, true; s.state != warming {
				p.prepare(s, w.bundle)
			}
			return false
		}
	}
	w.promised = false
	return false
}

// find returns the seat that fits and has been warm for longest, or nil.
func (p *Pool) find(fits func(*seat) bool) (found *seat) {
	for _, s := range p.seats {
		if fits(s) && (found == nil || s.since.Before(found.since)) {
			found = s
		}
	}
	return found
}

// prepare makes a seat ready for a bundle, in the background.
func (p *Pool) prepare(s *seat, b *bundle.Bundle) {
	used, same := s.computer, s.bundle == b
	s.state, s.bundle, s.computer = warming, b, nil
	p.work.Go(func() {
		if used != nil && !same {
			p.discard(used)
			used = nil
		}
		pc, err := p.ready(used, b)
		p.change(func() {
			if s.state, s.computer, s.since = warm, pc, time.Now(); err != nil {
				p.fail(s, err)
			}
		})
	})
}

// fail leaves a seat empty until it is needed, so that an application that cannot start is not tried over and over.
func (p *Pool) fail(s *seat, err error) {
	if i := slices.IndexFunc(p.waiters, func(w *waiter) bool { return w.bundle == s.bundle }); i >= 0 {
		p.waiters[i].answer <- answer{err: err}
		p.waiters = slices.Delete(p.waiters, i, i+1)
	} else if p.life.Err() == nil {
		p.warn(err.Error())
	}
	s.state, s.bundle = spent, nil
}

// ready returns a computer whose first screen is drawn: the used one if it can be reset, and otherwise a new one.
func (p *Pool) ready(used *computer.Computer, b *bundle.Bundle) (*computer.Computer, error) {
	if used != nil {
		if used.Err() == nil && used.Reset(p.life) == nil && used.WaitIdle(p.life) == nil && used.Err() == nil {
			return used, nil
		}
		p.discard(used)
	}
	pc, err := computer.Boot(p.life, b, p.options)
	if err != nil {
		return nil, err
	}
	if err := errors.Join(pc.WaitIdle(p.life), pc.Exited()); err != nil {
		p.discard(pc)
		return nil, err
	}
	return pc, nil
}

func (p *Pool) discard(pc *computer.Computer) {
	if err := pc.Close(); err != nil {
		p.warn(err.Error())
	}
}

func (p *Pool) warn(message string) {
	if p.options.Warn != nil {
		p.options.Warn(message)
	}
}
