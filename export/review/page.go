package review

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"html/template"
	"strings"
	"sync"

	"rea/internal/escape"
	"rea/templates"
)

// A page is the index and, in a file, every view. A served page fetches its views one at a time.
type page struct {
	Verdict
	Served  bool
	Shelves []*shelf
	Rows    []*entry
	// Partial is set where Rows are only the first, and the page fetches the rest.
	Partial bool
	Tally   tally

	Tasks   []*taskView
	Bundles []*bundleView
}

// Title names what the page is about.
func (p *page) Title() string {
	switch {
	case len(p.Shelves) != 1:
		return escape.Count(p.Tally.Tasks, "task") + " in " + escape.Count(len(p.Shelves), "bundle")
	case p.Tally.Tasks == 1:
		return p.Shelves[0].entries[0].Name + " in " + p.Shelves[0].Title
	}
	return escape.Count(p.Tally.Tasks, "task") + " in " + p.Shelves[0].Title
}

// Assets are the page's style sheet and script, and the policy that lets nothing else load or run.
func (*page) Assets() assets { return pageAssets() }

type assets struct {
	Style  template.CSS
	Script template.JS
	hashes string
}

// Policy is the page's Content-Security-Policy. The templates escape all text. Should one ever fail to,
// this still keeps a document's script from running and the page from reaching the network.
func (p *page) Policy() string {
	sources := "img-src data:; media-src data:"
	if p.Served {
		sources = "img-src 'self' data:; media-src 'self'; connect-src 'self'"
	}
	return "default-src 'none'; base-uri 'none'; form-action 'none'; " + sources + "; " + pageAssets().hashes
}

var pageAssets = sync.OnceValue(func() assets {
	read := func(name string) (text, hash string) {
		source, _ := templates.Files.ReadFile(name) // It is embedded.
		sum := sha256.Sum256(source)
		return string(source), "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
	}
	style, styleHash := read("review/style.css")
	script, scriptHash := read("review/page.js")
	return assets{template.CSS(style), template.JS(script), fmt.Sprintf("style-src %s; script-src %s", styleHash, scriptHash)} //nolint:gosec // both are part of the program
})

var pageTemplates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("page.html").Funcs(template.FuncMap{
		"count": escape.Count, "size": size, "clock": clock, "percent": escape.Percent, "join": strings.Join,
	}).ParseFS(templates.Files, "review/*.html"))
})

func render(name string, data any) ([]byte, error) {
	var out bytes.Buffer
	err := pageTemplates().ExecuteTemplate(&out, name, data)
	return out.Bytes(), err
}
