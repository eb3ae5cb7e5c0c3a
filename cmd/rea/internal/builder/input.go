package builder

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"rea/internal/fault"
)

// A refiner is an input that adds to its schema what struct tags cannot say.
type refiner interface{ refine(*jsonschema.Schema) }

// schemaOf derives an input's schema. It panics on a type that has none, which any test would show.
func schemaOf[In any]() *jsonschema.Schema {
	schema, err := jsonschema.For[In](&jsonschema.ForOptions{
		TypeSchemas: map[reflect.Type]*jsonschema.Schema{reflect.TypeFor[json.RawMessage](): {Type: "object"}},
	})
	if err != nil {
		panic(err)
	}
	withoutNull(schema)
	if in, ok := any(new(In)).(refiner); ok {
		in.refine(schema)
	}
	return schema
}

// withoutNull gives each slice and pointer one plain type, which every client can show to its model.
func withoutNull(schema *jsonschema.Schema) {
	if len(schema.Types) == 2 && schema.Types[0] == "null" {
		schema.Type, schema.Types = schema.Types[1], nil
	}
	for _, inner := range schema.Properties {
		withoutNull(inner)
	}
	if schema.Items != nil {
		withoutNull(schema.Items)
	}
}

func enum(values ...string) (all []any) {
	for _, value := range values {
		all = append(all, value)
	}
	return all
}

// decode reads a call's arguments, which must fit their schema.
func decode[In any](schema *jsonschema.Schema, arguments json.RawMessage) (in In, err error) {
	var fields map[string]any
	if len(arguments) == 0 {
		arguments = []byte("{}")
	}
	if json.Unmarshal(arguments, &fields) != nil {
		return in, fault.Invalid("the arguments are not a JSON object")
	}
	if err := conform(schema, fields, ""); err != nil {
		return in, err
	}
	if err := json.Unmarshal(arguments, &in); err != nil {
		return in, fault.Invalid("%w", err)
	}
	return in, nil
}

// conform walks down to the field at fault, where the library alone would name a place in the schema.
func conform(schema *jsonschema.Schema, value any, path string) error {
	switch value := value.(type) {
	case map[string]any:
		if schema.Properties != nil {
			return conformFields(schema, value, path)
		}
	case []any:
		for i, item := range value {
			if err := conform(cmp.Or(schema.Items, new(jsonschema.Schema)), item, fmt.Sprintf("%s[%d]", path, i)); err != nil {
				return err
			}
		}
	}
	resolved, err := schema.Resolve(nil)
	if err != nil {
		return err
	}
	if err := resolved.Validate(value); err != nil {
		return fault.Invalid("%s: %s", path, strings.TrimPrefix(err.Error(), "validating root: ")).At(path).WithHint("%s", schema.Description)
	}
	return nil
}

func conformFields(schema *jsonschema.Schema, fields map[string]any, path string) error {
	// Some clients send null for a field that their model left out.
	maps.DeleteFunc(fields, func(name string, value any) bool { return value == nil && schema.Properties[name] != nil })
	given := slices.Sorted(maps.Keys(fields))
	if err := onlyFields(given, slices.Sorted(maps.Keys(schema.Properties)), path, cmp.Or(path, "this tool")); err != nil {
		return err
	}
	for _, name := range schema.Required {
		if at := inside(path, name); fields[name] == nil {
			return fault.Invalid("%s is missing", at).At(at).WithHint("%s", schema.Properties[name].Description)
		}
	}
	for _, name := range given {
		if err := conform(schema.Properties[name], fields[name], inside(path, name)); err != nil {
			return err
		}
	}
	return nil
}

func inside(path, name string) string { return strings.TrimPrefix(path+"."+name, ".") }

// onlyFields refuses a given field that is not allowed. owner words the thing that lacks it.
func onlyFields(given, allowed []string, path, owner string) error {
	for _, name := range given {
		if !slices.Contains(allowed, name) {
			hint := strings.TrimSpace(fault.Suggest(name, allowed) + " its fields are " + strings.Join(allowed, ", "))
			return fault.Invalid("%s has no field %q", owner, name).At(inside(path, name)).WithHint("%s", hint)
		}
	}
	return nil
}

// A shape is one kind of a tagged object: the fields that it must have, and those that it may.
type shape struct{ required, optional []string }

// admit checks an object's fields against its kind. The schema has them all side by side, since
// models fill that in more reliably than a choice of schemas.
func (v shape) admit(object any, path, owner string) error {
	fields, err := asObject(object)
	if err != nil {
		return err
	}
	if err := onlyFields(slices.Sorted(maps.Keys(fields)), slices.Concat(v.required, v.optional), path, owner); err != nil {
		return err
	}
	for _, name := range v.required {
		if at := inside(path, name); fields[name] == nil {
			return fault.Invalid("%s needs %s", owner, name).At(at).WithHint("give %s", strings.Join(v.required, ", "))
		}
	}
	return nil
}
