package review

import (
	"cmp"
	"fmt"
	"slices"

	"rea/export/runs"
	"rea/internal/escape"
)

// recordedAudit is the audit that the bundle records. Only its bad news is ever shown.
func (e *entry) recordedAudit() badge {
	switch a := e.task.Audit; {
	case a == nil:
		return badge{Tone: warning, Text: "Not audited"}
	case a.WrongPassed+a.RightFailed > 0:
		return badge{Tone: bad, Text: "Audit fooled"}
	case len(a.Untried) > 0:
		return badge{Tone: warning, Text: "Audited in part"}
	}
	return badge{Tone: good}
}

// Risks lists the reasons to look at a task closely, the gravest first.
func (e *entry) Risks() []badge {
	risks := []badge{e.recordedAudit()}
	if e.tried != nil {
		risks = slices.Clone(e.tried.badges)
	}
	risks = slices.DeleteFunc(append(risks, e.witness, e.runs), func(b badge) bool { return !b.Tone.troubling() })
	unproven := 0
	for _, v := range e.Variants {
		if v.fault().Tone.troubling() {
			unproven++
		}
	}
	add := func(holds bool, t tone, text string) {
		if holds {
			risks = append(risks, badge{Tone: t, Text: text})
		}
	}
	add(unproven > 0, warning, escape.Count(unproven, "variant")+" not proven")
	add(len(risks) == 0 && e.tried != nil && !e.tried.ready, warning, "Needs attention")
	add(e.runs.Text == neverSolved, neutral, neverSolved)
	add(len(e.task.Warnings) > 0, neutral, escape.Count(len(e.task.Warnings), "warning"))
	add(len(e.task.Derived) > 0, neutral, "Derived values")
	add(!e.task.Drafted, neutral, "Hand-written")
	slices.SortStableFunc(risks, func(a, b badge) int { return b.Tone.weight() - a.Tone.weight() })
	return risks
}

// Troubled reports whether anything is known to be wrong with the task.
func (e *entry) Troubled() bool { return worst(e.Risks()...).Tone.troubling() }

// Proven reports whether the task was graded and audited for this page, and all of it held.
func (e *entry) Proven() bool { return e.tried != nil && e.tried.ready && !e.Troubled() }

// riskiestFirst returns the tasks that have a row, in the index's order.
func riskiestFirst(shelves []*shelf) []*entry {
	var rows []*entry
	risk := map[*entry]int{}
	for _, s := range shelves {
		for _, e := range s.parents {
			for _, b := range e.Risks() {
				risk[e] += b.Tone.weight()
			}
		}
		rows = append(rows, s.parents...)
	}
	slices.SortStableFunc(rows, func(a, b *entry) int { return cmp.Compare(risk[b], risk[a]) })
	return rows
}

// A tally counts tasks by their verdicts.
type tally struct{ Tasks, Approved, Flagged int }

func tallyOf(entries []*entry) (t tally) {
	for _, e := range entries {
		t.Tasks++
		switch e.standing.Verdict {
		case runs.Approved:
			t.Approved++
		case runs.Flagged:
			t.Flagged++
		}
	}
	return t
}

// Tally counts the task and its variants.
func (e *entry) Tally() tally { return tallyOf(e.family()) }

// Verdict is how the task stands with its reviewer. An approval is stale while a variant has no verdict.
func (e *entry) Verdict() string {
	if t := e.Tally(); e.standing.Verdict == runs.Approved && t.Approved+t.Flagged < t.Tasks {
		return runs.Stale
	}
	return e.standing.Verdict
}

// VerdictBadge shows the verdict, with its note.
func (e *entry) VerdictBadge() badge {
	note, t := e.scanner.Mask(e.standing.Note), e.Tally()
	switch e.Verdict() {
	case runs.Approved:
		if t.Flagged > 0 {
			return badge{good, fmt.Sprintf("Approved, %s flagged", escape.Count(t.Flagged, "variant")), note}
		}
		return badge{good, "Approved", note}
	case runs.Flagged:
		return badge{bad, "Flagged", note}
	case runs.Stale:
		return badge{warning, "Stale", cmp.Or(note, "It has changed since its verdict.")}
	}
	return badge{neutral, "To review", note}
}
