package screen

import (
	"context"
	"slices"
	"time"
)

// buttonDelay is how long a dialog may look idle before it closes. GTK shows a button that a key has pressed for
// 250 ms, and its file chooser presses Open twice. Keys that come sooner go to the dialog, and are lost.
const buttonDelay = 600 * time.Millisecond

// mayPressButton reports whether a chord is one that presses a dialog's button: Enter, or a mnemonic.
func mayPressButton(chord []string) bool {
	return slices.ContainsFunc(chord, func(key string) bool {
		return keysymOf(key) == keysymOf("Enter") || keysymOf(key) == keysymOf("Alt")
	})
}

// awaitButton waits for a dialog to close, for as long as a button of it may be down.
func (d *Driver) awaitButton(ctx context.Context) error {
	const interval = 10 * time.Millisecond
	dialog, ok := d.conn.Active()
	if !ok || !dialog.IsDialog() {
		return nil
	}
	for idle, start := time.Duration(0), time.Now(); idle < buttonDelay && time.Since(start) < slowReader; {
		if active, _ := d.conn.Active(); active.ID != dialog.ID {
			break
		}
		if err := sleep(ctx, interval); err != nil {
			return err
		}
		if d.busy == nil || d.restless || !d.busy() {
			idle += interval
		}
	}
	return nil
}
