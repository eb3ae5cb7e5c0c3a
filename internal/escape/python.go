package escape

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// lineWidth is the longest line of generated Python.
const lineWidth = 110

const indentStep = "    "

// Python spells value's JSON form as a Python literal between prefix and suffix.
// It keeps to one line where that fits, and else breaks as a person would.
func Python(indent, prefix string, value any, suffix string) (string, error) {
	data, err := json.Marshal(value)
	if err != nil {
		return "", err
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	root, err := decode(decoder)
	if err != nil {
		return "", err
	}
	var out strings.Builder
	root.write(&out, indent, prefix, suffix)
	return strings.TrimSuffix(out.String(), "\n"), nil
}

// A literal is a scalar, or a list or dict whose members are in their written order.
type literal struct {
	// flat is a scalar's spelling, or a container's if it is short enough for a line.
	flat     string
	text     *string
	brackets string
	keys     []string
	members  []literal
}

func decode(decoder *json.Decoder) (literal, error) {
	token, err := decoder.Token()
	switch token := token.(type) {
	case json.Delim:
		return decodeContainer(decoder, token == '{')
	case string:
		return literal{flat: quote(token), text: &token}, nil
	case json.Number:
		return literal{flat: token.String()}, nil
	case bool:
		return literal{flat: map[bool]string{true: "True", false: "False"}[token]}, nil
	}
	return literal{flat: "None"}, err
}

func decodeContainer(decoder *json.Decoder, isDict bool) (literal, error) {
	l := literal{brackets: "[]"}
	if isDict {
		l.brackets = "{}"
	}
	var flat []string
	size := 0
	for decoder.More() {
		key := ""
		if isDict {
			name, err := decode(decoder)
			if err != nil {
				return l, err
			}
			key = name.flat + ": "
		}
		member, err := decode(decoder)
		if err != nil {
			return l, err
		}
		l.keys, l.members = append(l.keys, key), append(l.members, member)
		if size += len(key) + len(member.flat) + 1; member.flat == "" {
			size += lineWidth
		}
		if size < lineWidth {
			flat = append(flat, key+member.flat)
		}
	}
	if size < lineWidth {
		l.flat = l.brackets[:1] + strings.Join(flat, ", ") + l.brackets[1:]
	}
	_, err := decoder.Token()
	return l, err
}

func (l literal) write(out *strings.Builder, indent, prefix, suffix string) {
	line := func(parts ...string) { out.WriteString(strings.Join(parts, "") + "\n") }
	inner := indent + indentStep
	switch {
	case l.flat != "" && (width(indent+prefix+l.flat+suffix) <= lineWidth || l.text == nil && l.members == nil):
		line(indent, prefix, l.flat, suffix)
	case l.text != nil:
		line(indent, prefix, "(")
		for _, piece := range wrap(*l.text, max(lineWidth-len(inner)-len(`""`), 20)) {
			line(inner, quote(piece))
		}
		line(indent, ")", suffix)
	default:
		line(indent, prefix, l.brackets[:1])
		for i, member := range l.members {
			member.write(out, inner, l.keys[i], ",")
		}
		line(indent, l.brackets[1:], suffix)
	}
}

// wrap cuts text into pieces whose spellings fit in room, after a space or slash where there is one.
func wrap(text string, room int) []string {
	var pieces []string
	for text != "" {
		end, lastBreak, used := len(text), 0, 0
		for at, r := range text {
			if used += width(escape(r, '"')); used > room {
				end = at
				if lastBreak > 0 {
					end = lastBreak
				}
				break
			}
			if r == ' ' || r == '/' || r == '\n' {
				lastBreak = at + 1
			}
		}
		pieces, text = append(pieces, text[:end]), text[end:]
	}
	return pieces
}

func quote(text string) string {
	mark := '"'
	if strings.Contains(text, `"`) && !strings.Contains(text, "'") {
		mark = '\''
	}
	var out strings.Builder
	out.WriteRune(mark)
	for _, r := range text {
		if r >= ' ' && r <= '~' && r != mark && r != '\\' {
			out.WriteRune(r)
		} else {
			out.WriteString(escape(r, mark))
		}
	}
	out.WriteRune(mark)
	return out.String()
}

func escape(r, mark rune) string {
	switch {
	case r == mark || r == '\\':
		return `\` + string(r)
	case r == '\n':
		return `\n`
	case r == '\t':
		return `\t`
	case strconv.IsPrint(r):
		return string(r)
	case r > 0xffff:
		return fmt.Sprintf(`\U%08x`, r)
	}
	return fmt.Sprintf(`\u%04x`, r)
}

// width counts columns, taking any character that may be wide as two.
func width(text string) int {
	columns := utf8.RuneCountInString(text)
	for _, r := range text {
		if r >= 0x1100 {
			columns++
		}
	}
	return columns
}
