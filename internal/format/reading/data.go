package reading

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"

	"rea/internal/content"
	"rea/internal/parse/limit"
)

// Fill reads the maps, lists and scalars that a library decoded: each member by its name, and a list as items in order.
func (s *Source) Fill(node *content.Node, value any) { s.fill(node, value, 0) }

func (s *Source) fill(node *content.Node, value any, depth int) {
	if most := s.Policy.Filled().JSONDepth; depth > most {
		s.Fail(limit.CannotGrade("the values nest more than %d deep", most))
	}
	add := func(name string, traits content.Traits, value any) {
		if s.SpendNodes(1) {
			node.Add(&content.Node{Name: name, Traits: traits})
			s.fill(node.Children[len(node.Children)-1], value, depth+1)
		}
	}
	switch value := value.(type) {
	case map[any]any:
		members := map[string]any{}
		for key, member := range value {
			members[fmt.Sprint(key)] = member
		}
		s.fill(node, members, depth)
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			add(key, 0, value[key])
		}
	case []map[string]any:
		for _, item := range value {
			add("item", content.Ordered, item)
		}
	case []any:
		for _, item := range value {
			add("item", content.Ordered, item)
		}
	default:
		node.Text, node.Type = typed(value)
		s.SpendText(node.Text, 1)
	}
}

func typed(value any) (string, content.Type) {
	switch value := value.(type) {
	case int, int64, uint64:
		return fmt.Sprint(value), content.Number
	case float64:
		return Scalar(value), content.Number
	case bool:
		return Scalar(value), content.Boolean
	case time.Time:
		if value.Equal(time.Date(value.Year(), value.Month(), value.Day(), 0, 0, 0, 0, value.Location())) {
			return value.Format(time.DateOnly), content.Plain
		}
		return value.Format(time.RFC3339Nano), content.Plain
	}
	return Scalar(value), content.Plain
}

// Data undoes [Source.Fill].
func Data(node *content.Node) any {
	switch {
	case len(node.Children) > 0 && node.Children[0].Is(content.Ordered):
		var items []any
		for _, item := range node.Children {
			items = append(items, Data(item))
		}
		return items
	case len(node.Children) > 0 || node.Name == "":
		members := map[string]any{}
		for _, member := range node.Children {
			members[member.Name] = Data(member)
		}
		return members
	case node.Type == content.Boolean && (node.Text == "true" || node.Text == "false"):
		return node.Text == "true"
	case node.Type == content.Number:
		if whole, err := strconv.ParseInt(node.Text, 10, 64); err == nil {
			return whole
		}
		if number, err := strconv.ParseFloat(node.Text, 64); err == nil {
			return number
		}
	}
	return node.Text
}

// AddFact adds a field that follows from what was done, and that nobody types: a kind, an angle, a count.
func AddFact(node *content.Node, name, text string, traits content.Traits) {
	if text != "" {
		node.Add(&content.Node{Name: name, Text: text, Traits: traits, Type: content.Loose})
	}
}
