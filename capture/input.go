package capture

import (
	"context"
	"time"

	"rea/evidence"
	"rea/internal/action"
)

// input is the recording of what the user does and sees. Nothing is recorded yet.
type input struct{ actions []action.Action }

func (*Session) closeInput() error                                       { return nil }
func (*Session) startRecording() error                                   { return nil }
func (*Session) stopRecording()                                          {}
func (*Session) attachInput(context.Context, *evidence.Checkpoint) error { return nil }
func (*Session) screenshot(context.Context) (evidence.ID, error)         { return evidence.ID{}, nil }

func (*Session) waitQuiet(context.Context) error {
	time.Sleep(time.Second)
	return nil
}
