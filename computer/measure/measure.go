// Package measure runs an agent on a task several times, each in a fresh computer, and keeps what
// it did in the task's runs folder.
package measure

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"rea/computer/episode"
	"rea/export/bundle"
	"rea/export/check"
	"rea/export/runs"
	"rea/internal/desktop/sandbox"
	"rea/internal/desktop/video"
	"rea/internal/fault"
)

// Options say who is measured, and how often.
type Options struct {
	// Command is a shell line that runs an agent against a local computer. If it is empty, agent-env
	// runs Agent on Model; otherwise those two only label the results.
	Command      string
	Agent, Model string
	// Scripted labels the agent as a fixed program, whose runs say nothing about any model.
	Scripted bool

	// Runs is how many finished runs are wanted, and Parallel how many may be under way at once.
	Runs, Parallel int
	// Retries is how often a run is made again if its computer broke or its agent never started.
	Retries int
	// Limit is the time that the agent has for one run.
	Limit time.Duration
	// Memory and Disk bound a local computer, as in computer.Options.
	Memory, Disk int64
	// Fresh sets earlier runs aside, even the same agent's.
	Fresh bool

	// Progress is told what is under way, Warn of what may spoil the result, and Finished of each
	// run once it is on disk. Each may be nil.
	Progress, Warn func(message string)
	Finished       func(runs.Run)
}

// An attempt is what came of running the agent once.
type attempt struct {
	run      runs.Run
	computer runs.Computer
	files    fs.FS
	media    runs.Media
	log      []byte
}

// A measurement is one call of Run.
type measurement struct {
	Options
	bundle   *bundle.Bundle
	task     *bundle.Task
	prepared *episode.Task
	ledger   *runs.Ledger
	warned   sync.Map

	mu      sync.Mutex
	results *runs.Results
	last    int  // the highest number given to a run
	foreign bool // the results on disk are not these
}

// Run measures until the wanted number of runs have finished, and goes on from the runs that the
// same agent has already made. Each run is on disk as soon as it ends, so an interruption loses only
// those under way. If too few finish, the error comes with the results so far.
func Run(ctx context.Context, b *bundle.Bundle, task *bundle.Task, options Options) (*runs.Results, error) {
	m := &measurement{Options: options, bundle: b, task: task}
	if err := m.validate(); err != nil {
		return nil, err
	}
	var err error
	if m.prepared, err = episode.Prepare(ctx, b, task); err != nil {
		return nil, err
	}
	if m.ledger, err = runs.Of(b, task).Ledger(); err != nil {
		return nil, err
	}
	defer m.ledger.Close()
	if err := m.resume(ctx); err != nil {
		return nil, err
	}

	missing := m.Runs - m.results.Counted
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(m.Parallel)
	for range missing {
		group.Go(func() error { return m.finishOne(groupCtx) })
	}
	if err := group.Wait(); err != nil {
		return m.results, err
	}
	return m.results, m.shortfall()
}

func (m *measurement) validate() error {
	switch {
	case m.Command == "" && m.Agent == "":
		return fault.Invalid("no agent is named").At("--agent-command").
			WithHint("give --agent-command CMD for the local computer, or --agent A --model M for agent-env")
	case m.Runs < 1:
		return fault.Invalid("the number of runs must be at least 1").At("--runs")
	case m.Parallel < 1:
		return fault.Invalid("at least 1 run must be allowed at once").At("--parallel")
	case m.Retries < 0:
		return fault.Invalid("the number of retries cannot be negative").At("--retries")
	case m.Limit <= 0:
		return fault.Invalid("the time limit must be above zero").At("--timeout")
	case m.Command == "":
		return needAgentenv()
	}
	return sandbox.Require(video.FFmpeg)
}

// finishOne runs the agent until a run finishes, or the retries are spent.
func (m *measurement) finishOne(ctx context.Context) error {
	runAgent := m.runCommand
	if m.Command == "" {
		runAgent = m.runAgentenv
	}
	for range 1 + m.Retries {
		if ctx.Err() != nil {
			break
		}
		a := &attempt{run: runs.Run{Number: m.nextNumber(), StartedAt: time.Now().UTC().Truncate(time.Millisecond), Steps: []runs.Step{}}}
		a.run.Checks = []check.Result{}
		m.say("run %d is under way", a.run.Number)
		if err := runAgent(ctx, a); err != nil || ctx.Err() != nil {
			return cmp.Or(context.Cause(ctx), err)
		}
		if err := m.keep(a); err != nil || a.run.Counts() {
			return err
		}
	}
	return context.Cause(ctx)
}

func (m *measurement) say(format string, args ...any) {
	if m.Progress != nil {
		m.Progress(fmt.Sprintf(format, args...))
	}
}

// warn gives each warning once, however many computers have it.
func (m *measurement) warn(message string) {
	if _, seen := m.warned.LoadOrStore(message, true); !seen && m.Warn != nil {
		m.Warn(message)
	}
}
