package witness

import (
	"encoding/json"
	"os"
	"path/filepath"

	"rea/evidence"
	"rea/export/runs"
	"rea/internal/files/atomicfs"
	"rea/internal/files/memfs"
)

const (
	liveVersion   = 1
	recordFile    = "witness.json"
	recordingFile = "recording/0000.mp4"
)

// liveRecord is the result in witness.json.
type liveRecord struct {
	Version        int         `json:"format_version"`
	Verdict        string      `json:"verdict"`
	FailedStage    *string     `json:"failed_stage"`
	Reason         string      `json:"reason,omitempty"`
	Task           runs.Stamp  `json:"task"`
	Stages         []liveStage `json:"stages"`
	Actions        []runs.Step `json:"actions"`
	ActionsDropped int         `json:"actions_dropped"`
	// Recording lists the video's files. It is empty if a secret was typed.
	Recording []string `json:"recording"`
}

type liveStage struct {
	Name string `json:"stage"`
	AtMS int64  `json:"at_ms"`
	LiveGrade
}

// A LiveGrade is a grade as the agent is told it.
type LiveGrade struct {
	Passed bool `json:"passed"`
	// Failed holds the ids of the checks that did not pass.
	Failed  []string     `json:"failed"`
	Results []liveResult `json:"results"`
	// Settled is false if the files were still changing.
	Settled bool `json:"settled"`
	// ReadCut is for a computer that is read over a network. A local read is never cut.
	ReadCut bool `json:"read_cut"`
}

type liveResult struct {
	ID          string `json:"id"`
	Passed      bool   `json:"passed"`
	Description string `json:"description"`
	Undecided   bool   `json:"undecided,omitempty"`
}

// NewLiveGrade spells a grade for the agent.
func NewLiveGrade(grade runs.Grade) LiveGrade {
	live := LiveGrade{Passed: grade.Passed, Failed: []string{}, Settled: grade.Settled}
	for _, r := range grade.Checks {
		live.Results = append(live.Results, liveResult{r.ID, r.Result, r.Description, r.Undecided})
		if !r.Result {
			live.Failed = append(live.Failed, r.ID)
		}
	}
	return live
}

// Status is where a live witness stands after a stage.
type Status struct {
	Stage string `json:"stage"`
	// Verdict is pending, held or failed.
	Verdict     string  `json:"verdict"`
	NextStage   string  `json:"next_stage,omitempty"`
	FailedStage *string `json:"failed_stage,omitempty"`
	Reason      string  `json:"reason,omitempty"`
	// Files were written by the verdict.
	Files []string `json:"files,omitempty"`
}

// Advice says what to do next.
func (s Status) Advice() string {
	switch s.Verdict {
	case runs.Held:
		return "The witness held. Close this computer; review_build_environment writes the page for the user."
	case runs.Failed:
		return "If the checks are at fault, mend them and export again. Another witness needs a new bundle computer and a new directory."
	}
	return advice[s.NextStage]
}

// write makes the witness's folder, whole or not at all, and returns the paths of its files.
func (w *Live) write() (paths []string, err error) {
	defer w.Abandon()
	files := memfs.Files{}
	if w.film != nil {
		if files[recordingFile], err = w.film.Stop(); err != nil {
			return nil, err
		}
	}
	w.record.Recording = append([]string{}, files.Names()...)
	envelope, err := evidence.NewRecord("witness", map[string]string{"task": w.record.Task.Name}, w.record)
	if err != nil {
		return nil, err
	}
	if files[recordFile], err = json.MarshalIndent(envelope, "", "  "); err != nil {
		return nil, err
	}
	for _, name := range files.Names() {
		paths = append(paths, filepath.Join(w.directory, name))
	}
	return paths, atomicfs.CreateDir(w.directory, func(root *os.Root) error { return atomicfs.WriteTree(root, ".", files) })
}
