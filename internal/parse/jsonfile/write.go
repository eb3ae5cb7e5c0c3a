package jsonfile

import (
	"bytes"
	"encoding/json"
)

// Format returns value as a file's text, which ends in a line feed. With no indent it is one line.
// Unlike json.Marshal it leaves <, > and & as they are, since people read these files.
func Format(value any, indent string) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	err := encoder.Encode(value)
	return out.Bytes(), err
}

// Compact is [Format] on one line, with no line feed.
func Compact(value any) ([]byte, error) {
	text, err := Format(value, "")
	return bytes.TrimSuffix(text, []byte("\n")), err
}
