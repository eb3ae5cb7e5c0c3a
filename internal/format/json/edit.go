package json

import (
	"bytes"
	"encoding/json"
	"slices"

	"rea/internal/content"
	"rea/internal/format/reading"
	"rea/internal/parse/jsonfile"
	"rea/internal/parse/textfile"
)

// parseJSON holds each array as a list, so that its items keep their indexes while it is edited.
func parseJSON(text []byte) (any, error) {
	decoder := json.NewDecoder(bytes.NewReader(standard(text)))
	decoder.UseNumber()
	var value any
	err := decoder.Decode(&value)
	return listed(value), err
}

func listed(value any) any {
	switch value := value.(type) {
	case map[string]any:
		for key, member := range value {
			value[key] = listed(member)
		}
	case []any:
		for i, item := range value {
			value[i] = listed(item)
		}
		return reading.NewList(value)
	}
	return value
}

func unlisted(value any) any {
	switch value := value.(type) {
	case map[string]any:
		for key, member := range value {
			value[key] = unlisted(member)
		}
	case reading.List[any]:
		items := append([]any{}, slices.Concat(value...)...)
		for i, item := range items {
			items[i] = unlisted(item)
		}
		return items
	}
	return value
}

// follow returns the value at a path, or nil.
func follow(value any, path content.Trail) any {
	for depth := 2; depth <= len(path); depth++ {
		switch holder := value.(type) {
		case map[string]any:
			value = holder[path[depth-1].Name]
		case reading.List[any]:
			item := holder.Item(path[:depth].Index())
			if item == nil {
				return nil
			}
			value = *item
		default:
			return nil
		}
	}
	return value
}

func applyJSON(text []byte, ops []content.Op) (string, error) {
	root, err := parseJSON(text)
	if err != nil {
		return "", err
	}
	for _, op := range ops {
		if err := applyToJSON(root, op); err != nil {
			return "", err
		}
	}
	indent := ""
	if bytes.Contains(bytes.TrimSpace(text), []byte("\n")) {
		indent = "  "
	}
	out, err := jsonfile.Format(unlisted(root), indent)
	return string(out), err
}

func applyToJSON(root any, op content.Op) error {
	parent, name := op.At.Parent(), op.At.Last().Name
	var value any
	switch op.Verb {
	case content.Restore:
		parent, name, value = op.At, op.Other.Last().Name, sourceJSON(op)
	case content.Set:
		value = retyped(follow(root, op.At), op.Text)
	}
	switch holder := follow(root, parent).(type) {
	case map[string]any:
		if op.Verb == content.Remove {
			delete(holder, name)
		} else if holder[name] = value; value == nil {
			return content.ErrUnsupported
		}
		return nil
	case reading.List[any]:
		if op.Verb != content.Set {
			return holder.Rearrange(op, func(*content.Node) any { return value })
		}
		if item := holder.Item(op.At.Index()); item != nil {
			*item = value
			return nil
		}
	}
	return content.ErrUnsupported
}

// sourceJSON reads the value to restore from its file, since content does not keep its type.
func sourceJSON(op content.Op) any {
	text, _, _ := textfile.Decode(op.From.Data)
	root, _ := parseJSON(text)
	return follow(root, op.Other)
}

// retyped gives a text the type of the value that it replaces, where it can have it.
func retyped(old any, text string) any {
	switch old.(type) {
	case json.Number:
		if reading.IsDecimal(text) {
			return json.Number(text)
		}
	case bool:
		if text == "true" || text == "false" {
			return text == "true"
		}
	}
	return text
}

func respell(text []byte) (string, error) {
	var out bytes.Buffer
	err := json.Indent(&out, standard(text), "", "\t\t")
	return out.String(), err
}
