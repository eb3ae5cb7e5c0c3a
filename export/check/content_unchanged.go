package check

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"rea/internal/content"
	"rea/internal/files/memfs"
	"rea/internal/parse/compression"
	"rea/internal/parse/limit"
)

func init() {
	kinds["unchanged"] = kind{
		fields:   slices.Concat(viewFields, []string{"from", "moved_to", "at", "except", "ignore", "defaults", "formatting", "any_order", "may_add", "looks"}),
		python:   "content_unchanged",
		uncapped: true,
		validate: validateUnchanged,
		describe: describeUnchanged,
		evaluate: unchanged,
	}
}

func validateUnchanged(c Check) error {
	for i, exception := range c.Except {
		if err := exception.validate(); err != nil {
			return under(index("except", i), err)
		}
	}
	for _, other := range [][2]string{{"from", c.From}, {"moved_to", c.MovedTo}} {
		if err := validateFile(other[1]); other[1] != "" && err != nil {
			return under(other[0], err)
		}
	}
	return firstOf(validatePaths("at", c.At), validatePaths("defaults", sortedKeys(c.Defaults)...))
}

func describeUnchanged(c Check) string {
	words := "all else in " + c.File
	if c.MovedTo != "" {
		words += " or, once it is moved, in " + c.MovedTo
	}
	if c.At != "" {
		words += " at " + c.At
	}
	if facets := c.facets(); facets != 0 {
		words += ", " + listed(facetWords(facets)) + " too,"
	}
	if c.From != "" {
		return words + " is as it was in " + c.From
	}
	return words + " is as it was"
}

func facetWords(facets content.Facets) []string {
	if facets&content.Seen == content.Seen {
		return []string{"how it looks"}
	}
	return facets.Names()
}

// A keptFile is a file of the seed that an unchanged check compares with the graded home's.
type keptFile struct {
	from string
	// names are those that it may have there: its own and, if it is to be moved, the new one.
	names []string
}

// readsAlike reports whether the seed's bytes would mean the same under the file's own name. As log.txt.gz, those of log.txt would not.
func (k keptFile) readsAlike() bool {
	return compression.Promised(k.names[0]) == compression.Promised(k.from)
}

type keptKey struct{ id string }

// keptFiles lists a check's one file or, for a folder, the seed's files in it that no
// other check names. It is nil where the seed has nothing to compare with.
func (g *grading) keptFiles(c Check) []keptFile {
	return once(g.seed, keptKey{c.ID}, func() []keptFile {
		from := cmp.Or(c.From, c.File)
		names, _ := memfs.List(g.seed.files, from)
		named := g.task.filesNamedBeside(c)
		if len(names) == 0 && c.From == "" && named[c.File] {
			names = []string{from} // The task makes the file.
		}
		if len(names) == 0 {
			return nil
		}
		kept := []keptFile{}
		for _, name := range names {
			ignored := slices.ContainsFunc(c.Ignore, func(glob string) bool { return content.ParseGlob(glob).Matches(path.Base(name)) })
			if name != from && (named[name] || ignored || isLogOf(names, name)) {
				continue
			}
			file := keptFile{name, []string{c.File + name[len(from):]}}
			if c.MovedTo != "" {
				file.names = append(file.names, c.MovedTo+name[len(from):])
			}
			kept = append(kept, file)
		}
		return kept
	})
}

// filesNamedBeside is the set of files that the checks other than c are about.
func (t Task) filesNamedBeside(c Check) map[string]bool {
	named := map[string]bool{}
	for _, other := range t.Checks {
		if other.ID != c.ID {
			named[other.File] = true
		}
	}
	return named
}

// isLogOf reports whether name is what SQLite keeps beside one of the sorted names.
func isLogOf(names []string, name string) bool {
	return slices.ContainsFunc([]string{"-wal", "-shm", "-journal"}, func(suffix string) bool {
		database, ends := strings.CutSuffix(name, suffix)
		_, found := slices.BinarySearch(names, database)
		return ends && found
	})
}

func unchanged(g *grading, c Check) outcome {
	files := g.keptFiles(c)
	if files == nil {
		return fail("nothing to compare with, since the seed has no such file")
	}
	for _, kept := range files {
		names := slices.DeleteFunc(slices.Clone(kept.names), g.state.lacks)
		if len(names) == 0 && !g.plainSaveRemoves(c, kept) {
			names = kept.names[:1]
		}
		for _, name := range names {
			if result := g.compare(c, kept, name); !result.passed {
				if name != c.File {
					result.found = "in " + name + ", " + result.found
				}
				return result
			}
		}
	}
	return decide(true, "no other change")
}

func (g *grading) compare(c Check, kept keptFile, name string) outcome {
	if kept.readsAlike() && sameStored(g.stored(g.state, name), name, g.stored(g.seed, kept.from), kept.from) {
		return outcome{passed: true}
	}
	plain := contentReading{absent: true}
	if saved := g.plainName(kept); saved != "" {
		plain = g.restOf(g.plain, saved, c, kept)
	}
	return compareRests(c, g.restOf(g.state, name, c, kept), g.restOf(g.seed, kept.from, c, kept), plain)
}

type restKey struct{ id, file string }

func (g *grading) restOf(s *state, file string, c Check, kept keptFile) contentReading {
	return once(s, restKey{c.ID, file}, func() contentReading {
		read := g.content(s, file, c)
		if read.root != nil {
			read = rest(c, read.root, g.cutsIn(read.root, c, kept))
		}
		return read
	})
}

// plainName names the plain save's version of a kept file. It is empty where there is none but the seed's.
func (g *grading) plainName(kept keptFile) string {
	for _, name := range []string{kept.names[0], kept.from} {
		if g.plain == nil {
			break
		}
		if saved := g.stored(g.plain, name); saved != nil && !sameStored(saved, name, g.stored(g.seed, kept.from), kept.from) {
			return name
		}
	}
	return ""
}

func (g *grading) plainSaveRemoves(c Check, kept keptFile) bool {
	return g.plain != nil && c.From == "" && c.MovedTo == "" && g.plain.lacks(kept.from)
}

// logSuffixes end the names of a file and of the logs that are read with it.
var logSuffixes = []string{"", "-wal", "-journal"}

// stored returns the bytes of a file and of its logs, or nil if it cannot be read.
func (g *grading) stored(s *state, file string) memfs.Files {
	files := memfs.Files{}
	for _, suffix := range logSuffixes {
		data, err := limit.ReadFile(s.files, file+suffix, g.options.Policy)
		if err == nil {
			files[file+suffix] = data
		} else if suffix == "" || !errors.Is(err, fs.ErrNotExist) {
			return nil
		}
	}
	return files
}

func sameStored(a memfs.Files, nameA string, b memfs.Files, nameB string) bool {
	return a != nil && b != nil && !slices.ContainsFunc(logSuffixes, func(suffix string) bool {
		return !bytes.Equal(a[nameA+suffix], b[nameB+suffix])
	})
}
