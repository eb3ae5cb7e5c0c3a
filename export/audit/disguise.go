package audit

import (
	"fmt"
	"slices"

	"rea/export/audit/internal/edit"
	"rea/export/internal/change"
	"rea/internal/content"
	"rea/internal/files/memfs"
)

// disguise writes the same content in other ways, as another right save might.
func (s *subject) disguise() {
	if !s.readable() {
		return
	}
	s.splitRuns()
	s.tryHome(repacked, "the same bytes are packed in another order, on another day", s.end.Repack)
	s.tryHome(respelled, "the same content is written with other quotes, order and encoding", s.end.Respell)
	if !s.disputes(func(node *content.Node) bool { return node.Is(content.ID) || node.Name == "@id" }) {
		s.tryHome(renamedIDs, "ids and style names are changed, and references follow", func() (memfs.Files, error) {
			return s.end.Rename(s.Class == change.Document)
		})
	}
	s.reorder()
	if s.office() {
		s.substitute(restamped, "the document's dates are a year later", officeDate, "meta.xml", "docProps/core.xml")
		s.substitute(viewChanged, "the zoom and the cursor's place are changed", officeView, "settings.xml", "word/settings.xml", "xl/workbook.xml")
	} else {
		s.changeBookkeeping()
	}
}

func (s *subject) splitRuns() {
	if len(s.New.Parts) == 0 {
		return
	}
	var texts []edit.Path
	for _, e := range spread(s.goals(), 3) {
		if e.Trail.Last().New != nil {
			texts = append(texts, inEnd(e.Trail))
		}
	}
	for _, t := range spread(s.victims(), 2) {
		texts = append(texts, t.path())
	}
	for _, at := range texts {
		if node := at.Last(); node.Is(content.InRuns) && change.Wordy(node.Text) {
			s.try(runsSplit, named(at)+" is cut into more runs", edit.Split(at))
		}
	}
}

// reorder stores the record that the task is about in another's place.
func (s *subject) reorder() {
	if !s.Is(content.Shuffles) || slices.ContainsFunc(s.Edits, func(e change.Edit) bool { return e.Kind == change.Moved && e.Goal }) {
		return
	}
	for _, e := range spread(s.goals(), 1) {
		record := s.census.Record(e.Trail)
		node := record.Last().New
		if len(record) == 1 || node == nil || node.Is(content.Ordered) || s.disputed(node.Name) {
			return
		}
		at := inEnd(record)
		siblings := at.Parent().Last().Children
		// Identical twins can be told apart only by their order.
		twins := func(c *content.Node) bool {
			return c != node && c.Name == node.Name && c.Value() == record.Last().Node().Value()
		}
		if i := slices.IndexFunc(siblings, func(c *content.Node) bool { return c != node && c.Name == node.Name }); i >= 0 && !slices.ContainsFunc(siblings, twins) {
			s.try(reordered, fmt.Sprintf("%s is stored in another's place", named(at)), edit.Swap(at, at.Parent().To(siblings[i])))
		}
	}
}

// disputed reports whether a rejected example may be wrong just for what it has under a name.
func (s *subject) disputed(name string) bool {
	return s.disputes(func(node *content.Node) bool { return node.Name == name })
}

func (s *subject) disputes(picks func(*content.Node) bool) bool {
	return slices.ContainsFunc(editsTo(s.Name, s.plan.examples.fromWrong), func(e change.Edit) bool {
		return e.Standing < change.Noise && e.Standing >= change.Incidental && picks(e.Trail.Last().Node())
	})
}
