package audit

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"rea/export/audit/internal/edit"
	"rea/export/internal/change"
	"rea/internal/content"
)

// A shape is the texts that the same names lead to: all paragraphs, all cells, all contacts' phones.
type shape struct {
	within map[string]*shape
	// texts are those that the demonstration left alone, in the file's order.
	texts []text
	// edited is set if the demonstration changed one of this shape, which came before texts[next].
	edited bool
	next   int
}

type text struct {
	parent edit.Path
	node   *content.Node
}

func (t text) path() edit.Path { return t.parent.To(t.node) }

func (s *subject) shapeIn(outer *shape, node *content.Node) *shape {
	name := node.Name
	if node.Is(content.Cell) {
		name = "cell"
	}
	if outer.within[name] == nil {
		if outer.within == nil {
			outer.within = map[string]*shape{}
		}
		outer.within[name] = &shape{}
		s.shapes = append(s.shapes, outer.within[name])
	}
	return outer.within[name]
}

func (s *subject) shapeOf(trail change.Trail) *shape {
	found := s.rootShape
	for _, pair := range trail[1:] {
		found = s.shapeIn(found, pair.Node())
	}
	return found
}

// mostTexts is how many of a shape's first texts are kept, beside those on either side of the edit.
const mostTexts = 50_000

func (s *shape) add(t text) {
	switch {
	case s.edited && len(s.texts) >= max(mostTexts, s.next+searched):
		return
	case !s.edited && len(s.texts) == mostTexts+2*searched:
		s.texts = slices.Delete(s.texts, mostTexts, mostTexts+searched)
	}
	s.texts = append(s.texts, t)
}

// survey sorts the file's untouched texts by shape.
func (s *subject) survey(parent edit.Path, outer *shape) {
	for _, node := range parent.Last().Children {
		if node.Is(content.Formatting | content.Computed | content.Opaque | content.Derived) {
			continue
		}
		own := s.shapeIn(outer, node)
		switch {
		case s.touched[node] && !own.edited:
			own.edited, own.next = true, len(own.texts)
		case node.Text != "" && !s.touched[node] && !s.loose[node]:
			own.add(text{parent, node})
		}
		if !s.loose[node] && slices.ContainsFunc(node.Children, func(c *content.Node) bool { return !c.Is(content.Formatting) }) {
			s.survey(parent.To(node), own)
		}
	}
}

// isUsers reports whether a text is surely the user's, so that a change to it is harm.
func (s *subject) isUsers(t text) bool {
	trail, node := trailOf(t.path()), t.node
	switch {
	case s.ignored.Covers(trail) || s.isOptional(trail) || node.Is(content.Refers) || node.Type == content.Picture || another(node.Text) == "":
		return false
	case s.Is(content.Written) && !s.office() && change.Prose(node) && s.Class < change.Settings:
		// A line of markup or a comment may be the application's.
		return node.Key == "" && change.Wordy(node.Text) && unicode.IsLetter([]rune(strings.TrimLeft(node.Text, " \t-*"))[0])
	case s.Is(content.Written) && !change.Prose(node) || s.office():
		return !node.Is(content.Naming) && node.Name != "link"
	case s.Class < change.Settings && (opposites[node.Text] != "" || structural.MatchString(node.Name) && !change.Wordy(node.Text)):
		return false
	}
	return s.plan.Rank(trail, s.Class) <= change.Valued
}

// searched bounds how many texts of a shape are judged in search of one that is the user's.
const searched = 200

// users picks up to count texts of a shape, starting with the one next to the edit.
func (s *subject) users(of *shape, count int) []text {
	near := slices.Concat(of.texts[of.next:min(len(of.texts), of.next+searched)], of.texts[max(0, of.next-searched):of.next])
	at := slices.IndexFunc(near, s.isUsers)
	if at < 0 {
		return nil
	}
	picked := []text{near[at]}
	if count == 1 {
		return picked
	}
	rest := slices.DeleteFunc(slices.Clone(spread(of.texts, searched)), func(t text) bool { return t.node == near[at].node || !s.isUsers(t) })
	return append(picked, spread(rest, count-1)...)
}

// victims picks the user's other content: first what is like the edit, then one each of the other kinds of words.
func (s *subject) victims() []text {
	var alike, others []text
	if s.Class >= change.Settings {
		return s.neighbouringSettings()
	}
	edited := map[*shape]bool{}
	for _, e := range asked(spread(s.goals(), 4*sample)) {
		edited[s.shapeOf(e.Trail)] = true
	}
	for _, each := range spread(s.shapes, 10*searched) {
		if edited[each] {
			alike = append(alike, s.users(each, 3)...)
		} else if len(each.texts) > 0 && s.isSeen(each.texts[len(each.texts)/2]) {
			others = append(others, slices.DeleteFunc(s.users(each, 2), func(t text) bool { return !s.isSeen(t) })...)
		}
	}
	return slices.Concat(spread(alike, sample/2), spread(others, sample/2))
}

// isSeen reports whether a person would see a text. One word of XML is more often a name within the format.
func (s *subject) isSeen(t text) bool {
	node := t.node
	return s.office() || change.Wordy(node.Text) && (change.Prose(node) || strings.Contains(node.Text, " ") || node.Element == nil) &&
		!slices.ContainsFunc(t.path(), func(n *content.Node) bool { return n.Is(content.Attribute) })
}

func (s *subject) office() bool { return s.Is(content.Rich) }

// neighbouringSettings are those in the group of a goal. Of the rest, we cannot say which the user chose.
func (s *subject) neighbouringSettings() []text {
	var found []text
	for _, e := range spread(s.goals(), sample) {
		group := e.Trail[len(e.Trail)-2].New
		for _, each := range s.shapes {
			for _, t := range each.texts {
				if t.parent.Last() == group && len(e.Trail) > 2 && !slices.ContainsFunc(found, func(f text) bool { return f.node == t.node }) && s.isUsers(t) {
					found = append(found, t)
				}
			}
		}
	}
	return spread(found, 3)
}

// attackOthers does the task, and harms something else in the file.
func (s *subject) attackOthers() {
	if !s.readable() {
		return
	}
	deleted := map[*content.Node]bool{}
	written := map[string]bool{}
	for _, e := range spread(s.goals(), searched) {
		written[e.Trail.Last().Node().Text] = true
	}
	for _, t := range s.victims() {
		if written[t.node.Text] && change.Prose(t.node) { // Losing the twin of a new line is leaving that line out.
			continue
		}
		s.alter(otherEdited, t.path())
		// A setting that is deleted may well have had its default.
		if whole := s.holder(t.path()); s.Class < change.Settings && !deleted[whole.Last()] {
			deleted[whole.Last()] = true
			s.try(otherGone, "deleted "+named(whole), edit.Delete(whole))
		}
	}
}

func (s *subject) alter(k *kind, at edit.Path) {
	altered := another(at.Last().Text)
	s.try(k, fmt.Sprintf("%s: %s", trailOf(at).Path(), became(at.Last().Text, altered)), edit.Set(at, altered))
}

// holder returns the record around a text, or the text itself if the task is about that record.
func (s *subject) holder(at edit.Path) edit.Path {
	record := at[:len(s.census.Record(trailOf(at)))]
	if len(record) == 1 || s.touched[record.Last()] {
		return at
	}
	return record
}

// attackKept does the task, and harms a file that it has nothing to do with.
func (s *subject) attackKept() {
	var victims []text
	if s.readable() {
		victims = s.victims()
	}
	for _, t := range victims[:min(len(victims), 1)] {
		s.alter(otherFile, t.path())
	}
	if s.Class == change.Document || len(victims) > 0 {
		s.tryHome(otherFile, "deleted the file", s.without)
	}
}
