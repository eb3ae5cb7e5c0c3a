package builder

import (
	"cmp"
	"fmt"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"rea/computer/measure"
	"rea/export/runs"
	"rea/internal/fault"
	"rea/internal/files/atomicfs"
	"rea/internal/parse/jsonfile"
)

type measureInput struct {
	bundleTask
	Model     string  `json:"model" jsonschema:"The model that the agent runs on"`
	Agent     string  `json:"agent,omitempty" jsonschema:"An agent that agent-env knows; claude-code by default"`
	BudgetUSD float64 `json:"budget_usd" jsonschema:"No run starts that would pass this, if it cost as much as the dearest so far. A run is not cut short"`
}

func (*measureInput) refine(schema *jsonschema.Schema) {
	schema.Properties["budget_usd"].ExclusiveMinimum, schema.Properties["model"].MinLength = new(0.0), new(1)
}

// difficulty is what difficulty.json holds.
type difficulty struct {
	Version int        `json:"format_version"`
	Task    runs.Stamp `json:"task"`
	Agent   runs.Agent `json:"agent"`
	Verdict string     `json:"verdict"`
	// Reason says why the runs stopped early.
	Reason    string  `json:"reason,omitempty"`
	Runs      int     `json:"runs"`
	Passes    int     `json:"passes"`
	BudgetUSD float64 `json:"budget_usd"`
	// SpentUSD is what this call's runs reported. Earlier runs of the same agent count, and cost nothing.
	SpentUSD float64 `json:"spent_usd"`

	dearest  float64
	unpriced bool
}

const undecided = "undecided"

// band judges by three runs that agree, or else by five or more.
func band(passes, finished int) string {
	switch {
	case finished >= 3 && passes == 0:
		return "too_hard"
	case finished >= 3 && passes == finished, finished >= 5 && 5*passes >= 4*finished:
		return "too_easy"
	case finished >= 5:
		return "in_band"
	}
	return undecided
}

func (d *difficulty) pay(run runs.Run) {
	if run.CostUSD == nil {
		d.unpriced = true
		return
	}
	d.SpentUSD, d.dearest = d.SpentUSD+*run.CostUSD, max(d.dearest, *run.CostUSD)
}

// run asks for one more finished run at a time, until there is a verdict or a reason to stop.
func (d *difficulty) run(upTo func(finished int) (*runs.Results, error)) error {
	for d.Verdict = undecided; d.Verdict == undecided; {
		switch {
		case d.unpriced:
			d.Reason = "the agent reported no cost, so the budget cannot be kept; call again for one more run"
			return nil
		case d.SpentUSD+d.dearest > d.BudgetUSD:
			d.Reason = fmt.Sprintf("$%.2f is spent, and another run could pass the budget; call again to go on", d.SpentUSD)
			return nil
		}
		results, err := upTo(d.Runs + 1)
		if results == nil || err != nil && len(results.Runs) == 0 {
			return err
		}
		d.Agent, d.Runs, d.Passes = results.Agent, results.Counted, results.Passed
		if d.Verdict = band(d.Passes, d.Runs); err != nil {
			d.Reason = err.Error() + "; " + fault.Of(err).Hint
			return nil //nolint:nilerr // The runs so far are the result.
		}
	}
	return nil
}

func (s *server) measure(c *call, in measureInput) (any, error) {
	b, task, err := in.open()
	if err != nil {
		return nil, err
	}
	folder := runs.Of(b, task)
	d := &difficulty{Version: 1, Task: folder.Stamp(), BudgetUSD: in.BudgetUSD}
	err = d.run(func(finished int) (*runs.Results, error) {
		return measure.Run(c, b, task, measure.Options{
			Agent: cmp.Or(in.Agent, "claude-code"), Model: in.Model, Runs: finished, Parallel: 1, Limit: 10 * time.Minute,
			Progress: c.progress, Warn: c.notes.add, Finished: d.pay,
		})
	})
	if err != nil && fault.Of(err).Code == fault.CapabilityUnavailable {
		return nil, fault.Unavailable("measuring needs agent-env and Docker: %w", err).
			WithHint("ask the user to `pip install agentenv-framework`; `rea measure --agent-command` runs an agent of their own without it")
	}
	if err != nil {
		return nil, err
	}
	data, err := jsonfile.Format(d, "  ")
	if err != nil {
		return nil, err
	}
	file := folder.Path("difficulty.json")
	return struct {
		*difficulty
		File string `json:"file"`
	}{d, file}, atomicfs.WriteFile(file, data, 0o644)
}
