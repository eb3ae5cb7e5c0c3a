package bundle

import (
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"rea/internal/files/atomicfs"
	"rea/internal/files/memfs"
)

// Rewrite renders an opened bundle over its own folder. The tasks that it had
// when it was opened are named in before. Runs of the tasks that remain, and
// files that are not ours, are kept. However it ends, the folder holds the old
// bundle or the new one, whole.
func (b *Bundle) Rewrite(ctx context.Context, before []string) error {
	files, err := b.Render(ctx)
	if err != nil {
		return err
	}
	replaced := []string{envFolder(b.Manifest.Name), path.Join("evals", b.Manifest.Name+".toml")}
	for _, name := range before {
		was := &Task{}
		was.Name = name
		replaced = append(replaced, witnessFolder(name), path.Join("tasks", name+".json"), path.Join("artifacts", artifactName(was)))
		if !slices.ContainsFunc(b.Tasks, func(task *Task) bool { return task.Name == name }) {
			replaced = append(replaced, path.Join(runsFolder, name))
		}
	}
	return atomicfs.ReplaceDir(b.Dir, func(root *os.Root) error {
		if err := b.fill(root, files); err != nil {
			return err
		}
		if err := carryOver(b.Dir, root, replaced); err != nil {
			return err
		}
		return ctx.Err()
	})
}

// carryOver gives root all that the folder old holds, but what is replaced or is there already.
func carryOver(old string, root *os.Root, replaced []string) error {
	return fs.WalkDir(os.DirFS(old), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || slices.ContainsFunc(replaced, func(folder string) bool { return memfs.Under(name, folder) }) {
			return err
		}
		if _, err := root.Lstat(name); err == nil {
			return nil
		}
		info, err := entry.Info()
		switch {
		case err != nil:
			return err
		case entry.IsDir():
			return root.Mkdir(name, info.Mode().Perm())
		}
		// A second name for the file costs nothing, however long the videos are, and keeps a link a link.
		err = os.Link(filepath.Join(old, name), filepath.Join(root.Name(), name))
		if err == nil || !entry.Type().IsRegular() {
			return err
		}
		data, err := os.ReadFile(filepath.Join(old, name))
		if err != nil {
			return err
		}
		return root.WriteFile(name, data, info.Mode().Perm())
	})
}
