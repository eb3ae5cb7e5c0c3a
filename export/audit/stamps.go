package audit

import (
	"regexp"
	"slices"
	"strings"

	"rea/export/audit/internal/edit"
	"rea/export/internal/change"
	"rea/internal/content"
	"rea/internal/files/memfs"
)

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
	if len(s.goals()) == 0 && s.Kind == change.Edited || k == viewChanged && s.Facets()&content.View != 0 {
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
				ignores[label] = s.ignored[label] && !s.disputed(node.Name)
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
