package action

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// An AnthropicAction is the input of Anthropic's computer tool.
type AnthropicAction struct {
	Action          string    `json:"action"`
	StartCoordinate []float64 `json:"start_coordinate,omitempty"`
	Coordinate      []float64 `json:"coordinate,omitempty"`
	// Text is what is typed, the chord that is pressed, or the keys that are held during a pointer action.
	Text string `json:"text,omitempty"`
	// Key holds those keys in an earlier form of the tool.
	Key             string    `json:"key,omitempty"`
	Repeat          int       `json:"repeat,omitempty"`
	ScrollDirection string    `json:"scroll_direction,omitempty"`
	ScrollAmount    *float64  `json:"scroll_amount,omitempty"`
	Duration        *float64  `json:"duration,omitempty"` // in seconds
	Region          []float64 `json:"region,omitempty"`
}

// anthropicPointer holds the actions that need nothing but a place and held keys.
var anthropicPointer = map[string]Action{
	"left_click":      {Kind: Click},
	"right_click":     {Kind: Click, Button: "right"},
	"middle_click":    {Kind: Click, Button: "middle"},
	"double_click":    {Kind: Click, Count: 2},
	"triple_click":    {Kind: Click, Count: 3},
	"mouse_move":      {Kind: Move},
	"left_mouse_down": {Kind: PointerDown},
	"left_mouse_up":   {Kind: PointerUp},
}

var anthropicNames = append(slices.Sorted(maps.Keys(anthropicPointer)),
	"left_click_drag", "scroll", "key", "hold_key", "type", "wait", "screenshot", "zoom", "cursor_position")

func (c *Call) anthropic(name string, data []byte) error {
	if !slices.Contains(anthropicNames, name) {
		return notOneOf("an action", name, anthropicNames)
	}
	var in AnthropicAction
	if err := decode(data, &in); err != nil {
		return err
	}
	in.Action = name
	switch name {
	case "screenshot":
	case "cursor_position":
		c.WantsPointer = true
	case "zoom":
		return c.zoom(in.Region)
	case "type":
		if in.Text == "" {
			return lacks(name, "text")
		}
		c.add(typed(in.Text))
	case "wait":
		c.add(Action{Kind: Wait, DurationMS: whole(1000 * *cmp.Or(in.Duration, new(1.0)))})
	case "key", "hold_key":
		return c.anthropicKeys(in)
	default:
		return c.anthropicPointing(in)
	}
	return nil
}

func (c *Call) zoom(region []float64) error {
	if len(region) != 4 || whole(region[0]) >= whole(region[2]) || whole(region[1]) >= whole(region[3]) {
		return lacks("zoom", "region as [x0, y0, x1, y1], from the top left corner to the bottom right")
	}
	c.Zoom = image.Rect(whole(region[0]), whole(region[1]), whole(region[2]), whole(region[3]))
	return nil
}

var spacedPlus = regexp.MustCompile(`\s+\+\s+`)

func (c *Call) anthropicKeys(in AnthropicAction) error {
	// As in xdotool, chords that are parted by spaces are pressed in turn.
	text := cmp.Or(in.Text, in.Key)
	chords := strings.Fields(spacedPlus.ReplaceAllString(text, "+"))
	if respell(text) != "" || text == " " {
		chords = []string{text}
	}
	if len(chords) == 0 {
		return lacks(in.Action, `text, such as "ctrl+s"`)
	}
	a := Action{Kind: Key, Count: in.Repeat}
	if in.Action == "hold_key" {
		if in.Duration == nil {
			return lacks(in.Action, "duration, in seconds")
		}
		a = Action{Kind: KeyDown, DurationMS: cmp.Or(whole(1000**in.Duration), 1)} // With no time, the keys would stay down.
	}
	for _, chord := range chords {
		var err error
		if a.Keys, err = ModelKeys([]string{chord}); err != nil {
			return err
		}
		c.add(a)
	}
	return nil
}

func (c *Call) anthropicPointing(in AnthropicAction) error {
	at, errAt := pointsOf("coordinate", in.Coordinate)
	from, errFrom := pointsOf("start_coordinate", in.StartCoordinate)
	keys, errKeys := ModelKeys(strings.Fields(cmp.Or(in.Text, in.Key)))
	if err := cmp.Or(errAt, errFrom, errKeys); err != nil {
		return err
	}
	a, plain := anthropicPointer[in.Action]
	switch {
	case at == nil && (a.Kind == Move || in.Action == "left_click_drag"):
		return lacks(in.Action, "coordinate as [x, y]")
	case plain:
		a.Points, a.Keys = at, keys
		c.add(a)
	case in.Action == "scroll":
		c.scroll(at, in.ScrollDirection, whole(*cmp.Or(in.ScrollAmount, new(float64(defaultNotches)))), keys)
	case from == nil: // The first form of the tool drags from where the pointer is.
		c.Actions = append(c.Actions, Action{Kind: PointerDown}, Action{Kind: Move, Points: at}, Action{Kind: PointerUp})
	default:
		c.add(Action{Kind: Drag, Points: append(from, at...), Keys: keys})
	}
	return nil
}

// ErrUnspoken is for input that Anthropic's tool has no words for, such as a key that stays down.
var ErrUnspoken = errors.New("it has input that Anthropic's tool cannot give")

// Anthropic spells an action as Anthropic's tool emits it. A drag keeps only its two ends.
func (a Action) Anthropic() (AnthropicAction, error) {
	out := AnthropicAction{Action: string(a.Kind), Text: anthropicChord(a.Keys)}
	if len(a.Points) > 0 {
		last := a.Points[len(a.Points)-1]
		out.Coordinate = []float64{float64(last.X), float64(last.Y)}
	}
	button := cmp.Or(a.Button, "left")
	switch seconds := float64(a.DurationMS) / 1000; {
	case a.Kind == Type:
		out.Text = a.Text
	case a.Kind == Key && a.Times() > 1:
		out.Repeat = a.Times()
	case a.Kind == Key:
	case a.Kind == Wait:
		out.Duration = &seconds
	case a.Kind == KeyDown && seconds > 0:
		out.Action, out.Duration = "hold_key", &seconds
	case a.Kind == Scroll:
		out.ScrollDirection, out.ScrollAmount = a.Direction, new(float64(a.Times()))
	case a.Kind == Drag && button == "left":
		out.Action, out.StartCoordinate = "left_click_drag", []float64{float64(a.Points[0].X), float64(a.Points[0].Y)}
	default:
		for name, known := range anthropicPointer {
			if known.Kind == a.Kind && cmp.Or(known.Button, "left") == button && known.Times() == a.Times() {
				out.Action = name
				return out, nil
			}
		}
		return AnthropicAction{}, fmt.Errorf("%w: %q", ErrUnspoken, a.String())
	}
	return out, nil
}

func anthropicChord(keys []string) string {
	if i := commandCapital(keys); i >= 0 && !slices.Contains(keys, "Shift") {
		keys = append(keys[:i:i], "Shift", strings.ToLower(keys[i]))
	}
	names := make([]string, len(keys))
	for i, key := range keys {
		name, _ := KeyName(key) // The action has been validated.
		names[i] = cmp.Or(xNames[name], name)
	}
	return strings.Join(names, "+")
}
