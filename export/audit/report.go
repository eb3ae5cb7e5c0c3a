package audit

import (
	"fmt"
	"io/fs"
	"slices"

	"rea/export/bundle"
)

// A Report is the outcome of an audit. The same input gives the same report.
type Report struct {
	Trials []Trial `json:"trials"`
	// NotMade lists each kind of state that could not be made, as "kind: why".
	NotMade []string `json:"not_made"`
	// Untried lists the task's files in which no state could be made, so that nothing is proven of the checks on what they hold.
	Untried []string `json:"untried"`
}

// A Trial is one state, and how the checks graded it.
type Trial struct {
	// Kind is the way in which the state was made; docs/audit.md lists them.
	Kind string `json:"kind"`
	// Description says what was done to the end state.
	Description string `json:"description"`
	// File is the file that was changed, if it is a single one.
	File string `json:"file,omitempty"`
	// Right is what the state is, and Passed what the checks said.
	Right  bool `json:"right"`
	Passed bool `json:"passed"`
	// Score is what the state earned. Overpaid is set for one that failed, and still earned more than it should.
	Score    float64 `json:"score"`
	Overpaid bool    `json:"overpaid,omitempty"`
	// Checks holds the ids of the checks that failed. For a wrong state that
	// passed, it holds those that read the file and so could have caught it.
	Checks []string `json:"checks"`
	// Advice says, of a misgraded state, what the checks lack or wrongly want.
	Advice string `json:"advice,omitempty"`

	make func() (fs.FS, error)
	// damage is set where the user's content was harmed, and inside where the file's content was edited.
	damage, inside bool
}

// Misgraded reports whether a wrong state passed or was overpaid, or a right one failed.
func (t Trial) Misgraded() bool { return t.Right != t.Passed || t.Overpaid }

// Misgrading says what went wrong with a misgraded state.
func (t Trial) Misgrading() string {
	switch {
	case t.Right:
		return "a right state fails"
	case t.Overpaid:
		return fmt.Sprintf("a wrong state earns %.2g", t.Score)
	}
	return "a wrong state passes"
}

// String says what the state is, on one line.
func (t Trial) String() string {
	if t.File == "" {
		return t.Kind + ": " + t.Description
	}
	return t.Kind + " in " + t.File + ": " + t.Description
}

// State makes the trial's home again: a report keeps no files, which may be large.
func (t Trial) State() (fs.FS, error) { return t.make() }

// Misgraded lists the trials that were graded wrongly.
func (r *Report) Misgraded() []Trial {
	return slices.DeleteFunc(slices.Clone(r.Trials), func(t Trial) bool { return !t.Misgraded() })
}

// Counts sums the report up, as a bundle records it.
func (r *Report) Counts() bundle.Audit {
	counts := bundle.Audit{NotMade: r.NotMade, Untried: r.Untried}
	counts.Wrong, counts.WrongPassed = r.Count(false)
	counts.Right, counts.RightFailed = r.Count(true)
	return counts
}

// Count returns how many right, or wrong, states were tried, and how many of those were misgraded.
func (r *Report) Count(right bool) (tried, misgraded int) {
	for _, trial := range r.Trials {
		if trial.Right == right {
			if tried++; trial.Misgraded() {
				misgraded++
			}
		}
	}
	return tried, misgraded
}
