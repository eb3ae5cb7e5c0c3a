package tree

import (
	"errors"
	"slices"

	"golang.org/x/sys/unix"
)

var errTooMany = errors.New("there are more entries than --max-entries")

// merge puts what a visit found into the tree.
func (s *scanner) merge(v *visit) {
	f := s.folders[v.path]
	if v.isNew {
		f = s.admit(v)
	}
	if f == nil {
		return
	}
	if s.rewatch {
		f.watched = v.watched
	}
	if v.err != nil && (f.only == nil || !errors.Is(v.err, unix.ENOENT)) {
		return // What we cannot see, we do not call deleted. If the folder is gone, its parent says so.
	}
	for _, name := range v.bad {
		if !s.badNames[name] {
			s.badNames[name] = false
		}
	}
	if v.names != nil {
		v.found = withOthers(v.found, f.entries, v.names)
	}
	old := f.entries
	f.entries = v.found
	for i := range f.entries {
		now := &f.entries[i]
		for ; len(old) > 0 && old[0].name < now.name; old = old[1:] {
			s.compare(v.path, &old[0], nil)
		}
		if len(old) > 0 && old[0].name == now.name {
			s.compare(v.path, &old[0], now)
			old = old[1:]
		} else {
			s.compare(v.path, nil, now)
		}
	}
	for i := range old {
		s.compare(v.path, &old[i], nil)
	}
}

// admit adds a new folder to the tree, or notes why it cannot.
func (s *scanner) admit(v *visit) *folder {
	kept := s.isKept(v.path)
	if v.err == nil && len(v.found) > s.room[kept] && (kept || !s.toKept[v.path]) {
		v.err = errTooMany
	}
	if v.err != nil {
		if !errors.Is(v.err, unix.ENOENT) {
			s.unlisted[v.path] = v.err
		}
		return nil
	}
	s.room[kept] -= len(v.found)
	s.folders[v.path] = &folder{kept: kept}
	return s.folders[v.path]
}

// withOthers completes a partial listing with the old entries that it did not look at.
func withOthers(found, old []entry, lookedAt []string) []entry {
	all := make([]entry, 0, len(old)+len(found))
	for _, e := range old {
		for ; len(found) > 0 && found[0].name < e.name; found = found[1:] {
			all = append(all, found[0])
		}
		if _, seen := slices.BinarySearch(lookedAt, e.name); !seen {
			all = append(all, e)
		}
	}
	return append(all, found...)
}

// compare notes what became of one name. Either entry may be nil.
func (s *scanner) compare(dir string, old, now *entry) {
	if old != nil && now != nil && (old.stat == now.stat || old.isFolder() && now.isFolder()) {
		if mode := now.mode; mode != old.mode && s.pending != nil {
			s.touch(join(dir, old.name), old)
			s.touched = append(s.touched, join(dir, old.name))
			old.mode = mode
		}
		*now = *old
		return
	}
	if s.pending == nil && !now.isFolder() {
		return // The baseline has no changes, and most of a home is files.
	}
	e := now
	if e == nil {
		e = old
	}
	name := join(dir, e.name)
	if s.pending != nil {
		s.touch(name, old)
		s.touched = append(s.touched, name)
	}
	if old != nil && old.isFolder() {
		s.drop(name)
	}
	if now != nil {
		now.changed = s.pending != nil
		if now.isFolder() {
			s.queue = append(s.queue, visit{path: name, isNew: true})
		}
	}
}

// touch remembers a path's entry as of the last Commit.
func (t *Tree) touch(name string, old *entry) {
	if _, ok := t.pending[name]; ok {
		return
	}
	if old != nil {
		old = new(*old)
	}
	t.pending[name] = old
}

func (s *scanner) drop(dir string) {
	delete(s.unlisted, dir)
	if f := s.folders[dir]; f != nil {
		delete(s.folders, dir)
		for i := range f.entries {
			s.compare(dir, &f.entries[i], nil)
		}
	}
}
