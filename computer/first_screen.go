package computer

import (
	"context"
	"sync/atomic"
)

// A firstScreen is the work of steadying a new window. It goes on behind a boot or a reset,
// whose caller may want only the files, and whoever wants the screen waits for it.
type firstScreen struct{ work atomic.Pointer[steadying] }

type steadying struct {
	cancel context.CancelFunc
	done   chan struct{}
}

func (f *firstScreen) begin(steady func(context.Context)) {
	ctx, cancel := context.WithCancel(context.Background())
	work := &steadying{cancel, make(chan struct{})}
	f.work.Store(work)
	go func() {
		steady(ctx)
		f.work.Store(nil)
		cancel()
		close(work.done)
	}()
}

func (f *firstScreen) underWay() bool { return f.work.Load() != nil }

func (f *firstScreen) wait(ctx context.Context) {
	if work := f.work.Load(); work != nil {
		select {
		case <-work.done:
		case <-ctx.Done():
		}
	}
}

func (f *firstScreen) abandon() {
	if work := f.work.Load(); work != nil {
		work.cancel()
		<-work.done
	}
}
