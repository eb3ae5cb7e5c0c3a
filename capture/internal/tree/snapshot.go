package tree

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"rea/evidence"
)

// A write through a mapping need not move a file's times, and we see only the
// application's mappings. While the kept files are this few, all are read again.
const (
	rereadFiles = 1000
	rereadBytes = 8 << 20
)

// Snapshot is the files at a checkpoint, as a difference from the last one that was committed.
type Snapshot struct {
	evidence.Delta
	// Written is the ctime of each changed path that exists.
	Written map[string]time.Time
	// Late are files that belong to the baseline, and were kept since.
	Late    []evidence.Retained
	Omitted []evidence.Omission
	Entries int
	// Truncated is set if folders were left out for the limit on entries.
	Truncated bool
	// Unreadable are the folders that could not be listed.
	Unreadable []string
	// Links gives the target of each of the baseline's links among the kept paths.
	Links map[string]string
}

func (t *Tree) keepBaseline(ctx context.Context) (Snapshot, error) {
	var files []keeping
	links := map[string]string{}
	for _, dir := range t.sortedFolders() {
		f := t.folders[dir]
		if !f.kept && !t.toKept[dir] {
			continue
		}
		for i := range f.entries {
			switch e, name := &f.entries[i], join(dir, f.entries[i].name); {
			case !f.kept && !t.isKept(name):
			case e.isFile():
				files = append(files, keeping{path: name, entry: e})
			case e.kind() == evidence.TypeSymlink:
				links[name] = t.readLink(name)
			}
		}
	}
	if err := t.keepAll(ctx, files); err != nil {
		return Snapshot{}, err
	}
	snapshot := t.census()
	snapshot.Links, snapshot.Retained = links, make([]evidence.Retained, 0, len(files))
	for _, file := range files {
		snapshot.add(file)
	}
	return snapshot, nil
}

// Poll returns the paths that changed since the last Poll or Snapshot, and reads no file.
// Each comes with its ctime or, for a folder and for what is gone, the earliest that it can have changed.
func (t *Tree) Poll(ctx context.Context) (map[string]time.Time, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	earliest := t.scanned
	touched, err := t.scan(ctx, false)
	changed := make(map[string]time.Time, len(touched))
	for _, name := range touched {
		changed[name] = earliest
		if e := t.find(name); e != nil && !e.isFolder() {
			changed[name] = time.Unix(0, e.ctime)
		}
	}
	return changed, err
}

// Snapshot finds and stores what changed since the last Commit. With whole, it
// trusts no event. The mapped files are read again whatever their times say.
func (t *Tree) Snapshot(ctx context.Context, whole bool, mapped []string) (Snapshot, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if _, err := t.scan(ctx, whole); err != nil {
		return Snapshot{}, err
	}
	for _, name := range append(t.fewKept(), mapped...) {
		if e := t.find(name); e != nil && !e.sum.IsZero() {
			t.touch(name, e)
		}
	}
	names := slices.Sorted(maps.Keys(t.pending))
	var files []keeping
	for _, name := range names {
		if err := t.rescue(name, t.pending[name]); err != nil {
			return Snapshot{}, err
		}
		if e := t.find(name); e != nil && e.isFile() {
			files = append(files, keeping{path: name, entry: e})
		}
	}
	if err := t.keepAll(ctx, files); err != nil {
		return Snapshot{}, err
	}
	return t.describe(names, files), nil
}

func (t *Tree) describe(names []string, files []keeping) Snapshot {
	snapshot := t.census()
	snapshot.Late = slices.Clone(t.late)
	for _, file := range files {
		if differs(t.pending[file.path], file.entry) {
			snapshot.add(file)
		}
	}
	for _, file := range files {
		if errors.Is(file.err, errGone) {
			t.forget(file.path)
		}
	}
	for _, name := range names {
		if before, after := t.pending[name], t.find(name); differs(before, after) {
			change := evidence.NewChange(name, before.public(), after.public())
			if after != nil && after.kind() == evidence.TypeSymlink {
				change.After.Target = t.readLink(name)
			}
			snapshot.Changes = append(snapshot.Changes, change)
			if after != nil && !after.isFolder() {
				snapshot.Written[name] = time.Unix(0, after.ctime)
			}
		}
	}
	return snapshot
}

func differs(before, after *entry) bool {
	switch {
	case before == nil || after == nil:
		return before != after
	case before.mode != after.mode:
		return true
	case before.isFolder():
		return false
	case before.sum.IsZero() && after.sum.IsZero():
		return before.stat != after.stat
	}
	return before.sum != after.sum
}

// readLink returns a link's target, or "" if it has gone or is not UTF-8.
func (t *Tree) readLink(name string) string {
	if target, _ := os.Readlink(t.onDisk(name)); utf8.ValidString(target) {
		return target
	}
	return ""
}

// forget removes a file that was listed, and was gone before it could be read.
func (t *Tree) forget(name string) {
	f := t.folders[path.Dir(name)]
	if i, ok := f.index(path.Base(name)); ok {
		f.entries = slices.Delete(f.entries, i, i+1)
	}
}

// Commit says that the last Snapshot is on record. Without it, the next one repeats its changes.
func (t *Tree) Commit(s Snapshot) {
	t.mu.Lock()
	defer t.mu.Unlock()
	clear(t.pending)
	t.late = t.late[len(s.Late):]
}

// fewKept returns the files whose bytes are held, or nil if they are many.
func (t *Tree) fewKept() []string {
	var names []string
	var bytes int64
	for dir, f := range t.folders {
		if !f.kept && !t.toKept[dir] {
			continue
		}
		for i := range f.entries {
			if e := &f.entries[i]; !e.sum.IsZero() {
				if names, bytes = append(names, join(dir, e.name)), bytes+e.size; len(names) > rereadFiles || bytes > rereadBytes {
					return nil
				}
			}
		}
	}
	return names
}

func (t *Tree) census() Snapshot {
	s := Snapshot{Written: map[string]time.Time{}}
	for _, f := range t.folders {
		s.Entries += len(f.entries)
	}
	for _, dir := range slices.Sorted(maps.Keys(t.unlisted)) {
		if errors.Is(t.unlisted[dir], errTooMany) {
			s.Truncated = true
		} else {
			s.Unreadable = append(s.Unreadable, dir)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(t.badNames)) {
		if reported := t.badNames[name]; !reported {
			s.Omitted = append(s.Omitted, evidence.Omission{Path: escapeBadBytes(name), Reason: "name_not_utf8"})
			t.badNames[name] = true
		}
	}
	return s
}

func (s *Snapshot) add(file keeping) {
	reason := "unreadable"
	switch err := file.err; {
	case err == nil:
		s.Retained = append(s.Retained, evidence.Retained{Path: file.path, SHA256: file.entry.sum, Size: file.entry.size})
		return
	case errors.Is(err, errGone):
		return
	case errors.Is(err, errTooLarge), errors.Is(err, errBudget), errors.Is(err, errUnstable):
		reason = err.Error()
	}
	s.Omitted = append(s.Omitted, evidence.Omission{Path: file.path, Reason: reason})
}

func escapeBadBytes(name string) string {
	var out strings.Builder
	for name != "" {
		r, width := utf8.DecodeRuneInString(name)
		if r == utf8.RuneError && width == 1 {
			fmt.Fprintf(&out, `\x%02x`, name[0])
		} else {
			out.WriteRune(r)
		}
		name = name[width:]
	}
	return out.String()
}

// StoreListing stores the list of all entries. It is the baseline's until the first Poll or Snapshot.
func (t *Tree) StoreListing() (evidence.ID, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.store.PutFunc(func(w io.Writer) error {
		out := bufio.NewWriterSize(w, 128<<10)
		var line []byte
		for _, dir := range t.sortedFolders() {
			prefix := join(dir, "")
			for _, e := range t.folders[dir].entries {
				line = append(append(line[:0], e.kind()...), ' ')
				line = append(strconv.AppendUint(line, uint64(e.permissions()), 8), ' ')
				line = append(strconv.AppendInt(line, e.size, 10), ' ')
				line = append(strconv.AppendInt(line, e.mtime, 10), ' ')
				line = append(append(append(line, prefix...), e.name...), 0)
				_, _ = out.Write(line) // Flush reports the first error
			}
		}
		return out.Flush()
	})
}
