package nested

import (
	"bytes"
	"errors"
	"io"

	"github.com/klauspost/compress/gzip"

	"rea/internal/parse/packed"
)

func (w *walker) gzip(at Place, data []byte) ([]byte, error) {
	content, err := packed.Gunzip(data, w.policy())
	if err != nil {
		return nil, err
	}
	w.budget -= len(content)
	first, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	name, comment := w.editor.Label(at, first.Name), w.editor.Label(at, first.Comment)
	edited := w.part(at, content)
	if name == first.Name && comment == first.Comment && bytes.Equal(edited, content) {
		return data, nil
	}
	w.repacked = true
	var out bytes.Buffer
	packer := gzip.NewWriter(&out)
	// The name and comment are left out: they are optional, and only hold Latin-1.
	packer.ModTime, packer.OS = first.ModTime, first.OS
	err = writeAndClose(packer, edited)
	return out.Bytes(), err
}

func writeAndClose(w io.WriteCloser, data []byte) error {
	_, err := w.Write(data)
	return errors.Join(err, w.Close())
}
