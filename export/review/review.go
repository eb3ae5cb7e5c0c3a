// Package review writes the page on which a person judges a bundle.
//
// The page is one HTML file that loads nothing. The bundle may be a stranger's:
// none of its code runs, its text stays text, and the page trusts no verdict
// that the bundle records. It grades, audits and scans again.
package review

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"html/template"
	"strings"

	"rea/export/bundle"
	"rea/internal/escape"
	"rea/redact"
	"rea/templates"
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
	p := &page{
		Verdict:   Verdict{Attention: []Concern{}, Notes: []Concern{}},
		options:   options,
		scanner:   redact.NewScanner(redact.Identity{}, options.Secrets...),
		respeller: redact.New(options.Identity),
		media:     mediaBudget,
	}
	for i, b := range bundles {
		view, err := p.bundle(ctx, b, fmt.Sprint("b", i+1))
		if err != nil {
			return nil, Verdict{}, fmt.Errorf("review %s: %w", b.Dir, err)
		}
		p.Bundles = append(p.Bundles, view)
		p.Tasks = append(p.Tasks, view.Tasks...)
	}
	p.Ready = len(p.Attention) == 0
	html, err := p.render()
	return html, p.Verdict, err
}

type page struct {
	Verdict
	Bundles []*bundleView
	Tasks   []*taskView

	Style  template.CSS
	Script template.JS
	Policy string

	options   Options
	scanner   *redact.Scanner
	respeller *redact.Respeller
	media     int // bytes of pictures and video that the page may still take
}

// Title names what the page is about.
func (p *page) Title() string {
	switch {
	case len(p.Bundles) != 1:
		return escape.Count(len(p.Bundles), "bundle") + ", " + escape.Count(len(p.Tasks), "task")
	case len(p.Tasks) == 1:
		return p.Tasks[0].Name + " in " + p.Bundles[0].Title
	}
	return escape.Count(len(p.Tasks), "task") + " in " + p.Bundles[0].Title
}

type locatedConcern struct {
	Concern
	Where string
}

// Locate says which bundle and task a concern is about, where there is a choice.
func (p *page) Locate(c Concern) locatedConcern {
	var where []string
	if len(p.Bundles) > 1 {
		where = append(where, c.Bundle)
	}
	if len(p.Tasks) > 1 && c.Task != "" {
		where = append(where, c.Task)
	}
	return locatedConcern{c, strings.Join(where, " / ")}
}

func (p *page) render() ([]byte, error) {
	style, err := templates.Files.ReadFile("review/style.css")
	if err != nil {
		return nil, err
	}
	script, err := templates.Files.ReadFile("review/page.js")
	if err != nil {
		return nil, err
	}
	p.Style, p.Script = template.CSS(style), template.JS(script) //nolint:gosec // both are part of the program
	// The templates escape all text. Should one ever fail to, this still keeps a
	// document's script from running and the page from reaching the network.
	p.Policy = fmt.Sprintf("default-src 'none'; img-src data:; media-src data:; base-uri 'none'; form-action 'none'; style-src %s; script-src %s",
		policyHash(style), policyHash(script))

	pages, err := template.New("page.html").Funcs(template.FuncMap{
		"count": escape.Count, "size": size, "clock": clock, "percent": escape.Percent, "join": strings.Join,
	}).ParseFS(templates.Files, "review/*.html")
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = pages.Execute(&out, p)
	return out.Bytes(), err
}

func policyHash(source []byte) string {
	sum := sha256.Sum256(source)
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}
