package review

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"sync"

	"rea/export/bundle"
	"rea/export/check"
	"rea/export/runs"
	"rea/internal/escape"
	"rea/redact"
)

// A reviewer is what all parts of a page share.
type reviewer struct {
	options   Options
	scanner   *redact.Scanner
	respeller *redact.Respeller
	// Served is set for a page that records verdicts, as against a file.
	Served bool
}

func newReviewer(options Options, served bool) *reviewer {
	return &reviewer{options, redact.NewScanner(redact.Identity{}, options.Secrets...), redact.New(options.Identity), served}
}

// A shelf is a bundle with its tasks in families. Making one grades nothing, and reads no file.
type shelf struct {
	*reviewer
	*bundle.Bundle
	BundleID, Title string

	// parents are the tasks that have a row in the index, and entries are all tasks.
	parents, entries []*entry
	inSeed           func() ([]redact.Finding, error)
}

// An entry is one task, with what its records say.
type entry struct {
	*shelf
	ID, Name string
	Parent   *entry
	Variants []*entry

	task    *bundle.Task
	hash    string
	folder  runs.Folder
	scanned func() ([]redact.Finding, error)
	// Prompt is masked when it is first asked for.
	Prompt func() string

	standing      runs.Standing
	witness, runs badge
	// tried is what grading and auditing again gave. It is nil until that has been done.
	tried *outcome
}

func (r *reviewer) shelve(b *bundle.Bundle, number int) *shelf {
	s := &shelf{reviewer: r, Bundle: b, BundleID: fmt.Sprint("b", number), Title: cmp.Or(b.Manifest.Application.Title, b.Manifest.Name)}
	s.inSeed = sync.OnceValues(s.scanSeed)
	named := map[string]*entry{}
	for _, task := range b.Tasks {
		e := &entry{shelf: s, ID: s.BundleID + "-" + task.Name, Name: task.Name, task: task, hash: task.Hash(), folder: runs.Of(b, task)}
		e.scanned = sync.OnceValues(e.scan)
		e.Prompt = sync.OnceValue(func() string { return s.scanner.Mask(task.Prompt) })
		s.entries, named[task.Name] = append(s.entries, e), e
	}
	for _, e := range s.entries {
		if parent := named[e.task.Family()]; parent != nil && parent != e && parent.task.Variant == nil {
			e.Parent, parent.Variants = parent, append(parent.Variants, e)
		} else {
			s.parents = append(s.parents, e)
		}
	}
	return s
}

// readRecords brings some entries up to date with the verdicts, witnesses and runs on disk.
func (s *shelf) readRecords(entries ...*entry) {
	tasks := make([]*bundle.Task, len(entries))
	for i, e := range entries {
		tasks[i] = e.task
	}
	standings, err := runs.Standings(s.Bundle, tasks...)
	for _, e := range entries {
		if e.standing = standings[e.Name]; err != nil {
			e.standing = e.ownStanding()
		}
		e.witness, e.runs = e.witnessBadge(e.folder.Witness()), e.runsBadge(e.folder.Results())
	}
}

// ownStanding takes a damaged verdict for none, so that a new one can replace it.
func (e *entry) ownStanding() runs.Standing {
	standing, err := e.folder.Standing()
	if err != nil {
		return runs.Standing{Verdict: runs.Unreviewed, Note: "The earlier verdict cannot be read."}
	}
	return standing
}

func (e *entry) family() []*entry { return append([]*entry{e}, e.Variants...) }

// Seen identifies all that a verdict on the task would cover, so that none is recorded for what the page did not show.
func (e *entry) Seen() string {
	sum := sha256.New()
	for _, member := range e.family() {
		sum.Write([]byte(member.hash))
	}
	return fmt.Sprintf("%x", sum.Sum(nil)[:16])
}

func (s *shelf) grading(task *bundle.Task) check.Options {
	options := s.Grading(task)
	options.RunReaders = s.options.RunReaders
	return options
}

// argument names the bundle in a command. A path that leads out of the current
// folder may hold the user's name, and the page may be passed on.
func (s *shelf) argument() string {
	if !filepath.IsLocal(s.Dir) {
		return "BUNDLE"
	}
	return escape.Shell(s.Dir)
}

// Command is the line that runs a verb on the task.
func (e *entry) Command(verb string) string {
	return fmt.Sprintf("rea %s %s --task %s", verb, e.argument(), e.Name)
}
