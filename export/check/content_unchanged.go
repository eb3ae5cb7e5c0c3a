package check

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strings"

	"rea/internal/content"
	"rea/internal/files/memfs"
	"rea/internal/parse/limit"
	"rea/internal/parse/sqlitefile"
)

func init() {
	kinds["unchanged"] = kind{
		fields:   []string{"from", "at", "except", "ignore", "defaults", "formatting", "any_order"},
		python:   "content_unchanged",
		uncapped: true,
		validate: validateUnchanged,
		describe: describeUnchanged,
		evaluate: unchanged,
		baseline: unchangedBaseline,
	}
}

func validateUnchanged(c Check) error {
	for i, exception := range c.Except {
		if err := exception.validate(); err != nil {
			return under(index("except", i), err)
		}
	}
	if c.From != "" {
		if err := validateFile(c.From); err != nil {
			return under("from", err)
		}
	}
	return firstOf(validatePaths("at", c.At), validatePaths("defaults", sortedKeys(c.Defaults)...))
}

func describeUnchanged(c Check) string {
	words := "all else in " + c.File
	if c.At != "" {
		words += " at " + c.At
	}
	if c.Formatting {
		words += ", formatting too,"
	}
	if c.From != "" {
		return words + " is as it was in " + c.From
	}
	return words + " is as it was"
}

// A keptFile is a file of the seed that an unchanged check compares with one of the state.
type keptFile struct{ from, file string }

type keptKey struct{ id string }

// keptFiles lists a check's one file or, for a folder, the seed's files in it that no
// other check names. It is nil where the seed has nothing to compare with.
func (g *grading) keptFiles(c Check) []keptFile {
	return once(g.seed, keptKey{c.ID}, func() []keptFile {
		from := cmp.Or(c.From, c.File)
		names, _ := memfs.List(g.seed.files, from)
		if len(names) == 0 && c.From == "" && g.task.names(c.File, c) {
			return []keptFile{{from, c.File}} // The task makes the file, so it was as good as empty.
		}
		if len(names) == 0 {
			return nil
		}
		kept := []keptFile{}
		for _, name := range names {
			ignored := slices.ContainsFunc(c.Ignore, func(glob string) bool { return content.ParseGlob(glob).Matches(path.Base(name)) })
			journal := strings.HasSuffix(name, "-wal") || strings.HasSuffix(name, "-shm") || strings.HasSuffix(name, "-journal")
			if name == from || !g.task.names(name, c) && !ignored && !journal {
				kept = append(kept, keptFile{name, c.File + name[len(from):]})
			}
		}
		return kept
	})
}

// names reports whether a check other than c is about a file.
func (t Task) names(file string, c Check) bool {
	return slices.ContainsFunc(t.Checks, func(other Check) bool { return other.ID != c.ID && other.File == file })
}

func unchanged(g *grading, c Check) outcome {
	kept := g.keptFiles(c)
	if kept == nil {
		return fail("nothing to compare with, since the seed has no such file")
	}
	for _, pair := range kept {
		if result := g.compare(c, pair); !result.passed {
			if pair.file != c.File {
				result.found = "in " + pair.file + ", " + result.found
			}
			return result
		}
	}
	return decide(true, "no other change")
}

func (g *grading) compare(c Check, pair keptFile) outcome {
	if kept := g.stored(g.state, pair.file); kept != nil && slices.EqualFunc(kept, g.stored(g.seed, pair.from), bytes.Equal) {
		return outcome{passed: true}
	}
	old, current := g.keptContent(c, pair), g.content(g.state, pair.file)
	switch {
	case current.absent:
		// An empty store that the application has not written again is no loss.
		return noFile(old != nil && old.Empty())
	case current.problem != "":
		return unreadable(current.problem)
	case old == nil:
		return fail("other bytes than the seed's, which cannot be read as content")
	}
	differences := content.Differences(old, g.rest(c, pair, current.root))
	return decide(len(differences) == 0, "%s", listed(wordFirst(differences, describeDifference)))
}

// stored returns a file's bytes and its write-ahead log's, or nil if it cannot be read.
func (g *grading) stored(s *state, file string) [][]byte {
	data, err := limit.ReadFile(s.files, file, g.options.Policy)
	wal, walErr := sqlitefile.ReadWAL(s.files, file, g.options.Policy)
	if err != nil || walErr != nil {
		return nil
	}
	return [][]byte{data, wal}
}

type keptContentKey struct{ id, file string }

// keptContent is the rest of a seed's file, or nil if the file is unreadable.
func (g *grading) keptContent(c Check, pair keptFile) *content.Node {
	return once(g.seed, keptContentKey{c.ID, pair.from}, func() *content.Node {
		switch read := g.content(g.seed, pair.from); {
		case read.absent:
			return &content.Node{}
		case read.root != nil:
			return g.rest(c, pair, read.root)
		}
		return nil
	})
}

func describeDifference(d content.Difference) string {
	var steps []string
	for _, node := range d.Within[min(1, len(d.Within)):] {
		steps = append(steps, content.Spell(node.Name, node.Key))
	}
	if node := cmp.Or(d.Old, d.New); node != nil && len(d.Within) > 0 {
		steps = append(steps, content.Spell(node.Name, node.Key))
	}
	place := cmp.Or(strings.Join(steps, "/"), "the file")
	switch {
	case d.Old != nil && d.New != nil:
		return place + " is " + quoteAgainst(d.New.Text, d.Old.Text) + ", not " + quoteAgainst(d.Old.Text, d.New.Text)
	case d.Old != nil:
		return place + " " + quote(d.Old.Value()) + " is gone"
	case d.New != nil:
		return place + " " + quote(d.New.Value()) + " is new"
	}
	return "the order within " + place + " has changed"
}
