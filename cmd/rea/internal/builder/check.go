package builder

import (
	"encoding/json"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"

	"rea/computer/episode"
	"rea/computer/witness"
	"rea/export"
	"rea/export/bundle"
	"rea/export/runs"
	"rea/internal/fault"
)

type checkInput struct {
	computerID
	Task      json.RawMessage `json:"task" jsonschema:"The name of one of the bundle's tasks, or a whole task with checks to try"`
	Stage     string          `json:"stage,omitempty" jsonschema:"seed, after_edit, near_miss, after_reset, in that order"`
	Reply     string          `json:"reply,omitempty" jsonschema:"The agent's last message, for a question or a task that cannot be done: ANSWER: 3, or INFEASIBLE"`
	Directory string          `json:"directory,omitempty" jsonschema:"With stage seed: a new folder, outside the bundle, for witness.json and the recording"`
}

func (*checkInput) refine(schema *jsonschema.Schema) {
	schema.Properties["task"].Type, schema.Properties["task"].Types = "", []string{"string", "object"}
	schema.Properties["stage"].Enum = enum(witness.LiveStages...)
}

type checkResult struct {
	witness.LiveGrade
	// Witness is null for a grading that is no stage.
	Witness *witness.Status `json:"witness"`
}

func (m *machine) check(c *call, in checkInput) (any, error) {
	if !m.atBundle() {
		return nil, fault.Invalid("only a bundle's own application can be graded, and not during a capture").
			WithHint(`stop and export the capture, then call start_build_computer with {"kind": "bundle", "path": DIRECTORY}`)
	}
	task, err := m.taskOf(in.Task)
	if err != nil {
		return nil, err
	}
	step := witness.Request{Stage: in.Stage, Task: runs.Stamp{Name: task.Name, SHA256: task.Hash()}, Directory: in.Directory}
	if err := m.witness.Admit(step); err != nil {
		return nil, err
	}
	c.progress("waiting for the files to settle")
	grade, err := m.grade(c, task, in.Reply)
	if err != nil || in.Stage == "" {
		return checkResult{LiveGrade: witness.NewLiveGrade(grade)}, err
	}
	status, err := m.witness.Record(step, grade)
	c.next = status.Advice()
	return checkResult{witness.NewLiveGrade(grade), &status}, err
}

// taskOf finds a task by its name, or reads a whole one. That takes its settle rule from its namesake.
func (m *machine) taskOf(field json.RawMessage) (*bundle.Task, error) {
	var name string
	if json.Unmarshal(field, &name) == nil {
		return namedTask(m.bundle, name)
	}
	given, err := parseTask(field)
	if err != nil {
		return nil, err
	}
	if len(given.Checks) == 0 {
		return namedTask(m.bundle, given.Name)
	}
	task := bundle.Task{TaskRecord: bundle.TaskRecord{Settle: export.UntimedSettle()}}
	if namesake, err := m.bundle.Task(given.Name); err == nil {
		task = *namesake
	}
	task.Task = given
	return &task, nil
}

func (m *machine) grade(c *call, task *bundle.Task, reply string) (runs.Grade, error) {
	prepared, err := episode.Prepare(c, m.bundle, task)
	if err != nil {
		return runs.Grade{}, err
	}
	outcome, err := episode.Begin(m.computer, prepared, episode.Options{}).Inspect(c, reply, task.Settle)
	if err != nil || !m.typedSecret {
		return outcome.Grade(), err
	}
	name, err := m.secrets.heldIn(outcome.Files)
	if name != "" {
		c.notes.add(name + " holds a typed secret, so the results say only what is wanted")
		outcome.Results = slices.Clone(outcome.Results)
		for i := range task.Checks {
			outcome.Results[i].Description = task.Checks[i].Describe()
		}
	}
	return outcome.Grade(), err
}
