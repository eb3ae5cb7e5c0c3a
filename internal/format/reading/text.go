package reading

import (
	"bytes"
	"encoding/json"
	"regexp"
	"strconv"
	"strings"

	"rea/internal/content"
	"rea/internal/parse/textfile"
)

// EditText makes an editor of a function that edits UTF-8. The file keeps its encoding.
func EditText(apply func(text []byte, ops []content.Op) (string, error)) func(*content.File, []content.Op) ([]byte, error) {
	return func(f *content.File, ops []content.Op) ([]byte, error) {
		text, encoding, ok := textfile.Decode(f.Data)
		if !ok {
			return nil, content.ErrUnsupported
		}
		edited, err := apply(plain(text), ops)
		if err != nil {
			return nil, err
		}
		return encoding.Encode([]byte(edited))
	}
}

// RespellText is [EditText] for a function that writes the same content in another way.
func RespellText(respell func(text []byte) (string, error)) func(*content.File) ([]byte, error) {
	apply := EditText(func(text []byte, _ []content.Op) (string, error) { return respell(text) })
	return func(f *content.File) ([]byte, error) { return apply(f, nil) }
}

var decimal = regexp.MustCompile(`^-?(?:0|[1-9]\d*)(?:\.\d+)?$`)

// IsDecimal reports whether a text is a number as every format can store it.
func IsDecimal(text string) bool { return decimal.MatchString(text) }

// Scalar spells a value of JSON or a cell of SQLite. Null is as good as absent.
func Scalar(value any) string {
	switch value := value.(type) {
	case string:
		return value
	case json.Number:
		return value.String()
	case bool:
		return strconv.FormatBool(value)
	case float64:
		if value == float64(int64(value)) && -1<<53 <= value && value <= 1<<53 {
			return strconv.FormatInt(int64(value), 10)
		}
		return content.SpellFloat(value)
	}
	return ""
}

func lineEnd(text []byte) string {
	if bytes.Contains(text, []byte("\r\n")) {
		return "\r\n"
	}
	return "\n"
}

// JoinLines ends lines as the old text did.
func JoinLines(lines []string, old []byte) string {
	text := strings.Join(lines, lineEnd(old))
	if bytes.HasSuffix(old, []byte("\n")) && len(lines) > 0 {
		text += lineEnd(old)
	}
	return text
}
