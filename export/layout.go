package export

import (
	"io/fs"
	"path"
	"slices"

	"rea/evidence"
	"rea/export/bundle"
	"rea/internal/files/layout"
	"rea/internal/files/memfs"
)

// seedsLink reports whether a link of the seed would lead to the same thing in a computer.
func (p *Plan) seedsLink(name string, entry evidence.Entry) bool {
	if entry.Type != evidence.TypeSymlink || entry.Target == "" {
		return false
	}
	target := layout.Resolve(name, p.respeller.Text(entry.Target))
	return !path.IsAbs(target) || covers([]string{"/usr", "/etc", "/opt"}, target)
}

// listLinksAndModes records them for what the seed holds, once its folders are listed.
func (p *Plan) listLinksAndModes(entries map[string]evidence.Entry) {
	seed := &p.manifest().Seed.Layout
	held := seed.Entries(p.seed.Names())
	var found layout.Layout
	for captured, entry := range entries {
		name := p.respeller.Path(captured)
		if _, ok := held[name]; !ok && (!p.holds(captured) || !p.seedsLink(captured, entry)) {
			continue
		}
		p.addEntry(&found, name, entry)
		// A computer takes a script for a program unless it is told otherwise.
		if entry.Type == evidence.TypeFile && memfs.IsProgram(p.seed[name]) {
			found.Modes[name] = layout.Mode(fs.FileMode(entry.Mode).Perm())
		}
	}
	seed.Links, seed.Modes = nilIfEmpty(found.Links), nilIfEmpty(found.Modes)
}

func nilIfEmpty[V any](m map[string]V) map[string]V {
	if len(m) == 0 {
		return nil
	}
	return m
}

func (p *Plan) addEntry(l *layout.Layout, name string, entry evidence.Entry) {
	types := map[string]fs.FileMode{evidence.TypeDirectory: fs.ModeDir, evidence.TypeSymlink: fs.ModeSymlink, evidence.TypeOther: fs.ModeIrregular}
	if entry.Type != evidence.TypeSymlink || entry.Target != "" {
		l.Add(name, types[entry.Type]|fs.FileMode(entry.Mode).Perm(), p.respeller.Text(entry.Target))
	}
}

// layoutAt is the seed's layout with what a run had changed of it by a checkpoint. It is not
// listed afresh, since that would name the user's folders that the bundle leaves out.
func (p *Plan) layoutAt(c *evidence.Capture, checkpoint string) (layout.Layout, error) {
	start := c.Seed()
	if c == p.capture {
		start = p.selection.SeedCheckpoint
	}
	changes, err := c.Changes(start, checkpoint)
	l, folders := p.manifest().Seed.Clone(), map[string]bool{}
	for name, entry := range l.Entries(p.seed.Names()) {
		folders[name] = entry.Type == layout.Folder && covers(p.manifest().Paths, name)
	}
	l.Folders = nil
	for _, change := range changes {
		if captured, ok := c.HomePath(change.Path); ok && p.holds(captured) {
			name := p.respeller.Path(captured)
			delete(folders, name)
			delete(l.Links, name)
			if delete(l.Modes, name); change.After != nil {
				p.addEntry(&l, name, *change.After)
			}
		}
	}
	for name, kept := range folders {
		if kept {
			l.Folders = append(l.Folders, name)
		}
	}
	return l, err
}

// layoutMatters reports whether a task's states must carry their layouts: if a check reads
// them, or if the demonstration did something to them that its files alone do not show.
func (p *Plan) layoutMatters(task *bundle.Task, end memfs.Files) (bool, error) {
	laid, err := p.layoutAt(p.capture, task.EndCheckpoint)
	changed := layout.Changes(p.seed, p.manifest().Seed.Layout, end, laid)
	return task.ReadsLayout() || slices.ContainsFunc(changed, func(c layout.Change) bool { return c.MayBeTask(task.Prompt) }), err
}
