// Package jsonfile reads JSON within limits and without altering a number, and writes it for people to read.
package jsonfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"strings"

	"rea/internal/parse/limit"
)

// ErrSyntax means that the text is not JSON.
var ErrSyntax = errors.New("not JSON")

// Parse returns the value of text as encoding/json would, except that a
// number which a double would alter stays a json.Number. The error is
// ErrSyntax or a limit, whichever the text reaches first.
func Parse(text []byte, policy limit.Policy) (any, error) {
	policy = policy.Filled()
	sound, valid := soundPrefix(text)
	if nestsPast(sound, policy.JSONDepth) {
		return nil, limit.CannotGrade("the JSON nests more than %d deep", policy.JSONDepth)
	}
	if !valid {
		return nil, ErrSyntax
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	var value any
	if err := decoder.Decode(&value); err != nil {
		return nil, ErrSyntax
	}
	return withFloats(value), nil
}

// soundPrefix returns text up to its first syntax error.
func soundPrefix(text []byte) (prefix []byte, valid bool) {
	if json.Valid(text) {
		return text, true
	}
	// With a NUL appended, a text that merely ends early has an offending byte too.
	err := json.Unmarshal(append(slices.Clip(text), 0), new(any))
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return text[:syntax.Offset-1], false
	}
	return nil, false
}

func nestsPast(text []byte, most int) bool {
	depth, quoted := 0, false
	for i := 0; i < len(text) && depth <= most; i++ {
		switch c := text[i]; {
		case c == '"':
			quoted = !quoted
		case c == '\\':
			i++
		case !quoted && (c == '[' || c == '{'):
			depth++
		case !quoted && (c == ']' || c == '}'):
			depth--
		}
	}
	return depth > most
}

func withFloats(value any) any {
	switch value := value.(type) {
	case json.Number:
		number, err := value.Float64()
		if err == nil && digits(string(value)) == digits(strconv.FormatFloat(number, 'e', -1, 64)) {
			return number
		}
	case []any:
		for i, member := range value {
			value[i] = withFloats(member)
		}
	case map[string]any:
		for key, member := range value {
			value[key] = withFloats(member)
		}
	}
	return value
}

// digits returns the significant digits of a number. A number and its
// nearest double cannot have the same digits and different exponents.
func digits(number string) string {
	if i := strings.IndexAny(number, "eE"); i >= 0 {
		number = number[:i]
	}
	return strings.Trim(strings.Replace(number, ".", "", 1), "-0")
}

// Exact reports whether a double holds every number in a value from Parse.
func Exact(value any) bool {
	switch value := value.(type) {
	case json.Number:
		return false
	case []any:
		for _, member := range value {
			if !Exact(member) {
				return false
			}
		}
	case map[string]any:
		for _, member := range value {
			if !Exact(member) {
				return false
			}
		}
	}
	return true
}
