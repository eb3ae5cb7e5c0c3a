// Package vary adds variants of a task to its bundle. Each is replayed in the real application, and is kept only if
// the replay passes checks that did not come from it, the audit is clean, and no other variant accepts the same work.
package vary

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
	"time"

	"rea/computer"
	"rea/computer/pool"
	"rea/export/bundle"
	"rea/export/runs"
	"rea/export/suite"
	"rea/export/variant"
	"rea/internal/escape"
)

// Options say which variants are wanted.
type Options struct {
	// Count is how many variants of this seed, or of these rows, the task should have. With rows, 0 means all.
	Count int
	Seed  uint64
	// Rows, unless nil, are the user's own values.
	Rows []variant.Row
	// Computers is how many variants are replayed at once.
	Computers int
	Boot      computer.Options
	// Progress, unless nil, is told of each variant as it is kept or dropped.
	Progress func(message string)
}

// A Report says what came of a run.
type Report struct {
	// Earlier counts the wanted variants that the bundle had already.
	Earlier int       `json:"already_there"`
	Kept    []Outcome `json:"kept"`
	Dropped []Outcome `json:"dropped"`
	// Shortfall says why fewer were kept than were wanted.
	Shortfall string `json:"shortfall,omitempty"`
}

// An Outcome is one variant that was tried.
type Outcome struct {
	Name   string         `json:"name,omitempty"`
	Prompt string         `json:"prompt,omitempty"`
	Values variant.Values `json:"values"`
	Reason string         `json:"reason,omitempty"` // why it was dropped
}

// mostDropped is how many drawn variants in a row may be dropped before the rest are taken to be hopeless.
const mostDropped = 8

// A run is one call of Run.
type run struct {
	Options
	editor   *suite.Editor
	template *variant.Template
	family   *variant.Family
	pool     *pool.Pool
	report   Report

	// view is the bundle as the replays see it, while the editor's is being changed.
	view      *bundle.Bundle
	savedLate bool
	names     map[string]bool
	number    int // of the latest name

	unsaved  []*trial
	nextSave time.Time
	shared   *runs.Folder // a variant's, whose frames later ones share
}

// Run makes variants until the task has as many as are wanted. The bundle is saved as it goes, and when ctx ends,
// so the same call goes on from where an interrupted one stopped.
func Run(ctx context.Context, editor *suite.Editor, template *variant.Template, options Options) (*Report, error) {
	r := &run{Options: options, editor: editor, template: template, view: new(*editor.Bundle), names: map[string]bool{}}
	r.report = Report{Kept: []Outcome{}, Dropped: []Outcome{}}
	if r.Rows != nil {
		r.Count = min(cmp.Or(r.Count, len(r.Rows)), len(r.Rows))
	}
	next, stop := iter.Pull(r.candidates())
	defer stop()
	if r.report.Earlier >= r.Count {
		return &r.report, nil
	}
	parent := runs.Of(r.view, template.Parent)
	if err := parent.Writable(); err != nil {
		return nil, err
	}
	if w, _ := parent.Witness(); w != nil { // One that cannot be read tells nothing.
		r.savedLate, r.shared = w.SavedLate, &parent
	}
	r.family = variant.NewFamily(ctx, r.view)
	err := r.family.Gather(template.Parent)
	if err != nil {
		return nil, err
	}
	r.Computers = min(r.Computers, r.Count-r.report.Earlier)
	if r.pool, err = pool.Start(ctx, []*bundle.Bundle{r.view}, r.Computers, r.Boot); err != nil {
		return nil, err
	}
	err = errors.Join(r.tryAll(ctx, next), r.pool.Close())
	return &r.report, cmp.Or(r.save(context.WithoutCancel(ctx)), err)
}

// candidates counts the wanted variants that the bundle has, and returns those that it lacks.
func (r *run) candidates() iter.Seq[*trial] {
	have := map[string]bool{}
	for _, task := range r.view.Tasks {
		r.names[task.Name] = true
		if v := task.Variant; v != nil && v.Parent == r.template.Parent.Name {
			if have[variant.Values(v.Values).Key()] = true; r.Rows == nil && v.Seed != nil && *v.Seed == r.Seed {
				r.report.Earlier++
			}
		}
	}
	if r.Rows == nil {
		return func(yield func(*trial) bool) {
			for values := range r.template.Draw(r.Seed, nil) {
				if !have[values.Key()] && !yield(&trial{values: values}) {
					return
				}
			}
		}
	}
	var lacking []*trial
	taken := map[string]bool{}
	for _, row := range r.Rows {
		t := &trial{values: row.Values, wording: row.Prompt, dropped: fmt.Sprintf("line %d repeats another, or its values do not fit together", row.Line)}
		for values := range r.template.Draw(r.Seed, row.Values) {
			if !taken[values.Key()] {
				t.values, t.dropped, taken[values.Key()] = values, "", true
				break
			}
		}
		if t.dropped == "" && have[t.values.Key()] {
			r.report.Earlier++
		} else {
			lacking = append(lacking, t)
		}
	}
	return slices.Values(lacking)
}

// tryAll keeps every computer at work, and takes the trials in the order of their drawing, so that
// the same seed gives the same variants however fast each replay is.
func (r *run) tryAll(ctx context.Context, next func() (*trial, bool)) error {
	ctx, cancel := context.WithCancel(ctx)
	var underWay []*trial
	defer func() {
		cancel()
		for _, t := range underWay {
			<-t.done
		}
	}()
	for inARow := 0; r.missing() > 0; {
		// One more than there are computers, so that none rests while a variant is audited.
		for len(underWay) < min(r.missing(), r.Computers+1) {
			t, ok := next()
			if !ok {
				break
			}
			underWay = append(underWay, t)
			r.start(ctx, t)
		}
		if len(underWay) == 0 {
			if r.report.Shortfall = "there are no more values of the same kind and spelling that the seed does not hold"; r.Rows != nil {
				r.report.Shortfall = "the file has no more rows"
			}
			return nil
		}
		t := underWay[0]
		<-t.done
		underWay = underWay[1:]
		if err := cmp.Or(context.Cause(ctx), t.err); err != nil {
			return err
		}
		if err := r.take(ctx, t); err != nil {
			return err
		}
		if inARow++; t.dropped == "" {
			inARow = 0
		} else if inARow == mostDropped && r.Rows == nil {
			r.report.Shortfall = fmt.Sprintf("%d variants in a row were dropped", mostDropped)
			return nil
		}
	}
	return nil
}

func (r *run) missing() int { return r.Count - r.report.Earlier - len(r.report.Kept) }

// newName numbers the variants after their parent, within the length that a task's name may have.
func (r *run) newName() string {
	const room = 56
	stem := r.template.Parent.Name
	for {
		r.number++
		if name := fmt.Sprintf("%s-%03d", strings.TrimSuffix(stem[:min(len(stem), room)], "-"), r.number); !r.names[name] {
			return name
		}
	}
}

// take keeps or drops a trial that has ended.
func (r *run) take(ctx context.Context, t *trial) (err error) {
	if t.dropped == "" {
		if t.dropped, err = r.family.Admit(t.task); err != nil {
			return err
		}
	}
	outcome := Outcome{Values: t.values, Reason: t.dropped}
	if t.dropped != "" {
		r.report.Dropped = append(r.report.Dropped, outcome)
		r.say("dropped %s: %s", r.template.Describe(t.values), t.dropped)
		return nil
	}
	outcome.Name, outcome.Prompt = t.task.Name, t.task.Prompt
	r.report.Kept, r.unsaved = append(r.report.Kept, outcome), append(r.unsaved, t)
	r.say("kept %s, %d of %d: %s", t.task.Name, r.Count-r.missing(), r.Count, r.template.Describe(t.values))
	if time.Now().Before(r.nextSave) || r.missing() == 0 {
		return nil
	}
	return r.save(context.WithoutCancel(ctx))
}

// save writes the variants that were kept since the last time. A large bundle is slow to write, and so is saved less often.
func (r *run) save(ctx context.Context) error {
	if len(r.unsaved) == 0 {
		return nil
	}
	start, trials := time.Now(), r.unsaved
	r.unsaved = nil
	tasks := make([]*bundle.Task, len(trials))
	for i, t := range trials {
		tasks[i] = t.task
	}
	if err := r.editor.Add(ctx, tasks...); err != nil {
		return fmt.Errorf("cannot save %s: %w", escape.Count(len(tasks), "variant"), err)
	}
	for _, t := range trials {
		folder := runs.Of(r.view, t.task)
		if err := folder.WriteWitness(t.witness.Record, t.witness.Media); err != nil {
			return err
		}
		if r.shared != nil {
			folder.ShareFrames(*r.shared)
		}
		r.shared = &folder
	}
	r.nextSave = time.Now().Add(10 * time.Since(start))
	return nil
}

func (r *run) say(format string, args ...any) {
	if r.Progress != nil {
		r.Progress(fmt.Sprintf(format, args...))
	}
}
