package screen

import (
	"encoding/json"
	"slices"
	"strings"

	"rea/internal/desktop/action"
)

const toolPrefix = "computer_"

// Tool describes one tool to an MCP client.
type Tool struct {
	Name, Description    string
	Schema, OutputSchema json.RawMessage
	ReadOnly             bool
}

const (
	pointing = " frame_id space norm_scale screenshot"
	acted    = "summary* applied* delivery* others_since_frame* frame"
	framed   = "frame_id* width* height* display* captured_at* parent_frame_id"
)

// tools lists each tool's arguments and results by name. A star marks a required one.
var tools = []struct{ name, description, input, output string }{
	{"screenshot", "Take a screenshot. It becomes the frame that your points refer to. With region, cut that part from an earlier frame.",
		"region frame_id format quality space norm_scale", "summary* " + framed},
	{"click", "Click at a point, or where the pointer is.", "x y button count modifiers" + pointing, acted},
	{"drag", "Press at the first point of a path, move along it, and release at the last.", "path* button duration_ms modifiers" + pointing, acted},
	{"scroll", "Turn the wheel over a point, or where the pointer is.", "direction* x y amount modifiers" + pointing, acted},
	{"type", "Type text into whatever has the keyboard.", "text* screenshot", acted},
	{"key", "Press one key or chord.", "keys* repeat screenshot", acted},
	{"wait", "Let time pass.", "ms screenshot", "summary* waited_ms* frame"},
	{"pointer_move", "Move the pointer, without clicking.", "x* y*" + pointing, acted},
	{"pointer_down", "Press a button and keep it down, after moving to a point if one is given.", "button x y" + pointing, acted},
	{"pointer_up", "Release a button, after moving to a point if one is given.", "button x y" + pointing, acted},
	{"pointer_position", "Say where the pointer is, on the screen and in a frame.", "frame_id", "summary* screen* frame_id x y inside_frame"},
	{"pointer_list", "List the pointers. This computer has one.", "", "summary* pointers*"},
	{"keyboard_down", "Press keys and keep them down: for hold_ms, or until computer_keyboard_up.", "keys* hold_ms screenshot", acted},
	{"keyboard_up", "Release the given keys, or all that are held.", "keys screenshot", acted},
}

type schema = map[string]any

func typed(kind, description string) schema { return schema{"type": kind, "description": description} }

func between(low, high int, description string) schema {
	return schema{"type": "integer", "minimum": low, "maximum": high, "description": description}
}

func oneOf(values []string, description string) schema {
	return schema{"type": "string", "enum": values, "description": description}
}

func listOf(items schema, description string) schema {
	return schema{"type": "array", "items": items, "description": description}
}

// fields describes every argument and result. A name means the same in every tool.
func fields() map[string]schema {
	number, text := schema{"type": "number"}, schema{"type": "string"}
	all := map[string]schema{
		"x":           typed("number", "From the left edge of the frame"),
		"y":           typed("number", "From the top edge of the frame"),
		"path":        listOf(listOf(number, "[x, y]"), "From 2 to 50 points"),
		"region":      listOf(number, "[x0, y0, x1, y1]"),
		"frame_id":    typed("string", "A frame; by default, your latest"),
		"space":       oneOf([]string{"frame", "norm"}, "Points are the frame's pixels (the default), or run from 0 to norm_scale across it"),
		"norm_scale":  between(1, 1_000_000, "1000 by default"),
		"button":      oneOf(action.Buttons, "left by default"),
		"count":       between(1, action.MaxClicks, "2 for a double click"),
		"modifiers":   listOf(text, `Keys to hold meanwhile, such as ["Shift"]`),
		"direction":   oneOf(action.Directions, "down shows what is further down"),
		"amount":      between(1, action.MaxRepeat, "Notches of the wheel; 3 by default"),
		"duration_ms": between(0, action.MaxHoldMS, "500 by default"),
		"text":        typed("string", `Up to 10000 characters of any script; \n is Enter and \t is Tab`),
		"keys":        listOf(text, `Single characters or W3C key names, such as ["Control", "s"] or ["Enter"]`),
		"repeat":      between(1, action.MaxRepeat, "1 by default"),
		"hold_ms":     between(0, action.MaxHoldMS, "Release the keys after this long"),
		"ms":          between(0, action.MaxWaitMS, "1000 by default"),
		"screenshot":  typed("boolean", "Also return a new frame"),
		"format":      oneOf([]string{"png", "jpeg"}, "png by default"),
		"quality":     between(1, 95, "For jpeg; 85 by default"),

		"summary":            typed("string", "What happened, in a line"),
		"applied":            oneOf([]string{"yes", "no", "unknown"}, "Whether the input reached the computer"),
		"delivery":           oneOf([]string{"foreground", "background"}, "How it was sent"),
		"others_since_frame": typed("integer", "Other callers' actions since your latest frame"),
		"waited_ms":          typed("integer", "How long the wait was"),
		"width":              typed("integer", "In pixels"),
		"height":             typed("integer", "In pixels"),
		"display":            typed("object", "The screen's width, height and scale"),
		"captured_at":        typed("string", "An RFC 3339 time"),
		"parent_frame_id":    typed("string", "The frame that this one was cut from"),
		"screen":             typed("object", "The pointer's x and y on the screen"),
		"inside_frame":       typed("boolean", "Whether the frame shows the pointer's place"),
		"pointers":           listOf(schema{"type": "object"}, "Each with its id, kind, label and default"),
	}
	all["frame"] = object(framed, all)
	return all
}

func object(names string, fields map[string]schema) schema {
	properties, required := schema{}, []string{}
	for name := range strings.FieldsSeq(names) {
		name, isRequired := strings.CutSuffix(name, "*")
		properties[name] = fields[name]
		if isRequired {
			required = append(required, name)
		}
	}
	return schema{"type": "object", "properties": properties, "required": required}
}

// Tools describes the tools that a Caller answers.
func Tools() []Tool {
	all := fields()
	var described []Tool
	for _, t := range tools {
		input, _ := json.Marshal(object(t.input, all)) // Maps of strings and numbers always marshal.
		output, _ := json.Marshal(object(t.output, all))
		described = append(described, Tool{toolPrefix + t.name, t.description, input, output, t.output != acted})
	}
	return described
}

func toolNames() []string {
	var names []string
	for _, t := range tools {
		names = append(names, toolPrefix+t.name)
	}
	return names
}

func isTool(name string) bool { return slices.Contains(toolNames(), name) }
