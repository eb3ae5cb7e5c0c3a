package screen

import (
	"context"
	"time"
)

// What WaitIdle waits for, and for how long at most.
const (
	// leastCalm is a little over a frame at 60 Hz, which is how long a toolkit may put its drawing off.
	leastCalm = 20 * time.Millisecond
	// mostCalm is for input that caused much work. A new dialog is often filled in by timers.
	mostCalm = 150 * time.Millisecond
	// animationLimit is how long a screen may go on changing while the application is not at work.
	animationLimit = 600 * time.Millisecond
	// workLimit is how long the application may stay at work. One that has outlasted it once, as a video player
	// does, gets only animationLimit until it is next seen to rest.
	workLimit = 15 * time.Second
)

// Follow tells the driver how to see whether the application is at work. Without that, only the screen tells.
// It must be called before the driver is used.
func (d *Driver) Follow(busy func() bool) { d.busy = busy }

// LastInput is when the latest input ended, or zero if there has been none since Reset.
func (d *Driver) LastInput() time.Time {
	d.turn.Lock()
	defer d.turn.Unlock()
	return d.lastInput
}

// WaitIdle returns once the application has dealt with all input so far, and has drawn what came of it.
func (d *Driver) WaitIdle(ctx context.Context) error {
	d.turn.Lock()
	defer d.turn.Unlock()
	return d.finishInput(ctx)
}

// finishInput waits for the latest input to take effect, unless that has been seen already.
//
// An application's answer to a ping is not enough. It says that a shortcut was read, but the command
// may only have been queued, and the next key would then overtake it.
func (d *Driver) finishInput(ctx context.Context) error {
	if !d.pending {
		return nil
	}
	err := d.awaitCalm(ctx, leastCalm)
	d.pending = err != nil
	return err
}

// awaitCalm waits until nothing has run and nothing but a caret has changed for least, or for longer after much work.
func (d *Driver) awaitCalm(ctx context.Context, least time.Duration) error {
	const interval = 4 * time.Millisecond
	start, limit := time.Now(), workLimit
	if d.restless {
		limit = animationLimit
	}
	d.catchUp(ctx, limit)
	d.watcher.seen = map[uint64]bool{}
	if _, err := d.watcher.look(ctx); err != nil {
		return err
	}
	var calm, idle, worked time.Duration
	for d.restless = true; time.Since(start) < limit && idle < animationLimit; {
		began := time.Now()
		if err := sleep(ctx, interval); err != nil {
			return err
		}
		if d.busy != nil && d.busy() {
			calm, worked = 0, worked+interval
			continue
		}
		// While this process waits for a processor it sees nothing, so a late look counts for no more than another.
		seen := min(time.Since(began), interval*3/2)
		if calm, idle = calm+seen, idle+seen; calm < max(least, min(worked/2, mostCalm)) {
			continue
		}
		changed, err := d.watcher.look(ctx)
		if err != nil || isCaret(changed) {
			d.restless = false
			return err
		}
		calm = 0
	}
	d.restless = idle < animationLimit
	return nil
}

// busyUnlessRestless is what a typist waits on between keys: nothing, in an application that never rests.
func (d *Driver) busyUnlessRestless() func() bool {
	d.turn.Lock()
	defer d.turn.Unlock()
	if d.restless {
		return nil
	}
	return d.busy
}
