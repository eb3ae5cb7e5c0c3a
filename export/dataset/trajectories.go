package dataset

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"path"
	"slices"

	"rea/export/runs"
	"rea/internal/desktop/action"
	"rea/internal/fault"
)

const trajectoriesFile = "trajectories.jsonl"

// A trajectory is a line of trajectories.jsonl: a witness or a measured run, as a model would have played it.
type trajectory struct {
	Task string `json:"task"`
	// Source is "witness" or "run-N".
	Source          string           `json:"source"`
	Split           string           `json:"split"`
	Prompt          string           `json:"prompt"`
	Steps           []trajectoryStep `json:"steps"`
	FinalScreenshot string           `json:"final_screenshot"`
	Reply           string           `json:"reply"`
	Reward          float64          `json:"reward"`
}

type trajectoryStep struct {
	// Screenshot is the screen before the action, as a path in the dataset.
	Screenshot string                 `json:"screenshot"`
	Action     action.AnthropicAction `json:"action"`
}

// A play is a record's part in a trajectory. Its pictures are named as the record names them.
type play struct {
	source       string
	steps        []runs.Step
	final, reply string
	grade        runs.Grade
}

// errNoFrames is for a record that an earlier rea wrote.
var errNoFrames = errors.New("it was recorded without its frames; run it again")

// addTrajectory adds a graded play's line, and copies its frames. One that cannot be told whole is left out, with a warning.
func (d *dataset) addTrajectory(e *entry, p play) error {
	line := trajectory{Task: e.id(), Source: p.source, Prompt: e.Told, Steps: []trajectoryStep{}, Reply: d.respeller.Text(p.reply)}
	if p.grade.Passed || e.Bundle.Manifest.PartialCredit {
		line.Reward = p.grade.Score
	}
	frames := map[string][]byte{}
	frame := func(name string) (string, error) {
		data, err := e.folder.ReadFile(name)
		switch {
		case name == "" || errors.Is(err, fs.ErrNotExist):
			return "", errNoFrames
		case err == nil && http.DetectContentType(data) != "image/png": // A record could name any file of its folder, an agent's log too.
			err = fault.Invalid("%s is not the picture that its record says", e.folder.Path(name)).WithHint("remove it, or run the task again")
		}
		name = path.Join("frames", runs.FrameName(data))
		frames[name] = data
		return name, err
	}
	var err error
	if line.FinalScreenshot, err = frame(p.final); err == nil {
		line.Steps, err = spell(d.steps(p.steps), p.steps, frame)
	}
	if errors.Is(err, errNoFrames) || errors.Is(err, action.ErrUnspoken) {
		d.warn("the %s of task %s has no trajectory: %v", p.source, e.Name, err)
		return nil
	}
	if err != nil {
		return err
	}
	maps.Copy(d.files, frames)
	e.trajectories = append(e.trajectories, line)
	return nil
}

// spell pairs each respelled step's action, as Anthropic's tool emits it, with the recorded step's frame.
func spell(respelled, recorded []runs.Step, frame func(name string) (string, error)) ([]trajectoryStep, error) {
	steps := []trajectoryStep{}
	for i, step := range respelled {
		actions, err := action.Parse([]byte(step.Action))
		if err != nil || len(actions) != 1 {
			return nil, fmt.Errorf("%w: %q", action.ErrUnspoken, step.Action)
		}
		if actions[0].Kind == action.Gap {
			continue
		}
		var spelled trajectoryStep
		if spelled.Action, err = actions[0].Anthropic(); err != nil {
			return nil, err
		}
		if spelled.Screenshot, err = frame(recorded[i].Screenshot); err != nil {
			return nil, err
		}
		steps = append(steps, spelled)
	}
	return steps, nil
}

// Trajectories counts the lines of trajectories.jsonl.
func (d *dataset) Trajectories() (n int) {
	for _, e := range d.Tasks {
		n += len(e.trajectories)
	}
	return n
}

// TrajectorySplits names the splits that have a trajectory. The loader refuses an empty file.
func (d *dataset) TrajectorySplits() []string {
	return slices.DeleteFunc([]string{train, test}, func(split string) bool {
		return !slices.ContainsFunc(d.Tasks, func(e *entry) bool { return e.Split == split && e.trajectories != nil })
	})
}
