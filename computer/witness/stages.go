package witness

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"rea/export/bundle"
	"rea/export/check"
	"rea/export/runs"
	"rea/internal/desktop/action"
	"rea/internal/desktop/screen"
	"rea/internal/desktop/video"
	"rea/internal/fault"
)

// A broken is the reason why a witness does not hold.
type broken struct {
	stage, reason string
	step          *runs.Step
}

func (b *broken) Error() string { return b.reason }

// stages takes the trial to its verdict.
func (t *trial) stages(ctx context.Context) (err error) {
	t.record.Computer = t.machine.Describe()
	if err := t.judged(ctx, t.matchStart); err != nil {
		return err
	}
	if t.film, err = video.Start(t.machine); err != nil {
		return err
	}
	defer t.film.Abort()
	if err := t.judged(ctx, t.seed, t.replay, t.afterEdit); err != nil {
		return err
	}
	// The video ends here, and its preview is made while the last stage waits.
	if t.media.Video, err = t.film.Stop(); err != nil {
		return err
	}
	var encoding errgroup.Group
	encoding.Go(func() (err error) {
		t.media.Preview, err = video.Preview(ctx, t.media.Video)
		return err
	})
	if t.record.Verdict == runs.Held {
		err = t.judged(ctx, t.afterReset)
	}
	return cmp.Or(err, encoding.Wait())
}

// judged runs stages until one breaks, and records that as the verdict. If it is the computer
// that broke, that says nothing of the task, and there is no verdict.
func (t *trial) judged(ctx context.Context, stages ...func(context.Context) error) error {
	for _, stage := range stages {
		err := stage(ctx)
		broke, exited := t.health()
		if err := cmp.Or(context.Cause(ctx), broke); err != nil {
			return err
		}
		if b, ok := errors.AsType[*broken](err); ok {
			return t.fail(ctx, b, exited)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (t *trial) fail(ctx context.Context, b *broken, exited error) error {
	if t.media.Screenshot = video.Still(ctx, t.machine); t.media.Screenshot == nil {
		return fault.Failed("the computer has stopped answering: %w", b)
	}
	w := t.record
	w.Verdict, w.FailedStage, w.FailedStep, w.Reason = runs.Failed, b.stage, b.step, b.reason
	if exited != nil {
		w.Drift = slices.Insert(w.Drift, 0, exited.Error())
	}
	if t.oddStart {
		w.Drift = append(w.Drift, "the first screen was not the demonstration's, so a click may have landed elsewhere")
	}
	return nil
}

func (t *trial) seed(ctx context.Context) error {
	t.say("grading the seed")
	// A short hold is enough: the last stage shows what the application does when left alone.
	brief := bundle.Settle{HoldMS: bundle.SettlePoll.Milliseconds(), LimitMS: t.task.Settle.LimitMS}
	verdict, _, err := t.grade(ctx, runs.StageSeed, brief)
	switch {
	case err != nil:
		return err
	case verdict.Passed:
		return &broken{stage: runs.StageSeed, reason: "every check passes before any input, so an agent could do nothing and win"}
	case !slices.ContainsFunc(verdict.Results, func(r check.Result) bool { return !r.Result && !r.Undecided }):
		return &broken{stage: runs.StageSeed, reason: "no check can be shown to fail before any input: " + failures(verdict)}
	}
	return nil
}

func (t *trial) replay(ctx context.Context) error {
	err := t.machine.Replay(ctx, t.actions, func(_ int, a action.Action) {
		step := runs.Step{Number: len(t.record.Steps) + 1, Action: a.String(), AtMS: t.film.Length().Milliseconds()}
		t.record.Steps = append(t.record.Steps, step)
		t.say("step %d of %d: %s", step.Number, len(t.actions), step.Action)
	})
	failed, ok := errors.AsType[*screen.StepError](err)
	if !ok {
		return err
	}
	step := &runs.Step{Number: failed.Step, Action: failed.Action.String(), AtMS: t.film.Length().Milliseconds()}
	return &broken{runs.StageReplay, failed.Error(), step}
}

func (t *trial) afterEdit(ctx context.Context) error {
	t.say("waiting for the files to settle")
	verdict, files, err := t.grade(ctx, runs.StageAfterEdit, t.task.Settle)
	if err != nil || verdict.Passed {
		return err
	}
	t.record.Drift = drift(ctx, t.bundle, t.task, verdict, files, t.record.Computer)
	last := t.record.Steps[len(t.record.Steps)-1]
	return &broken{
		stage: runs.StageAfterEdit, step: &last,
		reason: fmt.Sprintf("after step %d (%s), the last, %s", last.Number, last.Action, failures(verdict)),
	}
}

func (t *trial) afterReset(ctx context.Context) error {
	t.say("resetting, and grading again")
	if err := t.machine.Reset(ctx); err != nil {
		return &broken{stage: runs.StageAfterReset, reason: "the reset failed: " + err.Error()}
	}
	verdict, _, err := t.grade(ctx, runs.StageAfterReset, t.task.Settle)
	if err != nil {
		return err
	}
	for i, now := range verdict.Results {
		if first := t.record.Stages[0].Checks[i]; now.Result != first.Result {
			return &broken{
				stage:  runs.StageAfterReset,
				reason: fmt.Sprintf("check %q is %t after the reset, and was %t at first. %s", now.ID, now.Result, first.Result, now.Description),
			}
		}
	}
	return nil
}

// failures names the first failing check in full, and the others by id.
func failures(verdict check.Verdict) string {
	var text string
	var others []string
	for _, r := range verdict.Results {
		switch {
		case r.Result:
		case text == "":
			text = fmt.Sprintf("check %q fails. %s", r.ID, r.Description)
		default:
			others = append(others, r.ID)
		}
	}
	if others != nil {
		text += fmt.Sprintf(" Also failing: %q.", others)
	}
	return text
}
