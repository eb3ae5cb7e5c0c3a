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

	"rea/export/check"
	"rea/internal/content"
	"rea/internal/files/layout"
	"rea/internal/files/memfs"
	"rea/internal/format"
	"rea/internal/parse/dconf"
)

// Input is a demonstration. All but Seed and End may be left out.
type Input struct {
	Seed, End fs.FS
	// Idle is the home after a boot with no input, Plain after a save with no edit,
	// and Replay after the demonstration was played again.
	Idle, Plain, Replay fs.FS
	Prompt              string
	// Typed is the text that was typed during the demonstration.
	Typed []string
	// DconfDefaults holds the value that each dconf key has while unset.
	DconfDefaults map[string]string
	// Insisted holds places, as FILE:PATH, that count whatever they look like. FILE: is a whole file.
	Insisted map[string]bool
	// Task holds checks that exist already, if any do. Files are read as those expect.
	Task check.Task
	// Layout is the seed's, and Owned are the owned paths. Without those, all of the seed counts as owned.
	Layout layout.Layout
	Owned  []string
	// WantsReply is set for a question, or a task that cannot be done. Neither needs to change a file.
	WantsReply bool
	// Rows lets a sheet be compared row by row where its rows have moved.
	Rows bool
}

// An Analysis is the judged difference of two homes.
type Analysis struct {
	Seed, End memfs.Files
	// Files are those that differ, by name.
	Files  []*File
	Prompt *Prompt
	Typed  Vocabulary
	// Habits gives those under which a file is read.
	Habits func(file string) content.Habits
	// Layout lists what the task does to folders, links and modes, and SeedLayout is how they start.
	Layout     []layout.Change
	SeedLayout layout.Layout

	idle, plain, replay memfs.Files
	owned               []string
	// changed names the files that differ.
	changed  []string
	insisted map[string]bool
	digests  map[string]bool
	places   map[*content.Node]*index
	// recall reads a file whole, or gives nil if the home has none of that name.
	recall func(home memfs.Files, name string) (*content.File, error)
}

// A File is one file's change.
type File struct {
	Name string
	// From is the file of the seed that a new or renamed one started as.
	From  string
	Kind  Kind
	Class Class
	// Old is read from Base, and New from the end. Each is nil where the file is absent, or cannot be read.
	Old, New *content.File
	// Base is the plain save for a written document that it saved, and else the seed.
	Base memfs.Files
	// Measured is set if the plain save wrote this file, or the one that it started as.
	Measured bool
	// Problem says why a file that is there cannot be read.
	Problem error
	Edits   []Edit
	// Shifted is set for a sheet in which rows or columns were inserted, deleted or sorted.
	Shifted bool
	// Rows is set if the edits lead through rows, as [content.ByRows] makes them.
	Rows bool
	// Sorted is set if all that happened to a sheet's cells is that whole rows changed places.
	Sorted bool
	// FreesBlanks is set where empty paragraphs may come and go.
	FreesBlanks bool
	// Goal is set if the task is to change this file.
	Goal bool
	// Varying lists the paths that were measured to vary, whether or not the demonstration changed them.
	Varying []string
	// Grows is set for a file of settings to which the application was measured to add keys unasked.
	Grows bool
	// Pattern is a new file's name with a star for the part that the application made up, if it did.
	Pattern string
	// Defaults holds, by path, the text that a setting has while the file lacks it.
	Defaults map[string]string
}

// Is reports whether the file has any of some natures.
func (f *File) Is(nature content.Nature) bool {
	read := cmp.Or(f.New, f.Old)
	return read != nil && read.Is(nature)
}

// Written reports whether the file is a document that holds only what a person writes, so that no name in it is the application's.
func (f *File) Written() bool {
	return f.Class == Document && f.Is(content.Written|content.Settings)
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
func (f *File) Readable() bool { return f.Problem == nil && !f.Is(content.Unread) }

// Analyze compares and judges.
func Analyze(ctx context.Context, in Input) (*Analysis, error) {
	a := &Analysis{Prompt: NewPrompt(in.Prompt), Typed: NewVocabulary(in.Typed...), insisted: in.Insisted, places: map[*content.Node]*index{}}
	a.Habits = in.Task.Habits
	a.recall = func(home memfs.Files, name string) (*content.File, error) {
		if _, ok := home[name]; !ok {
			return nil, nil
		}
		options := content.Whole
		options.Habits = a.Habits(name)
		return format.Recall(ctx, home, name, options)
	}
	homes := map[*memfs.Files]fs.FS{&a.Seed: in.Seed, &a.End: in.End, &a.idle: in.Idle, &a.plain: in.Plain, &a.replay: in.Replay}
	for home, source := range homes {
		if source == nil {
			continue
		}
		var err error
		if *home, err = memfs.Load(source); err != nil {
			return nil, err
		}
	}
	a.SeedLayout, a.owned = layout.Of(a.Seed, in.Layout), in.Owned
	a.changed = changedNames(a.Seed, a.End)
	for _, name := range a.changed {
		a.Files = append(a.Files, a.load(name))
	}
	a.findOrigins()
	a.weighTrash()
	for _, file := range a.Files {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if file.Kind == Added && file.From == "" {
			file.Pattern = a.pattern(file.Name)
		}
		if file.Name == dconf.File {
			file.Defaults = byPath(in.DconfDefaults)
		} else if file.New != nil && file.Class != Document {
			file.Defaults = file.New.Defaults
		}
		if file.New != nil && file.Readable() {
			a.startFromPlain(file)
			file.compare(in.Rows)
			a.judge(file).weighAll()
		}
	}
	a.Layout = a.layoutGoals()
	a.chooseGoals(in.WantsReply || len(a.Layout) > 0)
	return a, nil
}

func byPath(keys map[string]string) map[string]string {
	paths := map[string]string{}
	for key, text := range keys {
		paths[strings.TrimPrefix(key, "/")] = text
	}
	return paths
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
	delete(names, layout.File)
	return slices.Sorted(maps.Keys(names))
}

func (a *Analysis) load(name string) *File {
	file := &File{Name: name, Kind: Edited, Base: a.Seed}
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
	file.Class = a.classify(name, cmp.Or(file.New, file.Old))
	return file
}

// Origin is the name that the file has in the seed.
func (f *File) Origin() string { return cmp.Or(f.From, f.Name) }
