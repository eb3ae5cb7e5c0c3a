package runs

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"rea/internal/fault"
	"rea/internal/files/atomicfs"
	"rea/internal/parse/jsonfile"
)

const runPrefix = "run-"

// A Ledger is the right to change a task's results. One process has it at a time.
type Ledger struct {
	folder Folder
	root   *os.Root
	lock   *os.File
}

// Ledger takes the right to change the results, until Close.
func (f Folder) Ledger() (*Ledger, error) {
	root, err := f.open(true)
	if err != nil {
		return nil, err
	}
	lock, err := root.Open(".")
	if err != nil {
		return nil, errors.Join(err, root.Close())
	}
	ledger := &Ledger{f, root, lock}
	if err := unix.Flock(int(lock.Fd()), unix.LOCK_EX|unix.LOCK_NB); errors.Is(err, unix.EWOULDBLOCK) {
		_ = ledger.Close()
		return nil, fault.Failed("another rea is measuring the task %q", f.task.Name).WithHint("wait for it to finish")
	}
	return ledger, nil
}

// Close gives up the right.
func (l *Ledger) Close() error { return errors.Join(l.lock.Close(), l.root.Close()) }

// Write stamps the results, tallies them and replaces results.json.
func (l *Ledger) Write(results *Results) error {
	results.Version, results.Task = formatVersion, l.folder.Stamp()
	slices.SortFunc(results.Runs, func(a, b Run) int { return a.Number - b.Number })
	results.Tally()
	text, err := jsonfile.Format(results, "  ")
	if err != nil {
		return err
	}
	return atomicfs.WriteFile(l.folder.Path(resultsFile), text, 0o644)
}

// Keep writes a run's folder, and names its files in run. The end files and the log may be nil.
func (l *Ledger) Keep(run *Run, end fs.FS, media Media, log []byte) error {
	folder := fmt.Sprint(runPrefix, run.Number)
	// A run that was cut off before it was listed may have left this name behind.
	if err := l.root.RemoveAll(folder); err != nil {
		return err
	}
	return atomicfs.CreateDir(l.folder.Path(folder), func(root *os.Root) error {
		write := func(field *string, name string, data []byte) error {
			if len(data) == 0 {
				return nil
			}
			*field = path.Join(folder, name)
			return root.WriteFile(name, data, 0o644)
		}
		frames, _ := media.nameFrames(path.Join(folder, "frames"), run.Steps)
		inFolder, _ := fs.Sub(frames, folder) // The name is valid.
		var err error
		if len(frames) > 0 {
			err = atomicfs.WriteTree(root, ".", inFolder)
		}
		err = errors.Join(err,
			write(&run.Video, "video.mp4", media.Video),
			write(&run.Preview, "preview.gif", media.Preview),
			write(&run.Screenshot, "end.png", media.Screenshot),
			write(&run.Log, "agent.log", log),
		)
		if err != nil || end == nil {
			return err
		}
		run.Files = path.Join(folder, "files")
		return errors.Join(root.Mkdir("files", 0o755), atomicfs.WriteTree(root, "files", end))
	})
}

// SetAside moves the results and their runs into a new folder earlier-N, and returns its name.
func (l *Ledger) SetAside() (string, error) {
	entries, err := fs.ReadDir(l.root.FS(), ".")
	if err != nil {
		return "", err
	}
	var aside string
	for n := 1; n == 1 || errors.Is(err, fs.ErrExist); n++ {
		aside = fmt.Sprint("earlier-", n)
		err = l.root.Mkdir(aside, 0o755)
	}
	// In name order the record moves before its runs, so it never lists one that has gone.
	for _, entry := range entries {
		if name := entry.Name(); err == nil && (name == resultsFile || strings.HasPrefix(name, runPrefix)) {
			err = l.root.Rename(name, path.Join(aside, name))
		}
	}
	return aside, err
}
