package audit

import (
	"context"
	"errors"
	"io/fs"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"rea/export/check"
	"rea/export/internal/change"
	"rea/internal/fault"
	"rea/internal/files/memfs"
	"rea/internal/format"
)

// ErrNoWrongState means that the audit had nothing to attack, which is not a clean audit.
var ErrNoWrongState = errors.New("the audit could make no wrong state")

// Run makes the states and grades them.
func Run(ctx context.Context, in Input) (*Report, error) {
	ctx = format.Remember(ctx, in.Seed, in.End)
	var grader *check.Grader
	var p *plan
	var group errgroup.Group
	group.Go(func() (err error) { grader, err = check.NewGrader(ctx, in.Task, in.Seed, in.Grading); return err })
	group.Go(func() (err error) { p, err = newPlan(ctx, in); return err })
	if err := group.Wait(); err != nil {
		return nil, err
	}
	if err := grader.Seed().Undecided(); err != nil {
		return nil, err
	}
	trials, err := bench{in.Task, grader}.tryAll(ctx, p)
	if err != nil {
		return nil, err
	}
	judgeScores(trials)
	report := &Report{Trials: trials, NotMade: append([]string{}, p.notMade...), Untried: p.untried(in.Task, trials)}
	made := false
	for _, k := range kinds {
		tried := slices.ContainsFunc(trials, func(t Trial) bool { return t.Kind == k.name })
		made = made || tried && !k.right && k != nothingDone && k != rejected
		if !tried && k.lacking != "" {
			report.NotMade = append(report.NotMade, k.name+": "+k.lacking)
		}
	}
	if !made {
		return nil, fault.Failed("%w: the end differs from the seed in nothing of the user's", ErrNoWrongState).
			WithHint("`rea describe CAPTURE` shows what the demonstration changed")
	}
	return report, nil
}

// untried lists the changed files whose content the task is about, and in which no wrong state could be made.
func (p *plan) untried(task check.Task, trials []Trial) []string {
	names := []string{}
	for _, file := range p.Files {
		read := slices.ContainsFunc(task.Checks, func(c check.Check) bool { return c.Kind != "unchanged" && reads(task, c, file.Name) })
		holdsWork := file.Kind != change.Removed && file.Old != file.New && len(p.End[file.Name]) > 0 || file.Problem != nil
		tried := slices.ContainsFunc(trials, func(t Trial) bool { return t.File == file.Name && t.inside && !t.Right })
		if (read || file.Goal) && holdsWork && !tried {
			names = append(names, file.Name)
		}
	}
	return names
}

// A bench grades states.
type bench struct {
	task   check.Task
	grader *check.Grader
}

// inFlight bounds the text of the states that are graded at once, each of which takes many times that in memory.
const inFlight = 320 << 20

func (b bench) tryAll(ctx context.Context, p *plan) ([]Trial, error) {
	attacks := p.sampled()
	tried := make([]*Trial, len(attacks))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(max(1, min(runtime.GOMAXPROCS(0), inFlight/(p.size+1))))
	for i, a := range attacks {
		group.Go(func() (err error) {
			tried[i], err = b.try(ctx, a)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	var trials []Trial
	for _, trial := range tried {
		if trial != nil {
			trials = append(trials, *trial)
		}
	}
	return trials, nil
}

// try gives no trial for a state that cannot be made, or that is not what its kind says.
func (b bench) try(ctx context.Context, a attack) (*Trial, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	home, err := a.make()
	if err != nil {
		return nil, nil //nolint:nilerr // The report lists the kinds that are left with no state.
	}
	verdict := b.grader.Seed()
	if !a.isSeed {
		verdict, err = b.grader.GradeReply(ctx, home, b.replyIn(a))
	}
	if err == nil && a.kind == theEnd {
		err = verdict.Undecided()
	}
	if err != nil {
		return nil, err
	}
	trial := &Trial{
		Kind: a.kind.name, Description: a.description, File: a.file, Right: a.kind.right, Passed: verdict.Passed,
		Score: verdict.Score, damage: a.kind.guarded, inside: a.inside,
		Checks: []string{}, make: func() (fs.FS, error) { return a.make() },
	}
	// Reading a large state back costs as much as grading it, so it waits for a reason.
	if a.subject != nil && (trial.Misgraded() || a.kind == rawUndone || a.subject.size < perKind/sample) && !a.subject.confirms(ctx, a.kind, home) {
		return nil, nil
	}
	b.explain(trial, a.kind, verdict)
	return trial, nil
}

// replyIn gives each state the right reply, but for those in which nothing was done.
func (b bench) replyIn(a attack) string {
	switch {
	case a.reply != nil:
		return *a.reply
	case a.kind == nothingDone:
		return ""
	}
	return b.task.RightReply()
}

// explain names the checks that failed or, where none did, those that should have.
func (b bench) explain(trial *Trial, k *kind, verdict check.Verdict) {
	for _, result := range verdict.Results {
		if result.Result {
			continue
		}
		if trial.Checks = append(trial.Checks, result.ID); trial.Right && trial.Advice == "" {
			trial.Advice = result.Description
		}
	}
	if trial.Right || !trial.Passed {
		return
	}
	trial.Advice = k.advice
	for i, onSeed := range b.grader.Seed().Results[:len(b.task.Checks)] {
		if onSeed.Result == k.guarded && (trial.File == "" || reads(b.task, b.task.Checks[i], trial.File)) {
			trial.Checks = append(trial.Checks, onSeed.ID)
		}
	}
}

func reads(task check.Task, c check.Check, file string) bool {
	return c.File != "" && memfs.Under(file, c.File) ||
		c.Reader != "" && slices.ContainsFunc(task.Readers, func(r check.Reader) bool { return r.ID == c.Reader && r.File == file })
}
