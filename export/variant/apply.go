package variant

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"

	"rea/export/bundle"
	"rea/export/check"
	"rea/internal/content"
)

// A substitution is what a set of values changes.
type substitution struct {
	// prompt has each value only as the prompt spells it, and work has it in every spelling.
	prompt, work []pair
}

func (t *Template) pairs(values Values) (s substitution, err error) {
	now := map[string]string{}
	add := func(was, is []string) {
		for i := range was {
			if was[i] != "" && is[i] != "" {
				s.work = append(s.work, pair{was[i], is[i]})
			}
		}
	}
	for _, p := range t.Parameters {
		value, ok := values[p.Name]
		if !ok {
			return s, fmt.Errorf("it has no value for %s", p.Name)
		}
		now[p.Value], s.prompt = value, append(s.prompt, pair{p.Value, value})
		add(p.spellings(p.Value), p.spellings(value))
	}
	// A total may be a part of an earlier one, which is found first since it is larger.
	for range t.followers {
		for _, f := range t.followers {
			now[f.old] = f.of(now)
		}
	}
	for _, f := range t.followers {
		if now[f.old] == "" {
			return s, fmt.Errorf("%q follows from the values, and these give it none", f.old)
		}
		if s.prompt = append(s.prompt, pair{f.old, now[f.old]}); f.kind != nil {
			add(f.spellings(f.old), f.spellings(now[f.old]))
		}
	}
	return s, nil
}

// Apply makes the variant that has some values. It has no end state yet. wording, unless empty, is its prompt,
// which may give each value as it is, as the parent has it, or as {NAME}.
func (t *Template) Apply(name string, values Values, wording string) (*bundle.Task, error) {
	s, err := t.pairs(values)
	if err != nil {
		return nil, err
	}
	parent := t.Parent
	task := &bundle.Task{
		TaskRecord: bundle.TaskRecord{
			Drafted: parent.Drafted, EvidenceID: parent.EvidenceID, EndCheckpoint: parent.EndCheckpoint, Settle: parent.Settle,
			Variant: &bundle.Variant{Parent: parent.Name, Values: values},
		},
	}
	task.Inherit(parent)
	if task.Task, err = substitute(parent.Task, s.work); err != nil {
		return nil, err
	}
	task.Name, task.Prompt = name, replace(parent.Prompt, s.prompt)
	if wording != "" {
		if task.Prompt, err = t.worded(wording, values, s.prompt); err != nil {
			return nil, err
		}
	}
	for _, value := range parent.Derived {
		task.Derived = append(task.Derived, replace(value, s.work))
	}
	for _, a := range t.input {
		if a.Text = replace(a.Text, s.work); a.Window != nil {
			window := *a.Window
			window.Title, a.Window = replace(window.Title, slices.DeleteFunc(slices.Clone(s.work), isNumeric)), &window
		}
		if err := a.Validate(); err != nil {
			return nil, err
		}
		task.Input = append(task.Input, a)
	}
	return task, nil
}

// worded fills in a user's own wording, which must then say all that the checks want.
func (t *Template) worded(wording string, values Values, pairs []pair) (string, error) {
	var fill []pair
	for _, p := range pairs {
		if !holds(wording, p.new) {
			fill = append(fill, p)
		}
	}
	for name, value := range values {
		fill = append(fill, pair{"{" + name + "}", value})
	}
	prompt := replace(wording, fill)
	for _, p := range t.Parameters {
		if !holdsAny(prompt, p.spellings(values[p.Name])) {
			return "", fmt.Errorf("its prompt does not give %q, which its checks want", values[p.Name])
		}
	}
	return prompt, nil
}

func isNumeric(p pair) bool { return simple.MatchString(p.old) }

// substitute puts new values into a task's checks and readers.
func substitute(task check.Task, pairs []pair) (out check.Task, err error) {
	data, err := json.Marshal(task)
	if err != nil {
		return out, err
	}
	var tree any
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	if err := decoder.Decode(&tree); err != nil {
		return out, err
	}
	fields, _ := tree.(map[string]any)
	for _, list := range []string{"checks", "readers"} {
		items, _ := fields[list].([]any)
		for _, item := range items {
			substituteFields(item, pairs)
		}
	}
	if data, err = json.Marshal(tree); err != nil {
		return out, err
	}
	return check.Parse(data)
}

// substituteFields changes a check, or a place within one.
func substituteFields(item any, pairs []pair) {
	fields, _ := item.(map[string]any)
	for key, value := range fields {
		switch key {
		case "id", "kind", "part", "reader", "facets", "output", "nth", "position", "equals", "at_least", "at_most", "tolerance", "timeout_s":
		case "in":
			substituteFields(value, pairs)
		case "except":
			places, _ := value.([]any)
			for _, place := range places {
				substituteFields(place, pairs)
			}
		case "at", "pointer", "file", "from", "argv": // A number here is a position, or a part of a name.
			fields[key] = substituteValue(value, slices.DeleteFunc(slices.Clone(pairs), isNumeric))
		default:
			fields[key] = substituteValue(map[string]any{key: value}, pairs).(map[string]any)[key]
		}
	}
}

func substituteValue(value any, pairs []pair) any {
	switch v := value.(type) {
	case string:
		return replace(v, pairs)
	case json.Number:
		if changed := replace(v.String(), pairs); json.Valid([]byte(changed)) && simple.MatchString(changed) {
			return json.Number(changed)
		}
	case []any:
		for i := range v {
			v[i] = substituteValue(v[i], pairs)
		}
	case map[string]any:
		for key := range v {
			if pattern, ok := v[key].(string); ok && key == "matches" {
				v[key] = substitutePattern(pattern, pairs)
			} else {
				v[key] = substituteValue(v[key], pairs)
			}
		}
	}
	return value
}

// escapeLetter finds the escapes of a regular expression, such as \b, whose letter would join the word after it.
var escapeLetter = regexp.MustCompile(`\\[a-zA-Z]`)

func substitutePattern(pattern string, pairs []pair) string {
	var quoted []pair
	for _, p := range pairs {
		quoted = append(quoted, pair{regexp.QuoteMeta(p.old), regexp.QuoteMeta(p.new)}, pair{p.old, regexp.QuoteMeta(p.new)})
	}
	return strings.ReplaceAll(replace(escapeLetter.ReplaceAllString(pattern, "$0\x00"), quoted), "\x00", "")
}

// FollowFormulas returns a variant's checks with the results that its formulas give in a state, or false if none differs.
//
// This is all that a check ever takes from a replay. A result is taken only where the formula is the parent's own,
// with the new values in it, so it rests on the application's arithmetic and on cells that other checks hold.
func (t *Template) FollowFormulas(ctx context.Context, task *bundle.Task, end fs.FS) (check.Task, bool) {
	s, _ := t.pairs(task.Variant.Values) // Apply has made the task of them.
	var results []pair
	var walk func(was, is *content.Node)
	walk = func(was, is *content.Node) {
		if was == nil || is == nil {
			return
		}
		if old, now := was.Child("formula"), is.Child("formula"); was.Is(content.Computed) && old != nil && now != nil {
			if was.Text != is.Text && was.Text != "" && replace(old.Text, s.work) == now.Text {
				results = append(results, pair{was.Text, is.Text})
			}
			return
		}
		for i := range min(len(was.Children), len(is.Children)) {
			if was.Children[i].Name == is.Children[i].Name {
				walk(was.Children[i], is.Children[i])
			}
		}
	}
	var read []string
	for _, c := range t.Parent.Checks {
		if !slices.Contains(read, c.File) {
			read = append(read, c.File)
			walk(readTree(ctx, t.Parent.End, c.File), readTree(ctx, end, replace(c.File, s.work)))
		}
	}
	followed, err := substitute(t.Parent.Task, slices.Concat(s.work, results))
	followed.Name, followed.Prompt = task.Name, task.Prompt
	return followed, err == nil && results != nil
}
