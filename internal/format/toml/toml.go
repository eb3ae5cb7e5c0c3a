// Package toml reads TOML as JSON is read: each member by its name, and a list as items in order.
package toml

import (
	"bytes"

	"github.com/BurntSushi/toml"

	"rea/internal/content"
	"rea/internal/format/reading"
	"rea/internal/parse/limit"
)

// The parser has no bound on nesting, and its cost grows with the square of a key's depth.
const (
	mostBytes = 4 << 20
	mostDepth = 100
)

// Format is a TOML file.
var Format = reading.Format{
	Name:   "toml",
	Unless: content.ByPaths,
	Detect: detect,
	Read:   func(s *reading.Source, root *content.Node) { s.Fill(root, s.File.Kept) },
	Editor: reading.Rewriting(func(root *content.Node) ([]byte, error) { return toml.Marshal(reading.Data(root)) }),
}

func detect(s *reading.Source) bool {
	if !s.HasExtension(".toml") || !s.IsText() {
		return false
	}
	if text := s.Sniffed.Text; len(text) > mostBytes || nestsTooDeep(text) {
		s.Fail(limit.CannotGrade("the TOML is larger than %d bytes, or nests more than %d deep", mostBytes, mostDepth))
		return false
	}
	var members map[string]any
	err := toml.Unmarshal(s.Sniffed.Text, &members)
	s.File.Kept = members
	if err != nil {
		// Read as INI, a file that its application rejects could pass.
		s.Fail(limit.Damaged("the TOML is not valid"))
	}
	return true
}

// nestsTooDeep counts brackets and the dots of keys, whether or not they are in strings.
func nestsTooDeep(text []byte) bool {
	open := 0
	for line := range bytes.Lines(text) {
		key, _, _ := bytes.Cut(line, []byte("="))
		if bytes.Count(key, []byte(".")) > mostDepth {
			return true
		}
		for _, c := range line {
			switch c {
			case '[', '{':
				open++
			case ']', '}':
				open = max(open-1, 0)
			}
			if open > mostDepth {
				return true
			}
		}
	}
	return false
}
