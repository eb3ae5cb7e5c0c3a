// Package variant makes further tasks of a demonstrated one, by putting other values into its prompt, its input
// and its checks. It runs nothing: package vary replays each variant, and keeps those that hold.
package variant

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"rea/export/bundle"
	"rea/internal/desktop/action"
	"rea/internal/fault"
)

// Values holds a value for each of a task's parameters, by the parameter's name.
type Values map[string]string

// A Parameter is a value that stands in the prompt, was typed, and was added to the files by the demonstration.
type Parameter struct {
	Name  string `json:"name"`
	Kind  string `json:"kind"`
	Value string `json:"value"`
	// Typed is the part of a date, a time or a file name that was typed, where the rest was there already and so must stay.
	Typed string `json:"typed,omitempty"`

	kind *kind
	at   int // its place in the prompt
}

// A Constant is a value that was typed and is not varied.
type Constant struct {
	Value  string `json:"value"`
	Reason string `json:"reason"`
}

// A Template is a demonstrated task, with what can be varied in it.
type Template struct {
	Parent     *bundle.Task
	Parameters []Parameter
	Constants  []Constant

	input     []action.Action
	typed     string // all typed text, a line for each run of it
	seed, end corpus
	followers []follower
}

// Of finds a task's parameters. A task that has none is no error: [Template.Usable] says why it has none.
func Of(ctx context.Context, b *bundle.Bundle, parent *bundle.Task) (*Template, error) {
	if parent.Variant != nil {
		return nil, fault.Invalid("%q is itself a variant", parent.Name).At("--task").WithHint("vary its parent, %s", parent.Variant.Parent)
	}
	t := &Template{Parent: parent, Parameters: []Parameter{}, Constants: []Constant{}, input: foldTyping(parent.Input)}
	t.typed = strings.ReplaceAll(strings.Join(action.Typed(t.input), "\n"), "\t", "\n")
	var err error
	if t.seed, t.end, err = readCorpora(ctx, b, parent); err != nil {
		return nil, err
	}
	t.findParameters()
	t.findFollowers()
	t.name()
	for line := range strings.Lines(t.typed) {
		line = strings.TrimSpace(line)
		explained := slices.ContainsFunc(t.Constants, func(c Constant) bool { return holds(line, c.Value) })
		if line != "" && !explained && !t.touches(line) {
			t.Constants = append(t.Constants, Constant{line, "the prompt does not give it"})
		}
	}
	return t, nil
}

// Usable says why no variant can be made, or is nil.
func (t *Template) Usable() error {
	refuse := func(format string, args ...any) *fault.Error {
		return fault.Invalid("the task %q has no parameter to vary: %s", t.Parent.Name, fmt.Sprintf(format, args...))
	}
	const hint = "a parameter is a new value that the prompt gives and the demonstration types, such as a name, a number or a date"
	switch {
	case len(t.Parent.Input) == 0:
		return refuse("it has no recorded input").WithHint("capture it again with --private or --record-input")
	case t.Parent.WantsReply():
		return refuse("it is graded by a reply, which other values would change in ways that no replay shows").WithHint(hint)
	case t.typed == "":
		return refuse("the demonstration typed no text").WithHint(hint)
	case len(t.Parameters) == 0:
		var reasons []string
		for _, c := range t.Constants {
			reasons = append(reasons, fmt.Sprintf("%q was typed, but %s", c.Value, c.Reason))
		}
		return refuse("%s", strings.Join(reasons, "; ")).WithHint(hint)
	}
	for _, value := range t.Parent.Derived {
		if !t.touches(value) {
			return fault.Invalid("the task %q wants %q, which the agent must work out, and may follow from a value that would change", t.Parent.Name, value).
				WithHint("demonstrate each variant of such a task")
		}
	}
	return nil
}

// touches reports whether a variant would change a text.
func (t *Template) touches(text string) bool {
	return slices.ContainsFunc(t.Parameters, func(p Parameter) bool { return holdsAny(text, p.spellings(p.Value)) }) ||
		slices.ContainsFunc(t.followers, func(f follower) bool { return holds(text, f.old) })
}

func (t *Template) findParameters() {
	prompt := t.Parent.Prompt
	// What a kind has matched is blanked out, so that the 30 of "2:30 PM" is not a number too.
	rest := prompt
	consider := func(k *kind, value string) {
		at := index(rest, value)
		if at < 0 || slices.ContainsFunc(t.Constants, func(c Constant) bool { return c.Value == value }) {
			return
		}
		p := Parameter{Kind: k.name, Value: value, kind: k, at: at}
		isTyped := holdsAny(t.typed, p.spellings(value))
		if !isTyped && k.typedPart != nil {
			p.Typed = k.typedPart(t.typed, value)
		}
		if isTyped = isTyped || p.Typed != ""; isTyped || k.whole {
			rest = replace(rest, []pair{{value, strings.Repeat("\x00", len(value))}})
		}
		if !isTyped {
			return
		}
		if reason := t.unfit(p); reason != "" {
			t.Constants = append(t.Constants, Constant{value, reason})
		} else {
			t.Parameters = append(t.Parameters, p)
		}
	}
	for _, k := range patterned {
		for _, value := range k.find(rest) {
			consider(k, value)
		}
	}
	for _, value := range t.phrases() {
		consider(t.kindOfPhrase(value), value)
	}
	slices.SortFunc(t.Parameters, func(a, b Parameter) int { return a.at - b.at })
}

// unfit says why a value that is in the prompt and was typed cannot be varied, or is empty.
func (t *Template) unfit(p Parameter) string {
	switch {
	case !t.added(p.spellings(p.Value)) || p.kind == fileName && t.seed.holds(p.Value):
		return "it names something that is there already, or that the saved files do not gain"
	case count(t.Parent.Prompt, p.Value) > 1 && (p.kind == number || t.seed.holds(p.Value)):
		return "the prompt has it more than once, and may mean two things by it"
	}
	return ""
}

func (t *Template) added(spellings []string) bool {
	return slices.ContainsFunc(spellings, func(s string) bool { return s != "" && t.end.count(s) > t.seed.count(s) })
}

var (
	quoted      = regexp.MustCompile(`["“„«‘'「]([^"“”„«»‘’'「」\n]+)["”“»’'」]`)
	calledWord  = regexp.MustCompile(`\b(?:called|named|titled|headed) ([\pL][\pL\pN_-]*)`)
	capitalised = regexp.MustCompile(`[\pL,:] (\p{Lu}\p{Ll}+(?: \p{Lu}\p{Ll}+)*)`)
	letters     = regexp.MustCompile(`\pL.*\pL|\p{Han}`)
)

// phrases lists the texts that may be a parameter, the longest first: all that was typed in one go,
// and what the prompt marks as a name. Other words that the two share are shared by chance.
func (t *Template) phrases() (found []string) {
	for line := range strings.Lines(t.typed) {
		found = append(found, strings.TrimSpace(line), strings.Trim(line, " \n.,;:!?"))
	}
	for _, pattern := range []*regexp.Regexp{quoted, calledWord, capitalised} {
		for _, match := range pattern.FindAllStringSubmatch(t.Parent.Prompt, -1) {
			found = append(found, match[1])
		}
	}
	slices.SortStableFunc(found, func(a, b string) int { return len(b) - len(a) })
	return slices.DeleteFunc(found, func(phrase string) bool { return !letters.MatchString(phrase) })
}

// name gives each parameter its kind's name, with a number if another has that too.
func (t *Template) name() {
	seen := map[string]int{}
	for i := range t.Parameters {
		p := &t.Parameters[i]
		p.Name = strings.ReplaceAll(p.Kind, " ", "_")
		if seen[p.Kind]++; seen[p.Kind] > 1 {
			p.Name += fmt.Sprint("_", seen[p.Kind])
		}
	}
}

// spellings lists the ways in which a value of the parameter may be typed or stored. The lists of two values
// correspond place by place, and a spelling that a value lacks is empty.
func (p Parameter) spellings(value string) []string {
	all := []string{value, p.part(value)}
	if p.kind.spellings != nil {
		all = append(all, p.kind.spellings(value)...)
	}
	return append(all, strings.ToLower(value), strings.ToUpper(value))
}

// fixed returns what stands before and after the typed part.
func (p Parameter) fixed() (before, after string) {
	if p.Typed == "" {
		return "", ""
	}
	at := index(p.Value, p.Typed)
	return p.Value[:at], p.Value[at+len(p.Typed):]
}

// part returns what is typed of a value, or "" if the value changes what the demonstration did not type.
func (p Parameter) part(value string) string {
	before, after := p.fixed()
	value, starts := strings.CutPrefix(value, before)
	if value, ends := strings.CutSuffix(value, after); starts && ends {
		return value
	}
	return ""
}

// foldTyping joins the texts that were typed in one go, and takes out the slips that were deleted at once.
func foldTyping(input []action.Action) (folded []action.Action) {
	for _, a := range input {
		last := len(folded) - 1
		if last < 0 || folded[last].Kind != action.Type || isDialog(folded[last]) != isDialog(a) {
			folded = append(folded, a)
			continue
		}
		text := []rune(folded[last].Text)
		kept := len(text) - a.Times()
		switch {
		case a.Kind == action.Type && len(text)+len(a.Text) <= action.MaxText:
			folded[last].Text += a.Text
		case a.Kind == action.Key && slices.Equal(a.Keys, []string{"Backspace"}) && kept > 0 && !strings.ContainsAny(string(text[kept:]), "\n\t"):
			folded[last].Text = string(text[:kept])
		default:
			folded = append(folded, a)
		}
	}
	return folded
}

func isDialog(a action.Action) bool { return a.Window != nil && a.Window.Dialog }

// Describe spells a set of values for a person, in the prompt's order.
func (t *Template) Describe(values Values) string {
	var all []string
	for _, p := range t.Parameters {
		if value, ok := values[p.Name]; ok {
			all = append(all, fmt.Sprintf("%q", value))
		}
	}
	return strings.Join(all, ", ")
}
