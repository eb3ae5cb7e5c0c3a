package bundle

import (
	"bytes"
	"cmp"
	"context"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"

	"rea/internal/files/atomicfs"
	"rea/internal/files/memfs"
)

// Rewrite renders an opened bundle over its own folder. The tasks that it had
// when it was opened are named in before. Runs of the tasks that remain, and
// files that are not ours, are not touched. However it ends, [Open] finds the old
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
	rendered, err := memfs.Load(files)
	if err != nil {
		return err
	}
	changed, stale, err := difference(b.Dir, rendered, replaced)
	if err != nil {
		return err
	}
	return atomicfs.Update(b.Dir, stale, func(staged *os.Root) error { return cmp.Or(b.fill(staged, changed), ctx.Err()) })
}

// difference returns the rendered files that dir lacks, and what it has too many at or under the replaced paths.
func difference(dir string, rendered memfs.Files, replaced []string) (changed memfs.Files, stale []string, err error) {
	wanted := map[string]bool{".": true}
	for _, name := range replaced {
		wanted[path.Dir(name)] = true
	}
	for name := range rendered {
		for ; !wanted[name]; name = path.Dir(name) {
			wanted[name] = true
		}
	}
	old, changed := os.DirFS(dir), maps.Clone(rendered)
	err = fs.WalkDir(old, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || wanted[name] {
			if data, ok := rendered[name]; ok && holds(old, name, entry, data) {
				delete(changed, name)
			}
			return err
		}
		if slices.ContainsFunc(replaced, func(folder string) bool { return memfs.Under(name, folder) }) {
			stale = append(stale, name)
		}
		if entry.IsDir() {
			return fs.SkipDir
		}
		return nil
	})
	return changed, stale, err
}

func holds(folder fs.FS, name string, entry fs.DirEntry, data []byte) bool {
	if info, err := entry.Info(); err != nil || !info.Mode().IsRegular() || info.Size() != int64(len(data)) {
		return false
	}
	old, err := fs.ReadFile(folder, name)
	return err == nil && bytes.Equal(old, data)
}
