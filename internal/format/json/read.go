// Package json reads JSON: each member by its name, and a list as items in order.
package json

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"

	"github.com/tailscale/hujson"

	"rea/internal/content"
	"rea/internal/format/reading"
	"rea/internal/parse/jsonfile"
	"rea/internal/parse/sniff"
)

// Format is JSON.
var Format = reading.Format{
	Name:   "json",
	Detect: detect,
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
		node.Text, node.Type = reading.Scalar(value), typeOf(value)
	}
}

func typeOf(value any) content.Type {
	switch value.(type) {
	case float64, json.Number:
		return content.Number
	case bool:
		return content.Boolean
	}
	return content.Plain
}

var opening = regexp.MustCompile(`^\s*(?:[{\[]|/[/*])`)

// detect also takes JSON with comments and trailing commas, as editors keep their settings in.
func detect(s *reading.Source) bool {
	if text := s.Sniffed.Text; s.Sniffed.Format == sniff.Text && s.Habits&content.AsLines == 0 && len(text) <= mostCommented && opening.Match(text) {
		if value, err := jsonfile.Parse(standard(text), s.Policy); err == nil {
			s.Sniffed.Format, s.Sniffed.JSON = sniff.JSON, value
		}
	}
	return s.Sniffed.Format == sniff.JSON
}

// mostCommented bounds the bytes of JSON with comments, whose parser has no bound on nesting.
const mostCommented = 512 << 10

// standard returns JSON with blanks for its comments and trailing commas, or else the text as it is.
func standard(text []byte) []byte {
	if json.Valid(text) {
		return text
	}
	// The line feed ends a comment on the last line.
	if blanked, err := hujson.Standardize(slices.Concat(text, []byte("\n"))); err == nil {
		return blanked
	}
	return text
}
