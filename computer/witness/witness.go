// Package witness proves a task by replaying its demonstration: in a fresh computer the checks must
// fail, pass after the replay, and fail again after a reset.
package witness

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"time"

	"rea/computer"
	"rea/export/bundle"
	"rea/export/check"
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
	grader, err := check.NewGrader(ctx, task.Task, b.Seed, computer.Grading(b, task))
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(sandbox.Require(video.FFmpeg), runs.Of(b, task).Writable()); err != nil {
		return nil, err
	}
	try := func() (*runs.Witness, error) {
		return (&trial{bundle: b, task: task, options: options, actions: actions, grader: grader}).run(ctx)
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

// A machine is the computer that a witness runs in, local or not.
type machine interface {
	computer.Source
	video.Source
	Replay(ctx context.Context, actions []action.Action, onStep func(int, action.Action)) error
	Reset(ctx context.Context) error
	Describe() runs.Computer
	Close() error
}

// health says whether the computer has broken, and whether its application has exited. Only a local one tells.
func (t *trial) health() (broke, exited error) {
	if local, ok := t.machine.(*computer.Computer); ok {
		return local.Err(), local.Exited()
	}
	return nil, nil
}

// A trial is one witness under way.
type trial struct {
	bundle  *bundle.Bundle
	task    *bundle.Task
	options Options
	actions []action.Action
	grader  *check.Grader

	machine machine
	film    *video.Recording
	record  *runs.Witness
	media   runs.Media
	// oddStart is set if the replay began on another screen than the demonstration did.
	oddStart bool
}

func (t *trial) run(ctx context.Context) (_ *runs.Witness, err error) {
	t.record = &runs.Witness{
		Verdict: runs.Held, Scripted: t.options.Script != nil, StartedAt: time.Now().UTC().Truncate(time.Millisecond),
		Steps: []runs.Step{},
	}
	if t.machine, err = t.open(ctx); err != nil {
		return nil, err
	}
	if err := errors.Join(t.stages(ctx), t.machine.Close()); err != nil {
		return nil, err
	}
	t.record.DurationMS = time.Since(t.record.StartedAt).Milliseconds()
	return t.record, runs.Of(t.bundle, t.task).WriteWitness(t.record, t.media)
}

func (t *trial) open(ctx context.Context) (machine, error) {
	if t.options.URL == "" {
		t.say("booting a fresh computer")
		return computer.Boot(ctx, t.bundle, computer.Options{Warn: t.options.Warn})
	}
	remote, err := computer.Dial(ctx, t.options.URL, t.bundle)
	if err != nil {
		return nil, err
	}
	t.say("resetting the computer")
	return remote, remote.Reset(ctx)
}

func (t *trial) say(format string, args ...any) {
	if t.options.Progress != nil {
		t.options.Progress(fmt.Sprintf(format, args...))
	}
}

// grade grades the computer's files by a settle rule, and records the stage.
func (t *trial) grade(ctx context.Context, stage string, rule bundle.Settle) (check.Verdict, fs.FS, error) {
	files, settled, err := computer.Settle(ctx, t.machine, rule)
	if err != nil {
		return check.Verdict{}, nil, err
	}
	verdict, err := t.grader.Grade(ctx, files)
	t.record.Stages = append(t.record.Stages, runs.Stage{Name: stage, Grade: runs.NewGrade(verdict, settled)})
	return verdict, files, err
}
