// Package episode is one attempt at a task in a computer: reset, step and finish.
//
// Whoever acts, be it a model, a replay or a client of the screen tools, acts through an Episode,
// so that all of them are counted, recorded and graded in the same way.
package episode

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"rea/computer"
	"rea/export/runs"
	"rea/internal/desktop/action"
	"rea/internal/desktop/video"
)

// A Machine is what an episode is played in: a [computer.Computer], or a [computer.Remote].
// In a remote one, an episode can only replay.
type Machine interface {
	computer.Source
	video.Source
	Replay(ctx context.Context, actions []action.Action, onStep func(int, action.Action)) error
	Reset(ctx context.Context) error
	Describe() runs.Computer
	Close() error
}

// Options adjust an episode. All are optional.
type Options struct {
	// MaxSteps, unless 0, is how many steps may be taken.
	MaxSteps int
	// Record keeps each action with the screen before it.
	Record bool
	// Clock gives a recorded action its place in a video.
	Clock func() time.Duration
}

// Why an episode takes no more steps.
var (
	ErrOver       = errors.New("the episode is over")
	ErrOutOfSteps = errors.New("the episode has used all its steps")
)

// An Episode is safe for concurrent use.
type Episode struct {
	task    *Task
	machine Machine
	local   *computer.Computer // nil if the machine is remote
	options Options

	life     context.Context
	end      context.CancelCauseFunc
	underWay sync.WaitGroup // the calls that may still act
	turn     sync.Mutex     // held for the whole of a Step
	called   atomic.Bool

	mu        sync.Mutex
	taken     int
	steps     []runs.Step
	frames    [][]byte
	lastClick click
	// caughtUp is when the latest input ended, plus the time that the application was then seen to take over it.
	caughtUp time.Time
}

// Begin starts an episode in a machine that is at its seed. The machine stays the caller's to close.
func Begin(machine Machine, task *Task, options Options) *Episode {
	e := &Episode{task: task, machine: machine, options: options}
	e.local, _ = machine.(*computer.Computer)
	e.life, e.end = context.WithCancelCause(context.Background())
	return e
}

// Reset ends the episode, puts the seed back, and returns the next episode of the task.
func (e *Episode) Reset(ctx context.Context) (*Episode, error) {
	e.End()
	return Begin(e.machine, e.task, e.options), e.machine.Reset(ctx)
}

// End refuses further input, cuts short any that is under way, and returns once none can reach the computer.
func (e *Episode) End() {
	e.mu.Lock()
	e.end(ErrOver)
	e.mu.Unlock()
	e.underWay.Wait()
}

// enter admits a call that may act. Its context ends with the episode, which waits for leave.
func (e *Episode) enter(ctx context.Context) (_ context.Context, leave func(), err error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.life.Err() != nil {
		return nil, nil, ErrOver
	}
	e.underWay.Add(1)
	ctx, cancel := context.WithCancelCause(ctx)
	stop := context.AfterFunc(e.life, func() { cancel(ErrOver) })
	return ctx, func() {
		stop()
		cancel(nil)
		e.underWay.Done()
	}, nil
}

// takeStep counts a step, unless there is none left.
func (e *Episode) takeStep() error {
	e.mu.Lock()
	defer e.mu.Unlock()
	switch {
	case e.life.Err() != nil:
		return ErrOver
	case e.outOfSteps():
		return ErrOutOfSteps
	}
	e.taken++
	return nil
}

func (e *Episode) outOfSteps() bool { return e.options.MaxSteps > 0 && e.taken >= e.options.MaxSteps }

// record keeps an action that is about to be carried out.
func (e *Episode) record(ctx context.Context, a action.Action) {
	if !e.options.Record {
		return
	}
	step, frame := runs.Step{Action: a.String()}, e.Frame(ctx)
	if e.options.Clock != nil {
		step.AtMS = e.options.Clock().Milliseconds()
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	if last := len(e.frames) - 1; last >= 0 && slices.Equal(e.frames[last], frame) {
		frame = e.frames[last]
	}
	step.Number = len(e.steps) + 1
	e.steps, e.frames = append(e.steps, step), append(e.frames, frame)
}

// Trajectory returns the recorded steps, and the screen before each as a PNG file.
func (e *Episode) Trajectory() (steps []runs.Step, frames [][]byte) {
	e.mu.Lock()
	defer e.mu.Unlock()
	return append([]runs.Step{}, e.steps...), slices.Clone(e.frames)
}

// Frame returns the screen as a PNG file, or nil if the computer does not answer.
func (e *Episode) Frame(ctx context.Context) []byte {
	if e.local == nil {
		return video.Still(ctx, e.machine)
	}
	frame, _ := e.local.Screenshot(ctx) // Broken tells why there is none.
	return frame
}

// Replay carries out a script, each action when its window is there. onStep may be nil.
func (e *Episode) Replay(ctx context.Context, actions []action.Action, onStep func(int, action.Action)) error {
	ctx, leave, err := e.enter(ctx)
	if err != nil {
		return err
	}
	defer leave()
	return e.machine.Replay(ctx, actions, func(i int, a action.Action) {
		e.record(ctx, a)
		if onStep != nil {
			onStep(i, a)
		}
	})
}

// Broken says why the computer can no longer be used, or is nil. Only a local one tells.
func (e *Episode) Broken() error {
	if e.local == nil {
		return nil
	}
	return e.local.Err()
}

// Exited says how the application ended, if it has. Only a local computer tells.
func (e *Episode) Exited() error {
	if e.local == nil {
		return nil
	}
	return e.local.Exited()
}
