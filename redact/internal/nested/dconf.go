package nested

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"rea/internal/parse/dconf"
)

var stringLiteral = regexp.MustCompile(`'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"`)

// dconf edits each string, however deep in its key's value.
func (w *walker) dconf(at Place, data []byte) ([]byte, error) {
	keys, err := dconf.Read(data)
	if err != nil {
		return nil, err
	}
	edited := dconf.Keys{}
	for _, key := range slices.Sorted(maps.Keys(keys)) {
		place := at.into(key)
		place.Field = path.Base(key)
		edited[key] = stringLiteral.ReplaceAllStringFunc(keys[key], func(literal string) string {
			text := unquote(literal)
			if out := w.text(place, text); out != text {
				return dconf.Quote(out)
			}
			return literal
		})
		w.editor.Residue(place, []byte(key))
	}
	if maps.Equal(keys, edited) {
		return data, nil
	}
	return dconf.Write(edited)
}

// unquote reads a GVariant string, whose escapes are Go's.
func unquote(literal string) string {
	var text strings.Builder
	for rest := literal[1 : len(literal)-1]; rest != ""; {
		c, multibyte, tail, err := strconv.UnquoteChar(rest, literal[0])
		switch {
		case err != nil: // the other quote, escaped
			tail = rest[1:]
		case multibyte:
			text.WriteRune(c)
		default:
			text.WriteByte(byte(c))
		}
		rest = tail
	}
	return text.String()
}
