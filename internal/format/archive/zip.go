// Package archive reads an archive as its entries, and each of those as a file.
package archive

import (
	"rea/internal/content"
	"rea/internal/format/markup"
	"rea/internal/format/reading"
	"rea/internal/parse/packed"
	"rea/internal/parse/sniff"
)

// Zip is a zip of no known kind.
var Zip = reading.Format{
	Name:   content.Zip,
	Detect: reading.SniffedAtTop(sniff.Zip),
	Read:   readZip,
	Editor: content.Editor{Apply: applyInEntries, Respell: markup.Respell, Repack: reading.RepackZip},
}

func readZip(s *reading.Source, root *content.Node) {
	// All are unpacked before any is parsed, so that too many parts are refused at little cost.
	entries := s.Zip()
	unpacked := make([][]byte, len(entries))
	for i, entry := range entries {
		unpacked[i] = s.Unpack(entry)
	}
	for i, entry := range entries {
		node := &content.Node{Name: "entry", Key: entry.Name}
		node.AddField("@path", entry.Name, content.Attribute)
		s.Entry(entry.Name, unpacked[i], node)
		root.Add(node)
	}
}

// applyInEntries hands each change to the editor of the entry that it is in.
func applyInEntries(f *content.File, ops []content.Op) ([]byte, error) {
	byEntry := map[string][]content.Op{}
	for _, op := range ops {
		if len(op.At) < 2 || len(op.At) == 2 && op.Verb != content.Restore || op.At.Last().Name == "@path" {
			return nil, content.ErrUnsupported
		}
		name := op.At[1].Key
		if op.From != nil {
			op.From = op.From.Entries[op.Other[1].Key]
		}
		if op.At = op.At[1:]; op.Other != nil {
			op.Other = op.Other[1:]
		}
		byEntry[name] = append(byEntry[name], op)
	}
	edited := map[string][]byte{}
	for name, ops := range byEntry {
		entry := f.Entries[name]
		if entry.Editor.Apply == nil {
			return nil, content.ErrUnsupported
		}
		var err error
		if edited[name], err = entry.Editor.Apply(entry, ops); err != nil {
			return nil, err
		}
	}
	return packed.Rezip(f.Data, edited)
}
