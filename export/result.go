package export

import (
	"cmp"
	"fmt"
	"slices"

	"rea/export/bundle"
)

// Result is what an export wrote. Files are named as in [bundle.Privacy].
type Result struct {
	Directory        string      `json:"directory"`
	Environment      string      `json:"environment"`
	FrameworkVersion string      `json:"framework_version"`
	Checkpoints      Checkpoints `json:"checkpoints"`
	Paths            []string    `json:"paths"`
	DconfGroups      []string    `json:"dconf_groups"`
	// Files are all of the bundle's, by their paths in it.
	Files       []string `json:"files"`
	Limitations []string `json:"limitations"`

	SeedFiles []string `json:"seed_files"`
	// UnseededFiles were left out: owned ones such as locks, and unowned ones that changed.
	UnseededFiles     []string `json:"unseeded_files"`
	ScrubbedFiles     []string `json:"scrubbed_files"`
	RecompressedFiles []string `json:"recompressed_files"`
	UnscrubbedFiles   []string `json:"unscrubbed_files"`
	WithheldFiles     []string `json:"withheld_files"`
	ConsentedFiles    []string `json:"consented_files"`
	UnscannedFiles    []string `json:"unscanned_files"`

	// WithheldVariables gives the environment variable of each withheld file.
	WithheldVariables map[string]string `json:"withheld_variables"`
	Secrets           []bundle.Finding  `json:"secret_findings"`
	PersonalData      []bundle.Finding  `json:"personal_data"`

	Tasks []TaskResult `json:"tasks"`
	// Warnings are all that the user should look at before sharing the bundle, the tasks' among them.
	Warnings []string `json:"warnings"`
}

// Checkpoints are those of the seed and of the default end.
type Checkpoints struct {
	Seed string `json:"seed"`
	End  string `json:"end"`
}

// TaskResult is one proven task.
type TaskResult struct {
	Name string `json:"name"`
	// Checks counts the checks, with the one on a reply; FailingOnSeed and FailingOnNear hold their ids.
	Checks         int           `json:"checks"`
	EndCheckpoint  string        `json:"end_checkpoint"`
	FailingOnSeed  []string      `json:"failing_on_seed"`
	NearCheckpoint *string       `json:"near_checkpoint"`
	FailingOnNear  []string      `json:"failing_on_near"`
	Drafted        bool          `json:"drafted"`
	Settle         bundle.Settle `json:"settle"`
	Audit          *bundle.Audit `json:"audit"`
	Warnings       []string      `json:"warnings"`
}

func (p *Plan) result(dir string, files []string) *Result {
	m := p.manifest()
	privacy := m.Privacy
	omitted := func(o bundle.Omission) string { return o.File }
	respelled := func(r bundle.Respelling) string { return r.File }
	repacked := slices.DeleteFunc(slices.Clone(privacy.Respelled), func(r bundle.Respelling) bool { return !r.Repacked })
	r := &Result{
		Directory: dir, Environment: m.Name, FrameworkVersion: bundle.FrameworkVersion,
		Checkpoints: Checkpoints{m.Seed.Checkpoint, cmp.Or(p.selection.EndCheckpoint, p.capture.End())},
		Paths:       m.Paths, DconfGroups: listed(m.DconfGroups), Files: files, Limitations: listed(m.Limitations),

		SeedFiles:         listed(p.seed.Names()),
		UnseededFiles:     fileNames(slices.Concat(m.Seed.Unseeded, m.Seed.Unowned, p.undisclosed), omitted),
		ScrubbedFiles:     fileNames(privacy.Respelled, respelled),
		RecompressedFiles: fileNames(repacked, respelled),
		UnscrubbedFiles:   fileNames(privacy.Unscrubbed, omitted),
		WithheldFiles:     fileNames(privacy.Withheld, func(w bundle.Withheld) string { return w.File }),
		ConsentedFiles:    listed(privacy.Consented),
		UnscannedFiles:    listed(privacy.Unscanned),

		WithheldVariables: map[string]string{},
		Secrets:           listed(privacy.Secrets),
		PersonalData:      listed(privacy.Personal),
		Tasks:             []TaskResult{},
		Warnings:          p.warnings(),
	}
	for _, withheld := range privacy.Withheld {
		r.WithheldVariables[withheld.File] = withheld.Variable
	}
	for _, task := range p.Bundle.Tasks {
		r.Tasks = append(r.Tasks, taskResult(task))
	}
	return r
}

func taskResult(task *bundle.Task) TaskResult {
	r := TaskResult{
		Name: task.Name, Checks: task.CheckCount(), Drafted: task.Drafted, Settle: task.Settle, Audit: task.Audit,
		EndCheckpoint: task.EndCheckpoint, FailingOnSeed: task.FailingOnSeed, FailingOnNear: listed(task.FailingOnNear),
		Warnings: listed(task.Warnings),
	}
	if task.NearCheckpoint != "" {
		r.NearCheckpoint = &task.NearCheckpoint
	}
	return r
}

func (p *Plan) warnings() []string {
	warnings := listed(p.warned)
	add := func(format string, args ...any) { warnings = append(warnings, fmt.Sprintf(format, args...)) }
	privacy := p.manifest().Privacy
	for _, f := range privacy.Secrets {
		if !f.Allowed {
			add("%s may hold a secret (%s, id %s)", f.File, f.Kind, f.ID)
		}
	}
	for _, leftover := range privacy.Unscrubbed {
		add("%s was not respelled: %s", leftover.File, leftover.Reason)
	}
	for _, task := range p.Bundle.Tasks {
		for _, warning := range task.Warnings {
			add("task %s: %s", task.Name, warning)
		}
	}
	return warnings
}

// listed makes a missing list an empty one in JSON.
func listed[T any](items []T) []T { return append([]T{}, items...) }

func fileNames[T any](items []T, name func(T) string) []string {
	names := []string{}
	for _, item := range items {
		names = append(names, name(item))
	}
	slices.Sort(names)
	return slices.Compact(names)
}
