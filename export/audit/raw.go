package audit

import (
	"archive/zip"
	"bytes"
	"fmt"
	"slices"

	"rea/internal/files/memfs"
)

// attackRaw undoes, in turn, each part of a document whose bytes differ between the plain save and
// the end. It takes no notice of which edits were judged to be the task, and needs no editor.
func (s *subject) attackRaw() {
	for _, entry := range spread(s.plan.RawDifferences(s.File), 2*sample) {
		if entry == "" {
			continue // The whole plain save is tried as "nothing done".
		}
		s.plan.attacks = append(s.plan.attacks, attack{
			kind: rawUndone, file: s.Name, description: fmt.Sprintf("%s is as after a save with no edit", entry), subject: s, inside: true,
			make: func() (memfs.Files, error) {
				data, err := withEntryOf(s.plan.End[s.Name], s.Base[s.Origin()], entry)
				return s.plan.End.With(memfs.Files{s.Name: data}), err
			},
		})
	}
}

// withEntryOf returns a zip with one entry as another zip has it, or without it if the other has none.
func withEntryOf(data, other []byte, name string) ([]byte, error) {
	var packed bytes.Buffer
	writer := zip.NewWriter(&packed)
	for i, source := range [][]byte{data, other} {
		archive, err := zip.NewReader(bytes.NewReader(source), int64(len(source)))
		if err != nil {
			return nil, err
		}
		for _, entry := range slices.DeleteFunc(archive.File, func(f *zip.File) bool { return (f.Name == name) == (i == 0) }) {
			if err := writer.Copy(entry); err != nil {
				return nil, err
			}
		}
	}
	err := writer.Close()
	return packed.Bytes(), err
}
