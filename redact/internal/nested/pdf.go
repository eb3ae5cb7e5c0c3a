package nested

import (
	"bytes"
	"fmt"
	"strings"

	"rea/internal/parse/pdffile"
)

// pdf edits a PDF's metadata, notes, bookmarks and attachments. The text of its
// pages is only shown: an embedded font has no letters but those that it uses.
func (w *walker) pdf(at Place, data []byte) ([]byte, error) {
	file, err := pdffile.Open(data, w.policy())
	if err != nil {
		return nil, err
	}
	pages, err := file.Pages()
	if err != nil {
		return nil, err
	}
	for i, page := range pages {
		if len(page.Pictures) > 0 {
			w.editor.Unseen(at, "a picture")
		}
		w.editor.Fixed(at.into(fmt.Sprint("page ", i+1)), strings.Join(page.Lines, "\n"))
	}
	out, changed, err := file.Rewrite(pdffile.Edits{
		Text: func(key, text string) string {
			if hasControls([]byte(text)) { // a digest or a palette
				return text
			}
			return w.editor.Text(at.field(key), text)
		},
		Stream: func(key string, data []byte) []byte { return w.part(at.into(key), data) },
	})
	switch {
	case err != nil:
		return nil, err
	case changed || w.editor.Mentions(out) < w.editor.Mentions(data):
		w.repacked = true
		w.editor.Binary(at, out)
		return out, nil
	case bytes.Count(data, []byte("%%EOF")) > 1: // Earlier revisions may hold what the last one dropped.
		w.binary(at, data)
	default:
		w.editor.Binary(at, data)
	}
	return data, nil
}
