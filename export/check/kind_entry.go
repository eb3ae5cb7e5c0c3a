package check

import (
	"cmp"
	"fmt"
	"slices"

	"rea/internal/files/layout"
	"rea/internal/files/memfs"
)

func init() {
	kinds["entry_is"] = kind{
		fields:   []string{"type", "target", "mode", "min", "max"},
		python:   "check_entry",
		uncapped: true,
		validate: validateEntry,
		describe: describeEntry,
		evaluate: entryIs,
	}
}

// ReadsLayout reports whether the task has a check on a folder, a link or a mode.
func (t Task) ReadsLayout() bool {
	return slices.ContainsFunc(t.Checks, func(c Check) bool { return c.Kind == "entry_is" })
}

func validateEntry(c Check) error {
	for _, field := range [][2]string{{"mode", c.Mode}, {"min", c.Min}, {"max", c.Max}} {
		if _, err := layout.ParseMode(field[1]); field[1] != "" && err != nil {
			return invalid(field[0], "%v", err)
		}
	}
	least, most := c.ModeRange()
	switch {
	case !slices.Contains([]layout.Type{layout.Regular, layout.Folder, layout.Link, layout.Nothing}, c.Type):
		return invalid("type", "must be file, folder, link or nothing")
	case c.Target != "" && c.Type != layout.Link:
		return invalid("target", "belongs only to a link")
	case c.Mode+c.Min+c.Max != "" && c.Type != layout.Regular && c.Type != layout.Folder:
		return invalid("", "wants a mode, which only a file or a folder has")
	case c.Mode != "" && c.Min+c.Max != "":
		return invalid("", "takes min and max in place of mode")
	case least&^most != 0:
		return invalid("min", "has a bit that max forbids")
	}
	return nil
}

// ModeRange returns the bits that an entry_is wants set, and those that it allows.
func (c Check) ModeRange() (least, most layout.Mode) {
	least, _ = layout.ParseMode(cmp.Or(c.Mode, c.Min, "000"))
	most, _ = layout.ParseMode(cmp.Or(c.Mode, c.Max, "777"))
	return least, most
}

func describeEntry(c Check) string {
	words := c.File + " is a " + string(c.Type)
	switch least, most := c.ModeRange(); {
	case c.Type == layout.Nothing:
		return "there is no file, folder or link " + c.File
	case c.Target != "":
		return words + " to " + quote(layout.Resolve("", c.Target))
	case least == most:
		return fmt.Sprintf("%s with the mode %s (%s)", words, least, least.Letters())
	case least != 0 || most != 0o777:
		return fmt.Sprintf("%s whose mode allows at least %s (%s) and at most %s (%s)", words, least, least.Letters(), most, most.Letters())
	}
	return words
}

type entriesKey struct{}

func entryIs(g *grading, c Check) outcome {
	entries := once(g.state, entriesKey{}, func() map[string]layout.Entry {
		names, _ := memfs.List(g.state.files, ".") // What cannot be listed is not there.
		return layout.Of(g.state.files, g.options.Layout).Entries(names)
	})
	found, exists := entries[c.File]
	least, most := c.ModeRange()
	switch {
	case !exists:
		return decide(c.Type == layout.Nothing, "nothing of that name")
	case found.Type == layout.Link:
		return decide(c.Type == layout.Link && (c.Target == "" || found.Target == layout.Resolve("", c.Target)), "a link to %s", quote(found.Target))
	}
	return decide(c.Type == found.Type && least&^found.Mode == 0 && found.Mode&^most == 0, "a %s with the mode %s", found.Type, found.Mode)
}
