package format

import (
	"bytes"
	"context"
	"io/fs"
	"slices"
	"sync"

	"rea/internal/content"
	"rea/internal/files/memfs"
)

// A memory holds what has been read from one home.
type memory struct {
	home memfs.Files
	// readings maps a request to the func() (*content.File, error) that meets it once.
	readings sync.Map
}

type request struct {
	name    string
	options content.Options
}

type memoriesKey struct{}

func memories(ctx context.Context) []*memory {
	all, _ := ctx.Value(memoriesKey{}).([]*memory)
	return all
}

// Remember returns a context under which [Recall] reads each file of some homes only once, and
// keeps it for as long as the context is held. It passes over a home that is not in memory.
func Remember(ctx context.Context, homes ...fs.FS) context.Context {
	all := slices.Clip(memories(ctx))
	for _, home := range homes {
		if files, ok := home.(memfs.Files); ok {
			all = append(all, &memory{home: files})
		}
	}
	return context.WithValue(ctx, memoriesKey{}, all)
}

// Recall gives what [Read] does, with less work where ctx remembers a file of that name. The same
// bytes are not read again, and of other bytes only the XML that differs is parsed.
func Recall(ctx context.Context, home fs.FS, name string, options content.Options) (*content.File, error) {
	files, _ := home.(memfs.Files)
	options.Policy = options.Policy.Filled()
	for i, m := range memories(ctx) {
		if m.holds(name) && SameBytes(m.home, files, name) {
			options.Habits = m.habitsThatMatter(name, options)
			get, _ := m.readings.LoadOrStore(request{name, options}, sync.OnceValues(func() (*content.File, error) {
				if options.Editable {
					return read(home, name, options, earlier(ctx, memories(ctx)[:i], name, options))
				}
				return read(home, name, options, m.whole(ctx, name, options))
			}))
			return get.(func() (*content.File, error))()
		}
	}
	for _, m := range slices.Backward(memories(ctx)) {
		if m.holds(name) && !options.Editable {
			return read(home, name, options, m.whole(ctx, name, options))
		}
	}
	return Read(home, name, options)
}

// SameBytes reports whether two homes hold a file alike, with the logs that a database has beside it.
func SameBytes(a, b memfs.Files, name string) bool {
	return bytes.Equal(a[name], b[name]) && bytes.Equal(a[name+"-wal"], b[name+"-wal"]) && bytes.Equal(a[name+"-journal"], b[name+"-journal"])
}

func (m *memory) holds(name string) bool { return len(m.home[name]) > 0 }

// habitsThatMatter drops the habits where the file has been read under none, and would read the same.
// A drafter reads a file before it has checks, and this spares a second tree of it once it has them.
func (m *memory) habitsThatMatter(name string, options content.Options) content.Habits {
	habits := options.Habits
	options.Facets, options.Editable, options.Habits = content.Whole.Facets, true, 0
	if get, ok := m.readings.Load(request{name, options}); ok && habits != 0 && habits&content.AsBytes == 0 {
		if file, _ := get.(func() (*content.File, error))(); file != nil && !file.ReadsOtherwise(habits) {
			return 0
		}
	}
	return habits
}

// whole returns this home's version of a file, for a reading to share with, or nil.
func (m *memory) whole(ctx context.Context, name string, options content.Options) *content.File {
	options.Facets, options.Editable = content.Whole.Facets, true
	file, _ := Recall(ctx, m.home, name, options) // What cannot be read has nothing to share.
	return file
}

// earlier returns what an editable reading may share with an earlier home's. That is none of
// its XML, whose nodes must know their places in their own text.
func earlier(ctx context.Context, homes []*memory, name string, options content.Options) *content.File {
	for _, m := range homes {
		if !m.holds(name) {
			continue
		}
		if file := m.whole(ctx, name, options); file != nil {
			return &content.File{Root: file.Root, Kept: file.Kept}
		}
	}
	return nil
}
