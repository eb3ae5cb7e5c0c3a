package review

import (
	"bytes"
	"context"
	"os"
	"path"
	"slices"
	"strings"

	"rea/export/bundle"
	"rea/internal/limit"
	"rea/internal/memfs"
)

// noteEditedCode says so where what agentenv would run is not what the page
// shows. The page is made from rea.json and witness/, and not from that code.
func (b *bundleView) noteEditedCode(ctx context.Context) error {
	// Writing a verifier would run its task's readers.
	if slices.ContainsFunc(b.Bundle.Tasks, func(t *bundle.Task) bool { return len(t.Readers) > 0 }) && !b.page.options.RunReaders {
		return nil
	}
	edited, err := b.editedCode(ctx)
	switch {
	case err != nil:
		b.page.Notes = append(b.page.Notes, b.concern("", "The bundle's code could not be compared with its checks: %v.", err))
	case len(edited) > 0:
		b.page.Notes = append(b.page.Notes, b.concern("", "Edited, or written by another version of rea, and not shown here: %s. Read before you run it in agentenv.", strings.Join(edited, ", ")))
	}
	return ctx.Err()
}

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
	return slices.DeleteFunc(want.Names(), func(name string) bool {
		folder := path.Dir(name)
		if folder != "tasks" && path.Dir(folder) != "artifacts" && path.Dir(folder) != "envs" {
			return true
		}
		got, err := limit.ReadFile(root.FS(), name, limit.Policy{})
		return err == nil && bytes.Equal(got, want[name])
	}), nil
}
