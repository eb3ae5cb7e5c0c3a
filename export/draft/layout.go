package draft

import (
	"bytes"
	"cmp"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"rea/export/check"
	"rea/export/internal/change"
	"rea/internal/fault"
	"rea/internal/files/layout"
	"rea/internal/files/memfs"
)

// addLayout wants each folder, link and mode that the task changes, and keeps the others.
func (p *plan) addLayout() {
	for _, c := range p.analysis.Layout {
		g := goal{Check: entryCheck(c.Name, c.New)}
		if c.Old.Type == c.New.Type && c.New.Type != layout.Link {
			least, most := p.analysis.ModeRange(c)
			wantModes(&g.Check, least, most)
		}
		// To remove or to rename a folder is one part, with all that it holds.
		for i, other := range p.goals {
			if c.New.Type == layout.Nothing && (memfs.Under(other.File, c.Name) || memfs.Under(other.From, c.Name)) {
				g.part, p.goals[i].part = c.Name, c.Name
			}
		}
		p.goals = append(p.goals, g)
	}
	// Whether the group may write follows from the umask, and so counts only where the task is about it.
	free := layout.Mode(0o020)
	for _, c := range p.analysis.Layout {
		if c.Old.Type == c.New.Type {
			free &^= c.Old.Mode ^ c.New.Mode
		}
	}
	kept := p.analysis.KeptEntries()
	for _, name := range slices.Sorted(maps.Keys(kept)) {
		guard := entryCheck(name, kept[name])
		if guard.Type == layout.Regular {
			wantModes(&guard, kept[name].Mode&^free, kept[name].Mode|free)
		}
		guard.ID = "kept"
		p.guards = append(p.guards, guard)
	}
}

func entryCheck(name string, entry layout.Entry) check.Check {
	return check.Check{Kind: "entry_is", File: name, Type: entry.Type, Target: entry.Target}
}

func wantModes(c *check.Check, least, most layout.Mode) {
	if c.Mode, c.Min, c.Max = "", least.String(), most.String(); least == most {
		c.Mode, c.Min, c.Max = c.Min, "", ""
	}
}

// entryEnding ends the id of a check on an entry.
func entryEnding(c check.Check) string {
	switch {
	case c.ID != "":
		return string(c.Type) + "-" + c.ID
	case c.Type == layout.Nothing:
		return "removed"
	case c.Mode+c.Min != "":
		return "mode"
	}
	return "made"
}

// whileOpen are the names of the files that applications keep beside a document that is open, or was just saved.
var whileOpen = []string{".~lock.*", ".#*", "~$*", "*.lck", ".*.sw*", ".*-swp", "*~", "*.bak", "*-wal", "*-shm", "*-journal", ".directory"}

// forbidStrays tells a file that was deleted from one that was put in the trash or moved elsewhere,
// the right files copied from all of them copied, and a task that cannot be done from one that was done with made-up files.
func (p *plan) forbidStrays(in Input) {
	for _, file := range p.analysis.Goals() {
		if name := p.analysis.WouldBeTrashedAs(file); name != "" {
			p.guards = append(p.guards, check.Check{Kind: "file_absent", File: name})
		}
	}
	if !in.Infeasible && !p.analysis.HandlesFiles() {
		return
	}
	ignore := slices.Clone(whileOpen)
	for _, home := range slices.Concat(in.Right, []fs.FS{in.End, in.Idle, in.Plain, in.Replay}) {
		if home == nil {
			continue
		}
		names, _ := memfs.List(home, ".") // The analysis has read it.
		for _, name := range names {
			if _, seeded := p.analysis.Seed[name]; !seeded && !strings.HasPrefix(name, ".") {
				ignore = union(ignore, []string{globEscaper.Replace(name)})
			}
		}
	}
	for _, file := range p.analysis.Goals() {
		if file.Pattern != "" {
			ignore = append(ignore, file.Pattern)
		}
	}
	for _, folder := range p.analysis.UsersPaths() {
		if _, isFile := p.analysis.Seed[folder]; !isFile {
			p.guards = append(p.guards, check.Check{Kind: "no_new_files", File: folder, Ignore: ignore})
		}
	}
}

var globEscaper = strings.NewReplacer(`\`, `\\`, `*`, `\*`)

// unknownFolder refuses a new folder whose name an agent could not know.
func unknownFolder(a *change.Analysis, derived []string) error {
	for _, c := range a.Layout {
		base := path.Base(c.Name)
		known := c.New.Type != layout.Folder || c.Old.Type == layout.Folder || a.Prompt.Quotes(base) || slices.Contains(derived, base)
		for name, data := range a.Seed {
			known = known || strings.Contains(name, base) || !strings.HasPrefix(name, ".") && bytes.Contains(data, []byte(base))
		}
		if !known {
			return fault.Invalid("the task wants the folder %s, and neither the prompt nor the seed gives its name", c.Name).
				WithHint("name it in the prompt or, if an agent can work it out, say so with --derived %q", base)
		}
	}
	return nil
}

// layoutChanges words what the task does to folders, links and modes.
func layoutChanges(a *change.Analysis) []Change {
	var changes []Change
	for _, c := range a.Layout {
		described := Change{File: c.Name, Place: string(c.New.Type), Kind: string(change.Added), After: cmp.Or(c.New.Target, path.Base(c.Name))}
		switch {
		case c.New.Type == layout.Nothing:
			described = Change{File: c.Name, Place: string(c.Old.Type), Kind: string(change.Removed), Before: cmp.Or(c.Old.Target, path.Base(c.Name))}
		case c.Old.Type == layout.Link && c.New.Type == layout.Link:
			described.Kind, described.Before = string(change.Edited), c.Old.Target
		case c.Old.Type == c.New.Type:
			described = Change{File: c.Name, Place: "mode", Kind: string(change.Edited), Before: c.Old.Mode.String(), After: c.New.Mode.String()}
		}
		changes = append(changes, described)
	}
	return changes
}
