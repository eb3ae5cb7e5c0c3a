// Package stages follows a witness that an agent gives live, in a fresh computer: the checks
// must fail, pass after its edit, fail after its near miss, and be as at first after a reset.
package stages

import (
	"slices"
	"time"

	"rea/export/runs"
	"rea/internal/desktop/action"
	"rea/internal/desktop/video"
	"rea/internal/fault"
	"rea/internal/files/atomicfs"
)

// The stages.
const (
	Seed       = runs.StageSeed
	AfterEdit  = runs.StageAfterEdit
	NearMiss   = "near_miss"
	AfterReset = runs.StageAfterReset
)

// Order lists the stages as they must come.
var Order = []string{Seed, AfterEdit, NearMiss, AfterReset}

// A change is the latest thing that was done to the computer since the last stage.
type change int

const (
	untouched change = iota
	input
	reset
)

// A Witness is told all that happens on one computer, from its boot on. It is not safe for concurrent use.
type Witness struct {
	screen video.Source
	latest change

	directory string
	film      *video.Recording
	started   time.Time
	record    record
}

// New returns the witness of a computer that has just booted.
func New(screen video.Source) *Witness { return &Witness{screen: screen} }

// UnderWay reports whether the witness has begun and has no verdict yet.
func (w *Witness) UnderWay() bool { return len(w.record.Stages) > 0 && w.record.Verdict == "" }

// Acted notes an action that was carried out.
func (w *Witness) Acted(a action.Action) {
	if a.Kind != action.Wait {
		w.latest = input
	}
	w.log(a.String())
}

// WasReset notes that the computer was given its seed again.
func (w *Witness) WasReset() {
	w.latest = reset
	w.log("reset")
}

// TypedSecret notes that a secret is about to be typed. It ends the recording unsaved, since the screen may show it.
func (w *Witness) TypedSecret(label string) {
	w.latest = input
	w.log("type " + label)
	w.Abandon()
}

// Abandon drops the recording.
func (w *Witness) Abandon() {
	if w.film != nil {
		w.film.Abort()
		w.film = nil
	}
}

// A Step is a request for a grading. Without a Stage it is no part of the witness.
type Step struct {
	Stage     string
	Task      runs.Stamp
	Directory string
}

// Admit refuses a step that may not come now. A refusal does not fail the witness.
func (w *Witness) Admit(step Step) error {
	const another = "close this computer and start another from the bundle"
	switch done := len(w.record.Stages); {
	case step.Stage == "" && step.Directory != "":
		return fault.Invalid("directory goes with the stage seed").At("directory").WithHint("give that stage, or leave directory out")
	case step.Stage == "":
		return nil
	case w.record.Verdict != "":
		return fault.Invalid("this computer's witness has already %s", w.record.Verdict).At("stage").WithHint(another)
	case step.Stage != Order[done]:
		return fault.Invalid("the next stage is %s, not %s", Order[done], step.Stage).At("stage").WithHint("%s", advice[Order[done]])
	case step.Stage == Seed && w.latest != untouched:
		return fault.Invalid("a witness needs a fresh computer, and this one has had input").At("stage").WithHint(another)
	case step.Stage == Seed && step.Directory == "":
		return fault.Invalid("the stage seed needs a directory").At("directory").WithHint("name a new folder for the witness")
	case step.Stage == Seed:
		return atomicfs.Vacant(step.Directory)
	case step.Directory != "" && step.Directory != w.directory:
		return fault.Invalid("this witness goes to %s", w.directory).At("directory").WithHint("leave directory out")
	case step.Task != w.record.Task:
		return fault.Invalid("this witness is of the task %q, as it was at the stage seed", w.record.Task.Name).At("task").
			WithHint("give that task; for another, " + another)
	case step.Stage == AfterReset && w.latest != reset:
		return fault.Invalid("the latest change was not a reset").At("stage").WithHint("%s", advice[AfterReset])
	case step.Stage != AfterReset && w.latest != input:
		return fault.Invalid("%s needs new input since the last stage or reset", step.Stage).At("stage").WithHint("%s", advice[step.Stage])
	}
	return nil
}

// Record takes the grade of an admitted stage. A stage that fails, or the last, writes the witness.
func (w *Witness) Record(step Step, grade Grade) (status Status, err error) {
	if step.Stage == Seed {
		if w.film, err = video.Start(w.screen); err != nil {
			return status, err
		}
		w.directory, w.started = step.Directory, time.Now()
		w.record = record{Version: formatVersion, Task: step.Task, Actions: []runs.Step{}}
	}
	r := &w.record
	r.Stages, w.latest = append(r.Stages, stage{step.Stage, w.elapsed(), grade}), untouched
	switch r.Reason = breach(step.Stage, grade, r.Stages[0].Grade); {
	case r.Reason != "":
		r.Verdict, r.FailedStage = runs.Failed, &step.Stage
	case step.Stage == AfterReset:
		r.Verdict = runs.Held
	default:
		return Status{Stage: step.Stage, Verdict: pending, NextStage: Order[len(r.Stages)]}, nil
	}
	status = Status{Stage: step.Stage, Verdict: r.Verdict, FailedStage: r.FailedStage, Reason: r.Reason}
	status.Files, err = w.write()
	return status, err
}

func (w *Witness) elapsed() int64 { return time.Since(w.started).Milliseconds() }

// log keeps the latest actions of a witness that is under way.
func (w *Witness) log(line string) {
	const kept = 256
	if !w.UnderWay() {
		return
	}
	r := &w.record
	r.Actions = append(r.Actions, runs.Step{Number: r.ActionsDropped + len(r.Actions) + 1, Action: line, AtMS: w.elapsed()})
	if len(r.Actions) > kept {
		r.Actions, r.ActionsDropped = slices.Delete(r.Actions, 0, 1), r.ActionsDropped+1
	}
}
