package draft

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"rea/export/check"
	"rea/export/internal/change"
	"rea/internal/content"
)

var (
	function = regexp.MustCompile(`([A-Za-z][A-Za-z0-9.]*)\(`)
	// plainTyping undoes what autocorrection does to typed text, and not to pasted or replaced text.
	plainTyping = strings.NewReplacer("‘", "'", "’", "'", "“", `"`, "”", `"`, "–", "-", "…", "...")
)

// wanted is what a check asks of the text that a trail leads to.
func (w *writer) wanted(trail change.Trail) check.Text {
	old, current := trail.Last().Texts()
	isFormula := len(trail) > 1 && trail[len(trail)-2].Node().Is(content.Computed) && trail.Last().Node().Name == "formula"
	if isFormula && current != "" && !w.insistsOn(trail) {
		// Where the result is the same as before, only the formula itself shows the change.
		if was, is := trail[len(trail)-2].Texts(); was != is || !w.wantedFormula(current).Accepts(old) {
			return w.wantedFormula(current)
		}
	}
	if left := trail.Last().New; current == "" && left != nil {
		current = left.Value() // A thing that lost its text reads as its fields.
	}
	if fallback, known := w.file.Defaults[trail.Path()]; known && cmp.Or(current, fallback) == fallback {
		return check.Text{AnyOf: []string{fallback, ""}}
	}
	if node := trail.Last().New; node != nil && node.Text != "" {
		return wantedValue(node, old)
	}
	return wantedText(old, current)
}

// wantedFields is what a check asks on account of one edit, by paths from a thing that holds it.
func (w *writer) wantedFields(trail, holder change.Trail) map[string]check.Text {
	name, node := trail.Below(holder), trail.Last().New
	fields := map[string]check.Text{name: w.wanted(trail)}
	// In a sheet and in JSON, the text "5" is not the number.
	if node != nil && node.Text != "" && !isLook(trail) && !node.Is(content.Computed) {
		old := trail.Last().Old
		if slices.Contains([]content.Type{content.Number, content.Date, content.Boolean}, node.Type) || old != nil && old.Text == node.Text {
			fields[path.Join(name, content.TypeStep)] = check.Text{Value: node.Type.String()}
		}
	}
	return fields
}

// wantedValue asks for a node's text, as nearly as a person could tell, and nearer to it than to the old one.
func wantedValue(node *content.Node, old string) check.Text {
	tolerance := node.Type.Tolerance()
	if tolerance == 0 || node.Type == content.Colour {
		return wantedText(old, node.Text)
	}
	if distance := content.Distance(node.Type, old, node.Text); distance > 0 {
		tolerance = min(tolerance, distance/2)
	}
	if !strings.ContainsAny(node.Text, "0123456789") {
		tolerance = 0
	}
	return check.Text{Value: node.Text, Tolerance: tolerance}
}

func (w *writer) insistsOn(trail change.Trail) bool { return w.analysis.Insists(w.file.Name, trail) }

// wantedFormula takes any formula, unless the prompt spells it out.
func (w *writer) wantedFormula(formula string) check.Text {
	pattern := regexp.MustCompile(`^` + check.AnyFormula)
	if !pattern.MatchString(formula) || strings.Contains(strings.ToUpper(w.analysis.Prompt.Text), strings.ToUpper(formula)) {
		return check.Text{Value: formula}
	}
	// "With SUM" names a function; "the sum" does not.
	if call := function.FindStringSubmatch(formula); call != nil && strings.Contains(w.analysis.Prompt.Text, strings.ToUpper(call[1])) {
		return check.Text{Matches: `=.*` + regexp.QuoteMeta(call[0]) + `.*`, IgnoreCase: true}
	}
	return check.Text{Matches: check.AnyFormula}
}

func wantedText(old, current string) check.Text {
	if chosen := change.ToTheMinute(current); chosen != "" {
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
	if a.Min+a.Max != "" || b.Min+b.Max != "" {
		return eitherRange(a, b)
	}
	if a.Matches == "" && b.Matches == "" {
		all := union(slices.Clone(spellings(a)), spellings(b))
		if len(all) == 1 {
			return check.Text{Value: all[0], Tolerance: min(a.Tolerance, b.Tolerance)}
		}
		return check.Text{AnyOf: all[:min(len(all), maxSpellings)], Tolerance: min(a.Tolerance, b.Tolerance)}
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
