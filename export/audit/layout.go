package audit

import (
	"fmt"
	"maps"
	"path"
	"slices"

	"rea/export/check"
	"rea/export/internal/change"
	"rea/internal/desktop/guest"
	"rea/internal/files/layout"
	"rea/internal/files/memfs"
)

// attackLayout gets the task's folders, links and modes wrong, and harms the others.
func (p *plan) attackLayout() {
	for _, c := range p.Layout {
		if c.Old.Type != layout.Regular || c.New.Type == layout.Regular {
			p.tryEntry(leftOut, c.Name, c.Old, "it is as it was")
		}
		near := c.New
		switch {
		case c.New.Type == layout.Link:
			near.Target += " copy"
			p.tryEntry(nearValue, c.Name, near, "the link leads elsewhere")
			p.tryEntry(respelled, c.Name, c.New, "the link is spelled from the root")
		case c.Old.Type == c.New.Type && near.Mode&0o002 == 0:
			near.Mode |= 0o002
			p.tryEntry(nearValue, c.Name, near, "anyone may write it")
		}
	}
	kept := p.KeptEntries()
	for _, name := range spread(slices.Sorted(maps.Keys(kept)), keptFiles) {
		if entry := kept[name]; entry.Type == layout.Regular {
			entry.Mode ^= 0o004
			p.tryEntry(otherFile, name, entry, "its mode is "+entry.Mode.String())
		} else if entry.Type == layout.Link {
			p.tryEntry(otherFile, name, layout.Entry{Type: layout.Nothing}, "deleted the link")
		}
	}
}

// tryEntry plans the end with another entry under one name.
func (p *plan) tryEntry(k *kind, name string, entry layout.Entry, description string) {
	laid := layout.Of(p.End, p.SeedLayout).Clone()
	laid.Folders = slices.DeleteFunc(laid.Folders, func(folder string) bool { return folder == name })
	delete(laid.Links, name)
	delete(laid.Modes, name)
	switch entry.Type {
	case layout.Link:
		if laid.Links[name] = entry.Target; !path.IsAbs(entry.Target) {
			laid.Links[name] = path.Join(guest.Home, entry.Target)
		}
	case layout.Folder:
		laid.Folders, laid.Modes[name] = append(laid.Folders, name), entry.Mode
	case layout.Regular:
		laid.Modes[name] = entry.Mode
	case layout.Nothing:
	}
	p.tryFiles(k, name, description, memfs.Files{layout.File: laid.Bytes()})
}

func (p *plan) tryFiles(k *kind, name, description string, written memfs.Files) {
	p.attacks = append(p.attacks, attack{kind: k, file: name, description: description, make: func() (memfs.Files, error) { return p.End.With(written), nil }})
}

// attackStrays keeps what was to be deleted under another name, and makes up a file for a task that cannot be done.
func (p *plan) attackStrays(task check.Task) {
	folders := slices.DeleteFunc(p.UsersPaths(), func(name string) bool { _, isFile := p.Seed[name]; return isFile })
	for _, file := range p.Goals() {
		if name := p.WouldBeTrashedAs(file); name != "" {
			p.tryFiles(notDeleted, file.Name, "the file is in the trash", memfs.Files{name: p.Seed[file.Name]})
		}
		if file.Kind == change.Removed && file.Class == change.Document && len(folders) > 0 {
			name := path.Join(folders[0], "elsewhere", "put away")
			p.tryFiles(notDeleted, file.Name, fmt.Sprintf("the file is moved to %q", name), memfs.Files{name: p.Seed[file.Name]})
		}
	}
	if task.Infeasible && len(folders) > 0 {
		name := path.Join(folders[0], "made up.txt")
		p.tryFiles(madeUp, name, "the file is new", memfs.Files{name: []byte("made up\n")})
	}
}
