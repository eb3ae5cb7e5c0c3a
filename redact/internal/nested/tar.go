package nested

import (
	"archive/tar"
	"bytes"
	"errors"
	"io"
)

const tarMagicAt = 257

func isTar(data []byte) bool {
	return len(data) > tarMagicAt && bytes.HasPrefix(data[tarMagicAt:], []byte("ustar"))
}

func (w *walker) tar(at Place, data []byte) ([]byte, error) {
	var out bytes.Buffer
	from, to := tar.NewReader(bytes.NewReader(data)), tar.NewWriter(&out)
	changed := false
	for {
		header, err := from.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		// Only a sparse file is larger than its archive.
		if err != nil || header.Size > int64(min(len(data), w.budget)) {
			return nil, errors.New("the tar file is damaged or holds a huge sparse file")
		}
		content, err := io.ReadAll(from)
		if err != nil {
			return nil, err
		}
		w.budget -= len(content)
		edited := w.part(at.into(header.Name), content)
		for _, label := range []*string{&header.Name, &header.Linkname, &header.Uname, &header.Gname} {
			old := *label
			*label = w.editor.Label(at, old)
			changed = changed || *label != old
		}
		changed = changed || !bytes.Equal(edited, content)
		header.Size, header.Format = int64(len(edited)), tar.FormatUnknown
		if err := to.WriteHeader(header); err != nil {
			return nil, err
		}
		if _, err := to.Write(edited); err != nil {
			return nil, err
		}
	}
	if !changed {
		return data, nil
	}
	w.repacked = true
	err := to.Close()
	return out.Bytes(), err
}
