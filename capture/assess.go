package capture

import (
	"cmp"
	"io/fs"
	"slices"

	"rea/evidence"
	"rea/evidence/role"
	"rea/internal/content"
	"rea/internal/format"
)

// assess warns if what was saved since the seed cannot make a task, while the application is still open to mend that.
func (s *Session) assess(end string) {
	c, err := evidence.OpenLazily(s.dir)
	if err != nil {
		s.warn("the capture does not read back: %v", err)
		return
	}
	documents, settings := savedFiles(c, end)
	saved := documents
	if len(saved) == 0 {
		saved = settings
	}
	if len(saved) == 0 {
		s.warn("nothing was saved between %s and %s, so there is nothing to check; save in the application, "+
			"or, if it saves only as it quits, export with --end-checkpoint exit", c.Seed(), end)
	} else if state, err := c.State(end); err == nil && allUnread(state, saved) {
		s.warn("only bytes that rea cannot read were saved (%s), so a check could say no more than that the file is there; "+
			"save in a format that docs/content.md lists", some(saved, len(saved)))
	}
}

// savedFiles returns the application's files that the demonstration changed.
func savedFiles(c *evidence.Capture, end string) (documents, settings []string) {
	changes, _ := c.Changes(c.Seed(), end)
	actions, _ := c.Input(c.Seed(), end)
	files := role.Of(c)
	for _, change := range changes {
		i, found := slices.BinarySearchFunc(files, change.Path, func(f role.File, path string) int { return cmp.Compare(f.Path, path) })
		// What was written before the first input is the launch's doing.
		atLaunch := len(actions) > 0 && change.After != nil && change.WrittenMS < actions[0].AtMS
		if !found || atLaunch || files[i].Name == "" || role.Transient(files[i].Name) != "" {
			continue
		}
		switch files[i].Role {
		case role.Document:
			documents = append(documents, files[i].Name)
		case role.ApplicationState:
			settings = append(settings, files[i].Name)
		}
	}
	return documents, settings
}

func allUnread(state fs.FS, names []string) bool {
	return !slices.ContainsFunc(names, func(name string) bool {
		file, err := format.Read(state, name, content.Options{})
		return err != nil || !file.Is(content.Unread)
	})
}
