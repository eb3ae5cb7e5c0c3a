package review

import (
	"bytes"
	"context"
	"io/fs"
	"os"
	"slices"
	"strings"

	"rea/export/bundle"
	"rea/internal/files/memfs"
	"rea/internal/parse/limit"
)

// noteEditedCode says so where what agentenv would run is not what the page
// shows. The page is made from rea.json and witness/, and not from that code.
func (b *bundleView) noteEditedCode(ctx context.Context) error {
	// Writing a verifier would run its task's readers.
	if slices.ContainsFunc(b.Bundle.Tasks, func(t *bundle.Task) bool { return len(t.Readers) > 0 }) && !b.options.RunReaders {
		b.Notes = append(b.Notes, b.concern("", "The bundle's code was not compared with its checks, since that needs --run-readers."))
		return nil
	}
	edited, err := b.editedCode(ctx)
	switch {
	case err != nil:
		b.Notes = append(b.Notes, b.concern("", "The bundle's code could not be compared with its checks: %v.", err))
	case len(edited) > 0:
		b.Notes = append(b.Notes, b.concern("", "Edited, added, or written by another version of rea, and not shown here: %s. Read before you run it in agentenv.", strings.Join(edited, ", ")))
	}
	return ctx.Err()
}

// codeFiles match what agentenv reads of a bundle, apart from the seed.
var codeFiles = []string{"artifacts/*/*", "envs/*/*", "tasks/*"}

func (b *bundleView) editedCode(ctx context.Context) ([]string, error) {
	rendered, err := b.Render(ctx)
	if err != nil {
		return nil, err
	}
	want, err := memfs.Load(rendered)
	if err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(b.Dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	var names []string
	for _, pattern := range codeFiles {
		ours, _ := fs.Glob(want, pattern) // Only a bad pattern is an error.
		theirs, _ := fs.Glob(root.FS(), pattern)
		names = slices.Concat(names, ours, theirs)
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool {
		if info, err := root.Lstat(name); err == nil && info.IsDir() {
			return want[name] == nil
		}
		got, err := limit.ReadFile(root.FS(), name, limit.Policy{})
		return err == nil && bytes.Equal(got, want[name])
	}), nil
}
