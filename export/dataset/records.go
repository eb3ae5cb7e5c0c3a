package dataset

import (
	"rea/export/runs"
	"rea/internal/parse/jsonfile"
)

// formatVersion is the version of results.json and of each line of tasks.jsonl.
const formatVersion = 1

// taskLine is a line of tasks.jsonl. It is flat and has every key on every
// line, so that the file loads as a table.
type taskLine struct {
	Version int    `json:"format_version"`
	ID      string `json:"id"`
	Task    string `json:"task"`
	// Parent is the demonstrated task: this one, or the one that it is a variant of.
	Parent      string   `json:"parent"`
	Split       string   `json:"split"`
	Bundle      string   `json:"bundle"`
	Environment string   `json:"environment"`
	Application string   `json:"application"`
	Prompt      string   `json:"prompt"`
	Checks      []string `json:"checks"`
	SHA256      string   `json:"sha256"`
	Witness     string   `json:"witness"`
	Video       string   `json:"witness_video"`
	Agent       string   `json:"agent"`
	Counted     int      `json:"runs_counted"`
	Passed      int      `json:"runs_passed"`
}

// results is results.json.
type results struct {
	Version int          `json:"format_version"`
	Tasks   []taskResult `json:"tasks"`
	Runs    []runResult  `json:"runs"`
}

type taskResult struct {
	ID        string         `json:"id"`
	Task      string         `json:"task"`
	Witness   *runs.Witness  `json:"witness"`
	Agent     *runs.Agent    `json:"agent"`
	Computer  *runs.Computer `json:"computer"`
	Counted   int            `json:"runs_counted"`
	Passed    int            `json:"runs_passed"`
	SolveRate *float64       `json:"solve_rate"`
	Interval  *[2]float64    `json:"interval_95"`
}

type runResult struct {
	ID      string `json:"id"`
	Task    string `json:"task"`
	Counted bool   `json:"counted"`
	runs.Run
	// These are null, not missing, where the agent did not report them.
	Turns   *int     `json:"turns"`
	CostUSD *float64 `json:"cost_usd"`
}

func (e *entry) id() string { return e.Bundle.Name + "/" + e.Name }

func (e *entry) line() taskLine {
	line := taskLine{
		Version: formatVersion, ID: e.id(), Task: e.Name, Parent: e.Family(), Split: e.Split, Bundle: e.Bundle.Folder, Environment: e.Bundle.Manifest.Name,
		Application: e.Bundle.Title, Prompt: e.Told, SHA256: e.Hash(), Witness: "not run",
	}
	for _, c := range e.Checks {
		line.Checks = append(line.Checks, c.Describe())
	}
	if e.WantsReply() {
		line.Checks = append(line.Checks, e.DescribeReply())
	}
	if w := e.Witness; w != nil {
		line.Witness, line.Video = w.Verdict, w.Video
	}
	if r := e.Results; r != nil {
		line.Agent, line.Counted, line.Passed = r.Agent.String(), r.Counted, r.Passed
	}
	return line
}

func (all *results) add(e *entry) {
	task := taskResult{ID: e.id(), Task: e.Name, Witness: e.Witness}
	if r := e.Results; r != nil {
		task.Agent, task.Computer, task.Interval = &r.Agent, &r.Computer, &r.Interval
		task.Counted, task.Passed, task.SolveRate = r.Counted, r.Passed, r.SolveRate
		for _, run := range r.Runs {
			all.Runs = append(all.Runs, runResult{e.id(), e.Name, run.Counts(), run, run.Turns, run.CostUSD})
		}
	}
	all.Tasks = append(all.Tasks, task)
}

func (d *dataset) writeRecords() error {
	all := results{Version: formatVersion, Runs: []runResult{}}
	d.files[trajectoriesFile] = []byte{}
	for _, e := range d.Tasks {
		all.add(e)
		if err := d.appendLine("tasks.jsonl", e.Split, e.line()); err != nil {
			return err
		}
		for _, line := range e.trajectories {
			line.Split = e.Split
			if err := d.appendLine(trajectoriesFile, e.Split, line); err != nil {
				return err
			}
		}
	}
	return d.appendJSON("results.json", all, "  ")
}

func (d *dataset) appendJSON(name string, value any, indent string) error {
	text, err := jsonfile.Format(value, indent)
	d.files[name] = append(d.files[name], text...)
	return err
}
