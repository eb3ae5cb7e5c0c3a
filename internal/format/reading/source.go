// Package reading holds what the reader and the editor of every format are built from.
package reading

import (
	"io/fs"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"rea/internal/content"
	"rea/internal/parse/compression"
	"rea/internal/parse/limit"
	"rea/internal/parse/packed"
	"rea/internal/parse/sniff"
)

// A Format is one way of reading a file as content.
type Format struct {
	Name   content.Format
	Nature content.Nature
	// Unless holds the habits under which the format is passed over.
	Unless content.Habits
	Detect func(s *Source) bool
	// Read fills the root, and reports a failure through [Source.Fail].
	Read   func(s *Source, root *content.Node)
	Editor content.Editor
}

// SniffedAs detects the files that package sniff gives a format.
func SniffedAs(format string) func(*Source) bool {
	return func(s *Source) bool { return s.Sniffed.Format == format }
}

// SniffedAtTop is [SniffedAs] for a format that is not read inside an archive.
func SniffedAtTop(format string) func(*Source) bool {
	return func(s *Source) bool { return s.Sniffed.Format == format && s.Depth == 0 }
}

// A Source is a file that is being read.
type Source struct {
	content.Options
	// Home holds the files beside this one. It is nil in an archive.
	Home fs.FS
	Name string
	// Data is not compressed.
	Data    []byte
	Sniffed sniff.File
	// Depth counts the archives that the file is in.
	Depth int
	// File is what has been read so far.
	File *content.File
	// Like is another version of the file, or an empty one. What is the same there may be shared, to save time and memory.
	Like *content.File

	*progress
	entries []packed.Entry
	// unread holds the entries of a zip that no reader has taken yet.
	unread map[string]packed.Entry
}

// progress is shared by a file and all the files in it. It keeps the first error, so that
// the code which walks a document need not check for one at each step.
type progress struct {
	formats                     []Format
	unpackedBytes, parts, spent int
	err                         error
}

// Read reads a source in the first of some formats that detects it.
func Read(s *Source, formats []Format) (*content.File, error) {
	s.progress = &progress{formats: formats}
	s.read(&content.Node{})
	return s.File, s.err
}

func (s *Source) read(root *content.Node) {
	if s.Like == nil {
		s.Like = &content.File{Root: &content.Node{}}
	}
	s.File = &content.File{Root: root, Data: s.Data, Parts: content.Parts{}}
	if s.err == nil {
		s.sniff()
	}
	for _, format := range s.formats {
		if s.err == nil && s.Habits&format.Unless == 0 && format.Detect(s) {
			s.File.Format, s.File.Nature, s.File.Editor = format.Name, format.Nature, format.Editor
			if format.Unless != 0 {
				s.File.Nature |= content.Revised
			}
			format.Read(s, root)
			return
		}
	}
}

// Entry reads an archive's entry as a file, into a node of the archive's tree.
func (s *Source) Entry(name string, data []byte, root *content.Node) {
	entry := &Source{Options: s.Options, Name: name, Data: data, Depth: s.Depth + 1, Like: s.Like.Entries[name], progress: s.progress}
	entry.read(root)
	if s.File.Entries == nil {
		s.File.Entries = map[string]*content.File{}
	}
	s.File.Entries[name] = entry.File
	if part := entry.File.Parts[""]; part != nil {
		s.File.Parts[name] = part
	}
}

// HasExtension reports whether the file's name ends in one of some extensions, in any case and before any such as ".gz".
func (s *Source) HasExtension(extensions ...string) bool {
	return slices.Contains(extensions, strings.ToLower(path.Ext(compression.Bare(s.Name))))
}

// Fail ends the reading, unless err is nil. It must be one of package limit's.
func (s *Source) Fail(err error) {
	if s.err == nil {
		s.err = err
	}
}

// Failed reports whether the reading has ended.
func (s *Source) Failed() bool { return s.err != nil }

const (
	// MaxExpansion bounds the characters that a file's repeats and references may stand for.
	MaxExpansion = 128 << 20
	// NodeWeight is what a node counts for, beside its text.
	NodeWeight = 64
)

// Spend counts characters that the file stands for without holding them, and reports whether to go on.
func (s *Source) Spend(characters int) bool {
	if s.spent += min(characters, MaxExpansion+1); s.spent > MaxExpansion && s.err == nil {
		s.err = limit.CannotGrade("the file's repeats stand for more than %d characters", MaxExpansion)
	}
	return s.err == nil
}

// SpendNodes counts nodes that the file stands for without holding them.
func (s *Source) SpendNodes(count int) bool { return s.Spend(count * NodeWeight / 4) }

// SpendText spends a text so many times.
func (s *Source) SpendText(text string, times int) bool {
	return s.err == nil && s.Spend(times*utf8.RuneCountInString(text))
}

// Weight is what one more copy of a node counts for.
func Weight(node *content.Node) int {
	weight := NodeWeight + utf8.RuneCountInString(node.Text)
	for _, child := range node.Children {
		weight += Weight(child)
	}
	return weight
}
