// Package action is the vocabulary of input: what the recorder writes, a person edits and the driver performs.
//
// An Action is plain data. Format and Parse turn a list of them into a readable script and back.
package action

// Kind says what an action does. But for Gap, each is the name of a driver tool without its "computer_" prefix.
type Kind string

// The kinds of action.
const (
	Click       Kind = "click"
	Drag        Kind = "drag"
	Scroll      Kind = "scroll"
	Type        Kind = "type"
	Key         Kind = "key"
	Wait        Kind = "wait"
	Move        Kind = "pointer_move"
	PointerDown Kind = "pointer_down"
	PointerUp   Kind = "pointer_up"
	KeyDown     Kind = "keyboard_down"
	KeyUp       Kind = "keyboard_up"
	// Gap stands for input that went to another application and was not kept.
	Gap Kind = "gap"
)

// Action is one step of a demonstration. A zero field means the kind's default.
type Action struct {
	Kind Kind `json:"kind"`
	// Points are screen pixels: the path of a drag, or the one place of any other pointer action.
	Points []Point `json:"points,omitempty"`
	// Button is left (the default), right, middle, back or forward.
	Button string `json:"button,omitempty"`
	// Direction is a scroll's: up, down, left or right.
	Direction string `json:"direction,omitempty"`
	// Count is the number of clicks, of a chord's repeats, or of a scroll's notches.
	Count int `json:"count,omitempty"`
	// Keys are W3C key names: a chord, or the modifiers held during a pointer action.
	Keys []string `json:"keys,omitempty"`
	Text string   `json:"text,omitempty"`
	// DurationMS is how long a wait, a drag or a hold of keys lasts.
	DurationMS int `json:"duration_ms,omitempty"`

	// Window received the action, so a replay waits for it. Nil means any.
	Window *Window `json:"window,omitempty"`
	// AtMS is when the action began, counted from the start of the recording.
	AtMS int64 `json:"at_ms,omitempty"`
}

// Point is a pixel of the screen.
type Point struct {
	X int `json:"x"`
	Y int `json:"y"`
}

// Window describes a window so that it can be found again in another run. An empty class or title matches any.
type Window struct {
	Class  string `json:"class,omitempty"`
	Title  string `json:"title,omitempty"`
	Dialog bool   `json:"dialog,omitempty"`
	// X, Y, Width and Height place the window's inside on the screen. A zero width means unknown.
	X      int `json:"x,omitempty"`
	Y      int `json:"y,omitempty"`
	Width  int `json:"width,omitempty"`
	Height int `json:"height,omitempty"`
}

// Times is Count, or the kind's default where Count is zero.
func (a Action) Times() int {
	switch {
	case a.Count != 0:
		return a.Count
	case a.Kind == Scroll:
		return defaultNotches
	}
	return 1
}

const defaultNotches = 3

// Typed returns the text of each Type action, in order.
func Typed(actions []Action) []string {
	var texts []string
	for _, a := range actions {
		if a.Kind == Type {
			texts = append(texts, a.Text)
		}
	}
	return texts
}

// WithPauses puts a wait after each action for as long as it took until the next was recorded, up to two seconds.
func WithPauses(actions []Action) []Action {
	const shortestMS, longestMS = 300, 2000
	var paced []Action
	for i, a := range actions {
		if i > 0 && a.Kind != Wait && actions[i-1].Kind != Wait && actions[i-1].AtMS > 0 {
			if gap := a.AtMS - actions[i-1].AtMS; gap >= shortestMS {
				paced = append(paced, Action{Kind: Wait, DurationMS: int(min(gap, longestMS)), Window: a.Window})
			}
		}
		paced = append(paced, a)
	}
	return paced
}
