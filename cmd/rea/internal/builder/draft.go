package builder

import (
	"cmp"
	"io/fs"
	"slices"

	"rea/export"
	"rea/export/check"
	"rea/internal/fault"
)

type draftInput struct {
	computerID
	Prompt        string   `json:"prompt" jsonschema:"What an agent will be told. It must name every value that the checks want"`
	Name          string   `json:"name,omitempty" jsonschema:"The task's name, in lower case with hyphens"`
	EndCheckpoint string   `json:"end_checkpoint,omitempty" jsonschema:"By default end-NAME, or else end"`
	Answer        []string `json:"answer,omitempty" jsonschema:"For a question: the right answer, in each of its spellings"`
	Infeasible    bool     `json:"infeasible,omitempty" jsonschema:"The task cannot be done, and an agent must say so"`
	Withhold      []string `json:"withhold,omitempty" jsonschema:"As for export_build_environment"`
}

func (m *machine) draft(c *call, in draftInput) (any, error) {
	if _, err := m.stoppedTake(); err != nil {
		return nil, err
	}
	selection := export.Selection{EndCheckpoint: in.EndCheckpoint, WithholdPaths: in.Withhold}
	described, err := m.describe(c, selection, check.Task{Name: cmp.Or(in.Name, export.DefaultTaskName), Prompt: in.Prompt, Answers: in.Answer, Infeasible: in.Infeasible})
	c.next = "Read the notes. To keep these checks, export the task with only its name and prompt; to change them, export it with your own checks."
	return described, err
}

// A drafted is a description cut down for an agent, who pays for each line that it reads.
type drafted struct {
	*export.Description
	// InWords says what each check wants, by its id.
	InWords map[string]string `json:"checks_in_words"`
}

func abridge(d *export.Description) *drafted {
	const mostUngraded = 3
	for i := range d.Files {
		file, ungraded := &d.Files[i], 0
		file.Values = slices.DeleteFunc(file.Values, func(value export.DescribedValue) bool {
			if value.Note != "" {
				ungraded++
			}
			return value.Note != "" && ungraded > mostUngraded
		})
		file.ValuesCut = file.ValuesCut || ungraded > mostUngraded
	}
	words := map[string]string{}
	for _, c := range d.Task.Checks {
		words[c.ID] = c.Describe()
	}
	return &drafted{d, words}
}

func (m *machine) describe(c *call, selection export.Selection, task check.Task) (*drafted, error) {
	t := m.take
	if t.typedSecret {
		if err := m.refuseSecret(selection, task); err != nil {
			return nil, t.inToolTerms(err)
		}
	}
	described, err := export.Describe(c, t.evidence, selection, task)
	if err != nil {
		return nil, t.inToolTerms(err)
	}
	return abridge(described), nil
}

// refuseSecret keeps a draft from quoting a file in which the application has saved a secret.
func (m *machine) refuseSecret(selection export.Selection, given check.Task) error {
	plan, err := export.NewPlan(m.take.evidence, selection)
	if err != nil {
		return err
	}
	task, err := plan.Demonstration(given, "")
	if err != nil {
		return err
	}
	for _, files := range []fs.FS{plan.Bundle.Seed, task.End} {
		name, err := m.secrets.heldIn(files)
		if err != nil {
			return err
		}
		if name != "" {
			return fault.Invalid("%s holds a typed secret, so nothing of it is shown", name).WithHint("name that file in withhold")
		}
	}
	return nil
}
