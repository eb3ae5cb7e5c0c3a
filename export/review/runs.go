package review

import (
	"context"
	"fmt"
	"strings"

	"rea/export/runs"
	"rea/internal/escape"
)

// mostSteps bounds the steps that are listed beside one video.
const mostSteps = 500

// A recording is a video with the steps that it shows.
type recording struct {
	Video, Screenshot *medium
	Steps             []runs.Step
	MoreSteps         int
	FailedStep        int
}

type witnessView struct {
	Recording        recording
	Stale            bool
	Reason, Computer string
	Date             string
	FromScript       bool
	Stages           []badge
	Drift            []string
}

type runsView struct {
	Stale           bool
	Agent, Computer string
	Passed, Counted int
	Interval        [2]float64
	Runs            []runView
}

type runView struct {
	Recording recording
	Number    int
	Badge     badge
	Facts     []string
	Failures  []string
	// Reply is the end of the agent's last message, for a task that is graded by it.
	Reply string
	Diff  *diff
	// Teachable is set for a run whose files were kept.
	Teachable bool
}

func (t *taskView) recording(video, screenshot string, steps []runs.Step) recording {
	r := recording{
		Video:      t.kept(t.folder, video, "Recording of the screen"),
		Screenshot: t.kept(t.folder, screenshot, "The screen when it stopped"),
		MoreSteps:  max(len(steps)-mostSteps, 0),
	}
	for _, step := range steps[:len(steps)-r.MoreSteps] {
		step.Action = clip(t.mask(step.Action), 2*contextLength)
		r.Steps = append(r.Steps, step)
	}
	return r
}

// reason prepares an error's text for the page.
func (t *taskView) reason(text string) string {
	return clip(t.respeller.Text(t.mask(text)), longestSide)
}

func (e *entry) witnessBadge(w *runs.Witness, err error) badge {
	switch {
	case err != nil:
		return badge{warning, "Witness unreadable", "its record is damaged"}
	case w == nil:
		return badge{warning, "No witness", "no replay yet"}
	case w.Task.Stale(e.hash):
		return badge{warning, "Witness stale", "the task has changed since"}
	case w.Verdict != runs.Held:
		return badge{bad, "Witness failed", "at " + stageName(w.FailedStage)}
	}
	return badge{good, "Witness held", escape.Count(len(w.Steps), "step") + " replayed"}
}

func (t *taskView) showWitness() {
	w, err := t.folder.Witness()
	if t.WitnessBadge = t.witnessBadge(w, err); w == nil {
		message := "The demonstration has not been replayed in a fresh computer."
		if err != nil {
			message = "The witness cannot be read: " + t.reason(err.Error())
		}
		t.needsAttention("witness", "witness", "%s", message)
		return
	}
	view := &witnessView{
		Recording: t.recording(w.Video, w.Screenshot, w.Steps),
		Stale:     w.Task.Stale(t.hash), Reason: t.reason(w.Reason), Computer: w.Computer.String(),
		Date: w.StartedAt.UTC().Format("2 January 2006"), FromScript: w.Scripted,
	}
	if w.FailedStep != nil {
		view.Recording.FailedStep = w.FailedStep.Number
	}
	for _, stage := range w.Stages {
		view.Stages = append(view.Stages, stageBadge(stage, w.FailedStage))
	}
	for _, line := range w.Drift {
		view.Drift = append(view.Drift, t.mask(line))
	}
	switch t.Witness = view; {
	case view.Stale:
		t.needsAttention("witness", "witness", "The witness is stale: the task has changed since it ran.")
	case w.Verdict != runs.Held:
		t.needsAttention("witness", "witness", "The witness failed: %s", view.Reason)
	}
}

func stageName(stage string) string { return strings.ReplaceAll(stage, "_", " ") }

func stageBadge(stage runs.Stage, failedStage string) badge {
	b := badge{good, stageName(stage.Name), "checks fail"}
	if stage.Passed {
		b.Detail = "checks pass"
	}
	if stage.Name == failedStage {
		b.Tone = bad
	}
	return b
}

const neverSolved = "Never solved"

func (e *entry) runsBadge(results *runs.Results, err error) badge {
	switch {
	case err != nil:
		return badge{warning, "Runs unreadable", "their record is damaged"}
	case results == nil:
		return badge{neutral, "Not measured", "no agent has tried it"}
	case e.outdates(results):
		return badge{warning, "Runs stale", "the task has changed since"}
	case results.Passed == 0 && results.Counted > 0:
		return badge{neutral, neverSolved, "in " + escape.Count(results.Counted, "run")}
	}
	return badge{neutral, fmt.Sprintf("Solved %d of %d", results.Passed, results.Counted), ""}
}

func (e *entry) outdates(results *runs.Results) bool {
	return results.Task.Stale(e.hash) || results.Prompt != e.task.Prompt
}

func (t *taskView) measured(ctx context.Context) {
	results, err := t.folder.Results()
	if t.RunsBadge = t.runsBadge(results, err); results == nil {
		if err != nil {
			t.needsAttention("runs", "", "The measured runs cannot be read: %s", t.reason(err.Error()))
		}
		return
	}
	t.Runs = &runsView{
		Stale: t.outdates(results),
		Agent: t.mask(results.Agent.String()), Computer: results.Computer.String(),
		Passed: results.Passed, Counted: results.Counted, Interval: results.Interval,
	}
	for _, run := range results.Runs {
		run.Stale = run.Stale || t.Runs.Stale
		t.Runs.Runs = append(t.Runs.Runs, t.run(ctx, run))
	}
	if t.Runs.Stale {
		t.needsAttention("runs", "", "The measured runs are stale: the task has changed since they ran.")
	}
}

func (t *taskView) run(ctx context.Context, run runs.Run) runView {
	screenshot := run.Screenshot
	if run.Video != "" {
		screenshot = ""
	}
	view := runView{Recording: t.recording(run.Video, screenshot, run.Steps), Number: run.Number, Facts: runFacts(run)}
	view.Badge = badge{warning, stageName(run.Outcome), t.reason(run.Reason)}
	switch {
	case run.Stale:
		view.Badge.Text = "stale, " + view.Badge.Text
	case run.Outcome == runs.Passed:
		view.Badge.Tone = good
	case run.Outcome == runs.NotPassed:
		view.Badge.Tone = bad
	}
	if t.task.WantsReply() {
		reply := strings.TrimSpace(t.respeller.Text(t.mask(run.Reply)))
		view.Reply = strings.ToValidUTF8(reply[max(0, len(reply)-4*contextLength):], "")
	}
	for _, result := range run.Checks {
		if !result.Result {
			view.Failures = append(view.Failures, t.plainWords(result.Description))
		}
	}
	if run.Files == "" {
		return view
	}
	view.Diff = &diff{Problem: "Its files cannot be read."}
	if files, err := t.folder.EndFiles(run); err == nil {
		*view.Diff, view.Teachable = t.runDiff(ctx, files), true
	}
	return view
}

func runFacts(run runs.Run) []string {
	facts := []string{escape.Count(len(run.Steps), "step"), clock(run.DurationMS)}
	if run.Turns != nil {
		facts = append(facts, escape.Count(*run.Turns, "turn"))
	}
	if run.CostUSD != nil {
		facts = append(facts, fmt.Sprintf("$%.2f", *run.CostUSD))
	}
	if ending := map[string]string{runs.TimedOut: "ran out of time", runs.Crashed: "exited with an error"}[run.Ending]; ending != "" {
		facts = append(facts, ending)
	}
	if !run.Counts() {
		return append(facts, "not counted")
	}
	return append(facts, "score "+escape.Percent(run.Score))
}
