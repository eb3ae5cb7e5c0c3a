package check

import (
	"encoding/json"
	"errors"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"

	"rea/internal/parse/jsonfile"
)

// decode stores a JSON value in target, a pointer. Unlike encoding/json it
// refuses nulls and unknown or miscased keys, and says where the fault is.
func decode(value, target any) error {
	if err := fits(value, reflect.TypeOf(target).Elem()); err != nil {
		return err
	}
	data, err := jsonfile.Compact(value)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, target)
}

func fits(value any, t reflect.Type) error {
	if custom, ok := reflect.TypeAssert[json.Unmarshaler](reflect.New(t)); ok {
		data, err := jsonfile.Compact(value)
		return errors.Join(err, custom.UnmarshalJSON(data))
	}
	switch t.Kind() {
	case reflect.Pointer:
		return fits(value, t.Elem())
	case reflect.Slice:
		return fitsList(value, t.Elem())
	case reflect.Map, reflect.Struct:
		return fitsObject(value, t)
	case reflect.String:
		return is[string](value, "a string")
	case reflect.Bool:
		return is[bool](value, "true or false")
	case reflect.Float64:
		return is[float64](value, "a number")
	case reflect.Int:
		if n, ok := value.(float64); !ok || n != math.Trunc(n) || math.Abs(n) > math.MaxInt32 {
			return invalid("", "must be a whole number up to %d, not %s", math.MaxInt32, show(value))
		}
	default:
	}
	return nil
}

func is[T any](value any, wanted string) error {
	if _, ok := value.(T); !ok {
		return invalid("", "must be %s, not %s", wanted, show(value))
	}
	return nil
}

func fitsList(value any, t reflect.Type) error {
	list, ok := value.([]any)
	if !ok {
		return is[[]any](value, "a list")
	}
	for i, member := range list {
		if err := fits(member, t); err != nil {
			return under(index("", i), err)
		}
	}
	return nil
}

func fitsObject(value any, t reflect.Type) error {
	object, ok := value.(map[string]any)
	if !ok {
		return is[map[string]any](value, "an object")
	}
	if t == reflect.TypeFor[Check]() {
		if err := validateKeys(object); err != nil {
			return err
		}
	}
	for _, key := range slices.Sorted(maps.Keys(object)) {
		member, err := memberType(t, key)
		if err != nil {
			return err
		}
		if err := fits(object[key], member); err != nil {
			return under(key, err)
		}
	}
	return nil
}

func memberType(t reflect.Type, key string) (reflect.Type, error) {
	if t.Kind() == reflect.Map {
		return t.Elem(), nil
	}
	var keys []string
	for _, field := range reflect.VisibleFields(t) {
		switch name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name {
		case "", "-":
		case key:
			return field.Type, nil
		default:
			keys = append(keys, name)
		}
	}
	return nil, invalid(key, "is not a known key").suggest(key, keys)
}

// valueOf decodes a field of a valid check, which is always well-formed.
func valueOf(raw json.RawMessage) any {
	var value any
	if json.Unmarshal(raw, &value) != nil {
		return nil
	}
	return value
}
