package witness

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"rea/computer/episode"
	"rea/export/bundle"
	"rea/export/runs"
	"rea/internal/desktop/action"
	"rea/internal/desktop/screen"
	"rea/internal/desktop/video"
	"rea/internal/fault"
)

// A trial is one replayed witness under way.
type trial struct {
	task     *episode.Task
	actions  []action.Action
	machine  episode.Machine
	progress func(message string) // may be nil

	episode *episode.Episode
	proof   proof
	film    *video.Recording // nil if there is no video
	record  *runs.Witness
	media   runs.Media
	end     fs.FS // the files after the replay
	// oddStart is set if the replay began on another screen than the demonstration did.
	oddStart bool
}

// A broken is the reason why a witness does not hold.
type broken struct {
	stage, reason string
	step          *runs.Step
}

func (b *broken) Error() string { return b.reason }

func (t *trial) begin(stages ...string) {
	t.proof = proof{order: stages}
	t.record = &runs.Witness{
		Verdict: runs.Held, Computer: t.machine.Describe(), StartedAt: time.Now().UTC().Truncate(time.Millisecond), Steps: []runs.Step{},
		Reply: t.task.RightReply(),
	}
	t.episode = episode.Begin(t.machine, t.task, episode.Options{Record: true, Clock: t.clock})
}

func (t *trial) clock() time.Duration {
	if t.film == nil {
		return time.Since(t.record.StartedAt)
	}
	return t.film.Length()
}

// filmed takes the trial through all its stages, with a video.
func (t *trial) filmed(ctx context.Context) (err error) {
	t.begin(runs.StageSeed, runs.StageAfterEdit, runs.StageAfterReset)
	if err := t.judged(ctx, t.matchStart); err != nil {
		return err
	}
	if t.film, err = video.Start(t.machine); err != nil {
		return err
	}
	defer t.film.Abort()
	if err := t.judged(ctx, t.seed, t.replay, t.afterHold); err != nil {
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
		if err := cmp.Or(context.Cause(ctx), t.episode.Broken()); err != nil {
			return err
		}
		if b, ok := errors.AsType[*broken](err); ok {
			return t.fail(ctx, b)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (t *trial) fail(ctx context.Context, b *broken) error {
	if t.media.Screenshot = t.episode.Frame(ctx); t.media.Screenshot == nil {
		return fault.Failed("the computer has stopped answering: %w", b)
	}
	w := t.record
	w.Verdict, w.FailedStage, w.FailedStep, w.Reason = runs.Failed, b.stage, b.step, b.reason
	if exited := t.episode.Exited(); exited != nil {
		w.Drift = slices.Insert(w.Drift, 0, exited.Error())
	}
	if t.oddStart {
		w.Drift = append(w.Drift, "the first screen was not the demonstration's, so a click may have landed elsewhere")
	}
	return nil
}

// advance gives the proof its next grade.
func (t *trial) advance(outcome episode.Outcome, err error) error {
	if err != nil {
		return err
	}
	stage := t.proof.next()
	t.proof.advance(outcome.Grade())
	if t.record.Stages = t.proof.stages; t.proof.breach != "" {
		return &broken{stage: stage, reason: t.proof.breach}
	}
	return nil
}

func (t *trial) seed(ctx context.Context) error {
	t.say("grading the seed")
	// No hold is needed: the last stage shows what the application does when left alone.
	return t.advance(t.episode.Inspect(ctx, "", bundle.Settle{}))
}

func (t *trial) replay(ctx context.Context) error {
	err := t.episode.Replay(ctx, t.actions, func(i int, a action.Action) { t.say("step %d of %d: %s", i+1, len(t.actions), a) })
	t.record.Steps, t.media.Frames = t.episode.Trajectory()
	failed, ok := errors.AsType[*screen.StepError](err)
	if !ok {
		return err
	}
	step := &runs.Step{Number: failed.Step, Action: failed.Action.String(), AtMS: t.clock().Milliseconds()}
	return &broken{runs.StageReplay, failed.Error(), step}
}

// afterLag grades the replay as an episode is graded.
func (t *trial) afterLag(ctx context.Context) error {
	outcome, err := t.episode.Finish(ctx, t.record.Reply)
	if err != nil {
		return err
	}
	return t.afterEdit(ctx, outcome)
}

// afterHold grades the replay as verify.py does. It finds out on the way whether an episode would wait long enough.
func (t *trial) afterHold(ctx context.Context) error {
	t.say("waiting for the files to settle")
	var early episode.Outcome
	var finishing errgroup.Group
	finishing.Go(func() (err error) {
		early, err = t.episode.Finish(ctx, t.record.Reply)
		return err
	})
	outcome, err := t.episode.Inspect(ctx, t.record.Reply, t.task.Settle)
	if err := cmp.Or(err, finishing.Wait()); err != nil {
		return err
	}
	if t.record.SavedLate = outcome.Passed && (!early.Passed || t.task.SavedLate); !outcome.Passed {
		t.record.Drift = drift(ctx, t.task.Bundle, t.task.Task, outcome.Verdict, outcome.Files, t.record.Computer)
	}
	return t.afterEdit(ctx, outcome)
}

func (t *trial) afterEdit(ctx context.Context, outcome episode.Outcome) error {
	t.end, t.media.Final = outcome.Files, t.episode.Frame(ctx)
	if t.advance(outcome, nil) == nil {
		return nil
	}
	last := t.record.Steps[len(t.record.Steps)-1]
	return &broken{runs.StageAfterEdit, fmt.Sprintf("after step %d (%s), the last, %s", last.Number, last.Action, t.proof.breach), &last}
}

func (t *trial) afterReset(ctx context.Context) (err error) {
	t.say("resetting, and grading again")
	if t.episode, err = t.episode.Reset(ctx); err != nil {
		return &broken{stage: runs.StageAfterReset, reason: "the reset failed: " + err.Error()}
	}
	return t.advance(t.episode.Inspect(ctx, "", t.task.Settle))
}

func (t *trial) say(format string, args ...any) {
	if t.progress != nil {
		t.progress(fmt.Sprintf(format, args...))
	}
}
