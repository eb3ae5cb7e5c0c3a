package nested

import (
	"errors"
	"io"
	"mime"
	"regexp"
	"strings"

	"golang.org/x/text/encoding/charmap"
)

var (
	// mailHeader is a header with the lines that continue it.
	mailHeader = regexp.MustCompile(`(?m)^[\w-]+:[^\r\n]*(?:\r?\n[ \t][^\r\n]*)*`)
	// accentedWords are neighbouring words with letters that a header cannot hold.
	accentedWords = regexp.MustCompile(`\S*[^\x00-\x7f]\S*(?: +\S*[^\x00-\x7f]\S*)*`)
)

// headers edits the headers of a mail that have words such as "=?utf-8?q?Zo=C3=AB?=".
func (w *walker) headers(at Place, text string) string {
	if !strings.Contains(text, "=?") || !strings.Contains(text, "?=") {
		return text
	}
	decoder := mime.WordDecoder{CharsetReader: readCharset}
	return mailHeader.ReplaceAllStringFunc(text, func(header string) string {
		unfolded := strings.Join(strings.Fields(header), " ")
		plain, err := decoder.DecodeHeader(unfolded)
		if err != nil || plain == unfolded {
			return header
		}
		edited := w.editor.Text(at, plain)
		if edited == plain {
			return header
		}
		return accentedWords.ReplaceAllStringFunc(edited, func(words string) string { return mime.BEncoding.Encode("utf-8", words) })
	})
}

var withoutSeparators = strings.NewReplacer(" ", "", "-", "")

func readCharset(name string, input io.Reader) (io.Reader, error) {
	for _, each := range charmap.All {
		if table, ok := each.(*charmap.Charmap); ok && strings.EqualFold(withoutSeparators.Replace(table.String()), withoutSeparators.Replace(name)) {
			return table.NewDecoder().Reader(input), nil
		}
	}
	return nil, errors.ErrUnsupported
}
