package check

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"rea/internal/content"
	"rea/internal/files/memfs"
	"rea/internal/format"
	"rea/internal/parse/limit"
)

// A contentView says which tree of a file a check sees. Python hands it back to Go unread.
type contentView struct {
	// Facets are named, since the rea that answers may be a later one.
	Facets string         `json:"facets,omitempty"`
	Rows   bool           `json:"rows,omitempty"`
	Habits content.Habits `json:"habits,omitempty"`
}

type (
	facetsKey struct{}
	habitsKey struct{ file string }
)

// viewFor gives all checks the same facets to see, since a guard must find what the goals name.
func (g *grading) viewFor(c Check) contentView {
	names := once(g.seed, facetsKey{}, func() string { return strings.Join(g.task.facets().Names(), " ") })
	habits := once(g.seed, habitsKey{c.File}, func() content.Habits { return g.task.Habits(c.File) })
	return contentView{Facets: names, Rows: c.Rows, Habits: habits}
}

// facets are those that the checks ask for, and those that their paths lead into.
func (t Task) facets() content.Facets {
	var asked, implied content.Facets
	for _, c := range t.Checks {
		asked |= c.facets()
		own := c.Place()
		own.Fields = sortedKeys(c.Fields)
		for _, place := range append(slices.Clip(c.Except), own) {
			implied |= place.facets()
		}
	}
	// Where no check names a facet, a path into "format" means the short list of looks.
	if asked&^content.Basic == 0 && implied&content.Basic != 0 {
		implied &^= content.Look | content.Names
	}
	return asked | implied
}

// facets are those that a valid check asks for.
func (c Check) facets() content.Facets {
	facets, _ := content.ParseFacets(c.Facets)
	if c.Formatting {
		facets |= content.Basic
	}
	return facets
}

// A contentReading is the content of a file that may be absent or unreadable.
type contentReading struct {
	root    *content.Node
	absent  bool
	problem string
	// strayLooks words the looks that a guard does not allow.
	strayLooks []string
}

// brokenReader is the problem of a file that made a reader crash. It fails the file's checks, and nothing more.
const brokenReader = "damaged: its reader broke down on it"

func readContent(ctx context.Context, home fs.FS, file string, view contentView, policy limit.Policy) (reading contentReading) {
	defer func() {
		if recover() != nil {
			reading = contentReading{problem: brokenReader}
		}
	}()
	if (&state{files: home}).lacks(file) {
		return contentReading{absent: true}
	}
	facets, err := content.ParseFacets(strings.Fields(view.Facets))
	if err != nil {
		return contentReading{problem: limit.CannotGrade("the check %v", err).Error()}
	}
	read, err := format.Recall(ctx, home, file, content.Options{Facets: facets, Habits: view.Habits, Policy: policy})
	switch {
	case errors.Is(err, limit.ErrCannotGrade) || errors.Is(err, limit.ErrDamaged):
		return contentReading{problem: err.Error()}
	case err != nil:
		return contentReading{problem: limit.CannotGrade("%v", err).Error()}
	case view.Rows:
		return contentReading{root: content.ByRows(read.Root)}
	}
	return contentReading{root: read.Root}
}

type contentKey struct {
	file string
	view contentView
}

// content reads a file of a state as a check sees it, once.
func (g *grading) content(s *state, file string, c Check) contentReading {
	view := g.viewFor(c)
	return once(s, contentKey{file, view}, func() contentReading { return readContent(g.ctx, s.files, file, view, g.options.Policy) })
}

// lacks reports whether a file is known not to be there.
func (s *state) lacks(file string) bool {
	exists, err := s.exists(file)
	return !exists && err == nil
}

// folderContent joins the files of a folder whose names fit a pattern, each as
// a thing called "file". It serves applications that name new files at random.
func (g *grading) folderContent(c Check) contentReading {
	names, err := memfs.List(g.state.files, c.File)
	if err != nil {
		return contentReading{problem: limit.CannotGrade("%v", err).Error()}
	}
	root, pattern := &content.Node{}, content.ParseGlob(c.Named)
	for _, name := range names {
		if path.Dir(name) != c.File || !pattern.Matches(path.Base(name)) {
			continue
		}
		read := g.content(g.state, name, c)
		if read.root == nil {
			return read
		}
		root.Children = append(root.Children, &content.Node{
			Name: "file", Key: path.Base(name), Text: read.root.Text, Children: read.root.Children,
		})
	}
	return contentReading{root: root}
}

// onContent evaluates a kind that reads content. ifAbsent is its result where there is no file.
func onContent(ifAbsent func(Check) bool, judge func(Check, *search) outcome) func(*grading, Check) outcome {
	return func(g *grading, c Check) outcome {
		var read contentReading
		if c.Named == "" {
			read = g.content(g.state, c.File, c)
		} else {
			read = g.folderContent(c)
		}
		switch {
		case read.absent:
			return noFile(ifAbsent(c))
		case read.problem != "":
			return unreadable(read.problem)
		}
		return judge(c, g.search(read.root))
	}
}

// contentSource words the file, or the files, that a check reads.
func (c Check) contentSource() string {
	if c.Named != "" {
		return c.File + "/" + c.Named
	}
	return c.File
}
