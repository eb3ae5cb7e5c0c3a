package edit

import (
	"bytes"
	"encoding/json"
	"slices"

	"rea/internal/content"
	"rea/internal/parse/jsonfile"
	"rea/internal/parse/textfile"
)

// parseJSON holds each array as a list, so that its items keep their indexes while it is edited.
func parseJSON(text []byte) (any, error) {
	decoder := json.NewDecoder(bytes.NewReader(text))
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
		return newList(value)
	}
	return value
}

func unlisted(value any) any {
	switch value := value.(type) {
	case map[string]any:
		for key, member := range value {
			value[key] = unlisted(member)
		}
	case list[any]:
		items := append([]any{}, slices.Concat(value...)...)
		for i, item := range items {
			items[i] = unlisted(item)
		}
		return items
	}
	return value
}

// follow returns the value at a path, or nil.
func follow(value any, path Path) any {
	for depth := 2; depth <= len(path); depth++ {
		switch holder := value.(type) {
		case map[string]any:
			value = holder[path[depth-1].Name]
		case list[any]:
			item := holder.item(path[:depth].index())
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

func applyJSON(text []byte, ops []Op) (string, error) {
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

func applyToJSON(root any, op Op) error {
	parent, name := op.at.Parent(), op.at.Last().Name
	var value any
	switch op.verb {
	case restore:
		parent, name, value = op.at, op.other.Last().Name, op.sourceJSON()
	case set:
		value = retyped(follow(root, op.at), op.text)
	}
	switch holder := follow(root, parent).(type) {
	case map[string]any:
		if op.verb == remove {
			delete(holder, name)
		} else if holder[name] = value; value == nil {
			return ErrUnsupported
		}
		return nil
	case list[any]:
		if op.verb != set {
			return holder.rearrange(op, func(*content.Node) any { return value })
		}
		if item := holder.item(op.at.index()); item != nil {
			*item = value
			return nil
		}
	}
	return ErrUnsupported
}

// sourceJSON reads the value to restore from its file, since content does not keep its type.
func (op Op) sourceJSON() any {
	data, _ := op.from.unpacked(op.other[0].Key)
	text, _, _ := textfile.Decode(data)
	root, _ := parseJSON(text)
	return follow(root, op.other)
}

// retyped gives a text the type of the value that it replaces, where it can have it.
func retyped(old any, text string) any {
	switch old.(type) {
	case json.Number:
		if decimal.MatchString(text) {
			return json.Number(text)
		}
	case bool:
		if text == "true" || text == "false" {
			return text == "true"
		}
	}
	return text
}
