package variant

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"rea/export/bundle"
	"rea/export/check"
	"rea/internal/content"
	"rea/internal/files/memfs"
	"rea/internal/format"
)

// A corpus is all the text of a home, in lower case: the names of its files and folders, and what its documents say.
type corpus string

func (c corpus) holds(value string) bool { return holds(string(c), strings.ToLower(value)) }
func (c corpus) count(value string) int  { return count(string(c), strings.ToLower(value)) }

// readCorpora reads the user's files and those that the task's checks name, at the seed and at the end.
func readCorpora(ctx context.Context, b *bundle.Bundle, task *bundle.Task) (seed, end corpus, err error) {
	ctx = format.Remember(ctx, b.Seed)
	seed, errSeed := readCorpus(ctx, b, task, b.Seed)
	end, errEnd := readCorpus(ctx, b, task, task.End)
	return seed, end, errors.Join(errSeed, errEnd)
}

func readCorpus(ctx context.Context, b *bundle.Bundle, task *bundle.Task, home fs.FS) (corpus, error) {
	names, err := memfs.List(home, ".")
	if err != nil {
		return "", err
	}
	// An application's own files repeat what was typed on the way, as a history of searches does.
	names = slices.DeleteFunc(names, func(name string) bool {
		return name[0] == '.' && !slices.ContainsFunc(task.Checks, func(c check.Check) bool { return c.File == name })
	})
	places := map[string]bool{}
	for _, name := range slices.Concat(names, b.Manifest.Seed.Folders) {
		for ; name != "."; name = path.Dir(name) {
			places[name] = true
		}
	}
	var text strings.Builder
	for name := range maps.Keys(places) {
		text.WriteString(path.Base(name) + "\n")
	}
	for _, name := range names {
		if root := readTree(ctx, home, name); root != nil {
			root.Walk(func(n *content.Node) bool {
				if n.Text != "" && !n.Is(content.Opaque) {
					text.WriteString(n.Text + "\n")
				}
				return true
			})
		}
	}
	return corpus(strings.ToLower(text.String())), ctx.Err()
}

// readTree returns nil for a file that cannot be read, which then has no text to vary or to collide with.
func readTree(ctx context.Context, home fs.FS, name string) *content.Node {
	file, err := format.Recall(ctx, home, name, content.Whole)
	if err != nil || file == nil {
		return nil
	}
	return file.Root
}
