package measure

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"os"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"rea/computer"
	"rea/computer/episode"
	"rea/computer/internal/wire"
	"rea/export/runs"
	"rea/internal/desktop/video"
)

// stopGrace is the time between SIGTERM and SIGKILL for an agent command.
const stopGrace = 2 * time.Second

// runCommand runs the agent command once, against a computer of its own.
func (m *measurement) runCommand(ctx context.Context, a *attempt) error {
	pc, err := computer.Boot(ctx, m.bundle, computer.Options{Memory: m.Memory, Disk: m.Disk, Warn: m.warn})
	if err != nil {
		return err
	}
	defer pc.Close()
	a.computer = pc.Describe()
	film, err := video.Start(pc)
	if err != nil {
		return err
	}
	defer film.Abort()
	e := episode.Begin(pc, m.prepared, episode.Options{Record: true, Clock: film.Length})
	if err := m.play(ctx, a, pc, e); err != nil {
		return err
	}
	if a.run.Outcome == "" {
		m.grade(ctx, a, e)
	} else if files, err := pc.Files(ctx); err == nil {
		a.files = files
	}
	a.run.Steps, a.media.Frames = e.Trajectory()
	a.media.Screenshot = e.Frame(ctx)
	if a.media.Video, err = film.Stop(); err == nil {
		a.media.Preview, err = video.Preview(ctx, a.media.Video)
	}
	// A run may have cost money, and is worth keeping without its video.
	if err != nil && ctx.Err() == nil {
		m.warn(fmt.Sprintf("run %d has no video: %v", a.run.Number, err))
	}
	return nil
}

// play serves the screen for as long as the agent runs. It sets the outcome of a run that is not to be graded:
// one that the computer broke, or whose agent never started. To leave out any other would flatter the agent.
func (m *measurement) play(ctx context.Context, a *attempt, pc *computer.Computer, e *episode.Episode) error {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	serving, stopServing := context.WithCancel(ctx)
	defer stopServing()
	go func() {
		select {
		case <-pc.Done():
			stopServing()
		case <-serving.Done():
		}
	}()
	var server errgroup.Group
	server.Go(func() error {
		defer stopServing()
		return computer.ServeHTTP(serving, listener, wire.ScreenOnly(nil, e.ScreenHandler(nil)))
	})

	env := agentEnvironment(m.bundle.Prompt(m.task), pc.Addresses(listener).MCP, a.run.Number)
	end, err := runProcess(serving, []string{"/bin/sh", "-c", m.Command}, env, m.Limit, stopGrace)
	stopServing()
	e.End()
	broke := cmp.Or(server.Wait(), pc.Err())
	if err != nil {
		return err
	}
	a.log, a.run.DurationMS = end.log, end.took.Milliseconds()
	a.run.Turns, a.run.CostUSD = reported(end.stdout)
	a.run.Reply = replyIn(end.stdout)
	switch {
	case broke != nil:
		a.run.Outcome, a.run.Reason = runs.Unfinished, broke.Error()
	case end.timedOut:
		a.run.Ending = runs.TimedOut
	case end.failure != nil && e.ScreenUsed():
		a.run.Ending = runs.Crashed
	case end.failure != nil:
		a.run.Outcome, a.run.Reason = runs.Crashed, fmt.Sprintf("the agent ended with %v before it had used the screen", end.failure)
	}
	return nil
}

// agentEnvironment is ours, less the token that opens any computer's files.
func agentEnvironment(prompt, mcp string, number int) []string {
	env := slices.DeleteFunc(os.Environ(), func(pair string) bool { return strings.HasPrefix(pair, wire.TokenVariable+"=") })
	return append(env, "REA_PROMPT="+prompt, "REA_MCP_URL="+mcp, fmt.Sprint("REA_RUN=", number))
}

// grade grades what the agent left. A file that cannot be graded fails, so no agent can void its run.
func (m *measurement) grade(ctx context.Context, a *attempt, e *episode.Episode) {
	outcome, err := e.Finish(ctx, a.run.Reply)
	if a.files = outcome.Files; err != nil {
		a.run.Outcome, a.run.Reason = runs.Unfinished, err.Error()
		return
	}
	a.run.SetGrade(outcome.Grade())
	if exit := e.Exited(); exit != nil && !a.run.Passed {
		a.run.Reason = exit.Error()
		m.warn(fmt.Sprintf("in run %d, which counts as failed, %v", a.run.Number, exit))
	}
}

func (m *measurement) gradeFiles(ctx context.Context, a *attempt, settled bool) error {
	verdict, err := m.prepared.Grader.GradeReply(ctx, a.files, a.run.Reply)
	if err == nil {
		a.run.SetGrade(runs.NewGrade(verdict, settled))
	}
	return err
}
