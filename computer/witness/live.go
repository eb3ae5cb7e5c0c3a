package witness

import (
	"slices"
	"time"

	"rea/export/runs"
	"rea/internal/desktop/action"
	"rea/internal/desktop/video"
	"rea/internal/fault"
	"rea/internal/files/atomicfs"
)

// LiveStages lists the stages of a live witness as they must come.
var LiveStages = []string{runs.StageSeed, runs.StageAfterEdit, NearMiss, runs.StageAfterReset}

// advice says how an agent reaches each stage.
var advice = map[string]string{
	runs.StageSeed:       `Before any input, check with the stage "seed" and a new directory.`,
	runs.StageAfterEdit:  `Do the task and save, in another way than you captured it if there is one, then check with the stage "after_edit".`,
	NearMiss:             `Make the work plausibly wrong and save, then check with the stage "near_miss".`,
	runs.StageAfterReset: `Use the action "reset", then check with the stage "after_reset".`,
}

// A change is the latest thing that was done to the computer since the last stage.
type change int

const (
	untouched change = iota
	acted
	reset
)

// A Live is a witness that an agent gives with its own input. It is told all that happens on one computer,
// from its boot on. It is not safe for concurrent use.
type Live struct {
	proof  proof
	screen video.Source
	latest change

	directory string
	film      *video.Recording
	started   time.Time
	record    liveRecord
}

// NewLive returns the witness of a computer that has just booted.
func NewLive(screen video.Source) *Live {
	return &Live{screen: screen, proof: proof{order: LiveStages}}
}

// UnderWay reports whether the witness has begun and has no verdict yet.
func (w *Live) UnderWay() bool { return len(w.proof.stages) > 0 && w.proof.next() != "" }

// Acted notes an action that was carried out.
func (w *Live) Acted(a action.Action) {
	if a.Kind != action.Wait {
		w.latest = acted
	}
	w.log(a.String())
}

// WasReset notes that the computer was given its seed again.
func (w *Live) WasReset() {
	w.latest = reset
	w.log("reset")
}

// TypedSecret notes that a secret is about to be typed. It ends the recording unsaved, since the screen may show it.
func (w *Live) TypedSecret(label string) {
	w.latest = acted
	w.log("type " + label)
	w.Abandon()
}

// Abandon drops the recording.
func (w *Live) Abandon() {
	if w.film != nil {
		w.film.Abort()
		w.film = nil
	}
}

// A Request is an agent's call for a grading. Without a Stage it is no part of the witness.
type Request struct {
	Stage     string
	Task      runs.Stamp
	Directory string
}

// Admit refuses a request that may not come now. A refusal does not fail the witness.
func (w *Live) Admit(request Request) error {
	const another = "close this computer and start another from the bundle"
	switch next := w.proof.next(); {
	case request.Stage == "" && request.Directory != "":
		return fault.Invalid("directory goes with the stage seed").At("directory").WithHint("give that stage, or leave directory out")
	case request.Stage == "":
		return nil
	case next == "":
		return fault.Invalid("this computer's witness has already %s", w.proof.verdict()).At("stage").WithHint(another)
	case request.Stage != next:
		return fault.Invalid("the next stage is %s, not %s", next, request.Stage).At("stage").WithHint("%s", advice[next])
	case request.Stage == runs.StageSeed && w.latest != untouched:
		return fault.Invalid("a witness needs a fresh computer, and this one has had input").At("stage").WithHint(another)
	case request.Stage == runs.StageSeed && request.Directory == "":
		return fault.Invalid("the stage seed needs a directory").At("directory").WithHint("name a new folder for the witness")
	case request.Stage == runs.StageSeed:
		return atomicfs.Vacant(request.Directory)
	case request.Directory != "" && request.Directory != w.directory:
		return fault.Invalid("this witness goes to %s", w.directory).At("directory").WithHint("leave directory out")
	case request.Task != w.record.Task:
		return fault.Invalid("this witness is of the task %q, as it was at the stage seed", w.record.Task.Name).At("task").
			WithHint("give that task; for another, " + another)
	case request.Stage == runs.StageAfterReset && w.latest != reset:
		return fault.Invalid("the latest change was not a reset").At("stage").WithHint("%s", advice[runs.StageAfterReset])
	case request.Stage != runs.StageAfterReset && w.latest != acted:
		return fault.Invalid("%s needs new input since the last stage or reset", request.Stage).At("stage").WithHint("%s", advice[request.Stage])
	}
	return nil
}

// Record takes the grade of an admitted stage. A stage that fails, or the last, writes the witness.
func (w *Live) Record(request Request, grade runs.Grade) (status Status, err error) {
	if request.Stage == runs.StageSeed {
		if w.film, err = video.Start(w.screen); err != nil {
			return status, err
		}
		w.directory, w.started = request.Directory, time.Now()
		w.record = liveRecord{Version: liveVersion, Task: request.Task, Actions: []runs.Step{}}
	}
	w.proof.advance(grade)
	r := &w.record
	r.Stages, w.latest = append(r.Stages, liveStage{request.Stage, w.elapsed(), NewLiveGrade(grade)}), untouched
	if r.Verdict, r.Reason = w.proof.verdict(), w.proof.breach; r.Verdict == runs.Failed {
		r.FailedStage = &request.Stage
	}
	status = Status{Stage: request.Stage, Verdict: r.Verdict, NextStage: w.proof.next(), FailedStage: r.FailedStage, Reason: r.Reason}
	if r.Verdict == pending {
		return status, nil
	}
	status.Files, err = w.write()
	return status, err
}

func (w *Live) elapsed() int64 { return time.Since(w.started).Milliseconds() }

// log keeps the latest actions of a witness that is under way.
func (w *Live) log(line string) {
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
