package reading

import (
	"bytes"
	"errors"

	"rea/internal/content"
	"rea/internal/parse/limit"
	"rea/internal/parse/packed"
	"rea/internal/parse/sniff"
	"rea/internal/parse/textfile"
	"rea/internal/parse/xmltree"
)

// Zip lists the file's entries. Any other file than a zip has none.
func (s *Source) Zip() []packed.Entry {
	if s.unread == nil && s.Sniffed.Format == sniff.Zip {
		entries, err := packed.OpenZip(s.Data, s.Policy)
		s.Fail(err)
		s.entries, s.unread = entries, make(map[string]packed.Entry, len(entries))
		for _, entry := range entries {
			s.unread[entry.Name] = entry
		}
	}
	return s.entries
}

// Has reports whether the zip has an entry that has not been taken.
func (s *Source) Has(entry string) bool {
	s.Zip()
	_, ok := s.unread[entry]
	return ok
}

// Unpack returns an entry's bytes. The entries of a zip share one limit on parts.
func (s *Source) Unpack(entry packed.Entry) (data []byte) {
	if s.err == nil {
		data, s.err = entry.Read()
	}
	if s.unpackedBytes += len(data); s.unpackedBytes > limit.Parts {
		s.parts += sniff.Parts(data)
	}
	if s.parts > limit.Parts {
		s.Fail(limit.CannotGrade("the zip's entries have more than %d parts", limit.Parts))
	}
	return data
}

// Take returns an entry's bytes, or nil if there is none. Only the first reference
// to an entry finds it, or a small file could stand for one large part many times over.
func (s *Source) Take(name string) []byte {
	if !s.Has(name) {
		return nil
	}
	entry := s.unread[name]
	delete(s.unread, name)
	return s.Unpack(entry)
}

// Part takes an entry that is XML and returns its root, or [xmltree.Nothing] if there is none.
func (s *Source) Part(name string) *xmltree.Node { return s.FoldedPart(name, xmltree.Folds{}) }

// FoldedPart is Part, and leaves some elements folded.
func (s *Source) FoldedPart(name string, folds xmltree.Folds) *xmltree.Node {
	if !s.Has(name) {
		return xmltree.Nothing
	}
	text, _, _ := textfile.Decode(s.Take(name))
	document, err := xmltree.ParseFolded(text, s.Like.Parts[name], folds)
	if err != nil {
		if !errors.Is(err, limit.ErrCannotGrade) {
			err = limit.Damaged(name + " is not well-formed XML")
		}
		s.Fail(err)
		return xmltree.Nothing
	}
	s.File.Parts[name] = document
	return document.Root
}

// RepackZip is the [content.Editor]'s Repack of every format that is stored in a zip.
func RepackZip(f *content.File) ([]byte, error) {
	if !packed.IsZip(f.Data) {
		return nil, content.ErrUnsupported
	}
	return packed.Shuffle(f.Data)
}

// Substitute returns a zip with some entries rewritten. It is unsupported if that changes none.
func Substitute(archive []byte, picks func(entry string) bool, rewrite func([]byte) []byte) ([]byte, error) {
	entries, _ := packed.OpenZip(archive, limit.Policy{}) // Any other file has no entries.
	changed := map[string][]byte{}
	for _, entry := range entries {
		if !picks(entry.Name) {
			continue
		}
		data, err := entry.Read()
		if err != nil {
			return nil, err
		}
		if rewritten := rewrite(data); !bytes.Equal(rewritten, data) {
			changed[entry.Name] = rewritten
		}
	}
	if len(changed) == 0 {
		return nil, content.ErrUnsupported
	}
	return packed.Rezip(archive, changed)
}
