package action

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"image"
	"math"
	"slices"
	"strings"

	"rea/internal/fault"
)

// maxBatch is the most actions that one call of a model's tool may hold.
const maxBatch = 100

// A Call is what one call of a model's computer tool asks for. A call that only looks has no actions.
type Call struct {
	Actions []Action
	// Zoom, unless empty, is the part of the screen to show, scaled up.
	Zoom image.Rectangle
	// WantsPointer is set if the call asks where the pointer is.
	WantsPointer bool
}

// ParseCall reads an action as Anthropic's or OpenAI's computer tool emits it: the action alone, the
// tool_use block or computer_call around it, or a list of these. Its errors are written for the model.
func ParseCall(data []byte) (Call, error) {
	var call Call
	if err := call.read(data, "", 0); err != nil {
		return Call{}, err
	}
	if len(call.Actions) > maxBatch {
		return Call{}, fault.Invalid("the call holds %d actions, and the most is %d", len(call.Actions), maxBatch)
	}
	for _, a := range call.Actions {
		if err := a.Validate(); err != nil {
			return Call{}, err
		}
	}
	return call, nil
}

// envelope holds the fields that say whose action an object is, or that wrap one.
type envelope struct {
	Type    string            `json:"type"`
	Name    string            `json:"name"`
	Action  json.RawMessage   `json:"action"`
	Actions []json.RawMessage `json:"actions"`
	Input   json.RawMessage   `json:"input"`
}

// read adds an action to the call. Anthropic's newer tools name it outside its input, and name is then set.
func (c *Call) read(data []byte, name string, depth int) error {
	const deepest = 4
	var e envelope
	data = bytes.TrimSpace(data)
	switch {
	case depth > deepest:
		return notAnAction()
	case bytes.HasPrefix(data, []byte("[")):
		if err := decode(data, &e.Actions); err != nil {
			return err
		}
	case !bytes.HasPrefix(data, []byte("{")):
		return notAnAction()
	default:
		if err := decode(data, &e); err != nil {
			return err
		}
	}
	var own string
	_ = json.Unmarshal(e.Action, &own) // In OpenAI's computer_call it is an object.
	switch name = cmp.Or(own, name); {
	case name != "":
		return c.anthropic(name, data)
	case len(e.Actions) > 0:
		for _, each := range e.Actions {
			if err := c.read(each, "", depth+1); err != nil {
				return err
			}
		}
		return nil
	case e.Name != "" && e.Input != nil:
		return c.read(e.Input, e.Name, depth+1)
	case bytes.HasPrefix(e.Action, []byte("{")):
		return c.read(e.Action, "", depth+1)
	case e.Type != "":
		return c.openAI(e.Type, data)
	}
	return notAnAction()
}

func notAnAction() error {
	return fault.Invalid("this is not an action of a computer tool").
		WithHint(`send an object such as {"action": "left_click", "coordinate": [100, 200]} or {"type": "click", "button": "left", "x": 100, "y": 200}`)
}

func decode(data []byte, into any) error {
	err := json.Unmarshal(data, into)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
		return fault.Invalid("%s cannot be given as a JSON %s", wrong.Field, wrong.Value).
			WithHint("a point is [x, y] in pixels, counts and times are numbers, and keys and texts are strings")
	}
	if err != nil {
		return notAnAction()
	}
	return nil
}

func (c *Call) add(a Action) { c.Actions = append(c.Actions, a) }

// whole rounds a model's number, and keeps one that is far out of range from overflowing.
func whole(number float64) int { return int(math.Round(min(max(number, -1e9), 1e9))) }

// pointsOf reads an optional [x, y].
func pointsOf(field string, pair []float64) ([]Point, error) {
	switch len(pair) {
	case 0:
		return nil, nil
	case 2:
		return []Point{{whole(pair[0]), whole(pair[1])}}, nil
	}
	return nil, fault.Invalid("%s is [x, y], and this has %d numbers", field, len(pair))
}

func lacks(action, field string) error { return fault.Invalid("%s needs %s", action, field) }

// typed is the action that types a model's text, whichever line ends that has.
func typed(text string) Action {
	return Action{Kind: Type, Text: strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)}
}

// scroll adds a scroll. To an action, no notches means the default, so such a scroll only moves the pointer.
func (c *Call) scroll(at []Point, direction string, notches int, keys []string) {
	switch {
	case notches != 0 || !slices.Contains(Directions, direction):
		c.add(Action{Kind: Scroll, Points: at, Direction: direction, Count: notches, Keys: keys})
	case at != nil:
		c.add(Action{Kind: Move, Points: at})
	}
}
