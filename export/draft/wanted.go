package draft

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"rea/export/check"
	"rea/export/internal/change"
	"rea/internal/content"
)

var (
	// toTheMinute is the part of a date and time that a person chooses.
	toTheMinute = regexp.MustCompile(`^\d{4}-?\d\d-?\d\d[T ]\d\d:?\d\d`)
	function    = regexp.MustCompile(`([A-Za-z][A-Za-z0-9.]*)\(`)
	// plainTyping undoes what autocorrection does to typed text, and not to pasted or replaced text.
	plainTyping = strings.NewReplacer("‘", "'", "’", "'", "“", `"`, "”", `"`, "–", "-", "…", "...")
)

// anyFormula is a formula that refers to a cell, and so is no typed-in result.
const anyFormula = `=.*[A-Za-z]\$?\d.*`

// wanted is what a check asks of the text that a trail leads to.
func (w *writer) wanted(trail change.Trail) check.Text {
	old, current := trail.Last().Texts()
	isFormula := len(trail) > 1 && trail[len(trail)-2].Node().Is(content.Computed) && trail.Last().Node().Name == "formula"
	if isFormula && current != "" && !w.insistsOn(trail) {
		return w.wantedFormula(current)
	}
	if left := trail.Last().New; current == "" && left != nil {
		current = left.Value() // A thing that lost its text reads as its fields.
	}
	if fallback, known := w.file.Defaults[trail.Path()]; known && cmp.Or(current, fallback) == fallback {
		return check.Text{AnyOf: []string{fallback, ""}}
	}
	return wantedText(old, current)
}

func (w *writer) insistsOn(trail change.Trail) bool { return w.analysis.Insists(w.file.Name, trail) }

// wantedFormula takes any formula, unless the prompt spells it out.
func (w *writer) wantedFormula(formula string) check.Text {
	pattern := regexp.MustCompile(`^` + anyFormula)
	if !pattern.MatchString(formula) || strings.Contains(strings.ToUpper(w.analysis.Prompt), strings.ToUpper(formula)) {
		return check.Text{Value: formula}
	}
	// "With SUM" names a function; "the sum" does not.
	if call := function.FindStringSubmatch(formula); call != nil && strings.Contains(w.analysis.Prompt, strings.ToUpper(call[1])) {
		return check.Text{Matches: `=.*` + regexp.QuoteMeta(call[0]) + `.*`, IgnoreCase: true}
	}
	return check.Text{Matches: anyFormula}
}

func wantedText(old, current string) check.Text {
	if chosen := toTheMinute.FindString(current); chosen != "" && !strings.ContainsAny(current[len(chosen):], " \n") {
		return check.Text{Matches: regexp.QuoteMeta(chosen) + ".*"}
	}
	if plain := plainTyping.Replace(current); plain != current && plainTyping.Replace(old) == old {
		return check.Text{AnyOf: []string{current, plain}}
	}
	return check.Text{Value: current}
}

// maxSpellings is the most that any_of takes.
const maxSpellings = 100

// either accepts what one of two texts does.
func either(a, b check.Text) check.Text {
	if a.Matches == "" && b.Matches == "" {
		all := union(slices.Clone(spellings(a)), spellings(b))
		if len(all) == 1 {
			return check.Text{Value: all[0]}
		}
		return check.Text{AnyOf: all[:min(len(all), maxSpellings)]}
	}
	patterns := union(patternsOf(a), patternsOf(b))
	return check.Text{Matches: strings.Join(patterns, "|"), IgnoreCase: a.IgnoreCase || b.IgnoreCase}
}

func spellings(text check.Text) []string {
	if text.AnyOf != nil {
		return text.AnyOf
	}
	return []string{text.Value}
}

func patternsOf(text check.Text) []string {
	if text.Matches != "" {
		return []string{text.Matches}
	}
	var patterns []string
	for _, spelling := range spellings(text) {
		patterns = append(patterns, regexp.QuoteMeta(spelling))
	}
	return patterns
}
