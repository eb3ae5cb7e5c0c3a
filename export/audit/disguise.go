package audit

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"rea/export/audit/internal/edit"
	"rea/export/internal/change"
	"rea/internal/content"
	"rea/internal/memfs"
)

// disguise writes the same content in other ways, as another right save might.
func (s *subject) disguise() {
	if !s.readable() {
		return
	}
	s.splitRuns()
	s.tryHome(repacked, "the same bytes are packed in another order, on another day", s.end.Repack)
	s.tryHome(respelled, "the same content is written with other quotes, order and encoding", s.end.Respell)
	if !s.disputed("@id") && !s.disputed("@xid") {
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
	if len(s.New.Parts) == 0 || s.Format == content.Sheets {
		return
	}
	var ops []edit.Op
	done := map[*content.Node]bool{}
	split := func(at edit.Path) {
		node := at.Last()
		inRuns := change.Prose(node) || s.office()
		if node != nil && inRuns && !done[node] && !node.Is(content.Formatting|content.Opaque) && node.Name != "link" && change.Wordy(node.Text) {
			done[node], ops = true, append(ops, edit.Split(at))
		}
	}
	for _, e := range spread(s.goals(), 3) {
		if e.Trail.Last().New != nil {
			split(inEnd(e.Trail))
		}
	}
	for _, t := range spread(s.victims(), 2) {
		split(t.path())
	}
	for _, op := range ops {
		s.try(runsSplit, named(op.At())+" is cut into more runs", op)
	}
}

// reorder stores the record that the task is about in another's place.
func (s *subject) reorder() {
	if s.Format != content.XML && s.Format != content.VObject || slices.ContainsFunc(s.Edits, func(e change.Edit) bool { return e.Kind == change.Moved && e.Standing < change.Own }) {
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
	return slices.ContainsFunc(editsTo(s.Name, s.plan.examples.fromWrong), func(e change.Edit) bool {
		return e.Standing < change.Noise && e.Standing >= change.Incidental && e.Trail.Last().Node().Name == name
	})
}

// Each of these has the number to raise as its second group.
var (
	officeDate = regexp.MustCompile(`(>)(20\d\d)(-\d\d-\d\dT)`)
	officeView = regexp.MustCompile(`("(?:ZoomFactor|ZoomValue|ViewTop|CursorPositionY|VisibleAreaTop)"[^>]*>|w:percent="|(?:windowWidth|tabRatio)=")(\d+)()`)
	year       = regexp.MustCompile(`(^|[^\d.])(20\d\d)(-?[01]\d-?[0-3]\d[T _]|$)`)
	epoch      = regexp.MustCompile(`^((?:u?int\d+ )?)([12]\d{9})(\d*(?:\.\d+)?)$`)
	viewNumber = regexp.MustCompile(`^((?:u?int\d+ )?)(\d{1,6})((?:\.\d+)?)$`)
)

func raised(pattern *regexp.Regexp, text string) string {
	return pattern.ReplaceAllStringFunc(text, func(match string) string {
		groups := pattern.FindStringSubmatch(match)
		return groups[1] + nextNumber(groups[2]) + groups[3]
	})
}

// substitute raises numbers in the parts of an office file that hold no content.
func (s *subject) substitute(k *kind, description string, pattern *regexp.Regexp, entries ...string) {
	if len(s.goals()) == 0 && s.Kind == change.Edited || k == viewChanged && s.plan.Said.Any("zoom", "view", "cursor") {
		return
	}
	s.tryHome(k, description, func() (memfs.Files, error) {
		return s.end.Substitute(func(entry string) bool { return slices.Contains(entries, entry) },
			func(text []byte) []byte { return []byte(raised(pattern, string(text))) })
	})
}

// changeBookkeeping gives other values to the stamps and the view state that a file keeps among its content.
func (s *subject) changeBookkeeping() {
	if len(s.ignored) == 0 {
		return
	}
	goals := map[*content.Node]bool{}
	for _, e := range s.goals() {
		goals[e.Trail.Last().New] = true
	}
	ops, names := map[*kind][]edit.Op{}, map[*kind][]string{}
	ignores := map[string]bool{}
	var visit func(parent edit.Path, own bool)
	visit = func(parent edit.Path, own bool) {
		for _, node := range parent.Last().Children {
			label := change.Label(node)
			if _, known := ignores[label]; !known {
				ignores[label] = change.Ignores(s.ignored, label) && !s.disputed(node.Name)
			}
			// Styles may go ungraded, and yet a change to one is seen.
			if len(node.Children) > 0 && !node.Is(content.Formatting) && !strings.Contains(strings.ToLower(label), "style") {
				visit(parent.To(node), own || ignores[label])
			}
			if !own && !ignores[label] || goals[node] {
				continue
			}
			if k, text := otherBookkeeping(node); text != node.Text && len(ops[k]) < searched && !s.disputed(node.Name) {
				if ops[k] = append(ops[k], edit.Set(parent.To(node), text)); !slices.Contains(names[k], label) {
					names[k] = append(names[k], label)
				}
			}
		}
	}
	visit(edit.Path{s.New.Root}, false)
	for _, k := range []*kind{restamped, viewChanged} {
		if ops[k] != nil {
			s.try(k, "other values in "+strings.Join(names[k][:min(len(names[k]), 5)], ", "), ops[k]...)
		}
	}
}

var (
	// structural matches the names of ids, counts and versions, which other values depend on.
	structural = regexp.MustCompile(`(?i)id$|pk$|max|next|count|version`)
	ofTheView  = regexp.MustCompile(`(?i)zoom|cursor|caret|scroll|width|height|size|pos|time|^@?[xy]$`)
)

func otherBookkeeping(node *content.Node) (*kind, string) {
	switch {
	case structural.MatchString(change.Label(node)) || node.Text == "0":
		return viewChanged, node.Text
	case epoch.MatchString(node.Text):
		return restamped, raised(epoch, node.Text)
	case strings.Contains(node.Text, ":") || strings.Contains(node.Text, "T"):
		return restamped, raised(year, node.Text)
	}
	if !ofTheView.MatchString(change.Label(node)) {
		return viewChanged, node.Text
	}
	return viewChanged, raised(viewNumber, node.Text)
}
