package nested

import (
	"bytes"
	"errors"
	"io"
	"regexp"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"

	"rea/internal/parse/compression"
)

func (w *walker) compressed(at Place, data []byte) ([]byte, error) {
	method := compression.Of(data)
	content, err := method.Unpack(data, w.policy())
	if err != nil {
		return nil, err
	}
	w.budget -= len(content)
	// A gzip file may record its old name. Packing it anew leaves that out.
	label := ""
	if header, err := gzip.NewReader(bytes.NewReader(data)); err == nil {
		label = header.Name + "\n" + header.Comment
	}
	renamed := w.editor.Label(at, label) != label
	edited := w.part(at, content)
	if !renamed && bytes.Equal(edited, content) {
		return data, nil
	}
	w.repacked = true
	return method.Pack(edited)
}

// gitHeader stands before a file's bytes in a Git repository.
var gitHeader = regexp.MustCompile(`^blob \d+\x00`)

// binary shows bytes of no known format, and every zlib stream among them: that
// is how Git's history, and many another format, keeps text.
func (w *walker) binary(at Place, data []byte) {
	w.editor.Binary(at, data)
	if w.depth >= maxDepth {
		return
	}
	inner := walker{editor: readOnly{w.editor}, depth: w.depth + 1, budget: w.budget}
	for i := bytes.IndexByte(data, 'x'); i >= 0 && i+1 < len(data); i = bytes.IndexByte(data, 'x') {
		if data = data[i:]; strings.IndexByte("\x01\x5e\x9c\xda", data[1]) < 0 {
			data = data[1:]
			continue
		}
		content, size, err := inner.inflate(data)
		if errors.Is(err, errTooMuch) {
			w.unread(at, err)
			break
		}
		if err == nil {
			inner.part(at.into("compressed data"), content[len(gitHeader.Find(content)):])
		} else {
			size = 1
		}
		data = data[size:]
	}
	w.budget, w.err = inner.budget, errors.Join(w.err, inner.err)
}

var errTooMuch = errors.New("it unpacks to too many bytes")

// inflate unpacks the zlib stream at the start of data, and says how long the stream is.
func (w *walker) inflate(data []byte) (content []byte, size int, err error) {
	source, most := bytes.NewReader(data), w.policy().ZipEntryBytes
	stream, err := zlib.NewReader(source)
	if err == nil {
		content, err = io.ReadAll(io.LimitReader(stream, int64(most)))
	}
	size = len(data) - source.Len()
	if w.budget -= max(size, len(content)); w.budget <= 0 || len(content) == most {
		err = errTooMuch
	}
	return content, size, err
}

// readOnly shows an Editor the parts of something that cannot be written anew.
type readOnly struct{ Editor }

func (r readOnly) Text(at Place, text string) string {
	r.Fixed(at, text)
	return text
}

func (r readOnly) Label(at Place, label string) string { return r.Text(at, label) }
