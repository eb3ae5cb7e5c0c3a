// Package jsonsource reads JSON as people write it, with comments and trailing
// commas, and remembers the line of every value for error messages.
package jsonsource

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"
)

const (
	maxDepth = 100
	// maxExactInteger is the largest integer that no other integer rounds to as a float64.
	maxExactInteger = 1<<53 - 1
)

// A Document is one JSON value and where its parts stand.
type Document struct {
	// Value is made of map[string]any, []any, string, float64, bool and nil.
	Value any
	text  []byte
	// offsets is keyed by path, such as checks[0].kind.
	offsets map[string]int
}

// A SyntaxError is a fault in the text.
type SyntaxError struct {
	Line    int
	Message string
}

func (e *SyntaxError) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Message) }

// Parse reads UTF-8 text. A key given twice is an error, since one would be lost.
func Parse(text []byte) (*Document, error) {
	d := &Document{text: text, offsets: map[string]int{}}
	strict := blankExtras(text)
	// Unmarshal places a fault exactly, which Token does not.
	var syntax *json.SyntaxError
	if err := json.Unmarshal(strict, new(json.RawMessage)); errors.As(err, &syntax) {
		at, message := max(int(syntax.Offset)-1, 0), syntax.Error()
		// The library shows only the first byte of a curly quote or a no-break space.
		if r, size := utf8.DecodeRune(strict[at:]); size > 1 {
			message = fmt.Sprintf("invalid character %#U; outside strings, JSON has only plain quotes and spaces", r)
		}
		return nil, &SyntaxError{d.lineAt(at), "not valid JSON: " + message}
	}
	decoder := json.NewDecoder(bytes.NewReader(strict))
	decoder.UseNumber()
	var err error
	if d.Value, err = d.read(decoder, "", 0); err != nil {
		return nil, &SyntaxError{d.lineAt(int(decoder.InputOffset()) - 1), err.Error()}
	}
	return d, nil
}

// Line returns the line of the value at path or, if there is none, of the
// nearest value around that place.
func (d *Document) Line(path string) int {
	for {
		if offset, ok := d.offsets[path]; ok {
			return d.lineAt(offset)
		}
		path = path[:max(strings.LastIndexAny(path, ".["), 0)]
	}
}

// Join returns the path of inner, a key or an [index] and what follows, under outer.
func Join(outer, inner string) string {
	if outer == "" || inner == "" || inner[0] == '[' {
		return outer + inner
	}
	return outer + "." + inner
}

func (d *Document) lineAt(offset int) int {
	before := d.text[:min(max(offset, 0), len(d.text))]
	return 1 + bytes.Count(before, []byte("\n")) + bytes.Count(before, []byte("\r")) - bytes.Count(before, []byte("\r\n"))
}

func (d *Document) read(decoder *json.Decoder, path string, depth int) (any, error) {
	token, err := decoder.Token()
	if err != nil {
		return nil, err
	}
	d.offsets[path] = int(decoder.InputOffset()) - 1
	switch token := token.(type) {
	case json.Number:
		return number(token.String())
	case json.Delim:
		if depth == maxDepth {
			return nil, fmt.Errorf("values are nested more than %d deep", maxDepth)
		}
		if token == '[' {
			return d.readArray(decoder, path, depth+1)
		}
		return d.readObject(decoder, path, depth+1)
	}
	return token, nil
}

func (d *Document) readArray(decoder *json.Decoder, path string, depth int) (any, error) {
	array := []any{}
	for decoder.More() {
		member, err := d.read(decoder, fmt.Sprintf("%s[%d]", path, len(array)), depth)
		if err != nil {
			return nil, err
		}
		array = append(array, member)
	}
	_, err := decoder.Token()
	return array, err
}

func (d *Document) readObject(decoder *json.Decoder, path string, depth int) (any, error) {
	object := map[string]any{}
	for decoder.More() {
		token, err := decoder.Token()
		key, isKey := token.(string)
		if !isKey {
			return nil, errors.Join(err, io.ErrUnexpectedEOF)
		}
		if _, twice := object[key]; twice {
			return nil, fmt.Errorf("the key %q is given twice", key)
		}
		if object[key], err = d.read(decoder, Join(path, key), depth); err != nil {
			return nil, err
		}
	}
	_, err := decoder.Token()
	return object, err
}

func number(text string) (float64, error) {
	f, err := strconv.ParseFloat(text, 64)
	rounded := !strings.ContainsAny(text, ".eE") && math.Abs(f) > maxExactInteger && strconv.FormatFloat(f, 'f', -1, 64) != text
	if err != nil || rounded {
		return 0, fmt.Errorf("the number %s is too large to be compared exactly", text)
	}
	return f, nil
}

// FirstBadLine returns the first line of data that holds a NUL or is not UTF-8.
func FirstBadLine(data []byte) int {
	at := bytes.IndexFunc(data, func(r rune) bool { return r == 0 || r == utf8.RuneError })
	return (&Document{text: data}).lineAt(at)
}
