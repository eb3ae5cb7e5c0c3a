package review

import (
	"context"
	"maps"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"rea/export/check"
	"rea/internal/escape"
)

// gradeVariants grades each variant again. Their audits, which take far longer, are taken from the bundle's record.
func (t *taskView) gradeVariants(ctx context.Context) error {
	faults := make([]badge, len(t.Variants))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, v := range t.Variants {
		group.Go(func() error {
			grader, err := check.NewGrader(ctx, v.task.Task, v.Seed, v.grading(v.task))
			if err != nil {
				return err
			}
			end, err := grader.GradeReply(ctx, v.task.End, v.task.RightReply())
			checks, _ := proof(grader.Seed(), end)
			faults[i] = worst(checks, v.recordedAudit(), v.witnessBadge(v.folder.Witness()), v.runsBadge(v.folder.Results()))
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	t.Unproven = map[string]badge{}
	for i, v := range t.Variants {
		if faults[i].Tone.troubling() {
			t.Unproven[v.Name] = faults[i]
		}
	}
	if names := slices.Sorted(maps.Keys(t.Unproven)); len(names) > 0 {
		t.needsAttention("variants", "", "Not proven: %s, such as %s (%s).", escape.Count(len(names), "variant"), names[0], t.Unproven[names[0]].Text)
	}
	return nil
}

// A variantTable has a row for each variant of a task, and a column for each value that they vary.
type variantTable struct {
	Parameters []string
	Rows       []variantRow
}

type variantRow struct {
	*entry
	Values []string
	// Worded is set where the prompt is not the first variant's with other values put in, and so must be read.
	Worded bool
	Fault  *badge
}

// VariantTable lays the task's variants out.
func (e *entry) VariantTable() variantTable {
	names := map[string]bool{}
	for _, v := range e.Variants {
		for name := range v.task.Variant.Values {
			names[name] = true
		}
	}
	table := variantTable{Parameters: slices.Sorted(maps.Keys(names))}
	var wording string
	for i, v := range e.Variants {
		row := variantRow{entry: v, Worded: i == 0 || v.wording() != wording}
		if i == 0 {
			wording = v.wording()
		}
		for _, name := range table.Parameters {
			row.Values = append(row.Values, clip(e.scanner.Mask(v.task.Variant.Values[name]), contextLength))
		}
		if fault := v.fault(); fault.Tone.troubling() {
			row.Fault = &fault
		}
		table.Rows = append(table.Rows, row)
	}
	for i, name := range table.Parameters {
		table.Parameters[i] = e.scanner.Mask(name)
	}
	return table
}

// wording is a variant's prompt without its values.
func (e *entry) wording() string {
	prompt, values := e.task.Prompt, e.task.Variant.Values
	for _, name := range slices.Sorted(maps.Keys(values)) {
		prompt = strings.ReplaceAll(prompt, values[name], "")
	}
	return prompt
}

// fault is the worst that is known of a variant.
func (e *entry) fault() badge {
	if tried := e.Parent.tried; tried != nil && tried.unproven[e.Name] != (badge{}) {
		return tried.unproven[e.Name]
	}
	return worst(e.recordedAudit(), e.witness, e.runs)
}
