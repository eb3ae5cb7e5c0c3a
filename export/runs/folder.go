package runs

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"rea/export/bundle"
	"rea/internal/fault"
	"rea/internal/files/atomicfs"
	"rea/internal/files/memfs"
)

const (
	witnessFile = "witness.json"
	resultsFile = "results.json"

	// maxFileBytes is the most that is read of a record, a video or one run's files.
	maxFileBytes = 1 << 30
)

// A Folder is one task's runs/TASK/. The bundle may be a stranger's, so no link in it is followed.
type Folder struct {
	bundle *bundle.Bundle
	task   *bundle.Task
}

// Of returns a task's folder, which need not exist yet.
func Of(b *bundle.Bundle, task *bundle.Task) Folder { return Folder{b, task} }

// Stamp is the stamp for a record of the task as it is now.
func (f Folder) Stamp() Stamp { return Stamp{Name: f.task.Name, SHA256: f.task.Hash()} }

// Path is where a file that a record names lies on disk.
func (f Folder) Path(name string) string { return filepath.Join(f.bundle.RunsDir(f.task), name) }

// Witness returns the task's latest witness, or nil if it has none.
func (f Folder) Witness() (*Witness, error) { return readRecord[Witness](f, witnessFile) }

// Results returns the task's measured runs, or nil if it has none.
func (f Folder) Results() (*Results, error) {
	results, err := readRecord[Results](f, resultsFile)
	if results != nil {
		results.Tally()
	}
	return results, err
}

// ReadFile reads a file that a record names, such as a video.
func (f Folder) ReadFile(name string) ([]byte, error) {
	root, err := f.open(false)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	return readPlain(root, name, maxFileBytes)
}

// FilesOfRun is EndFiles for the measured run with a number.
func (f Folder) FilesOfRun(number int) (fs.FS, error) {
	results, err := f.Results()
	if err != nil {
		return nil, err
	}
	if results != nil {
		if at := slices.IndexFunc(results.Runs, func(run Run) bool { return run.Number == number && run.Files != "" }); at >= 0 {
			return f.EndFiles(results.Runs[at])
		}
	}
	return nil, fault.Invalid("task %q has no run %d whose files were kept", f.task.Name, number).At("--run").
		WithHint("`rea review` shows the runs, and `rea measure` makes them")
}

// EndFiles returns the owned files as a run left them: a whole home, as the seed is.
func (f Folder) EndFiles(run Run) (fs.FS, error) {
	if run.Files == "" {
		return nil, fault.Invalid("run %d kept no files", run.Number)
	}
	root, err := f.open(false)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	if _, err := lstatPlain(root, run.Files); err != nil {
		return nil, err
	}
	names, err := memfs.List(root.FS(), run.Files)
	if err != nil {
		return nil, err
	}
	files, budget := memfs.Files{}, int64(maxFileBytes)
	for _, name := range names {
		data, err := readPlain(root, name, budget)
		if err != nil {
			return nil, err
		}
		files[strings.TrimPrefix(name, run.Files+"/")] = data
		budget -= int64(len(data))
	}
	return files, nil
}

// open opens the folder, and makes it first if create is set.
func (f Folder) open(create bool) (*os.Root, error) {
	root, err := os.OpenRoot(f.bundle.Dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	name, err := filepath.Rel(f.bundle.Dir, f.Path(""))
	if err != nil {
		return nil, err
	}
	if _, err = lstatPlain(root, name); create && errors.Is(err, fs.ErrNotExist) {
		err = root.MkdirAll(name, 0o755)
	}
	if err != nil {
		return nil, fmt.Errorf("in %s: %w", f.bundle.Dir, err)
	}
	return root.OpenRoot(name)
}

// lstatPlain describes a file that is reached by no link.
func lstatPlain(root *os.Root, name string) (fs.FileInfo, error) {
	if !fs.ValidPath(name) {
		return nil, fault.Invalid("%q is not a path inside the runs folder", name)
	}
	if parent := path.Dir(name); parent != "." {
		if _, err := lstatPlain(root, parent); err != nil {
			return nil, err
		}
	}
	info, err := root.Lstat(name)
	if err == nil && !info.IsDir() && !info.Mode().IsRegular() {
		return nil, fault.Invalid("%q is a link or a special file", name).WithHint("remove it: a bundle holds only files and folders")
	}
	return info, err
}

func readPlain(root *os.Root, name string, limit int64) ([]byte, error) {
	info, err := lstatPlain(root, name)
	if err != nil {
		return nil, err
	}
	if info.Size() > limit {
		return nil, fault.Invalid("%q is past the limit of %d GiB", name, maxFileBytes>>30)
	}
	return root.ReadFile(name)
}

func readRecord[R any](f Folder, name string) (*R, error) {
	data, err := f.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	var head struct {
		Version int `json:"format_version"`
	}
	if json.Unmarshal(data, &head) == nil && head.Version != formatVersion {
		return nil, fault.Invalid("%s has format version %d, and this rea reads version %d", f.Path(name), head.Version, formatVersion).
			WithHint("use the rea that wrote it, or remove the file")
	}
	var record R
	if err := json.Unmarshal(data, &record); err != nil {
		return nil, fault.Invalid("%s is damaged: %w", f.Path(name), err).WithHint("remove it, and run the task again")
	}
	return &record, nil
}

// replace gives each name its file or folder from files, or removes it. The last name is a record of the others.
func (f Folder) replace(files memfs.Files, names ...string) error {
	root, err := f.open(true)
	if err != nil {
		return err
	}
	defer root.Close()
	// All is written aside first, so that a full disk leaves the old files as they were.
	const aside = ".new"
	if err := root.RemoveAll(aside); err != nil {
		return err
	}
	if err := atomicfs.CreateDir(f.Path(aside), func(into *os.Root) error { return atomicfs.WriteTree(into, ".", files) }); err != nil {
		return err
	}
	// The old record goes first, so that it is never seen beside the new files.
	err = root.RemoveAll(names[len(names)-1])
	for _, name := range names {
		if err == nil {
			err = root.RemoveAll(name)
		}
		if _, missing := fs.Stat(files, name); err == nil && missing == nil {
			err = root.Rename(path.Join(aside, name), name)
		}
	}
	return errors.Join(err, root.RemoveAll(aside), atomicfs.Sync(f.Path("")))
}
