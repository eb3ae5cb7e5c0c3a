package wire

import (
	"errors"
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
