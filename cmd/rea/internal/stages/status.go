package stages

import "rea/export/runs"

const pending = "pending"

// Status is where a witness stands after a stage.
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

// advice says how to reach each stage.
var advice = map[string]string{
	Seed:       `Before any input, check with the stage "seed" and a new directory.`,
	AfterEdit:  `Do the task and save, in another way than you captured it if there is one, then check with the stage "after_edit".`,
	NearMiss:   `Make the work plausibly wrong and save, then check with the stage "near_miss".`,
	AfterReset: `Use the action "reset", then check with the stage "after_reset".`,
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
