package stages

import (
	"fmt"
	"slices"

	"rea/export/check"
)

// A Grade is the checks' verdict on a computer's files.
type Grade struct {
	Passed bool `json:"passed"`
	// Failed holds the ids of the checks that did not pass.
	Failed  []string `json:"failed"`
	Results []Result `json:"results"`
	// Settled is false if the files were still changing.
	Settled bool `json:"settled"`
	// ReadCut is for a computer that is read over a network. A local read is never cut.
	ReadCut bool `json:"read_cut"`
}

// A Result is one check's part of a Grade.
type Result struct {
	ID          string `json:"id"`
	Passed      bool   `json:"passed"`
	Description string `json:"description"`
	Undecided   bool   `json:"undecided,omitempty"`
}

// NewGrade records a verdict.
func NewGrade(verdict check.Verdict, settled bool) Grade {
	grade := Grade{Passed: verdict.Passed, Failed: []string{}, Settled: settled}
	for _, r := range verdict.Results {
		grade.Results = append(grade.Results, Result{r.ID, r.Result, r.Description, r.Undecided})
		if !r.Result {
			grade.Failed = append(grade.Failed, r.ID)
		}
	}
	return grade
}

func (g Grade) decidedlyFails() bool {
	return slices.ContainsFunc(g.Results, func(r Result) bool { return !r.Passed && !r.Undecided })
}

// breach says how a grade is not what its stage needs, or is empty.
func breach(stage string, grade, atSeed Grade) string {
	switch {
	case stage == Seed && !grade.decidedlyFails():
		return "no check can be shown to fail before any input, so an agent could do nothing and win"
	case stage == AfterEdit && !grade.Passed:
		return fmt.Sprintf("the checks %q fail after the edit", grade.Failed)
	case stage == NearMiss && !grade.decidedlyFails():
		return "no check can be shown to fail on the near miss"
	case stage == AfterReset:
		for i, now := range grade.Results {
			if first := atSeed.Results[i]; now.Passed != first.Passed || now.Undecided != first.Undecided {
				return fmt.Sprintf("check %q is not as it was at the seed: %s", now.ID, now.Description)
			}
		}
	}
	return ""
}
