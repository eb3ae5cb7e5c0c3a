// Package witness proves a task by replaying its demonstration: in a fresh computer the checks must
// fail, pass after the replay, and fail again after a reset. An agent may also give a witness [Live].
package witness

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"slices"
	"time"

	"rea/computer"
	"rea/computer/episode"
	"rea/export/bundle"
	"rea/export/runs"
	"rea/internal/desktop/action"
	"rea/internal/desktop/sandbox"
	"rea/internal/desktop/video"
	"rea/internal/fault"
)

// Options adjust a witness. The zero value replays the recorded input in a new local computer.
type Options struct {
	// URL is the address of a running computer to use. It is reset before and after.
	URL string
	// Script, unless nil, holds hand-written actions to replay in place of the recorded ones.
	Script []byte
	// Progress is told of each stage and step, and Warn of what may spoil the witness. Each may be nil.
	Progress, Warn func(message string)
}

// Run makes a witness and writes it to the task's runs folder. A witness that fails is no error:
// an error means that there is no verdict. A local computer that breaks down is replaced, once.
func Run(ctx context.Context, b *bundle.Bundle, task *bundle.Task, options Options) (*runs.Witness, error) {
	if options.Warn == nil {
		options.Warn = func(string) {}
	}
	actions, err := input(task, options.Script)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(actions, func(a action.Action) bool { return a.Kind == action.Gap }) {
		options.Warn("the input has gaps, where it went to another application; the replay passes over them")
	}
	prepared, err := episode.Prepare(ctx, b, task)
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(sandbox.Require(video.FFmpeg), runs.Of(b, task).Writable()); err != nil {
		return nil, err
	}
	try := func() (*runs.Witness, error) {
		return (&trial{task: prepared, actions: actions, progress: options.Progress}).run(ctx, options)
	}
	record, err := try()
	if errors.Is(err, computer.ErrBrokenDown) {
		options.Warn(err.Error() + "; starting again in a fresh one")
		return try()
	}
	return record, err
}

func input(task *bundle.Task, script []byte) ([]action.Action, error) {
	if script == nil {
		if len(task.Input) == 0 {
			return nil, fault.Invalid("the task %q has no recorded input to replay", task.Name).
				WithHint("write the actions in a file and give it with --script, or capture again with --private or --record-input")
		}
		return task.Input, nil
	}
	actions, err := action.Parse(script)
	if err == nil && len(actions) == 0 {
		err = errors.New("it holds no action")
	}
	if err != nil {
		return nil, fault.Invalid("cannot read the script: %w", err).At("--script")
	}
	return actions, nil
}

func (t *trial) run(ctx context.Context, options Options) (_ *runs.Witness, err error) {
	start := time.Now()
	if t.machine, err = t.open(ctx, options); err != nil {
		return nil, err
	}
	if err := errors.Join(t.filmed(ctx), t.machine.Close()); err != nil {
		return nil, err
	}
	t.record.Scripted = options.Script != nil
	t.record.StartedAt, t.record.DurationMS = start.UTC().Truncate(time.Millisecond), time.Since(start).Milliseconds()
	return t.record, runs.Of(t.task.Bundle, t.task.Task).WriteWitness(t.record, t.media)
}

func (t *trial) open(ctx context.Context, options Options) (episode.Machine, error) {
	if options.URL == "" {
		t.say("booting a fresh computer")
		return computer.Boot(ctx, t.task.Bundle, computer.Options{Warn: options.Warn})
	}
	remote, err := computer.Dial(ctx, options.URL, t.task.Bundle)
	if err != nil {
		return nil, err
	}
	t.say("resetting the computer")
	return remote, remote.Reset(ctx)
}

// A Brief is a witness with no video and no reset, which has not been written anywhere.
type Brief struct {
	Record *runs.Witness
	Media  runs.Media
	// End is the owned files after the replay.
	End fs.FS
}

// RunBrief replays a task's input in a computer that is at its seed, and grades it as an episode.
// It is for a variant, whose parent's witness shows the rest.
func RunBrief(ctx context.Context, pc *computer.Computer, task *episode.Task) (Brief, error) {
	t := &trial{task: task, actions: task.Input, machine: pc}
	t.begin(runs.StageSeed, runs.StageAfterEdit)
	err := t.judged(ctx, t.matchStart, t.seed, t.replay, t.afterLag)
	t.record.DurationMS, t.record.SavedLate = t.clock().Milliseconds(), task.SavedLate
	return Brief{t.record, t.media, t.end}, err
}
