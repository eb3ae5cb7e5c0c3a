package check

import (
	"errors"
	"path"
	"slices"

	"rea/internal/content"
	"rea/internal/files/memfs"
	"rea/internal/format"
	"rea/internal/parse/limit"
)

// A contentReading is the content of a file that may be absent or unreadable.
type contentReading struct {
	root    *content.Node
	absent  bool
	problem string
}

type (
	contentKey    struct{ file string }
	formattingKey struct{}
)

func (g *grading) content(s *state, file string) contentReading {
	return once(s, contentKey{file}, func() contentReading {
		if s.lacks(file) {
			return contentReading{absent: true}
		}
		formatting := once(g.seed, formattingKey{}, g.task.usesFormatting)
		read, err := format.Recall(g.ctx, s.files, file, content.Options{Facets: basicIf(formatting), Policy: g.options.Policy})
		if err == nil {
			return contentReading{root: read.Root}
		}
		if !errors.Is(err, limit.ErrCannotGrade) && !errors.Is(err, limit.ErrDamaged) {
			err = limit.CannotGrade("%v", err)
		}
		return contentReading{problem: err.Error()}
	})
}

// lacks reports whether a file is known not to be there.
func (s *state) lacks(file string) bool {
	exists, err := s.exists(file)
	return !exists && err == nil
}

func (t Task) usesFormatting() bool {
	return slices.ContainsFunc(t.Checks, func(c Check) bool {
		p := c.Place()
		p.Fields = sortedKeys(c.Fields)
		return c.Formatting || p.usesFormatting() || slices.ContainsFunc(c.Except, Place.usesFormatting)
	})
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
		read := g.content(g.state, name)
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
			read = g.content(g.state, c.File)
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

func basicIf(formatting bool) content.Facets {
	if formatting {
		return content.Basic
	}
	return 0
}
