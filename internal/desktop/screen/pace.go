package screen

import (
	"context"
	"time"
)

// keyPause is a fast typist's.
const keyPause = 15 * time.Millisecond

// pace is the wait between two keystrokes, or two notches of a scroll. Applications put work off until they are idle,
// such as moving the caret or completing a name, and some drop a key that comes before it is done.
type pace struct {
	pause time.Duration
	busy  func() bool // may be nil
}

func (p pace) wait(ctx context.Context) error {
	const interval, mostLooks = 3 * time.Millisecond, 50
	err := sleep(ctx, p.pause)
	for looks := 0; err == nil && p.busy != nil && looks < mostLooks && p.busy(); looks++ {
		err = sleep(ctx, interval)
	}
	return err
}
