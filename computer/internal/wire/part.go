package wire

import (
	"bufio"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime"
	"path"
)

// objectKey is the metadata entry that holds a file part's home-relative path.
const objectKey = "urn:agentenv:data-objects/v1"

// A part is one piece of a data method's payload.
type part struct {
	Kind     string         `json:"kind"`
	File     *partFile      `json:"file,omitempty"`
	Data     any            `json:"data,omitempty"`
	Metadata map[string]any `json:"metadata,omitempty"`
}

type partFile struct {
	// Bytes is a pointer to tell an empty file from one given by URI.
	Bytes    *[]byte `json:"bytes,omitempty"`
	URI      string  `json:"uri,omitempty"`
	Name     string  `json:"name,omitempty"`
	MIMEType string  `json:"mimeType,omitempty"`
}

type payload struct {
	Parts []part `json:"parts"`
}

func filePart(name string, data []byte) part {
	if data == nil {
		data = []byte{}
	}
	kind, _, err := mime.ParseMediaType(mime.TypeByExtension(path.Ext(name)))
	if err != nil {
		kind = "application/octet-stream"
	}
	return part{
		Kind:     "file",
		File:     &partFile{Bytes: &data, Name: path.Base(name), MIMEType: kind},
		Metadata: map[string]any{objectKey: map[string]any{"path": name}},
	}
}

// path is where in the home a file part belongs.
func (p part) path() (string, error) {
	if p.Kind != "file" || p.File == nil {
		return "", errors.New("only file parts can be written")
	}
	object, _ := p.Metadata[objectKey].(map[string]any)
	name, _ := object["path"].(string)
	if name == "" {
		return "", errors.New(`a file part needs its path in metadata["` + objectKey + `"]["path"]`)
	}
	return name, nil
}

// stream writes the payload as the result of a call. json.Marshal would hold a large file several times over.
// Only a caller that has gone makes a write fail.
func (p payload) stream(to io.Writer, id json.RawMessage) {
	w := bufio.NewWriterSize(to, 64<<10)
	defer w.Flush()
	text := func(value any) []byte { encoded, _ := json.Marshal(value); return encoded }
	fmt.Fprintf(w, `{"jsonrpc":"2.0","id":%s,"result":{"parts":[`, text(id))
	for i, p := range p.Parts {
		if i > 0 {
			_ = w.WriteByte(',')
		}
		if p.File == nil || p.File.Bytes == nil {
			_, _ = w.Write(text(p))
			continue
		}
		fmt.Fprintf(w, `{"kind":"file","metadata":%s,"file":{"name":%s,"mimeType":%s,"bytes":"`, text(p.Metadata), text(p.File.Name), text(p.File.MIMEType))
		encoder := base64.NewEncoder(base64.StdEncoding, w)
		_, _ = encoder.Write(*p.File.Bytes)
		_ = encoder.Close()
		_, _ = w.WriteString(`"}}`)
	}
	_, _ = w.WriteString("]}}\n")
}
