package bundle

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"rea/export/check"
	"rea/internal/desktop/action"
	"rea/internal/fault"
	"rea/internal/files/atomicfs"
	"rea/internal/files/memfs"
)

// Open reads a whole bundle into memory. The bundle may be a stranger's: links,
// special files, paths that leave the home and oversized files are refused.
func Open(dir string) (*Bundle, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, notABundle(dir, err)
	}
	defer root.Close()
	release, err := atomicfs.Hold(dir)
	if err != nil {
		return nil, err
	}
	defer release()
	from := &reader{root: root, budget: maxBundleBytes}
	data, err := from.file(manifestFile)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, notABundle(dir, errors.New("it has no "+manifestFile))
	}
	var b *Bundle
	if err == nil {
		b, err = from.bundle(data)
	}
	if err != nil {
		return nil, fault.Invalid("cannot open the bundle %s: %w", dir, err).At(dir)
	}
	b.Dir = dir
	return b, nil
}

func notABundle(dir string, why error) error {
	if inner := errors.Unwrap(why); inner != nil {
		why = inner
	}
	return fault.Invalid("%s is not a bundle: %w", dir, why).At(dir).WithHint("name a folder that `rea export` wrote")
}

func (r *reader) bundle(manifest []byte) (*Bundle, error) {
	idx, err := parseIndex(manifest)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", manifestFile, err)
	}
	seed, err := r.tree(seedFolder(idx.Name))
	if err != nil {
		return nil, err
	}
	b := &Bundle{Manifest: idx.Manifest, Seed: seed}
	if b.held, err = r.programs(&b.Manifest); err != nil {
		return nil, err
	}
	for _, indexed := range idx.Tasks {
		task, err := r.task(indexed, seed)
		if err != nil {
			return nil, fmt.Errorf("task %q: %w", indexed.Name, err)
		}
		b.Tasks = append(b.Tasks, task)
		b.Manifest.GradesLayout = b.Manifest.GradesLayout || task.hasLayout()
	}
	b.inherit()
	return b, nil
}

func parseIndex(data []byte) (*index, error) {
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	var head struct {
		Version int `json:"format_version"`
	}
	if err := json.Unmarshal(data, &head); err != nil {
		return nil, err
	}
	if head.Version > formatVersion {
		return nil, fault.Invalid("its format is version %d, and this rea reads up to %d", head.Version, formatVersion).
			WithHint("use a newer rea")
	}
	if head.Version < 1 {
		return nil, errors.New("it has no format_version")
	}
	var idx index
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&idx); err != nil {
		return nil, errors.New(strings.TrimPrefix(err.Error(), "json: "))
	}
	return &idx, idx.validate()
}

func (r *reader) task(indexed indexedTask, seed memfs.Files) (*Task, error) {
	folder := witnessFolder(indexed.Name)
	task := &Task{TaskRecord: indexed.TaskRecord}
	source, err := r.file(path.Join(folder, taskFile))
	if err != nil {
		return nil, err
	}
	if task.Task, err = check.Parse(source); err != nil {
		return nil, fmt.Errorf("%s: %w", path.Join(folder, taskFile), err)
	}
	if task.Name != indexed.Name {
		return nil, fmt.Errorf("%s names it %q", path.Join(folder, taskFile), task.Name)
	}
	var script []byte
	for name, into := range map[string]*[]byte{inputFile: &script, beforeFile: &task.Before, afterFile: &task.After} {
		if *into, err = r.file(path.Join(folder, name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	if task.Input, err = action.Parse(script); err != nil {
		return nil, fmt.Errorf("%s: %w", path.Join(folder, inputFile), err)
	}
	for _, name := range slices.Sorted(maps.Keys(indexed.States)) {
		written, err := r.tree(path.Join(folder, name))
		if err != nil {
			return nil, err
		}
		if r.budget -= listingBytes * int64(len(seed)); r.budget < 0 {
			return nil, fmt.Errorf("its states would take more than %d GiB", maxBundleBytes>>30)
		}
		task.setState(name, seed.With(written, indexed.States[name].Deleted...))
	}
	return task, nil
}
