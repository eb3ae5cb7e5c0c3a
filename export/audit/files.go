package audit

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"rea/export/internal/change"
	"rea/internal/content"
	"rea/internal/files/memfs"
)

// attackFile gets the file as a whole wrong.
func (s *subject) attackFile() {
	switch {
	case s.Kind == change.Removed:
		s.tryHome(leftOut, "the file is still there", s.asInSeed)
		return
	case s.Kind == change.Renamed:
		s.plan.attacks = append(s.plan.attacks, attack{kind: oldKept, file: s.From, description: "the file is copied, not renamed", make: func() (memfs.Files, error) {
			return s.plan.End.With(memfs.Files{s.From: s.plan.Seed[s.From]}), nil
		}})
	case !s.Readable() && s.From == "" && slices.ContainsFunc(s.plan.Goals(), func(f *change.File) bool { return f.Readable() || f.From != "" || f.Kind == change.Removed }):
		// Checks can rest on the other files, and nothing says what this one should hold.
		s.plan.notMade = append(s.plan.notMade, fmt.Sprintf("changes within %s: its bytes cannot be read", s.Name))
		if s.Kind == change.Added {
			s.tryHome(missingFile, "the file is missing", s.without)
		}
		return
	}
	goals := slices.DeleteFunc(s.goals(), func(e change.Edit) bool { return s.isOptional(e.Trail) })
	required := len(goals) > 0 || len(s.goals()) == 0
	if s.Kind == change.Edited && required {
		s.tryHome(leftOut, "the file is as it was in the seed", s.asInSeed)
	}
	// Where a task only unsets settings, a file that is lost has done as much.
	sets := func(e change.Edit) bool {
		return e.Kind != change.Removed && e.Trail.Last().New.Text != s.Defaults[e.Trail.Path()]
	}
	if s.Class >= change.Settings && s.Readable() && !slices.ContainsFunc(goals, sets) {
		return
	}
	data := s.plan.End[s.Name]
	s.tryHome(missingFile, "the file is missing", s.without)
	if len(data) > 0 {
		s.tryHome(emptyFile, "the file is empty", s.holding([]byte{}))
	}
	// Half a list of settings is still one, and may have lost only defaults.
	if len(data) > 1 && (!s.Is(content.ByLine) || s.Class == change.Document) {
		s.tryHome(cutFile, "the file is cut off halfway", s.holding(data[:len(data)/2]))
	}
	if base := path.Base(s.Name); s.Class == change.Document && required && s.Pattern == "" &&
		(s.Kind == change.Edited || len(s.plan.Prompt.Said.Lacks(strings.TrimSuffix(base, path.Ext(base)))) == 0) {
		s.misname()
	}
}

func (s *subject) misname() {
	extension := path.Ext(s.Name)
	other := strings.TrimSuffix(s.Name, extension) + " copy" + extension
	s.tryHome(misnamed, fmt.Sprintf("the work is saved as %q", path.Base(other)), func() (memfs.Files, error) {
		home, err := s.asInSeed()
		return home.With(memfs.Files{other: s.plan.End[s.Name]}), err
	})
}

// withLog names a file and, should it be a database, those that go with it.
func withLog(name string) []string { return []string{name, name + "-wal", name + "-shm"} }

func (s *subject) without() (memfs.Files, error) {
	return s.plan.End.With(nil, withLog(s.Name)...), nil
}

func (s *subject) holding(data []byte) func() (memfs.Files, error) {
	return func() (memfs.Files, error) {
		return s.plan.End.With(memfs.Files{s.Name: data}, withLog(s.Name)[1:]...), nil
	}
}

func (s *subject) asInSeed() (memfs.Files, error) { return s.plan.reverted(withLog(s.Name)), nil }

// reverted returns the end with some files as they were in the seed.
func (p *plan) reverted(names []string) memfs.Files {
	home := p.End.With(nil, names...)
	for _, name := range names {
		if data, ok := p.Seed[name]; ok {
			home[name] = data
		}
	}
	return home
}

// undoBookkeeping puts back the files that the application changed only for itself.
func (p *plan) undoBookkeeping() {
	var own, all []string
	for _, file := range p.Files {
		unasked := file.Class == change.Bookkeeping || file.Class == change.Settings && file.Readable() &&
			!slices.ContainsFunc(file.Edits, func(e change.Edit) bool { return e.Standing < change.Own })
		disputed := slices.ContainsFunc(p.examples.fromWrong, func(other *change.File) bool { return other.Name == file.Name })
		if !file.Goal && unasked && !disputed && file.From == "" && !strings.HasSuffix(file.Name, "-shm") && !strings.HasSuffix(file.Name, "-wal") {
			own, all = append(own, file.Name), append(all, withLog(file.Name)...)
		}
	}
	if len(own) == 0 || len(p.Goals()) == 0 {
		return
	}
	description := "the application's own files are as in the seed: " + strings.Join(own[:min(len(own), 3)], ", ")
	if len(own) > 3 {
		description += fmt.Sprintf(" and %d more", len(own)-3)
	}
	p.attacks = append(p.attacks, attack{kind: ownUndone, description: description, make: func() (memfs.Files, error) { return p.reverted(all), nil }})
}
