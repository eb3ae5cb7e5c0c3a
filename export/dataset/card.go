package dataset

import (
	"bytes"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"rea/export/check"
	"rea/internal/escape"
	"rea/templates"
)

// The card never prints a bundle's text but through one of these.
var spellings = template.FuncMap{
	"text":   escape.Prose,
	"code":   escape.Code,
	"fenced": escape.Block,
	// Go's escapes in a quoted string are also YAML's.
	"yaml":    func(text string) string { return strconv.Quote(escape.Line(text)) },
	"count":   escape.Count,
	"percent": escape.Percent,
	"dollars": func(cost *float64) string { return fmt.Sprintf("$%.2f", *cost) },
	"passing": func(results []check.Result) string {
		if len(results) == 0 {
			return "–"
		}
		passed := slices.DeleteFunc(slices.Clone(results), func(r check.Result) bool { return !r.Result })
		return fmt.Sprintf("%d of %d", len(passed), len(results))
	},
}

func (d *dataset) writeCard() error {
	card, err := template.New("README.md.tmpl").Funcs(spellings).ParseFS(templates.Files, "dataset/README.md.tmpl")
	if err != nil {
		return err
	}
	var out bytes.Buffer
	err = card.Execute(&out, d)
	d.files["README.md"] = out.Bytes()
	return err
}

// Applications names the applications, or counts them where they are many.
func (d *dataset) Applications() string {
	const mostNamed = 3
	var titles []string
	for _, m := range d.Bundles {
		if !slices.Contains(titles, m.Title) {
			titles = append(titles, m.Title)
		}
	}
	switch last := len(titles) - 1; {
	case last == 0:
		return titles[0]
	case last >= mostNamed:
		return escape.Count(len(titles), "application")
	default:
		return strings.Join(titles[:last], ", ") + " and " + titles[last]
	}
}

// CarriedProgram names a compressed rea that one of the bundles holds, or is "".
func (d *dataset) CarriedProgram() string {
	for _, m := range d.Bundles {
		for _, name := range m.Manifest.ProgramFiles() {
			if name = path.Join(m.Folder, name); d.files[name] != nil {
				return name
			}
		}
	}
	return ""
}

// Tags are the Hub's search words for the dataset.
func (d *dataset) Tags() []string {
	tags := []string{"computer-use", "desktop", "agentenv", "rea"}
	for _, m := range d.Bundles {
		if !slices.Contains(tags, m.Manifest.Name) {
			tags = append(tags, m.Manifest.Name)
		}
	}
	return tags
}

// FullRepo is the dataset's name as a stranger must write it.
func (d *dataset) FullRepo() string {
	if strings.Contains(d.Repo, "/") {
		return d.Repo
	}
	return "OWNER/" + d.Repo
}

// HasMedia reports whether anything was recorded.
func (d *dataset) HasMedia() bool {
	return slices.ContainsFunc(d.files.Names(), func(name string) bool { return strings.HasPrefix(name, "media/") })
}

// Authorship says who wrote a bundle's checks.
func (m *member) Authorship() string {
	drafted := 0
	for _, task := range m.Tasks {
		if task.Drafted {
			drafted++
		}
	}
	switch drafted {
	case len(m.Tasks):
		return "`rea` drafted the checks from the change, with no model."
	case 0:
		return "The checks came from a task file."
	}
	return fmt.Sprintf("`rea` drafted the checks of %s; the others came from task files.", escape.Count(drafted, "task"))
}

// Demonstrated lists the tasks that the card describes. The first of a family stands for the rest.
func (d *dataset) Demonstrated() []*entry {
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Clone(d.Tasks), func(e *entry) bool {
		again := seen[e.family()]
		seen[e.family()] = true
		return again
	})
}

// Variants counts the other tasks of an entry's family.
func (d *dataset) Variants(of *entry) (n int) {
	for _, e := range d.Tasks {
		if e != of && e.family() == of.family() {
			n++
		}
	}
	return n
}

func (e *entry) family() string { return e.Bundle.Name + "/" + e.Family() }
