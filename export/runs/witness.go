package runs

import (
	"time"

	"rea/export/check"
	"rea/internal/parse/jsonfile"
)

// A witness's verdicts.
const (
	Held   = "held"
	Failed = "failed"
)

// A witness's stages, in order.
const (
	StageSeed       = "seed"        // the checks must fail
	StageReplay     = "replay"      // every step must be carried out
	StageAfterEdit  = "after_edit"  // the checks must pass
	StageAfterReset = "after_reset" // every result must be as at the seed
)

// A Witness is the record of one replay of a task's demonstration.
type Witness struct {
	Version int    `json:"format_version"`
	Verdict string `json:"verdict"`
	Task    Stamp  `json:"task"`

	// These are set when the verdict is Failed.
	FailedStage string `json:"failed_stage,omitempty"`
	FailedStep  *Step  `json:"failed_step,omitempty"`
	Reason      string `json:"reason,omitempty"`
	Screenshot  string `json:"screenshot,omitempty"`
	// Drift says how the files that the application saved differ from the demonstration's.
	Drift []string `json:"drift,omitempty"`

	Computer   Computer  `json:"computer"`
	Scripted   bool      `json:"from_script"` // hand-written actions, not the recorded ones
	Restarts   int       `json:"restarts"`    // to get the first screen that the demonstration had
	StartedAt  time.Time `json:"started_at"`
	DurationMS int64     `json:"duration_ms"`
	Stages     []Stage   `json:"stages"`
	Steps      []Step    `json:"steps"`
	Video      string    `json:"video,omitempty"`
	Preview    string    `json:"preview,omitempty"`
	// FinalScreenshot is the screen after the last step, and Reply the last message that was graded with the files.
	FinalScreenshot string `json:"final_screenshot,omitempty"`
	Reply           string `json:"reply,omitempty"`
	// SavedLate says that the application saved after the task's lag, so episodes wait for the whole hold.
	SavedLate bool `json:"saved_late,omitempty"`
}

// A Stage is one grading of the computer's files.
type Stage struct {
	Name string `json:"stage"`
	Grade
}

// A Grade is the checks' verdict on a computer's files.
type Grade struct {
	Passed  bool           `json:"passed"`
	Score   float64        `json:"score"`
	Checks  []check.Result `json:"checks"`
	Settled bool           `json:"settled"` // false if the files were still changing
}

// NewGrade records a verdict.
func NewGrade(v check.Verdict, settled bool) Grade {
	return Grade{Passed: v.Passed, Score: v.Score, Checks: v.Results, Settled: settled}
}

// A Step is one action of a witness or an agent.
type Step struct {
	Number int    `json:"number"` // from 1
	Action string `json:"action"` // as a line of a script
	AtMS   int64  `json:"at_ms"`  // its place in the video
	// Screenshot is the screen before the action.
	Screenshot string `json:"screenshot,omitempty"`
}

// WriteWitness stamps a witness and writes it with its media, in place of the last one.
func (f Folder) WriteWitness(w *Witness, media Media) (err error) {
	const video, preview, screenshot = "witness.mp4", "witness.gif", "witness-failed.png"
	files, final := media.nameFrames(witnessFrames, w.Steps)
	add := func(name string, data []byte) string {
		if data == nil {
			return ""
		}
		files[name] = data
		return name
	}
	w.Video, w.Preview, w.Screenshot = add(video, media.Video), add(preview, media.Preview), add(screenshot, media.Screenshot)
	w.Version, w.Task, w.FinalScreenshot = formatVersion, f.Stamp(), final
	if files[witnessFile], err = jsonfile.Format(w, "  "); err != nil {
		return err
	}
	return f.replace(files, video, preview, screenshot, witnessFrames, witnessFile)
}
