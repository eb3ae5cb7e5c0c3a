// Package archive reads an archive as its entries, and each of those as a file.
package archive

import (
	"slices"

	"rea/internal/content"
	"rea/internal/format/reading"
)

// A member is a file, a link or an empty folder in an archive.
type member struct {
	name, target string
	folder       bool
	data         []byte
}

func (m member) addTo(s *reading.Source, root *content.Node) {
	node := &content.Node{Name: "entry", Key: m.name}
	node.AddField("@path", m.name, content.Attribute)
	node.AddField("@target", m.target, content.Attribute)
	if m.folder {
		node.AddField("@folder", "empty", content.Attribute)
	} else if m.target == "" {
		s.Entry(m.name, m.data, node)
		node.Add(&content.Node{Name: "@digest", Text: content.BytesDigest(m.data), Traits: content.Attribute | content.Formatting | content.Derived})
	}
	root.Add(node)
}

func memberOf(f *content.File, node *content.Node) member {
	m := member{name: node.Key, folder: node.Child("@folder") != nil}
	if target := node.Child("@target"); target != nil {
		m.target = target.Text
	}
	if entry := f.Entries[m.name]; entry != nil {
		m.data = entry.Data
	}
	return m
}

// membersOf lists an archive's entries but for some.
func membersOf(f *content.File, without map[*content.Node]bool) (members []member) {
	for _, node := range f.Root.Children {
		if !without[node] {
			members = append(members, memberOf(f, node))
		}
	}
	return members
}

// editing makes an editor that removes, restores and renames entries, and hands any other change to the editor of its entry.
func editing(write func([]member) ([]byte, error)) func(*content.File, []content.Op) ([]byte, error) {
	return func(f *content.File, ops []content.Op) ([]byte, error) {
		gone, within := map[*content.Node]bool{}, map[string][]content.Op{}
		var added []member
		for _, op := range ops {
			switch depth := len(op.Subject()); {
			case depth == 2 && op.Verb == content.Remove:
				gone[op.At[1]] = true
			case depth == 2 && op.Verb == content.Restore:
				added = append(added, memberOf(op.From, op.Other[1]))
			case depth == 3 && op.Verb == content.Set && op.At[2].Name == "@path" && op.Text != "":
				renamed := memberOf(f, op.At[1])
				renamed.name, gone[op.At[1]] = op.Text, true
				added = append(added, renamed)
			case depth <= 2 || op.Subject()[2].Name == "@path":
				return nil, content.ErrUnsupported
			default:
				within[op.At[1].Key] = append(within[op.At[1].Key], inEntry(op))
			}
		}
		members := membersOf(f, gone)
		for name, ops := range within {
			entry, at := f.Entries[name], slices.IndexFunc(members, func(m member) bool { return m.name == name })
			if at < 0 || entry == nil || entry.Editor.Apply == nil {
				return nil, content.ErrUnsupported
			}
			var err error
			if members[at].data, err = entry.Editor.Apply(entry, ops); err != nil {
				return nil, err
			}
		}
		return write(append(members, added...))
	}
}

// inEntry words a change as one to the file that an entry holds.
func inEntry(op content.Op) content.Op {
	if op.From != nil {
		op.From = op.From.Entries[op.Other[1].Key]
	}
	if op.At = op.At[1:]; op.Other != nil {
		op.Other = op.Other[1:]
	}
	return op
}
