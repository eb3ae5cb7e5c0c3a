package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/urfave/cli/v2"

	"rea/capture"
	"rea/evidence"
	"rea/internal/fault"
)

// A guide takes checkpoints from stdin and says what they caught. At a terminal it also says what to do next.
type guide struct {
	report     *progress
	atTerminal bool
	// prepared is set if a command sets up the starting state.
	prepared bool
	opts     capture.Options
	welcome  sync.Once
	began    time.Time
}

func newGuide(c *cli.Context, report *progress, opts capture.Options) *guide {
	return &guide{
		report: report, opts: opts, began: time.Now(), prepared: c.IsSet("prepare"),
		atTerminal: isTerminal(os.Stdin) && !wantsJSON(c) && !c.IsSet("drive"),
	}
}

func (g *guide) hear(event capture.Event) {
	switch event.Kind {
	case capture.EventStep:
		g.report.step(event.Message)
	case capture.EventWarning:
		g.report.warn(event.Message)
	default:
		g.report.event(event.Message, event)
	}
	if event.Kind == capture.EventWindowOpen && !g.opts.Seeded && !g.prepared {
		g.welcome.Do(func() { g.advise(g.firstStep()) })
	}
}

func (g *guide) firstStep() string {
	if g.opts.Private {
		return "Set up the starting state, if there is any to set up, and save it. Then type `seed` here:\n" +
			"  the application restarts, on the screen that an agent will see."
	}
	return "Open the document, or set up the starting state and save it. Then type `seed` here."
}

var nextSteps = map[string]string{
	evidence.CheckpointSeed: "Do the task in the application, and save. Then type `end` here.",
	evidence.CheckpointEnd:  "Type `stop` to finish; that closes the application.",
}

func (g *guide) advise(advice string) {
	if g.atTerminal && advice != "" {
		g.report.say("> " + advice)
	}
}

// converse returns at a "stop" line, at the end of the input, or when the session has ended by itself.
func (g *guide) converse(ctx context.Context, session *capture.Session, in io.Reader) {
	if g.opts.Seeded {
		g.take(ctx, session, evidence.CheckpointSeed)
	} else if g.prepared {
		g.advise(nextSteps[evidence.CheckpointSeed])
	}
	lines := make(chan string)
	go func() {
		defer close(lines)
		for scanner := bufio.NewScanner(in); scanner.Scan(); {
			lines <- strings.TrimSpace(strings.TrimPrefix(scanner.Text(), "\uFEFF"))
		}
	}()
	for {
		select {
		case <-session.Done():
			return
		case line, open := <-lines:
			if !open || line == "stop" {
				return
			}
			g.take(ctx, session, g.checkpointName(line))
		}
	}
}

func (g *guide) checkpointName(line string) string {
	if line == "" || line == "checkpoint" {
		// Two unnamed checkpoints are at least a sync apart, but that can be under a millisecond.
		time.Sleep(time.Millisecond)
		return fmt.Sprint("checkpoint-", time.Since(g.began).Milliseconds())
	}
	if words := strings.Fields(line); words[0] == "checkpoint" {
		return strings.TrimSpace(line[len(words[0]):])
	}
	return line
}

func (g *guide) take(ctx context.Context, session *capture.Session, name string) {
	_, err := session.Checkpoint(ctx, name)
	if err == nil {
		g.advise(nextSteps[name])
		return
	}
	reason := err.Error()
	if hint := fault.Of(err).Hint; hint != "" {
		reason += "; " + hint
	}
	g.report.event(fmt.Sprintf("checkpoint %q was not taken: %s", name, reason),
		map[string]string{"kind": "checkpoint_refused", "name": name, "reason": reason})
}

// driveOutput is where a --prepare or --drive command prints. With --json, stderr holds only progress lines.
func driveOutput(c *cli.Context, report *progress) io.Writer {
	if wantsJSON(c) {
		return progressWriter{report}
	}
	return os.Stderr
}

type progressWriter struct{ report *progress }

func (w progressWriter) Write(p []byte) (int, error) {
	w.report.say(strings.TrimRight(string(p), "\n"))
	return len(p), nil
}
