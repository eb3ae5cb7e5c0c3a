package action

import (
	"cmp"
	"encoding/json"
	"math"
	"slices"
	"strings"
)

// notchPixels is how far a notch of the wheel is taken to scroll. OpenAI's tool scrolls in pixels, and X in notches.
const notchPixels = 100

// openAIAction is an action of OpenAI's computer tool.
type openAIAction struct {
	X       *float64    `json:"x"`
	Y       *float64    `json:"y"`
	Button  string      `json:"button"`
	Keys    []string    `json:"keys"`
	Text    string      `json:"text"`
	Path    []pathPoint `json:"path"`
	ScrollX float64     `json:"scroll_x"`
	ScrollY float64     `json:"scroll_y"`
	MS      *float64    `json:"ms"`
}

// A pathPoint is {"x": 1, "y": 2}, which models also write as [1, 2].
type pathPoint Point

func (p *pathPoint) UnmarshalJSON(data []byte) error {
	var object struct{ X, Y *float64 }
	var pair []float64
	if json.Unmarshal(data, &object) == nil && object.X != nil && object.Y != nil {
		pair = []float64{*object.X, *object.Y}
	} else if json.Unmarshal(data, &pair) != nil || len(pair) != 2 {
		return &json.UnmarshalTypeError{Value: "value without x and y", Field: "path"}
	}
	*p = pathPoint{whole(pair[0]), whole(pair[1])}
	return nil
}

var openAINames = []string{"click", "double_click", "drag", "keypress", "move", "screenshot", "scroll", "type", "wait"}

func (c *Call) openAI(name string, data []byte) error {
	if !slices.Contains(openAINames, name) {
		return notOneOf("an action", name, openAINames)
	}
	var in openAIAction
	if err := decode(data, &in); err != nil {
		return err
	}
	keys, err := ModelKeys(in.Keys)
	if err != nil {
		return err
	}
	switch name {
	case "screenshot":
	case "wait":
		c.add(Action{Kind: Wait, DurationMS: whole(*cmp.Or(in.MS, new(1000.0)))})
	case "type":
		if in.Text == "" {
			return lacks(name, "text")
		}
		c.add(typed(in.Text))
	case "keypress":
		// This tool names a letter's key by its capital, even when it is pressed alone.
		if len(keys) == 1 && keysyms[keys[0]] == 0 {
			keys[0] = strings.ToLower(keys[0])
		}
		c.add(Action{Kind: Key, Keys: keys})
	case "drag":
		c.add(Action{Kind: Drag, Points: thinned(in.Path), Keys: keys})
	default:
		if in.X == nil || in.Y == nil {
			return lacks(name, "x and y")
		}
		c.openAIPointing(name, in, keys)
	}
	return nil
}

func (c *Call) openAIPointing(name string, in openAIAction, keys []string) {
	at := []Point{{whole(*in.X), whole(*in.Y)}}
	switch name {
	case "click":
		c.add(Action{Kind: Click, Points: at, Keys: keys, Button: strings.Replace(in.Button, "wheel", "middle", 1)})
	case "double_click":
		c.add(Action{Kind: Click, Points: at, Keys: keys, Count: 2})
	case "scroll":
		along := func(pixels float64, back, forth string) {
			notches := min(max(whole(math.Abs(pixels)/notchPixels), 1), MaxRepeat)
			if pixels < 0 {
				c.scroll(at, back, notches, keys)
			} else if pixels > 0 {
				c.scroll(at, forth, notches, keys)
			}
		}
		along(in.ScrollY, "up", "down")
		along(in.ScrollX, "left", "right")
	case "move":
		if keys != nil {
			c.add(Action{Kind: KeyDown, Keys: keys})
			defer c.add(Action{Kind: KeyUp, Keys: keys})
		}
		c.add(Action{Kind: Move, Points: at})
	}
}

// thinned keeps a path's ends, and as many evenly spread points between them as a drag may have.
func thinned(path []pathPoint) []Point {
	points := make([]Point, min(len(path), MaxDragPoints))
	for i := range points {
		points[i] = Point(path[i*(len(path)-1)/max(len(points)-1, 1)])
	}
	return points
}
