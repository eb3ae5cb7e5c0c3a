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

	check check.Check
}

// A goal is a part of the task, with the checks that score together for it.
type goal struct {
	Number int
	Checks []checkRow
}

func (t *taskView) grade(ctx context.Context) error {
	grader, err := check.NewGrader(ctx, t.task.Task, t.Seed, t.grading(t.task))
	if err != nil {
		return err
	}
	end, err := grader.GradeReply(ctx, t.task.End, t.task.RightReply())
	if err != nil {
		return err
	}
	seed, byID := grader.Seed(), map[string]checkRow{}
	for i, c := range t.task.Checks {
		source, err := json.MarshalIndent(c, "", "  ")
		if err != nil {
			return err
		}
		row := checkRow{
			ID: c.ID, Words: t.plainWords(c.Describe()), JSON: t.mask(string(source)), Guard: seed.Results[i].Result,
			Seed: t.resultBadge(seed.Results[i], neutral), End: t.resultBadge(end.Results[i], bad), check: c,
		}
		if t.Checks, byID[seed.Results[i].ID] = append(t.Checks, row), row; row.Guard {
			t.Guards = append(t.Guards, row)
		}
	}
	if i := len(t.task.Checks); t.task.WantsReply() {
		byID[check.ReplyID] = checkRow{
			ID: check.ReplyID, Words: t.plainWords(t.task.DescribeReply()), JSON: t.mask(t.task.RightReply()),
			Seed: t.resultBadge(seed.Results[i], neutral), End: t.resultBadge(end.Results[i], bad),
		}
		t.Checks = append(t.Checks, byID[check.ReplyID])
	}
	for i, ids := range grader.Parts() {
		t.Goals = append(t.Goals, goal{Number: i + 1})
		for _, id := range ids {
			t.Goals[i].Checks = append(t.Goals[i].Checks, byID[id])
		}
	}
	var trouble string
	t.ChecksBadge, trouble = proof(seed, end)
	t.ChecksBadge.Detail = escape.Count(len(t.Goals), "goal") + ", " + escape.Count(len(t.Guards), "guard")
	switch {
	case t.task.Readers != nil && !t.options.RunReaders:
		t.ChecksBadge.Tone, t.ChecksBadge.Text = warning, "Checks undecided"
		t.needsAttention("checks", "task show", "The checks need readers, which are programs. Read them, then review with --run-readers.")
	case trouble != "":
		t.needsAttention("checks", "", "%s", trouble)
	}
	return nil
}

// proof says whether checks tell the demonstration from the seed and, if not, why.
func proof(seed, end check.Verdict) (_ badge, trouble string) {
	switch {
	case seed.Undecided() != nil || end.Undecided() != nil:
		return badge{Tone: warning, Text: "Checks undecided"}, "A check could not be graded here."
	case seed.Passed:
		return badge{Tone: bad, Text: "Passes on the seed"}, "The checks pass on the seed, so an agent could do nothing and win."
	case !end.Passed:
		return badge{Tone: bad, Text: "Fails at the end"}, "The demonstration does not pass its own checks."
	}
	return badge{Tone: good, Text: "Checks hold"}, ""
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
	return clip(t.shown(sentence), longestSide)
}

// resultBadge shows a check's result. failing is how a failure should strike the reader.
func (t *taskView) resultBadge(r check.Result, failing tone) badge {
	found := clip(t.mask(r.Found), longestSide)
	switch {
	case r.Undecided:
		return badge{warning, "undecided", found}
	case r.Result:
		return badge{Tone: good, Text: "passes"}
	}
	return badge{failing, "fails", found}
}
