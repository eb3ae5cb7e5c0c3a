package escape

import (
	"strconv"
	"strings"
	"unicode"
)

// Terminal keeps a stranger's text from sending control codes to the terminal.
func Terminal(text string) string {
	var out strings.Builder
	for _, r := range text {
		if unicode.IsGraphic(r) || r == '\t' {
			out.WriteRune(r)
		} else {
			out.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return out.String()
}
