package export

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"rea/export/internal/jsonsource"
	"rea/internal/fault"
	"rea/internal/parse/textfile"
)

// parseStrict reads a JSON file as people save it. It refuses a key that T lacks, and an error starts with its line.
func parseStrict[T any](data []byte) (value T, document *jsonsource.Document, err error) {
	text, _, ok := textfile.Decode(data)
	if !ok {
		return value, nil, fmt.Errorf("line %d: the text is neither UTF-8 nor UTF-16", jsonsource.FirstBadLine(data))
	}
	if document, err = jsonsource.Parse(text); err != nil {
		return value, nil, err
	}
	if err := knownKeys(document, "", document.Value, reflect.TypeFor[T]()); err != nil {
		return value, nil, err
	}
	if text, err = json.Marshal(document.Value); err == nil {
		err = json.Unmarshal(text, &value)
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		err = fmt.Errorf("line %d: %s", document.Line(wrong.Field), strings.TrimSpace(wrong.Field+" cannot be a JSON "+wrong.Value))
	}
	return value, document, err
}

func knownKeys(document *jsonsource.Document, path string, value any, t reflect.Type) error {
	if list, ok := value.([]any); ok && t.Kind() == reflect.Slice {
		for i, member := range list {
			if err := knownKeys(document, fmt.Sprintf("%s[%d]", path, i), member, t.Elem()); err != nil {
				return err
			}
		}
	}
	object, ok := value.(map[string]any)
	if !ok || t.Kind() != reflect.Struct {
		return nil
	}
	fields := map[string]reflect.Type{}
	for field := range t.Fields() {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "-" {
			fields[name] = field.Type
		}
	}
	for _, key := range slices.Sorted(maps.Keys(object)) {
		at := jsonsource.Join(path, key)
		if fields[key] == nil {
			message := fmt.Sprintf("line %d: unknown field %q; %s", document.Line(at), key, fault.Suggest(key, slices.Sorted(maps.Keys(fields))))
			return errors.New(strings.TrimSuffix(message, "; "))
		}
		if err := knownKeys(document, at, object[key], fields[key]); err != nil {
			return err
		}
	}
	return nil
}
