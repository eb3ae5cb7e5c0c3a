package export

import (
	"context"
	"io/fs"

	"rea/evidence"
	"rea/evidence/role"
	"rea/export/check"
	"rea/export/draft"
	"rea/internal/fault"
	"rea/internal/format"
)

// A Description is what a demonstration changed, and the task drafted from it.
type Description struct {
	Application struct {
		Environment string `json:"environment"`
		Title       string `json:"title"`
		WindowClass string `json:"window_class"`
	} `json:"application"`
	OwnedPaths  []string `json:"owned_paths"`
	Checkpoints struct {
		Baseline string `json:"baseline"`
		Final    string `json:"final"`
	} `json:"checkpoints"`
	// Files groups Changes by file.
	Files   []DescribedFile `json:"files"`
	Changes []draft.Change  `json:"-"`
	// Task has no checks where the demonstration gives nothing to check; the last note then says why.
	Task check.Task `json:"task"`
	// Guards are those of the task's checks that pass on the seed.
	Guards []check.Check `json:"guards"`
	Notes  []draft.Note  `json:"notes"`
}

// A DescribedFile is one file's change.
type DescribedFile struct {
	File string    `json:"file"`
	Role role.Role `json:"role"`
	// Baseline and Final are the digests of its bytes, or nil where it is absent.
	Baseline *evidence.ID `json:"baseline"`
	Final    *evidence.ID `json:"final"`
	// Change is created, modified or deleted.
	Change    string           `json:"change"`
	Values    []DescribedValue `json:"values"`
	ValuesCut bool             `json:"values_cut"`
}

// A DescribedValue is one change within a file. Its Pointer is a path in the file's content.
type DescribedValue struct {
	Pointer string `json:"pointer"`
	Kind    string `json:"kind"`
	Before  string `json:"before"`
	After   string `json:"after"`
	Note    string `json:"note,omitempty"`
}

const mostDescribedValues = 100

// Describe drafts the task of a capture. Of the given task it uses all but the checks. The prompt may be empty.
func Describe(ctx context.Context, c *evidence.Capture, selection Selection, given check.Task) (*Description, error) {
	plan, err := NewPlan(c, selection)
	if err != nil {
		return nil, err
	}
	task, err := plan.Demonstration(given, "")
	if err != nil {
		return nil, err
	}
	ctx = format.Remember(ctx, plan.Bundle.Seed)
	drafted, err := draft.Write(ctx, draftInput(plan.Bundle, task))
	if drafted == nil {
		return nil, err
	}
	manifest := plan.Bundle.Manifest
	d := &Description{
		OwnedPaths: manifest.Paths, Changes: drafted.Changes, Task: drafted.Task,
		Guards: []check.Check{}, Notes: append([]draft.Note{}, drafted.Notes...),
	}
	d.Application.Environment, d.Application.Title = manifest.Name, manifest.Application.Title
	d.Application.WindowClass = manifest.Launch.Window.Class
	d.Checkpoints.Baseline, d.Checkpoints.Final = manifest.Seed.Checkpoint, task.EndCheckpoint
	d.Files = describeFiles(c, drafted.Changes, plan.Bundle.Seed, task.End)
	if err != nil {
		d.Task.Checks, d.Task.Answers, d.Task.Infeasible = []check.Check{}, nil, false
		d.Notes = append(d.Notes, draft.Note{Code: "nothing_to_check", Message: err.Error() + "; " + fault.Of(err).Hint})
		return d, nil
	}
	grader, err := check.NewGrader(ctx, d.Task, plan.Bundle.Seed, plan.Bundle.Grading(task))
	if err != nil {
		return nil, err
	}
	for i, result := range grader.Seed().Results[:len(d.Task.Checks)] {
		if result.Result {
			d.Guards = append(d.Guards, d.Task.Checks[i])
		}
	}
	return d, nil
}

func describeFiles(c *evidence.Capture, changes []draft.Change, seed, end fs.FS) []DescribedFile {
	roles := map[string]role.Role{}
	for _, file := range role.Of(c) {
		roles[file.Name] = file.Role
	}
	files := []DescribedFile{}
	for _, change := range changes {
		if len(files) == 0 || files[len(files)-1].File != change.File {
			files = append(files, describeFile(change.File, roles[change.File], seed, end))
		}
		switch file := &files[len(files)-1]; {
		case change.Place == "":
		case len(file.Values) == mostDescribedValues:
			file.ValuesCut = true
		default:
			file.Values = append(file.Values, DescribedValue{change.Place, change.Kind, change.Before, change.After, change.Note})
		}
	}
	return files
}

func describeFile(name string, itsRole role.Role, seed, end fs.FS) DescribedFile {
	digest := func(home fs.FS) *evidence.ID {
		data, err := fs.ReadFile(home, name)
		if err != nil {
			return nil
		}
		return new(evidence.Hash(data))
	}
	file := DescribedFile{File: name, Role: itsRole, Baseline: digest(seed), Final: digest(end), Change: "modified", Values: []DescribedValue{}}
	switch {
	case file.Baseline == nil:
		file.Change = "created"
	case file.Final == nil:
		file.Change = "deleted"
	}
	return file
}
