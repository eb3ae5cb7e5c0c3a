package builder

import (
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"

	"rea/computer/rehearsal"
	"rea/export"
	"rea/export/bundle"
	"rea/export/check"
	"rea/export/runs"
	"rea/export/suite"
	"rea/internal/fault"
	"rea/redact"
)

type editInput struct {
	Bundle  string          `json:"bundle" jsonschema:"The bundle's folder"`
	Action  string          `json:"action" jsonschema:"show (task), update (whole), redraft (task), remove (task), accept or reject (task, and home or run)"`
	Task    string          `json:"task,omitempty" jsonschema:"The task's name; it may be left out where the bundle has one"`
	Whole   json.RawMessage `json:"whole,omitempty" jsonschema:"The whole task, as show gives it, with your changes"`
	Home    string          `json:"home,omitempty" jsonschema:"A folder that stands for a whole home, as an example of right or wrong work"`
	Run     int             `json:"run,omitempty" jsonschema:"The number of a measured run, whose files are the example"`
	Derived []string        `json:"derived,omitempty" jsonschema:"Wanted values that an agent can work out, though the prompt and the seed lack them"`
}

var editActions = map[string]shape{
	"show":    {[]string{"bundle", "action"}, []string{"task"}},
	"update":  {[]string{"bundle", "action", "whole"}, nil},
	"redraft": {[]string{"bundle", "action"}, []string{"task", "derived"}},
	"remove":  {[]string{"bundle", "action", "task"}, nil},
	"accept":  {[]string{"bundle", "action"}, []string{"task", "home", "run", "derived"}},
	"reject":  {[]string{"bundle", "action"}, []string{"task", "home", "run", "derived"}},
}

func (*editInput) refine(schema *jsonschema.Schema) {
	schema.Properties["action"].Enum = enum(slices.Sorted(maps.Keys(editActions))...)
}

type editResult struct {
	Task     check.Task    `json:"task"`
	Drafted  bool          `json:"drafted"`
	Audit    *bundle.Audit `json:"audit"`
	Warnings []string      `json:"warnings,omitempty"`
}

func resultOf(task *bundle.Task) editResult {
	return editResult{task.Task, task.Drafted, task.Audit, task.Warnings}
}

func (s *server) edit(c *call, in editInput) (any, error) {
	if err := editActions[in.Action].admit(in, "", "the action "+in.Action); err != nil {
		return nil, err
	}
	if in.Action == "show" {
		_, task, err := bundleTask{in.Bundle, in.Task}.open()
		if err != nil {
			return nil, err
		}
		return resultOf(task), nil
	}
	task, err := s.editing(c, in.Bundle, func(e *suite.Editor) (*bundle.Task, error) { return in.apply(c, e) })
	if err != nil {
		return nil, err
	}
	if in.Action == "remove" {
		return map[string]string{"removed": task.Name}, nil
	}
	c.next = "If the checks or the prompt changed, prove the task again with replay_build_witness."
	return resultOf(task), nil
}

// openEditor lets a bundle's readers run unasked, in the sandbox, as the other tools do.
func (s *server) openEditor(dir string) (*suite.Editor, error) {
	_, secrets, err := s.secrets.load()
	if err != nil {
		return nil, err
	}
	return suite.Open(dir, suite.Options{RunReaders: true, BuildSecrets: secrets})
}

// editing opens a bundle, changes one of its tasks and saves it.
func (s *server) editing(c *call, dir string, change func(*suite.Editor) (*bundle.Task, error)) (*bundle.Task, error) {
	editor, err := s.openEditor(dir)
	if err != nil {
		return nil, err
	}
	defer editor.Close()
	task, err := change(editor)
	if err != nil {
		return nil, err
	}
	return task, editor.Save(c)
}

func (in editInput) apply(c *call, e *suite.Editor) (*bundle.Task, error) {
	if in.Action == "update" {
		edited, err := check.Parse(in.Whole)
		if err != nil {
			return nil, fault.Invalid("%w", err).At("whole")
		}
		return e.Update(c, edited)
	}
	task, err := namedTask(e.Bundle, in.Task)
	if err != nil {
		return nil, err
	}
	task.Derived = slices.Compact(slices.Sorted(slices.Values(append(task.Derived, in.Derived...))))
	switch in.Action {
	case "remove":
		e.Remove(task)
		return task, nil
	case "redraft":
		return task, e.Redraft(c, task, rehearsal.Computer{})
	}
	home, err := in.example(e.Bundle, task)
	if err == nil {
		_, err = e.Teach(c, task, suite.Example{Right: in.Action == "accept", Home: home})
	}
	return task, err
}

func (in editInput) example(b *bundle.Bundle, task *bundle.Task) (fs.FS, error) {
	if (in.Home == "") == (in.Run == 0) {
		return nil, fault.Invalid("give exactly one of home and run").At("home")
	}
	if in.Run != 0 {
		return runs.Of(b, task).FilesOfRun(in.Run)
	}
	root, err := os.OpenRoot(in.Home)
	if err != nil {
		return nil, fault.Invalid("%w", err).At("home").WithHint("name a folder that stands for the whole home")
	}
	defer root.Close()
	return b.Manifest.Owned(root.FS())
}

type addInput struct {
	computerID
	taskInput
	Bundle  string   `json:"bundle" jsonschema:"The folder of a bundle with the same seed as the capture"`
	Derived []string `json:"derived,omitempty" jsonschema:"As for export_build_environment"`
}

func (s *server) add(m *machine, c *call, in addInput) (any, error) {
	given, err := parseTask(in.Task)
	if err != nil {
		return nil, fault.Invalid("%w", err).At("task")
	}
	t, err := m.stoppedTake()
	if err != nil {
		return nil, err
	}
	options := export.Options{Tasks: []check.Task{given}, Derived: in.Derived, Rehearsal: rehearsal.Computer{}, Progress: c.progress}
	options.Exporter, options.EndCheckpoint, options.NoScreenshots = redact.Local(), in.EndCheckpoint, t.typedSecret
	if _, options.BuildSecrets, err = s.secrets.load(); err != nil {
		return nil, err
	}
	task, err := s.editing(c, in.Bundle, func(e *suite.Editor) (*bundle.Task, error) { return export.Join(c, e.Bundle, t.evidence, options) })
	if err != nil {
		return nil, t.inToolTerms(err)
	}
	c.next = "Prove the task with replay_build_witness and audit_build_task."
	return resultOf(task), nil
}
