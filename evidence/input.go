package evidence

import "rea/internal/desktop/action"

type (
	// An Action is one step of recorded input, as [Capture.Input] returns it.
	Action = action.Action
	// ActionKind says what an action does: a screen tool's name without "computer_", or "gap".
	ActionKind = action.Kind
	// ActionPoint is a pixel of the screen.
	ActionPoint = action.Point
	// ActionWindow describes the window that got an action, so that a replay can find it again.
	ActionWindow = action.Window
)
