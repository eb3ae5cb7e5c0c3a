package builder

import (
	"os"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"

	"rea/computer"
	"rea/computer/vary"
	"rea/export/bundle"
	"rea/export/variant"
	"rea/internal/fault"
)

type varyInput struct {
	Bundle string `json:"bundle" jsonschema:"The bundle's folder"`
	Task   string `json:"task,omitempty" jsonschema:"The task to vary; it may be left out where the bundle has one demonstration"`
	Count  int    `json:"count,omitempty" jsonschema:"Make variants until there are so many. With neither count nor values, the parameters are only listed"`
	Seed   uint64 `json:"seed,omitempty" jsonschema:"Decides which values are drawn"`
	Values string `json:"values,omitempty" jsonschema:"A CSV file of your own values: a column for each parameter, and optionally prompt"`
}

func (*varyInput) refine(schema *jsonschema.Schema) { schema.Properties["count"].Minimum = new(1.0) }

type varyResult struct {
	Parameters []variant.Parameter `json:"parameters"`
	Constants  []variant.Constant  `json:"constants"`
	Added      int                 `json:"added"`
	*vary.Report
}

func (s *server) vary(c *call, in varyInput) (any, error) {
	editor, err := s.openEditor(in.Bundle)
	if err != nil {
		return nil, err
	}
	defer editor.Close()
	demonstrated := *editor.Bundle
	demonstrated.Tasks = slices.DeleteFunc(slices.Clone(demonstrated.Tasks), func(task *bundle.Task) bool { return task.Variant != nil })
	task, err := namedTask(&demonstrated, in.Task)
	if err != nil {
		return nil, err
	}
	template, err := variant.Of(c, editor.Bundle, task)
	if err == nil {
		err = template.Usable()
	}
	if err != nil {
		return nil, err
	}
	result := varyResult{Parameters: template.Parameters, Constants: template.Constants}
	if in.Count == 0 && in.Values == "" {
		c.next = "Nothing was changed. Give count, or values, to make variants."
		return result, nil
	}
	options := vary.Options{Count: in.Count, Seed: in.Seed, Computers: 2, Boot: computer.Options{Warn: c.notes.add}, Progress: c.progress}
	if in.Values != "" {
		table, err := os.ReadFile(in.Values)
		if err == nil {
			options.Rows, err = template.ReadTable(table)
		}
		if err != nil {
			return nil, fault.Of(err).At("values")
		}
	}
	if result.Report, err = vary.Run(c, editor, template, options); err != nil {
		return nil, err
	}
	result.Added = len(result.Kept)
	c.next = "Each variant that was kept is already replayed and audited."
	return result, nil
}
