package review

import (
	"context"
	"encoding/json"
	"strings"

	"rea/export/check"
	"rea/internal/escape"
)

type checkRow struct {
	ID, Words, JSON string
	Guard           bool
	Seed, End       badge
}

func (t *taskView) grade(ctx context.Context) error {
	grader, err := check.NewGrader(ctx, t.task.Task, t.Bundle.Seed, t.Bundle.grading(t.task))
	if err != nil {
		return err
	}
	end, err := grader.Grade(ctx, t.task.End)
	if err != nil {
		return err
	}
	seed, guards := grader.Seed(), 0
	for i, c := range t.task.Checks {
		source, err := json.MarshalIndent(c, "", "  ")
		if err != nil {
			return err
		}
		row := checkRow{
			ID: c.ID, Words: t.plainWords(c.Describe()), JSON: t.Bundle.mask(string(source)), Guard: seed.Results[i].Result,
			Seed: t.resultBadge(seed.Results[i], neutral), End: t.resultBadge(end.Results[i], bad),
		}
		if t.Checks = append(t.Checks, row); row.Guard {
			guards++
		}
	}
	t.ChecksBadge = badge{good, "Proven", escape.Count(len(t.Checks)-guards, "goal") + ", " + escape.Count(guards, "guard")}
	switch {
	case t.task.Readers != nil && !t.Bundle.page.options.RunReaders:
		t.ChecksBadge.Tone, t.ChecksBadge.Text = warning, "Undecided"
		t.needsAttention("checks", "task show", "The checks need readers, which are programs. Read them, then review with --run-readers.")
	case seed.Undecided() != nil || end.Undecided() != nil:
		t.ChecksBadge.Tone, t.ChecksBadge.Text = warning, "Undecided"
		t.needsAttention("checks", "", "A check could not be graded here.")
	case seed.Passed:
		t.ChecksBadge.Tone, t.ChecksBadge.Text = bad, "Pass on the seed"
		t.needsAttention("checks", "", "The checks pass on the seed, so an agent could do nothing and win.")
	case !end.Passed:
		t.ChecksBadge.Tone, t.ChecksBadge.Text = bad, "Fail at the end"
		t.needsAttention("checks", "", "The demonstration does not pass its own checks.")
	}
	return nil
}

// plainWords shortens the pointers in a sentence about a check. Its JSON has them whole.
func (t *taskView) plainWords(sentence string) string {
	const keptSteps = 2
	for _, c := range t.task.Checks {
		if c.Pointer == nil {
			continue
		}
		if steps := strings.Split(*c.Pointer, "/"); len(steps) > 2*keptSteps {
			sentence = strings.ReplaceAll(sentence, " "+*c.Pointer+" ", " …/"+strings.Join(steps[len(steps)-keptSteps:], "/")+" ")
		}
	}
	return clip(t.Bundle.mask(sentence), longestSide)
}

// resultBadge shows a check's result. failing is how a failure should strike the reader.
func (t *taskView) resultBadge(r check.Result, failing tone) badge {
	found := clip(t.Bundle.mask(r.Found), longestSide)
	switch {
	case r.Undecided:
		return badge{warning, "undecided", found}
	case r.Result:
		return badge{Tone: good, Text: "passes"}
	}
	return badge{failing, "fails", found}
}
