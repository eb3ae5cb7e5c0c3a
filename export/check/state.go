package check

import (
	"errors"
	"io/fs"
	"strings"
	"sync"
	"syscall"

	"rea/evidence/view"
	"rea/internal/parse/limit"
)

// A state is a home's files, and what has been read from them.
type state struct {
	files fs.FS
	// cache maps a key to the func() T that computes its value once.
	cache sync.Map
}

// once returns the value that s keeps under key, and computes it the first
// time. Each caller keys with a type of its own.
func once[T any](s *state, key any, compute func() T) T {
	get, _ := s.cache.LoadOrStore(key, sync.OnceValue(compute))
	return get.(func() T)()
}

// exists reports whether name is a regular file.
func (s *state) exists(name string) (bool, error) {
	info, err := fs.Stat(s.files, name)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) || errors.Is(err, syscall.ELOOP) {
		return false, nil
	}
	return err == nil && info.Mode().IsRegular(), err
}

// A reading is the view of a file that may be absent.
type reading struct {
	view.File
	absent bool
}

type viewKey struct{ file, reader string }

// read returns the view that a check is about: its file's, or its reader's.
func (g *grading) read(c Check) reading {
	return once(g.state, viewKey{c.File, c.Reader}, func() reading {
		exists, err := g.state.exists(c.File)
		switch {
		case err != nil:
			return reading{File: noView(err)}
		case !exists:
			return reading{absent: true}
		}
		return reading{File: g.view(c)}
	})
}

func (g *grading) view(c Check) view.File {
	switch {
	case c.Reader != "" && g.options.RunReaders:
		return g.task.Readers[g.task.readerIndex(c.Reader)].View(g.ctx, g.state.files, g.options.Policy)
	case c.Reader != "":
		return noView(errors.New(readersNotRun))
	}
	file, err := view.Read(g.state.files, c.File, g.options.Policy)
	if err != nil {
		return noView(err)
	}
	return file
}

// noView stands for a file of which an error leaves nothing known.
func noView(err error) view.File {
	if !errors.Is(err, limit.ErrCannotGrade) {
		err = limit.CannotGrade("%v", err)
	}
	return view.File{Format: "binary", Error: err.Error()}
}

// onView evaluates a kind that reads a view. ifAbsent is its result where there is no file.
func onView(ifAbsent func(Check) bool, judge func(Check, view.File) outcome) func(*grading, Check) outcome {
	return func(g *grading, c Check) outcome {
		r := g.read(c)
		switch {
		case r.absent:
			return noFile(ifAbsent(c))
		case r.Error != "":
			return unreadable(r.Error)
		}
		return judge(c, r.File)
	}
}

func always(Check) bool      { return true }
func never(Check) bool       { return false }
func wantsNone(c Check) bool { return c.countHolds(0) }

// unreadable is the outcome for an error of the limit package: a file past a
// limit is undecided, and a damaged one fails.
func unreadable(message string) outcome {
	_, reason, _ := strings.Cut(message, ": ")
	if view.CannotGrade(message) {
		return undecided("%s", reason)
	}
	return fail("a damaged file (%s)", reason)
}

func wrongFormat(file view.File, wanted string) outcome {
	return fail("a file that reads as %s, not as %s", file.Format, wanted)
}

// field returns nil unless value is an object that has the key.
func field(value any, key string) any {
	object, _ := value.(map[string]any)
	return object[key]
}

// members returns a new, non-nil slice of those members of a list that have type T.
func members[T any](value any) []T {
	list, _ := value.([]any)
	typed := make([]T, 0, len(list))
	for _, member := range list {
		if member, ok := member.(T); ok {
			typed = append(typed, member)
		}
	}
	return typed
}
