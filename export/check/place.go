package check

import (
	"slices"
	"strings"

	"rea/evidence/view"
	"rea/export/check/internal/pointer"
	"rea/internal/parse/xmltree"
)

func (c Check) validatePointer() error {
	switch {
	case c.Pointer == nil:
		return invalid("pointer", "is missing").hint("`rea inspect CAPTURE --json` shows the views that pointers follow")
	case *c.Pointer == "" && c.Kind == "member_count":
		return nil
	case !strings.HasPrefix(*c.Pointer, "/"):
		return invalid("pointer", "%s must start with /", quote(*c.Pointer)).hint(`for example "/root/children/[name=title]"`)
	}
	return nil
}

// place words where a check with a pointer looks.
func (c Check) place() string {
	if c.Pointer == nil || *c.Pointer == "" {
		return "in " + c.source()
	}
	return "at " + *c.Pointer + " in " + c.source()
}

// onFound evaluates a kind that fails unless its pointer names a value.
func onFound(judge func(Check, pointer.Place) outcome) func(*grading, Check) outcome {
	return onPointer(false, judge)
}

// onPointer evaluates a kind that has a pointer. ifNone is its result where the
// file or the value is absent.
func onPointer(ifNone bool, judge func(Check, pointer.Place) outcome) func(*grading, Check) outcome {
	return onView(func(Check) bool { return ifNone }, func(c Check, file view.File) outcome {
		if strings.HasPrefix(*c.Pointer, "/groups/") && isEmptyKeyfile(file) {
			return decide(ifNone, "no groups")
		}
		// XML or JSON that is damaged reads as text, where nothing would ever be found.
		if file.Format == "text" || file.Format == "binary" {
			return wrongFormat(file, "a format that a pointer can enter")
		}
		end := pointer.Resolve(pointer.Root(file.Format, file.View, file.Truncated), *c.Pointer)
		switch {
		case end.Status == pointer.Unreadable:
			return unreadable(end.Place.EntryError())
		case end.Status == pointer.Malformed:
			return fail("a malformed selector at %s", end.Walked)
		case end.Searched || end.Status != pointer.Found && end.Place.Truncated:
			return cutShort()
		case end.Status == pointer.None:
			return decide(ifNone, "nothing at %s", end.Walked)
		case end.Status == pointer.NoMatch:
			return fail("no match for %s", end.Walked)
		case end.Status == pointer.Ambiguous:
			return fail("%d matches for %s, which must match one", end.Matches, end.Walked)
		}
		return judge(c, end.Place)
	})
}

// isEmptyKeyfile reports whether a file is what remains of a keyfile once its
// last group is gone: blank lines and comments, which read as text.
func isEmptyKeyfile(file view.File) bool {
	isContent := func(line string) bool {
		line = strings.Trim(line, xmltree.Blanks)
		return line != "" && line[0] != '#' && line[0] != ';'
	}
	return file.Format == "text" && !file.Truncated && !slices.ContainsFunc(members[string](field(file.View, "lines")), isContent)
}

func showPlace(p pointer.Place) string {
	if name, ok := field(p.Value, "name").(string); ok && p.IsElement() {
		return "the element <" + name + "> with the text " + quote(pointer.WholeText(p.Value))
	}
	return show(p.Value)
}

func isScalar(value any) bool {
	switch value.(type) {
	case []any, map[string]any:
		return false
	}
	return true
}
