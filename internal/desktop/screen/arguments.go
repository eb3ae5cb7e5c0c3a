package screen

import (
	"cmp"
	"encoding/json"
	"errors"

	"rea/internal/desktop/action"
)

// arguments are those of all the tools. A nil one was not given.
type arguments struct {
	X          *float64    `json:"x"`
	Y          *float64    `json:"y"`
	Path       [][]float64 `json:"path"`
	Region     []float64   `json:"region"`
	FrameID    string      `json:"frame_id"`
	Space      string      `json:"space"`
	NormScale  *int        `json:"norm_scale"`
	Button     string      `json:"button"`
	Direction  string      `json:"direction"`
	Count      *int        `json:"count"`
	Amount     *int        `json:"amount"`
	Repeat     *int        `json:"repeat"`
	Modifiers  []string    `json:"modifiers"`
	Keys       []string    `json:"keys"`
	Text       string      `json:"text"`
	DurationMS *int        `json:"duration_ms"`
	HoldMS     *int        `json:"hold_ms"`
	MS         *int        `json:"ms"`
	Screenshot bool        `json:"screenshot"`
	Format     string      `json:"format"`
	Quality    *int        `json:"quality"`
}

func parseArguments(input json.RawMessage) (args arguments, err error) {
	if len(input) == 0 {
		return args, nil
	}
	err = json.Unmarshal(input, &args)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
		return args, refuse(invalidArgument, "%s cannot be given as %s; the tool's schema has its type", wrong.Field, wrong.Value)
	}
	if err != nil {
		return args, refuse(invalidArgument, "the arguments are not a JSON object")
	}
	return args, nil
}

// respelled gives a model's keys their W3C names. Keys that have those already keep their meaning, a capital's Shift too.
func respelled(keys []string) []string {
	if names, err := action.ModelKeys(keys); err == nil && (action.Action{Kind: action.Key, Keys: keys}).Validate() != nil {
		return names
	}
	return keys
}

// ranged returns an argument that must lie from low to high, or fallback if it was not given.
func ranged(name string, value *int, low, high, fallback int) (int, error) {
	if value == nil {
		return fallback, nil
	}
	if *value < low || *value > high {
		return 0, refuse(invalidArgument, "%s is from %d to %d, not %d", name, low, high, *value)
	}
	return *value, nil
}

// duration is ranged for a time. To an action, zero means the default, so a given zero becomes the least time.
func duration(name string, value *int) (int, error) {
	ms, err := ranged(name, value, 0, action.MaxHoldMS, 0)
	if value != nil {
		ms = max(ms, 1)
	}
	return ms, err
}

func (args arguments) action(kind action.Kind, f *frame) (a action.Action, err error) {
	a = action.Action{Kind: kind}
	switch kind {
	case action.Click:
		a.Button, a.Keys = args.Button, args.Modifiers
		a.Count, err = ranged("count", args.Count, 1, action.MaxClicks, 0)
	case action.Drag:
		a.Button, a.Keys = args.Button, args.Modifiers
		a.DurationMS, err = duration("duration_ms", args.DurationMS)
	case action.Scroll:
		a.Direction, a.Keys = args.Direction, args.Modifiers
		a.Count, err = ranged("amount", args.Amount, 1, action.MaxRepeat, 0)
	case action.PointerDown, action.PointerUp:
		a.Button = args.Button
	case action.Type:
		a.Text = args.Text
		return a, nil
	case action.Key:
		a.Keys = args.Keys
		a.Count, err = ranged("repeat", args.Repeat, 1, action.MaxRepeat, 0)
		return a, err
	case action.KeyDown:
		a.Keys = args.Keys
		a.DurationMS, err = duration("hold_ms", args.HoldMS)
		return a, err
	case action.KeyUp:
		a.Keys = args.Keys
		return a, nil
	case action.Wait:
		a.DurationMS, err = ranged("ms", args.MS, 0, action.MaxWaitMS, 1000)
		return a, err
	}
	if err == nil {
		a.Points, err = args.points(kind, f)
	}
	return a, err
}

func (args arguments) points(kind action.Kind, f *frame) ([]action.Point, error) {
	s, err := args.space(f)
	if err != nil {
		return nil, err
	}
	var given [][]float64
	switch {
	case kind == action.Drag:
		given = args.Path
	case args.X != nil && args.Y != nil:
		given = [][]float64{{*args.X, *args.Y}}
	case args.X != nil || args.Y != nil || kind == action.Move:
		return nil, refuse(invalidArgument, "give both x and y")
	}
	var points []action.Point
	for _, pair := range given {
		if len(pair) != 2 {
			return nil, refuse(invalidArgument, "each point of a path is [x, y]")
		}
		p, err := s.point(pair[0], pair[1])
		if err != nil {
			return nil, err
		}
		points = append(points, action.Point(p))
	}
	return points, nil
}

func (args arguments) space(f *frame) (space, error) {
	scale, err := ranged("norm_scale", args.NormScale, 1, 1_000_000, 1000)
	switch args.Space {
	case "", "frame":
		return space{area: f.area}, err
	case "norm":
		return space{area: f.area, scale: float64(scale)}, err
	}
	return space{}, refuse(invalidArgument, `space is "frame" or "norm", not %q`, args.Space)
}

// jpegQuality is zero for a PNG.
func (args arguments) jpegQuality() (int, error) {
	switch format := cmp.Or(args.Format, "png"); {
	case format == "jpeg":
		return ranged("quality", args.Quality, 1, 95, 85)
	case format != "png":
		return 0, refuse(invalidArgument, `format is "png" or "jpeg", not %q`, format)
	case args.Quality != nil:
		return 0, refuse(invalidArgument, `quality goes with format "jpeg"`)
	}
	return 0, nil
}

// ToolCall returns the tool call that performs an action in a computer whose latest frame is the whole screen.
// A gap has none.
func ToolCall(a action.Action) (name string, args map[string]any) {
	args = map[string]any{}
	set := func(key string, value any, wanted bool) {
		if wanted && key != "" {
			args[key] = value
		}
	}
	names := argumentNames[a.Kind]
	set(names.count, a.Times(), true)
	set(names.keys, a.Keys, len(a.Keys) > 0)
	set(names.duration, a.DurationMS, a.DurationMS > 0 || a.Kind == action.Wait)
	set("button", a.Button, a.Button != "")
	set("direction", a.Direction, a.Direction != "")
	set("text", a.Text, a.Text != "")
	var path [][]int
	for _, p := range a.Points {
		path = append(path, []int{p.X, p.Y})
		set("x", p.X, a.Kind != action.Drag)
		set("y", p.Y, a.Kind != action.Drag)
	}
	set("path", path, a.Kind == action.Drag)
	return toolPrefix + string(a.Kind), args
}

// argumentNames holds what each tool calls an action's count, keys and duration.
var argumentNames = map[action.Kind]struct{ count, keys, duration string }{
	action.Click:   {count: "count", keys: "modifiers"},
	action.Drag:    {keys: "modifiers", duration: "duration_ms"},
	action.Scroll:  {count: "amount", keys: "modifiers"},
	action.Key:     {count: "repeat", keys: "keys"},
	action.Wait:    {duration: "ms"},
	action.KeyDown: {keys: "keys", duration: "hold_ms"},
	action.KeyUp:   {keys: "keys"},
}
