package review

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"rea/export/audit"
	"rea/internal/escape"
)

type auditView struct {
	Problem      string
	Wrong, Right []*auditKind
	NotMade      []string
}

// An auditKind gathers the states that were made in one way.
type auditKind struct {
	Name      string
	Misgraded int
	Trials    []trial
}

type trial struct {
	Description, Advice string
	Passed, Misgraded   bool
}

func (t *taskView) audit(ctx context.Context) {
	report, err := audit.Run(ctx, audit.InputOf(t.Bundle.Bundle, t.task, t.Bundle.grading(t.task)))
	if err != nil {
		t.Audit.Problem = t.Bundle.mask(err.Error())
		t.AuditBadge = badge{warning, "Not audited", "no states were tried"}
		t.needsAttention("audit", "audit", "The checks could not be audited: %v.", err)
		return
	}
	for _, kind := range report.NotMade {
		t.Audit.NotMade = append(t.Audit.NotMade, t.Bundle.mask(kind))
	}
	for _, tried := range report.Trials {
		kind := t.Audit.kind(tried.Kind, tried.Right)
		kind.Trials = append(kind.Trials, trial{t.Bundle.mask(tried.Description), t.plainWords(tried.Advice), tried.Passed, tried.Misgraded()})
		if tried.Misgraded() {
			kind.Misgraded++
		}
	}
	_, wrongPassed := report.Count(false)
	_, rightFailed := report.Count(true)
	total := len(report.Trials)
	t.AuditBadge = badge{good, "Clean", escape.Count(total, "state") + " graded rightly"}
	if wrongPassed+rightFailed > 0 {
		t.AuditBadge = badge{bad, "Fooled", fmt.Sprintf("by %d of %s", wrongPassed+rightFailed, escape.Count(total, "state"))}
		t.needsAttention("audit", "audit", "The checks %s.", misgradings(wrongPassed, rightFailed))
	}
}

func misgradings(wrongPassed, rightFailed int) string {
	var parts []string
	if wrongPassed > 0 {
		parts = append(parts, "pass "+escape.Count(wrongPassed, "wrong state"))
	}
	if rightFailed > 0 {
		parts = append(parts, "fail "+escape.Count(rightFailed, "right state"))
	}
	return strings.Join(parts, " and ")
}

func (a *auditView) kind(name string, right bool) *auditKind {
	kinds := &a.Wrong
	if right {
		kinds = &a.Right
	}
	i := slices.IndexFunc(*kinds, func(k *auditKind) bool { return k.Name == name })
	if i < 0 {
		i, *kinds = len(*kinds), append(*kinds, &auditKind{Name: name})
	}
	return (*kinds)[i]
}

// Rightly counts the states that were graded as they should be.
func (k *auditKind) Rightly() int { return len(k.Trials) - k.Misgraded }
