// Package yaml reads YAML as JSON is read: each member by its name, and a list as items in order.
package yaml

import (
	"bytes"
	"errors"
	"io"

	"go.yaml.in/yaml/v3"

	"rea/internal/content"
	"rea/internal/format/reading"
	"rea/internal/parse/limit"
)

// mostBytes bounds a file, whose parsing takes about a hundred times its size in memory.
const mostBytes = 8 << 20

// Format is a YAML file. One with several documents is a list of them.
var Format = reading.Format{
	Name:   "yaml",
	Unless: content.AsLines,
	Detect: detect,
	Read:   func(s *reading.Source, root *content.Node) { s.Fill(root, s.File.Kept) },
	Editor: reading.Rewriting(func(root *content.Node) ([]byte, error) { return yaml.Marshal(reading.Data(root)) }),
}

// detect leaves a file that does not parse, such as a template, to be read as lines.
func detect(s *reading.Source) bool {
	if !s.HasExtension(".yaml", ".yml") || !s.IsText() {
		return false
	}
	if len(s.Sniffed.Text) > mostBytes {
		s.Fail(limit.CannotGrade("the YAML is larger than %d bytes", mostBytes))
		return false
	}
	var documents []any
	for decoder := yaml.NewDecoder(bytes.NewReader(s.Sniffed.Text)); ; {
		var document any
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			break
		} else if _, isText := document.(string); err != nil || isText {
			return false
		}
		if document != nil {
			documents = append(documents, document)
		}
	}
	if s.File.Kept = documents; len(documents) == 1 {
		s.File.Kept = documents[0]
	}
	return true
}
