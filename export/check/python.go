package check

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"rea/evidence/view"
	"rea/internal/files/layout"
	"rea/internal/files/memfs"
	"rea/internal/parse/jsonfile"
)

// PythonImports returns the lines of Python that bring in grade, score and the
// task's own kinds of check from templates/grader, for templates.Assemble.
func (t Task) PythonImports() string {
	var lines []string
	for _, c := range t.Checks {
		if k, ok := kinds[c.Kind]; ok {
			lines = append(lines, "from ."+k.python+" import KINDS\n")
		}
	}
	slices.Sort(lines)
	return "from .check_grade import grade, score\n" + strings.Join(slices.Compact(lines), "")
}

// NeedsProgram reports whether the task has a check on content, which Python cannot grade without rea.
func (t Task) NeedsProgram() bool {
	return slices.ContainsFunc(t.Checks, func(c Check) bool { return strings.HasPrefix(kinds[c.Kind].python, "content_") })
}

// baseline is what the Python grader is told beside the checks. Each map is keyed by a check's id.
type baseline struct {
	// Guards are the ids of the checks that pass on the seed, and Parts group those of the others.
	Guards []string          `json:"guards"`
	Parts  [][]string        `json:"parts"`
	Wanted map[string]string `json:"wanted"`

	Views map[string]contentView `json:"views,omitempty"`
	// Seeded lists the seed's files for each no_new_files.
	Seeded map[string][]string       `json:"seeded,omitempty"`
	Layout *layout.Layout            `json:"layout,omitempty"`
	Reply  *replyBaseline            `json:"reply,omitempty"`
	Kept   map[string][]keptBaseline `json:"kept,omitempty"`
	// Readers maps each reader's id to its key in [PythonReaders].
	Readers map[string]string `json:"readers,omitempty"`
	Policy  *view.Policy      `json:"policy,omitempty"`
}

// A replyBaseline is what a task wants of the reply. With no answers, the task cannot be done.
type replyBaseline struct {
	Answers Answers `json:"answers,omitempty"`
	Prompt  string  `json:"prompt,omitempty"`
}

// A keptBaseline is what Python knows of one file that an unchanged check compares.
type keptBaseline struct {
	Names []string `json:"names"`
	// SHA256 is of the seed's bytes, then its logs'. It spares a request for a file that is untouched.
	SHA256 string `json:"sha256,omitempty"`
	// Optional is set where the plain save removes the file.
	Optional bool     `json:"optional,omitempty"`
	Goals    []string `json:"goals,omitempty"`
	Seed     *source  `json:"seed,omitempty"`
	Plain    *source  `json:"plain,omitempty"`
}

// A Baseline is what grading in Python needs of the seed and of the options.
type Baseline struct {
	// JSON is the argument for Python's grade and score.
	JSON json.RawMessage
	// Seed and Plain are what a [Computer] must hold to answer them.
	Seed, Plain memfs.Files
}

// Baseline returns what grading the task in Python needs.
func (g *Grader) Baseline(ctx context.Context) (Baseline, error) {
	held, onSeed := Baseline{Seed: memfs.Files{}, Plain: memfs.Files{}}, g.grading(ctx, g.seed)
	b := baseline{
		Guards: []string{gaveUpID}, Parts: g.Parts(), Wanted: map[string]string{gaveUpID: describeNotGivingUp}, Seeded: map[string][]string{},
		Views: map[string]contentView{}, Kept: map[string][]keptBaseline{}, Readers: map[string]string{},
	}
	for i, c := range g.task.Checks {
		if b.Wanted[c.ID] = g.wanted[i]; g.onSeed[i].Result {
			b.Guards = append(b.Guards, c.ID)
		}
		if view := onSeed.viewFor(c); view != (contentView{}) {
			b.Views[c.ID] = view
		}
		if c.Kind == "no_new_files" {
			names, err := memfs.List(g.seed.files, c.File)
			if err != nil {
				return held, err
			}
			b.Seeded[c.ID] = append([]string{}, names...)
		}
		if c.Kind == "unchanged" && onSeed.keptFiles(c) != nil {
			b.Kept[c.ID] = []keptBaseline{}
			for _, kept := range onSeed.keptFiles(c) {
				b.Kept[c.ID] = append(b.Kept[c.ID], onSeed.keptBaseline(c, kept, held))
			}
		}
	}
	if g.task.ReadsLayout() {
		b.Layout = new(layout.Of(g.seed.files, g.options.Layout))
	}
	if g.task.WantsReply() {
		b.Reply, b.Wanted[ReplyID] = &replyBaseline{g.task.Answers, g.task.Prompt}, g.task.DescribeReply()
	}
	for _, r := range g.task.Readers {
		b.Readers[r.ID] = r.Key()
	}
	if policy := g.options.Policy.Filled(); policy != (view.Policy{}).Filled() {
		b.Policy = &policy
	}
	var err error
	held.JSON, err = jsonfile.Compact(b)
	return held, err
}

// keptBaseline also adds to held the files that it refers to.
func (g *grading) keptBaseline(c Check, kept keptFile, held Baseline) keptBaseline {
	b := keptBaseline{Names: kept.names, Optional: g.plainSaveRemoves(c, kept)}
	for _, goal := range g.goalsOn(c, kept) {
		b.Goals = append(b.Goals, goal.ID)
	}
	if !g.seed.lacks(kept.from) {
		b.Seed = &source{File: kept.from}
	}
	if stored := g.stored(g.seed, kept.from); stored != nil {
		sum := sha256.New()
		for _, suffix := range logSuffixes {
			sum.Write(stored[kept.from+suffix])
		}
		if kept.readsAlike() {
			b.SHA256 = hex.EncodeToString(sum.Sum(nil))
		}
		maps.Copy(held.Seed, stored)
	}
	if name := g.plainName(kept); name != "" {
		b.Plain = &source{File: name, Digests: map[string]string{}}
		for file, data := range g.stored(g.plain, name) {
			digest := PlainName(data)
			b.Plain.Digests[file], held.Plain[digest] = digest, data
		}
	}
	return b
}

// PythonReaders returns the readers of a bundle's tasks as run_readers in
// templates/grader takes them, or nil if there are none. The agent can read
// them, so they are keyed by digest: an id could give away its check.
func PythonReaders(tasks ...Task) (json.RawMessage, error) {
	readers := map[string]Reader{}
	for _, t := range tasks {
		for _, r := range t.Readers {
			r.ID = ""
			readers[r.Key()] = r
		}
	}
	if len(readers) == 0 {
		return nil, nil
	}
	return jsonfile.Compact(readers)
}

// Key is the name under which a computer's data/get gives the reader's view.
func (r Reader) Key() string {
	digest := sha256.Sum256(fmt.Appendf(nil, "%q %q %q %q %v %v", r.File, r.Argv, r.Stdin, r.Output, r.timeout(), r.Display))
	return hex.EncodeToString(digest[:8])
}
