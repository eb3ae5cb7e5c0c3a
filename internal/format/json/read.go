// Package json reads JSON: each member by its name, and a list as items in order.
package json

import (
	"maps"
	"slices"

	"rea/internal/content"
	"rea/internal/format/reading"
	"rea/internal/parse/sniff"
)

// Format is JSON.
var Format = reading.Format{
	Name:   content.JSON,
	Detect: reading.SniffedAs(sniff.JSON),
	Read:   func(s *reading.Source, root *content.Node) { readJSON(root, s.Sniffed.JSON) },
	Editor: content.Editor{Apply: reading.EditText(applyJSON), Respell: reading.RespellText(respell)},
}

func readJSON(node *content.Node, value any) {
	switch value := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			member := &content.Node{Name: key}
			readJSON(member, value[key])
			node.Add(member)
		}
	case []any:
		for _, each := range value {
			item := &content.Node{Name: "item", Traits: content.Ordered}
			readJSON(item, each)
			node.Add(item)
		}
	default:
		node.Text = reading.Scalar(value)
	}
}
