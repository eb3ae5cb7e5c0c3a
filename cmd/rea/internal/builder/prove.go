package builder

import (
	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"rea/computer"
	"rea/computer/witness"
	"rea/export/audit"
	"rea/export/bundle"
	"rea/export/review"
	"rea/export/runs"
	"rea/internal/fault"
	"rea/redact"
)

// bundleTask is the input of a tool that works on an exported task, and needs no computer.
type bundleTask struct {
	Bundle string `json:"bundle" jsonschema:"The bundle's folder"`
	Task   string `json:"task,omitempty" jsonschema:"The task's name; it may be left out where the bundle has one"`
}

func (in bundleTask) open() (*bundle.Bundle, *bundle.Task, error) {
	b, err := bundle.Open(in.Bundle)
	if err != nil {
		return nil, nil, err
	}
	task, err := namedTask(b, in.Task)
	return b, task, err
}

func namedTask(b *bundle.Bundle, name string) (*bundle.Task, error) {
	task, err := b.Task(name)
	if err != nil && len(b.Tasks) > 0 {
		var names []string
		for _, task := range b.Tasks {
			names = append(names, task.Name)
		}
		return nil, fault.Invalid("%w", err).At("task").WithHint("give one of %q as task", names)
	}
	return task, err
}

type replayResult struct {
	Verdict     string   `json:"verdict"`
	FailedStage string   `json:"failed_stage,omitempty"`
	Reason      string   `json:"reason,omitempty"`
	Drift       []string `json:"drift,omitempty"`
	Steps       int      `json:"steps"`
	Video       string   `json:"video"`
}

func (s *server) replay(c *call, in bundleTask) (any, error) {
	b, task, err := in.open()
	if err != nil {
		return nil, err
	}
	record, err := witness.Run(c, b, task, witness.Options{Progress: c.progress, Warn: c.notes.add})
	if err != nil {
		return nil, err
	}
	folder := runs.Of(b, task)
	if record.Verdict != runs.Held {
		c.next = "Capture again. Move through a document by keys, since its layout can differ from one launch to the next."
	}
	if picture, err := folder.ReadFile(record.Screenshot); err == nil {
		c.image = &mcp.ImageContent{Data: picture, MIMEType: "image/png"}
	}
	return replayResult{
		record.Verdict, record.FailedStage, record.Reason, record.Drift, len(record.Steps), folder.Path(record.Video),
	}, nil
}

type auditResult struct {
	Clean       bool          `json:"clean"`
	RightStates int           `json:"right_states"`
	WrongStates int           `json:"wrong_states"`
	Misgraded   []audit.Trial `json:"misgraded"`
	NotMade     []string      `json:"not_made"`
	// Untried are the files on whose content nothing is proven.
	Untried []string `json:"untried"`
}

func (s *server) audit(c *call, in bundleTask) (any, error) {
	b, task, err := in.open()
	if err != nil {
		return nil, err
	}
	report, err := audit.Run(c, audit.InputOf(b, task, computer.Grading(b, task)))
	if err != nil {
		return nil, err
	}
	result := auditResult{Misgraded: append([]audit.Trial{}, report.Misgraded()...), NotMade: append([]string{}, report.NotMade...)}
	result.Untried = report.Untried
	result.RightStates, _ = report.Count(true)
	result.WrongStates, _ = report.Count(false)
	if result.Clean = len(result.Misgraded) == 0; !result.Clean {
		c.next = "Mend the checks as each state's advice says, with edit_build_task."
	} else if len(result.Untried) > 0 {
		c.next = "The audit cannot edit the untried files, so show with check_build_task's near_miss that wrong work in them fails."
	}
	return result, nil
}

type reviewInput struct {
	Bundle string `json:"bundle" jsonschema:"The bundle's folder"`
	Output string `json:"output" jsonschema:"The page to write, outside the bundle; its name ends in .html"`
}

func (*reviewInput) refine(schema *jsonschema.Schema) {
	schema.Properties["output"].Pattern = `\.html?$`
}

func (s *server) review(c *call, in reviewInput) (any, error) {
	b, err := bundle.Open(in.Bundle)
	if err != nil {
		return nil, err
	}
	_, secrets, err := s.secrets.load()
	if err != nil {
		return nil, err
	}
	result, err := review.Write(c, in.Output, []*bundle.Bundle{b}, review.Options{Identity: redact.Local(), Secrets: secrets, Progress: c.progress})
	if err != nil {
		return nil, err
	}
	if c.next = "Give the user the page."; !result.Ready {
		c.next = "Mend what is under attention, then review again."
	}
	return result, nil
}
