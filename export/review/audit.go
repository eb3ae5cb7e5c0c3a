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
	// Misgrading is empty for a state that was graded rightly.
	Misgrading string
}

func (t *taskView) audit(ctx context.Context) {
	report, err := audit.Run(ctx, audit.InputOf(t.Bundle, t.task, t.grading(t.task)))
	if err != nil {
		t.Audit.Problem = t.mask(err.Error())
		t.AuditBadge = badge{warning, "Not audited", "no states were tried"}
		t.needsAttention("audit", "audit", "The checks could not be audited: %v.", err)
		return
	}
	for _, kind := range report.NotMade {
		t.Audit.NotMade = append(t.Audit.NotMade, t.mask(kind))
	}
	for _, tried := range report.Trials {
		kind := t.Audit.kind(tried.Kind, tried.Right)
		shown := trial{Description: t.mask(tried.Description), Advice: t.plainWords(tried.Advice)}
		if tried.Misgraded() {
			kind.Misgraded, shown.Misgrading = kind.Misgraded+1, tried.Misgrading()
		}
		kind.Trials = append(kind.Trials, shown)
	}
	_, wrongPassed := report.Count(false)
	_, rightFailed := report.Count(true)
	total := len(report.Trials)
	t.AuditBadge = badge{good, "Audit clean", escape.Count(total, "state") + " graded rightly"}
	if len(report.Untried) > 0 {
		t.AuditBadge = badge{warning, "Audited in part", "it cannot edit " + escape.Count(len(report.Untried), "file")}
		t.needsAttention("audit", "", "The audit cannot edit %s, so nothing is proven of the checks on its content.", strings.Join(report.Untried, ", "))
	}
	if wrongPassed+rightFailed > 0 {
		mend := "audit"
		if t.Drafted {
			mend = "task redraft"
		}
		t.AuditBadge = badge{bad, "Audit fooled", fmt.Sprintf("by %d of %s", wrongPassed+rightFailed, escape.Count(total, "state"))}
		t.needsAttention("audit", mend, "The checks %s.", misgradings(wrongPassed, rightFailed))
	}
}

func misgradings(wrongPassed, rightFailed int) string {
	var parts []string
	if wrongPassed > 0 {
		parts = append(parts, "reward "+escape.Count(wrongPassed, "wrong state"))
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
