// Package review writes the page on which a person judges a bundle.
//
// The page is one HTML file that loads nothing, or is served on loopback, where it also records verdicts.
// The bundle may be a stranger's: none of its code runs, its text stays text, and the page trusts no
// good result that the bundle records. It grades, audits and scans again.
package review

import (
	"context"
	"fmt"

	"rea/export/bundle"
	"rea/internal/escape"
	"rea/redact"
)

// Options adjust a review. The zero value is ready to use.
type Options struct {
	// RunReaders lets the tasks' readers run, in the sandbox. Without it, their checks are undecided.
	RunReaders bool
	// Identity is respelled in the errors that runs recorded, which may name the user's folders.
	Identity redact.Identity
	// Secrets are the user's build secrets, which are looked for and never shown.
	Secrets []redact.Secret
	// Progress, if set, is told of each task as work on it starts.
	Progress func(message string)
}

// Verdict is what the page opens with.
type Verdict struct {
	// Ready means that nothing needs attention.
	Ready     bool      `json:"ready"`
	Attention []Concern `json:"attention"`
	// Notes are worth reading before the bundle is shared, but are no fault.
	Notes []Concern `json:"notes"`
}

// Headline says the verdict in a few words.
func (v Verdict) Headline() string {
	switch n := len(v.Attention); n {
	case 0:
		return "Ready"
	case 1:
		return "1 thing needs attention"
	default:
		return escape.Count(n, "thing") + " need attention"
	}
}

// Concern is one line of a Verdict.
type Concern struct {
	Bundle  string `json:"bundle"`
	Task    string `json:"task,omitempty"`
	Message string `json:"message"`
	// Command is the likely next step.
	Command string `json:"command,omitempty"`
	// Anchor is the id of the page's part that shows it.
	Anchor string `json:"anchor"`
}

// compose returns the review of the bundles as HTML, and its verdict.
func compose(ctx context.Context, bundles []*bundle.Bundle, options Options) ([]byte, Verdict, error) {
	r, p := newReviewer(options, false), &page{Verdict: Verdict{Attention: []Concern{}, Notes: []Concern{}}}
	media := &inlineGallery{held: map[string]bool{}}
	var all []*entry
	for i, b := range bundles {
		s := r.shelve(b, i+1)
		if err := p.add(ctx, s, media); err != nil {
			return nil, Verdict{}, fmt.Errorf("review %s: %w", b.Dir, err)
		}
		all = append(all, s.entries...)
	}
	p.Ready, p.Rows, p.Tally = len(p.Attention) == 0, riskiestFirst(p.Shelves), tallyOf(all)
	html, err := render("page.html", p)
	return html, p.Verdict, err
}

func (p *page) add(ctx context.Context, s *shelf, media gallery) error {
	s.readRecords(s.entries...)
	for _, e := range s.parents {
		t, err := e.examine(ctx, media)
		if err != nil {
			return fmt.Errorf("task %q: %w", e.Name, err)
		}
		e.tried, p.Tasks = t.outcome(), append(p.Tasks, t)
		p.Attention, p.Notes = append(p.Attention, t.Attention...), append(p.Notes, t.Notes...)
	}
	b, err := s.examineBundle(ctx, media)
	if err != nil {
		return err
	}
	p.Shelves, p.Bundles = append(p.Shelves, s), append(p.Bundles, b)
	p.Attention, p.Notes = append(p.Attention, b.Attention...), append(p.Notes, b.Notes...)
	return nil
}
