package bundle

import "rea/internal/escape"

// FrameworkVersion is the agentenv-framework release that the tests run bundles against.
const FrameworkVersion = "0.9.1364"

const (
	protocolVersion = "0.1.379"
	computerName    = "ubuntu-24.04"
	computerSuite   = "noble"
	driverName      = "reference"
	readySeconds    = 120
	smokeTask       = "smoke"
)

// Command is the launch as agentenv runs it. agentenv starts it in the
// application's folder, so a shell moves to the home and spells the paths for it.
func (l Launch) Command() []string {
	return []string{"sh", "-c", `cd "$HOME" 2>/dev/null; exec ` + escape.ShellInHome(l.Argv, Home)}
}

// A step is one step of an agentenv task. One with no DependsOn waits for all before it.
type step struct {
	ID         string   `json:"id"`
	Type       string   `json:"type"`
	Env        string   `json:"env_id,omitempty"`
	Envs       []string `json:"env_ids,omitempty"`
	Name       string   `json:"name,omitempty"`
	Artifact   string   `json:"file_artifact_id,omitempty"`
	Verifier   string   `json:"verifier_id,omitempty"`
	Aggregator string   `json:"score_aggregator,omitempty"`
	DependsOn  []string `json:"depends_on,omitempty"`
	Prompt     string   `json:"prompt,omitempty"`
}

func (m *Manifest) smokeSteps() []step { return []step{{ID: "env", Type: "deploy_env", Env: m.Name}} }

func (m *Manifest) taskSteps(task *Task, prompt string) []step {
	aggregator := ""
	if m.PartialCredit {
		aggregator = "weighted_average"
	}
	return append(m.smokeSteps(),
		step{ID: "agent", Type: "deploy_agent", Envs: []string{m.Name}},
		step{ID: "record", Type: "start_computer_recording", Env: m.Name, Name: "agent", DependsOn: []string{"env"}},
		step{ID: "task", Type: "prompt_agent", DependsOn: []string{"agent", "record"}, Prompt: prompt},
		step{
			ID: "check", Type: "env_outcome_verifier", Env: m.Name, DependsOn: []string{"task"},
			Artifact: artifactName(task), Verifier: task.Name, Aggregator: aggregator,
		},
		step{ID: "end", Type: "end_computer_recording", Name: "agent", DependsOn: []string{"task"}},
	)
}

func artifactName(task *Task) string { return task.Name + "-check" }
