package measure

import (
	"bytes"
	"context"
	"encoding/json"
	"os/exec"

	"rea/export/check"
	"rea/export/runs"
)

// An instance is the part of agentenv's record of a run that we read.
type instance struct {
	Metadata struct {
		Verifications map[string]struct {
			Score   float64
			Results []struct {
				check.Result
				Settled bool
			}
		}
	}
	// Responses hold the agent's own account, if it gave one as structured output.
	Responses []struct {
		Output json.RawMessage `json:"structured_output"`
	} `json:"prompt_responses"`
}

// readInstance asks agent-env for its record of a run. That adds detail only, so any failure gives none.
func readInstance(ctx context.Context, id string) instance {
	var record instance
	output, _ := exec.CommandContext(ctx, agentenv, "task", "get-instance", "--id", id).Output()
	_, text, _ := bytes.Cut(output, []byte("\nContext: "))
	_ = json.Unmarshal(text, &record)
	return record
}

func (i instance) grade(passed bool) runs.Grade {
	grade := runs.Grade{Passed: passed, Checks: []check.Result{}}
	for _, verification := range i.Metadata.Verifications {
		grade.Score = verification.Score
		for _, row := range verification.Results {
			grade.Checks, grade.Settled = append(grade.Checks, row.Result), row.Settled
		}
	}
	if passed {
		grade.Score = 1
	}
	return grade
}

func (i instance) usage() (turns *int, cost *float64) {
	if len(i.Responses) == 0 {
		return nil, nil
	}
	return reported(i.Responses[len(i.Responses)-1].Output)
}
