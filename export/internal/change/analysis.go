// Package change finds what a demonstration changed, and judges which of the
// changes are the task and which are the application's own doing. Drafting
// turns its findings into checks, and the audit into states that try them.
package change

import (
	"cmp"
	"context"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"sync"

	"rea/internal/content"
	"rea/internal/files/memfs"
	"rea/internal/format"
)

// Input is a demonstration. All but Seed and End may be left out.
type Input struct {
	Seed, End fs.FS
	// Idle is the home after a boot with no input, and Replay after the demonstration was played again.
	Idle, Replay fs.FS
	Prompt       string
	Typed        []string
	// DconfDefaults holds the value that each dconf key has while unset.
	DconfDefaults map[string]string
	// Insisted holds places, as FILE:PATH, that count whatever they look like. FILE: is a whole file.
	Insisted map[string]bool
}

// An Analysis is the judged difference of two homes.
type Analysis struct {
	Seed, End memfs.Files
	// Files are those that differ, by name.
	Files []*File
	// Said holds the words of the Prompt.
	Prompt string
	Said   Vocabulary

	reading *reading
	// recall reads a file whole, or gives nil if the home has none of that name.
	recall func(home memfs.Files, name string) (*content.File, error)
}

// A File is one file's change.
type File struct {
	Name string
	// From is the file of the seed that a new or renamed one started as.
	From   string
	Kind   Kind
	Class  Class
	Format content.Format
	// Old and New are nil where the file is absent, or cannot be read.
	Old, New *content.File
	// Problem says why a file that is there cannot be read.
	Problem error
	Edits   []Edit
	// Goal is set if the task is to change this file.
	Goal bool
	// Varying lists the paths that were measured to vary, whether or not the demonstration changed them.
	Varying []string
	// Pattern is a new file's name with a star for the part that the application made up, if it did.
	Pattern string
	// Defaults holds, by path, the text that a setting has while the file lacks it.
	Defaults map[string]string
}

// written reports whether all of a file's content is what a person writes, so that no name in it is the application's.
func (f *File) written() bool {
	return slices.Contains([]content.Format{content.Document, content.Sheets, content.Slides, content.CSV, content.Text}, f.Format)
}

// SpellsDefault reports whether an edit only wrote out, or left out, a setting's default.
func (f *File) SpellsDefault(trail Trail) bool {
	if len(f.Defaults) == 0 {
		return false
	}
	old, current := trail.Last().Texts()
	fallback, known := f.Defaults[trail.Path()]
	return known && cmp.Or(old, fallback) == cmp.Or(current, fallback)
}

// Readable reports whether the file's change can be told as content.
func (f *File) Readable() bool { return f.Problem == nil && f.Format != content.Binary }

// A reading holds what all of an analysis's judges share.
type reading struct {
	prompt, typed Vocabulary
	insisted      map[string]bool
	idle, replay  memfs.Files
}

// Analyze compares and judges.
func Analyze(ctx context.Context, in Input) (*Analysis, error) {
	r := &reading{prompt: promptWords(in.Prompt), typed: NewVocabulary(in.Typed...), insisted: in.Insisted}
	a := &Analysis{Prompt: in.Prompt, Said: NewVocabulary(in.Prompt), reading: r}
	a.recall = func(home memfs.Files, name string) (*content.File, error) {
		if _, ok := home[name]; !ok {
			return nil, nil
		}
		return format.Recall(ctx, home, name, content.Whole)
	}
	for home, source := range map[*memfs.Files]fs.FS{&a.Seed: in.Seed, &a.End: in.End, &r.idle: in.Idle, &r.replay: in.Replay} {
		if source == nil {
			continue
		}
		var err error
		if *home, err = memfs.Load(source); err != nil {
			return nil, err
		}
	}
	for _, name := range changedNames(a.Seed, a.End) {
		a.Files = append(a.Files, a.load(name))
	}
	a.findOrigins()
	for _, file := range a.Files {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if file.Kind == Added && file.From == "" {
			file.Pattern = a.pattern(file.Name)
		}
		if file.Format == content.Dconf {
			file.Defaults = byPath(in.DconfDefaults)
		}
		if file.New != nil && file.Readable() {
			file.Edits = diff(file.Format, RootOf(file.Old), file.New.Root)
			r.judge(file, a).weighAll()
		}
	}
	a.chooseGoals()
	return a, nil
}

func byPath(keys map[string]string) map[string]string {
	paths := map[string]string{}
	for key, text := range keys {
		paths[strings.TrimPrefix(key, "/")] = text
	}
	return paths
}

// promptWords leaves out the paths of files, whose words a list of recent files has too.
func promptWords(prompt string) Vocabulary {
	return NewVocabulary(slices.DeleteFunc(strings.Fields(prompt), func(word string) bool {
		return strings.Contains(word, "/") && fileName.MatchString(word)
	})...)
}

// RootOf returns a file's root, or an empty one for no file.
func RootOf(file *content.File) *content.Node {
	if file == nil {
		return &content.Node{}
	}
	return file.Root
}

// changedNames counts a change to a database's write-ahead log as one to the database.
func changedNames(seed, end memfs.Files) []string {
	written, deleted := end.Since(seed)
	names := map[string]bool{}
	for _, name := range append(deleted, written.Names()...) {
		if database, ok := strings.CutSuffix(name, "-wal"); ok && end[database] != nil {
			name = database
		}
		names[name] = true
	}
	return slices.Sorted(maps.Keys(names))
}

func (a *Analysis) load(name string) *File {
	file := &File{Name: name, Kind: Edited}
	var oldProblem error
	var group sync.WaitGroup
	group.Go(func() { file.Old, oldProblem = a.recall(a.Seed, name) })
	file.New, file.Problem = a.recall(a.End, name)
	group.Wait()
	if _, ok := a.Seed[name]; !ok {
		file.Kind = Added
	}
	if _, ok := a.End[name]; !ok {
		file.Kind = Removed
	} else if file.Problem == nil {
		file.Problem = oldProblem
	}
	if read := cmp.Or(file.New, file.Old); read != nil {
		file.Format = read.Format
	}
	file.Class = classify(name, cmp.Or(file.New, file.Old))
	return file
}

func (r *reading) judge(file *File, a *Analysis) *judge {
	j := &judge{reading: r, file: file, measured: map[string][]string{}, idle: map[string]bool{}}
	if file.written() && file.Class == Document {
		return j
	}
	varying := map[string]bool{}
	for _, edit := range a.against(file, file.Old, a.Seed, r.idle) {
		j.idle[edit.Trail.Path()] = true
		varying[edit.Trail.Path()] = edit.Kind == Edited && !Prose(edit.Trail.Last().New)
	}
	for _, edit := range a.against(file, file.New, a.End, r.replay) {
		if old, replayed := edit.Trail.Last().Texts(); edit.Kind == Edited && !j.spells(replayed, old) {
			if node := edit.Trail.Last().New; !Prose(node) || node.Key != "" {
				j.measured[edit.Trail.Path()] = append(j.measured[edit.Trail.Path()], replayed)
				varying[edit.Trail.Path()] = true
			}
		}
	}
	maps.DeleteFunc(varying, func(_ string, field bool) bool { return !field })
	file.Varying = slices.Sorted(maps.Keys(varying))
	return j
}

// against lists how another home's copy of a file differs from the one that was read from home.
func (a *Analysis) against(file *File, read *content.File, home, other memfs.Files) []Edit {
	if format.SameBytes(home, other, file.Name) {
		return nil
	}
	copied, _ := a.recall(other, file.Name)
	if copied == nil {
		return nil
	}
	return diff(file.Format, RootOf(read), copied.Root)
}
