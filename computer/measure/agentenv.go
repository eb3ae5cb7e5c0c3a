package measure

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"rea/export/check"
	"rea/export/runs"
	"rea/internal/desktop/sandbox"
	"rea/internal/desktop/video"
	"rea/internal/fault"
	"rea/internal/files/memfs"
)

const (
	agentenv = "agent-env"
	// keepVariable names a folder for a bundle's verify.py to copy the graded files into.
	keepVariable = "REA_KEEP_FILES"
	// deployAllowance is added to the agent's limit: a first run builds the computer's image.
	deployAllowance = 20 * time.Minute
	// teardownGrace lets agent-env take its containers down after SIGTERM.
	teardownGrace = 2 * time.Minute
)

// agentOutOfTime finds a run whose agent used up its time. agentenv grades nothing then, and the run counts as failed.
var agentOutOfTime = regexp.MustCompile(`(?is)^failed at step 'task'.*time(d )?out`)

func needAgentenv() error {
	if _, err := exec.LookPath(agentenv); err != nil {
		return fault.Unavailable("--agent runs through %s, which is not installed", agentenv).
			WithHint("pip install agentenv-framework (it needs Docker), or use --agent-command for the local computer")
	}
	return nil
}

// runAgentenv has agent-env run the task once, and collects what it left.
func (m *measurement) runAgentenv(ctx context.Context, a *attempt) error {
	temp, err := sandbox.TempDir()
	if err != nil {
		return err
	}
	defer temp.Remove() //nolint:errcheck // Its janitor tries again, and the run is worth more.
	dir, err := filepath.Abs(m.bundle.Dir)
	if err != nil {
		return err
	}
	argv := []string{agentenv, "run", dir, "--task", m.task.Name, "--agent", m.Agent}
	if m.Model != "" {
		argv = append(argv, "--model", m.Model)
	}
	kept := filepath.Join(temp.Path, "files")
	end, err := runProcess(ctx, argv, append(os.Environ(), keepVariable+"="+kept), m.Limit+deployAllowance, teardownGrace)
	if err != nil || ctx.Err() != nil {
		return err
	}
	a.computer = runs.Computer{Kind: runs.Agentenv}
	a.log, a.run.DurationMS = end.log, end.took.Milliseconds()

	outcome, instance, found := summary(string(end.stdout), m.task.Name)
	switch {
	case end.timedOut:
		a.run.Outcome, a.run.Reason = runs.TimedOut, fmt.Sprintf("%s was stopped after %s", agentenv, end.took.Round(time.Second))
	case !found:
		// It refused the bundle, the agent or the machine, and would do so again.
		return fault.Failed("%s ran nothing: %s", agentenv, lastLines(end.log)).
			WithHint("`%s --dry-run` checks what it needs", strings.Join(argv, " "))
	case strings.HasPrefix(outcome, "passed"), strings.HasPrefix(outcome, "scored below 1"):
		if err := m.collectGrade(ctx, a, strings.HasPrefix(outcome, "passed"), instance, kept); err != nil {
			return err
		}
	case agentOutOfTime.MatchString(outcome):
		a.run.SetGrade(runs.Grade{Checks: []check.Result{}})
		a.run.Ending, a.run.Reason = runs.TimedOut, agentenv+" says: "+outcome
	default:
		a.run.Outcome, a.run.Reason = runs.Unfinished, agentenv+" says: "+outcome
	}
	if instance != "" {
		if err := collectRecording(ctx, a, instance, temp.Path); err != nil && ctx.Err() == nil {
			m.warn(fmt.Sprintf("run %d has no video: %v", a.run.Number, err))
		}
	}
	return nil
}

// summary finds a task's line in what agent-env printed. The exit code cannot tell: a wrong answer exits 0.
func summary(stdout, task string) (outcome, instance string, found bool) {
	line := regexp.MustCompile(`(?ms)^Tasks:\n\s*tasks/` + regexp.QuoteMeta(task) +
		`\.json v\d+: (.*?), [\d.]+s, (?:instance ([^\n]+)|no instance recorded)$`)
	match := line.FindStringSubmatch(stdout)
	if match == nil {
		return "", "", false
	}
	return match[1], match[2], true
}

func lastLines(output []byte) string {
	lines := strings.Split(strings.TrimSpace(string(output)), "\n")
	return strings.Join(lines[max(0, len(lines)-5):], "\n  ")
}

// collectGrade records a finished run: by grading the files that verify.py kept, or else as agent-env has it.
func (m *measurement) collectGrade(ctx context.Context, a *attempt, passed bool, instance, kept string) error {
	told := readInstance(ctx, instance)
	a.run.Turns, a.run.CostUSD = told.usage()
	grade := told.grade(passed)
	if _, err := os.Stat(kept); err != nil {
		m.warn("the bundle's verify.py kept no files, so these runs cannot be graded again")
		a.run.SetGrade(grade)
		return nil //nolint:nilerr // The outcome stands without them.
	}
	files, err := memfs.Load(os.DirFS(kept))
	if err != nil {
		return err
	}
	a.files, a.run.Reply = files.With(nil, keptReply), endOf(string(files[keptReply]))
	if err := m.gradeFiles(ctx, a, grade.Settled); err != nil {
		return err
	}
	if a.run.Passed != passed {
		m.warn(fmt.Sprintf("rea and the bundle's verify.py disagree on run %d; verify.py's verdict stands", a.run.Number))
		a.run.SetGrade(grade)
	}
	return nil
}

// collectRecording fetches the segments that agentenv recorded, and joins them.
func collectRecording(ctx context.Context, a *attempt, instance, scratch string) error {
	folder := filepath.Join(scratch, "recording")
	fetch := exec.CommandContext(ctx, agentenv, "artifact", "file-artifact-universe", "get",
		"--id", instance+"__recording-agent", "--output-dir", folder)
	if output, err := fetch.CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, lastLines(output))
	}
	names, err := memfs.List(os.DirFS(folder), ".")
	if err != nil {
		return err
	}
	var segments []string
	for _, name := range names {
		if filepath.Ext(name) == ".mp4" {
			segments = append(segments, filepath.Join(folder, name))
		}
	}
	if segments == nil {
		return errors.New("its recording has no segment")
	}
	if a.media.Video, err = video.Join(ctx, segments); err == nil {
		a.media.Preview, err = video.Preview(ctx, a.media.Video)
	}
	return err
}
