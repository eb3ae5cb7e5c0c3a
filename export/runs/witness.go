package runs

import (
	"time"

	"rea/export/check"
	"rea/internal/atomicfs"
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
}

// WriteWitness stamps a witness and writes it with its media, in place of the last one.
func (f Folder) WriteWitness(w *Witness, media Media) error {
	root, err := f.open(true)
	if err != nil {
		return err
	}
	defer root.Close()
	// The old record goes first, so that it is never seen beside the new video.
	if err := root.RemoveAll(witnessFile); err != nil {
		return err
	}
	for _, file := range []struct {
		name  string
		data  []byte
		field *string
	}{
		{"witness.mp4", media.Video, &w.Video},
		{"witness.gif", media.Preview, &w.Preview},
		{"witness-failed.png", media.Screenshot, &w.Screenshot},
	} {
		*file.field = ""
		if err = root.RemoveAll(file.name); err == nil && file.data != nil {
			*file.field, err = file.name, atomicfs.WriteFile(f.Path(file.name), file.data, 0o644)
		}
		if err != nil {
			return err
		}
	}
	w.Version, w.Task = formatVersion, f.Stamp()
	return f.writeRecord(witnessFile, w)
}
