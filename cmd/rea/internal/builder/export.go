package builder

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"

	"rea/computer/rehearsal"
	"rea/evidence"
	"rea/export"
	"rea/export/bundle"
	"rea/export/check"
	"rea/export/harbor"
	"rea/internal/fault"
	"rea/redact"
)

type exportInput struct {
	computerID
	Tasks      []taskInput     `json:"tasks,omitempty" jsonschema:"1 to 8 tasks, all from the same seed"`
	Task       json.RawMessage `json:"task,omitempty" jsonschema:"A single task, in place of tasks"`
	Directory  string          `json:"directory" jsonschema:"A new or empty folder for the bundle"`
	Name       string          `json:"name,omitempty" jsonschema:"The environment's name; by default the application's"`
	Withhold   []string        `json:"withhold,omitempty" jsonschema:"Paths in the home to keep out of the bundle, beside those written from pre-sign-in to post-sign-in"`
	SeedSignIn bool            `json:"seed_sign_in,omitempty" jsonschema:"Seed the withheld files after all. Needs a seed_sign_in consent"`

	PartialCredit bool     `json:"partial_credit,omitempty" jsonschema:"Reward the share of a task's parts that are done, not only all or nothing"`
	Derived       []string `json:"derived,omitempty" jsonschema:"Wanted values that an agent can work out, though the prompt and the seed lack them, such as a translation"`
	Strict        bool     `json:"strict,omitempty" jsonschema:"Refuse hand-written checks that the audit can fool"`
	SyntheticSeed bool     `json:"synthetic_seed,omitempty" jsonschema:"Label the starting files as made up"`
	Omit          []string `json:"omit,omitempty" jsonschema:"Paths in the home to leave out of the seed and the witness"`
	Redact        []string `json:"redact,omitempty" jsonschema:"Values to respell everywhere, each as OLD=NEW"`
	Target        string   `json:"target,omitempty" jsonschema:"agentenv (the default) or harbor. The other tools open only the former"`
}

type taskInput struct {
	Task          json.RawMessage `json:"task" jsonschema:"{name, prompt, answer?, infeasible?} to have the checks drafted, or a whole task: {name, prompt, checks, readers?}"`
	EndCheckpoint string          `json:"end_checkpoint,omitempty" jsonschema:"By default end-NAME, or else end"`
}

func (*exportInput) refine(schema *jsonschema.Schema) {
	schema.Properties["tasks"].MinItems, schema.Properties["tasks"].MaxItems = new(1), new(8)
	schema.Properties["directory"].MinLength = new(1)
	schema.Properties["target"].Enum = enum("agentenv", "harbor")
}

func (m *machine) export(c *call, in exportInput) (any, error) {
	options, err := in.options()
	if err != nil {
		return nil, err
	}
	t, err := m.stoppedTake()
	if err != nil {
		return nil, err
	}
	if in.SeedSignIn && !slices.ContainsFunc(m.consents, func(given bundle.Consent) bool { return given.Kind == export.ConsentSignIn }) {
		return nil, fault.Invalid("seed_sign_in needs the account owner's consent").At("seed_sign_in").
			WithHint("ask the user, and give their words to record_build_consent")
	}
	if _, options.BuildSecrets, err = m.secrets.load(); err != nil {
		return nil, err
	}
	// A screenshot cannot be searched, and the application may have shown what was typed.
	options.NoScreenshots = t.typedSecret || options.Target != nil
	options.Consents, options.Progress, options.Source = m.consents, c.progress, m.installSource()
	options.Rehearsal = rehearsal.Computer{}
	result, err := export.Run(c, t.evidence, in.Directory, options)
	if err != nil {
		return nil, t.inToolTerms(err)
	}
	if options.Target != nil {
		return result, nil
	}
	c.next = fmt.Sprintf(`Prove each task: replay_build_witness and audit_build_task with bundle %q, `+
		`then check_build_task's stages on a computer of kind "bundle".`, result.Directory)
	if len(result.Warnings) > 0 {
		c.next = "Read the warnings first. " + c.next
	}
	return result, nil
}

// installSource is the request's install, or else what the capture cannot know of the bundle's.
func (m *machine) installSource() export.Source {
	if m.bundle == nil {
		return m.source.Install.source(m.source.Electron)
	}
	had := m.bundle.Manifest.Install
	source := export.Source{ExtraPackages: had.Packages}
	if d := had.Download; d != nil {
		source.Kind, source.URL, source.SHA256, source.Architecture = d.Kind, d.URL, d.SHA256, d.Architecture
		if d.Kind == evidence.KindTarball {
			source.Program = d.Program
		}
	} else if had.Repository == nil {
		source.Kind = evidence.KindArchive
	}
	return source
}

func (in exportInput) options() (export.Options, error) {
	options := export.Options{TaskEnds: map[string]string{}}
	options.Exporter = redact.Local()
	options.Name, options.WithholdPaths, options.SeedWithheld = in.Name, in.Withhold, in.SeedSignIn
	options.PartialCredit, options.Derived, options.Strict = in.PartialCredit, in.Derived, in.Strict
	options.SyntheticSeed, options.OmitPaths = in.SyntheticSeed, in.Omit
	for _, text := range in.Redact {
		pair, err := redact.ParsePair(text)
		if err != nil {
			return options, fault.Invalid("%w", err).At("redact")
		}
		options.Redact = append(options.Redact, pair)
	}
	if in.Target == "harbor" {
		target, err := harbor.New(harbor.Options{})
		if err != nil {
			return options, err
		}
		options.Target = target
	}
	if given(in.Task) == (in.Tasks != nil) {
		return options, fault.Invalid("give exactly one of tasks and task").At("tasks").
			WithHint(`as in "tasks": [{"task": {"name": "move-meeting", "prompt": "…"}}]`)
	}
	if given(in.Task) {
		in.Tasks = []taskInput{{Task: in.Task}}
	}
	for i, entry := range in.Tasks {
		task, err := parseTask(entry.Task)
		if err != nil {
			return options, fault.Invalid("task %d: %w", i+1, err)
		}
		options.Tasks = append(options.Tasks, task)
		if entry.EndCheckpoint != "" {
			options.TaskEnds[task.Name] = entry.EndCheckpoint
		}
	}
	return options, nil
}

func given(field json.RawMessage) bool { return len(field) > 0 && string(field) != "null" }

// parseTask reads a whole task, or one that has no checks yet.
func parseTask(data json.RawMessage) (task check.Task, err error) {
	var fields map[string]any
	if err := json.Unmarshal(data, &fields); err != nil {
		return task, err
	}
	if _, whole := fields["checks"]; whole {
		return check.Parse(data)
	}
	if err := onlyFields(slices.Sorted(maps.Keys(fields)), []string{"name", "prompt", "answer", "infeasible", "checks"}, "task", "a task with no checks"); err != nil {
		return task, err
	}
	return task, json.Unmarshal(data, &task)
}
