package audit

import (
	"fmt"
	"slices"
	"strings"

	"rea/export/audit/internal/edit"
	"rea/export/internal/change"
	"rea/internal/content"
	"rea/internal/files/memfs"
)

// mostSteps is how many parts are undone one after another, to see that the score never rises on the way.
const mostSteps = 4

// undoStepByStep plans states with less and less done: by files where the task has several, and else by edits.
func (p *plan) undoStepByStep(subjects []*subject) {
	subjects = slices.DeleteFunc(slices.Clone(subjects), func(s *subject) bool { return !s.Goal })
	var undone []string
	if len(subjects) > 1 {
		var names []string
		for _, s := range subjects[:min(len(subjects)-1, mostSteps)] {
			undone, names = append(undone, s.Name), slices.Concat(names, withLog(s.Name), []string{s.Origin()})
			reverted := names
			p.attacks = append(p.attacks, attack{
				kind: lessDone, description: "as in the seed: " + strings.Join(undone, ", "), make: func() (memfs.Files, error) { return p.reverted(reverted), nil },
			})
		}
		return
	}
	for _, s := range subjects {
		if !s.readable() || s.Shifted || s.Old == nil || len(s.optional) > 0 {
			return
		}
		var ops []edit.Op
		for _, e := range spread(slices.DeleteFunc(slices.Clone(s.Edits), func(e change.Edit) bool { return !retypes(e) }), mostSteps) {
			old, _ := e.Trail.Last().Texts()
			undone, ops = append(undone, e.Trail.Path()), append(slices.Clip(ops), edit.Set(inEnd(e.Trail), old))
			if len(s.goals()) > len(ops) {
				s.try(lessDone, fmt.Sprintf("%d undone, in %s", len(undone), strings.Join(slices.Compact(slices.Clone(undone)), ", ")), ops...)
			}
		}
	}
}

// retypes reports whether a goal only gives a thing another text, so that undoing it touches nothing else.
func retypes(e change.Edit) bool {
	return e.Goal && e.Kind == change.Edited && len(e.Trail) > 1 && len(e.Trail.Owner()) == len(e.Trail) &&
		!e.Trail.Last().New.Is(content.Computed|content.Opaque) && !isFormula(inEnd(e.Trail))
}

// judgeScores marks each wrong state that fails, and yet earns more than it should.
func judgeScores(trials []Trial) {
	before := 1.0
	for i := range trials {
		t := &trials[i]
		switch {
		case t.Right || t.Passed:
		case t.Kind == nothingDone.name && t.Score > 0:
			t.Overpaid, t.Advice = true, "doing nothing should earn 0, so no goal may hold once the application has started or saved"
		case t.damage && t.Score > 0:
			t.Overpaid, t.Advice = true, "harm to the user's content should earn 0, which takes a guard and not a goal"
		case t.Kind == lessDone.name && t.Score > before:
			t.Overpaid, t.Advice = true, "it earns more than the state with one more part done, so a guard must depend on a part"
		}
		if t.Kind == lessDone.name {
			before = t.Score
		}
	}
}
