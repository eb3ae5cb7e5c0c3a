package builder

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"

	"rea/internal/desktop/action"
	"rea/internal/desktop/screen"
)

const (
	screenPrefix = "computer_"

	actScreenshot = "screenshot"
	actTypeSecret = "type_secret"
	actReset      = "reset"
)

var actionNames = []string{actScreenshot, "click", "drag", "scroll", "type", actTypeSecret, "key", "wait", actReset}

// actInput is an action and its fields, flat. Most are handed on to the screen's tool of the same name.
type actInput map[string]any

func (in actInput) text(name string) string {
	text, _ := in[name].(string)
	return text
}

func (in actInput) id() string { return in.text("computer_id") }

// actionSchemas holds the fields of each action.
var actionSchemas = sync.OnceValue(func() map[string]*jsonschema.Schema {
	all := map[string]*jsonschema.Schema{}
	for _, t := range screen.Tools() {
		if name := strings.TrimPrefix(t.Name, screenPrefix); slices.Contains(actionNames, name) {
			all[name] = new(jsonschema.Schema)
			if err := json.Unmarshal(t.Schema, all[name]); err != nil {
				panic(err)
			}
		}
	}
	all["key"].Properties["keys"] = &jsonschema.Schema{
		Types: []string{"string", "array"}, Items: &jsonschema.Schema{Type: "string"},
		Description: `One chord: "ctrl+s", "Enter", or a list such as ["Control", "s"]`,
	}
	all[actReset] = &jsonschema.Schema{Properties: map[string]*jsonschema.Schema{"screenshot": all["wait"].Properties["screenshot"]}}
	all[actTypeSecret] = &jsonschema.Schema{Required: []string{"secret"}, Properties: map[string]*jsonschema.Schema{
		"secret": {Type: "string", Description: "The handle of a secret, never its value: the name of a file in " + secretsFolder},
	}}
	return all
})

func (*actInput) refine(schema *jsonschema.Schema) {
	*schema = *schemaOf[computerID]()
	schema.Required = append(schema.Required, "action")
	schema.Properties["action"] = &jsonschema.Schema{
		Type: "string", Enum: enum(actionNames...), Description: "What to do; reset gives a bundle computer its seed again",
	}
	for _, fields := range actionSchemas() {
		maps.Copy(schema.Properties, fields.Properties)
	}
}

// actionSummary lists each action's own fields, for the tool's description.
func actionSummary() string {
	var parts []string
	for _, name := range actionNames {
		own := slices.DeleteFunc(slices.Sorted(maps.Keys(actionSchemas()[name].Properties)), func(field string) bool {
			return slices.Contains([]string{"frame_id", "space", "norm_scale", "screenshot"}, field)
		})
		parts = append(parts, name+"{"+strings.Join(own, ",")+"}")
	}
	return strings.Join(parts, " ") + ". Add screenshot:true to see the outcome"
}

// fields returns the action's own fields, with keys in their W3C spelling.
func (in actInput) fields() (map[string]any, error) {
	name, fields := in.text("action"), maps.Clone(in)
	maps.DeleteFunc(fields, func(field string, value any) bool { return field == "computer_id" || field == "action" || value == nil })
	schema := actionSchemas()[name]
	optional := slices.DeleteFunc(slices.Sorted(maps.Keys(schema.Properties)), func(field string) bool {
		return slices.Contains(schema.Required, field)
	})
	if err := (shape{schema.Required, optional}).admit(fields, "", "the action "+name); err != nil {
		return nil, err
	}
	for _, field := range []string{"keys", "modifiers"} {
		if given, ok := fields[field]; ok {
			keys, err := chord(given)
			if err != nil {
				return nil, err
			}
			fields[field] = keys
		}
	}
	return fields, nil
}

// chord reads a string such as "ctrl+s", or a list of them.
func chord(given any) (keys []string, err error) {
	parts, isList := given.([]any)
	if !isList {
		parts = []any{given}
	}
	for _, part := range parts {
		text, _ := part.(string)
		more, err := action.ParseChord(text)
		if err != nil {
			return nil, err
		}
		keys = append(keys, more...)
	}
	return keys, nil
}
