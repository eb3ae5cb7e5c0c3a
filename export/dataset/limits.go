package dataset

import (
	"fmt"
	"slices"
	"strings"

	"rea/export/runs"
	"rea/internal/escape"
)

// fewRuns is the count below which a solve rate is more a hint than a figure.
const fewRuns = 20

// limits gathers sentences of Markdown, each with whom it is true of.
type limits struct {
	order    []string
	subjects map[string][]string
}

func (l *limits) add(holds bool, subject, format string, args ...any) {
	if !holds {
		return
	}
	sentence := fmt.Sprintf(format, args...)
	if l.subjects[sentence] == nil {
		l.order = append(l.order, sentence)
	}
	l.subjects[sentence] = append(l.subjects[sentence], escape.Code(subject))
}

// lines names the subjects of each sentence, unless it is true of all of them.
func (l *limits) lines(all int) []string {
	lines := slices.Clone(l.order)
	for i, sentence := range lines {
		if subjects := slices.Compact(l.subjects[sentence]); len(subjects) < all {
			lines[i] = strings.Join(subjects, ", ") + ": " + sentence
		}
	}
	return lines
}

// Limits says what the dataset does not show, from its bundles and their records alone.
func (d *dataset) Limits() []string {
	ofTasks, ofBundles := limits{subjects: map[string][]string{}}, limits{subjects: map[string][]string{}}
	described := d.Demonstrated()
	for _, e := range described {
		ofTasks.add(d.Variants(e) > 0, e.id(), "The variants share one seed and one route: they differ only in what is typed.")
		e.runLimits(&ofTasks)
		e.checkLimits(&ofTasks)
	}
	for _, m := range d.Bundles {
		m.limits(&ofBundles)
	}
	return slices.Concat(ofTasks.lines(len(described)), ofBundles.lines(len(d.Bundles)),
		[]string{"Screenshots and recordings were not scanned for secrets or personal data."})
}

func (e *entry) runLimits(l *limits) {
	id, w, r := e.id(), e.Witness, e.Results
	l.add(w == nil, id, "No witness: the demonstration has not been replayed in a fresh computer.")
	l.add(w != nil && w.Verdict != runs.Held, id, "The witness failed, so nothing here shows that a replay can pass.")
	l.add(r == nil || r.Counted == 0, id, "No agent has finished a run, so there is no solve rate.")
	if r != nil && r.Counted > 0 {
		l.add(r.Agent.Scripted, id, "The runs are of a fixed script. They test the environment, and say nothing of how hard the task is for a model.")
		l.add(!r.Agent.Scripted && r.Counted < fewRuns, id, "The solve rate rests on only %s.", escape.Count(r.Counted, "run"))
	}
	l.add(r == nil || r.Computer.Kind != runs.Agentenv, id,
		"No run went through agentenv, whose computer may install another version of the application, which may save differently.")
}

func (e *entry) checkLimits(l *limits) {
	id, a := e.id(), e.Audit
	l.add(a == nil, id, "The checks were not audited, so wrong work may pass and right work may fail.")
	if a != nil {
		l.add(a.WrongPassed > 0, id, "The checks passed %s in the audit.", escape.Count(a.WrongPassed, "wrong state"))
		l.add(a.RightFailed > 0, id, "The checks failed %s in the audit.", escape.Count(a.RightFailed, "right state"))
		l.add(len(a.NotMade) > 0, id, "The audit could not make these states: %s.", escape.Prose(strings.Join(a.NotMade, "; ")))
	}
	for _, warning := range e.Warnings {
		l.add(true, id, "Export warned: %s.", escape.Prose(strings.TrimSuffix(warning, ".")))
	}
}

func (m *member) limits(l *limits) {
	manifest, privacy := m.Manifest, m.Manifest.Privacy
	var owned []string
	for _, name := range manifest.Paths {
		owned = append(owned, escape.Code("~/"+name))
	}
	for _, group := range manifest.DconfGroups {
		owned = append(owned, "dconf's "+escape.Code(group))
	}
	l.add(len(owned) > 0, m.Name, "Only what is saved in %s can be graded, and only that is reset. The screen is not graded.", strings.Join(owned, ", "))
	l.add(!manifest.Seed.Synthetic, m.Name, "The seed is a user's own files; it was not declared to be made up.")
	l.add(len(privacy.Withheld) > 0, m.Name, "The seed lacks %s, which must be supplied at boot; the bundle's README says how.", escape.Count(len(privacy.Withheld), "withheld file"))
	l.add(len(privacy.Unscrubbed) > 0, m.Name, "Not all could be respelled; the bundle's README lists the files.")
	for _, limitation := range manifest.Limitations {
		l.add(true, m.Name, "%s", escape.Prose(limitation))
	}
}
