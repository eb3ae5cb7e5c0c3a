package dataset

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"path"
	"slices"

	"rea/export/bundle"
	"rea/export/check"
	"rea/export/runs"
	"rea/internal/fault"
)

// An entry is a task in a dataset. Its records name media by their place in the dataset.
type entry struct {
	*bundle.Task
	Bundle *member
	// Told is the prompt as an agent gets it, with any closing instruction.
	Told string
	// Witness and Results are nil unless they were run on the task as it is now.
	Witness *runs.Witness
	Results *runs.Results

	// Split is train or test.
	Split string

	trajectories []trajectory
	folder       runs.Folder
	prefix       string // of its files in media/
}

func (d *dataset) entry(m *member, task *bundle.Task, prefix string) (*entry, error) {
	e := &entry{Task: task, Bundle: m, Told: d.prompt(task), folder: runs.Of(m.Bundle, task), prefix: prefix}
	return e, cmp.Or(d.addWitness(e), d.addResults(e))
}

func (d *dataset) addWitness(e *entry) error {
	w, err := e.folder.Witness()
	switch {
	case err != nil:
		return err
	case w == nil:
		d.warn("task %s has no witness; `rea witness` makes one", e.Name)
		return nil
	case w.Task.Stale(e.Hash()):
		d.warn("task %s has changed since its witness, which was left out; run `rea witness` again", e.Name)
		return nil
	case w.Verdict != runs.Held:
		d.warn("the witness of task %s failed, and the card says so", e.Name)
	}
	e.Witness = &runs.Witness{
		Version: w.Version, Verdict: w.Verdict, Task: w.Task, FailedStage: w.FailedStage, Computer: w.Computer,
		Scripted: w.Scripted, StartedAt: w.StartedAt, DurationMS: w.DurationMS, Steps: d.steps(w.Steps),
	}
	for _, stage := range w.Stages {
		e.Witness.Stages = append(e.Witness.Stages, runs.Stage{Name: stage.Name, Grade: d.grade(stage.Grade)})
	}
	e.Witness.Video, e.Witness.Preview, err = d.addMedia(e, "witness", w.Video, w.Preview)
	if err != nil || w.Verdict != runs.Held {
		return err
	}
	edited := slices.IndexFunc(w.Stages, func(stage runs.Stage) bool { return stage.Name == runs.StageAfterEdit })
	if edited < 0 {
		return nil
	}
	return d.addTrajectory(e, play{"witness", w.Steps, w.FinalScreenshot, w.Reply, w.Stages[edited].Grade})
}

// addResults copies only the fields that are meant for strangers. A run's log,
// its end files, why it broke and its command's digest may all be private.
func (d *dataset) addResults(e *entry) error {
	r, err := e.folder.Results()
	if r == nil {
		return err
	}
	if r.Task.Stale(e.Hash()) || r.Prompt != e.Prompt {
		d.warn("task %s has changed since it was measured, and its runs were left out; run `rea measure` again", e.Name)
		return nil
	}
	e.Results = &runs.Results{
		Computer: r.Computer,
		Agent:    runs.Agent{Name: d.respeller.Text(r.Agent.Name), Model: d.respeller.Text(r.Agent.Model), Scripted: r.Agent.Scripted},
	}
	for _, run := range r.Runs {
		if run.Stale {
			continue
		}
		kept := runs.Run{
			Number: run.Number, Outcome: run.Outcome, Grade: d.grade(run.Grade), StartedAt: run.StartedAt,
			DurationMS: run.DurationMS, Steps: d.steps(run.Steps), Turns: run.Turns, CostUSD: run.CostUSD,
		}
		if kept.Video, kept.Preview, err = d.addMedia(e, fmt.Sprint("run-", run.Number), run.Video, run.Preview); err != nil {
			return err
		}
		e.Results.Runs = append(e.Results.Runs, kept)
		if !run.Counts() {
			continue
		}
		if err := d.addTrajectory(e, play{fmt.Sprint("run-", run.Number), run.Steps, run.Screenshot, run.Reply, run.Grade}); err != nil {
			return err
		}
	}
	e.Results.Tally()
	return nil
}

// steps are respelled, since an agent runs on the user's machine and may type what it saw there.
func (d *dataset) steps(steps []runs.Step) []runs.Step {
	respelled := make([]runs.Step, len(steps))
	for i, step := range steps {
		step.Action, step.Screenshot = d.respeller.Text(step.Action), "" // The frames go with the trajectories.
		respelled[i] = step
	}
	return respelled
}

func (d *dataset) grade(g runs.Grade) runs.Grade {
	g.Checks = append([]check.Result{}, g.Checks...)
	for i := range g.Checks {
		g.Checks[i].Description = d.respeller.Text(g.Checks[i].Description)
	}
	return g
}

// addMedia copies a recording and its preview into media/, and returns their new names.
func (d *dataset) addMedia(e *entry, stem, video, preview string) (newVideo, newPreview string, err error) {
	if newVideo, err = d.addMedium(e, video, stem+".mp4", "video/mp4"); err != nil {
		return "", "", err
	}
	newPreview, err = d.addMedium(e, preview, stem+".gif", "image/gif")
	return newVideo, newPreview, err
}

func (d *dataset) addMedium(e *entry, from, to, kind string) (string, error) {
	if from == "" {
		return "", nil
	}
	data, err := e.folder.ReadFile(from)
	if errors.Is(err, fs.ErrNotExist) {
		d.warn("%s is missing, and was left out", e.folder.Path(from))
		return "", nil
	}
	if err != nil {
		return "", err
	}
	// A record could name any file of its folder, an agent's log too.
	if http.DetectContentType(data) != kind {
		return "", fault.Invalid("%s is not the %s that its record says", e.folder.Path(from), kind).WithHint("remove it, or run the task again")
	}
	name := path.Join("media", e.prefix+to)
	d.files[name] = data
	return name, nil
}

// IsGoal reports whether a check fails on the seed.
func (e *entry) IsGoal(id string) bool { return slices.Contains(e.FailingOnSeed, id) }

// Picture is the best picture of the task that the dataset has, if it has any.
func (e *entry) Picture() string {
	switch {
	case e.Witness != nil && e.Witness.Preview != "":
		return e.Witness.Preview
	case e.After != nil:
		return path.Join(e.Bundle.Folder, "witness", e.Name, "after.png")
	}
	return ""
}
