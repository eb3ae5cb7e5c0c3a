package redact

import (
	"slices"
	"strings"

	"rea/evidence"
	"rea/internal/desktop/action"
	"rea/redact/internal/nested"
)

// Input respells a demonstration: what was typed, and the windows' titles.
// A value that was typed with a pause or a correction becomes one action.
func (r *Respeller) Input(actions []evidence.Action) []evidence.Action {
	var out []evidence.Action
	for len(actions) > 0 {
		n := max(stretchLength(actions), 1)
		for _, a := range r.stretch(actions[:n]) {
			if a.Window != nil {
				window := *a.Window
				window.Title = r.Text(window.Title)
				a.Window = &window
			}
			out = append(out, a)
		}
		actions = actions[n:]
	}
	return out
}

func (r *Respeller) stretch(actions []evidence.Action) []evidence.Action {
	out := slices.Clone(actions)
	for i := range out {
		out[i].Text = r.Text(out[i].Text)
	}
	typed, erased := typedBy(actions)
	if stepwise, _ := typedBy(out); stepwise == r.Text(typed) {
		return out
	}
	whole := out[0]
	whole.Text = r.Text(typed)
	if erased == 0 {
		return []evidence.Action{whole}
	}
	erase := evidence.Action{Kind: action.Key, Keys: []string{"Backspace"}, Count: erased, Window: whole.Window, AtMS: whole.AtMS}
	return []evidence.Action{erase, whole}
}

// stretchLength counts the actions at the start that type one text.
func stretchLength(actions []evidence.Action) (n int) {
	if actions[0].Kind != action.Type {
		return 0
	}
	for i, a := range actions {
		switch {
		case a.Kind == action.Type || presses(a, "Backspace"):
			n = i + 1
		case a.Kind != action.Wait:
			return n
		}
	}
	return n
}

func presses(a evidence.Action, key string) bool {
	return a.Kind == action.Key && slices.Equal(a.Keys, []string{key})
}

// typedBy returns the text that actions leave, and how many characters they
// erase of what was there before.
func typedBy(actions []evidence.Action) (text string, erased int) {
	var typed []rune
	for _, a := range actions {
		switch {
		case a.Kind == action.Type:
			typed = append(typed, []rune(a.Text)...)
		case presses(a, "Backspace"):
			erased += max(a.Times()-len(typed), 0)
			typed = typed[:max(len(typed)-max(a.Times(), 0), 0)]
		case presses(a, "Enter"), presses(a, "Tab"):
			typed = append(typed, '\n')
		}
	}
	return string(typed), erased
}

// Input scans a demonstration, which is to be saved as name: each action by
// itself, the text that they type together, and the windows' titles.
func (s *Scanner) Input(name string, actions []evidence.Action) []Finding {
	search := s.search(name)
	var each strings.Builder
	for _, a := range actions {
		each.WriteString(a.Text + "\n")
		if a.Window != nil {
			each.WriteString(a.Window.Title + "\n")
		}
	}
	at := nested.Place{Inside: []string{"typing"}}
	search.findAll(at, each.String(), false)
	search.findSecrets(inBase64(at), nested.Base64Texts(each.String()), false)
	together, _ := typedBy(actions)
	search.findBuildSecrets(at, together)
	search.findSecrets(at, together, false)
	return search.results()
}
