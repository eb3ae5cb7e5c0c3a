package action

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// scriptVersion is the version of the script format.
const scriptVersion = 1

// Format writes actions as a script. A window gets a line of its own wherever it changes.
func Format(actions []Action) []byte {
	script := fmt.Appendf(nil, "version %d\n", scriptVersion)
	var window Window
	for _, a := range actions {
		var next Window
		if a.Window != nil {
			next = *a.Window
		}
		if next != window {
			window = next
			script = fmt.Appendf(script, "\n%s\n", window.line())
		}
		if a.AtMS > 0 {
			script = fmt.Appendf(script, "%-47s @%d.%03ds\n", a, a.AtMS/1000, a.AtMS%1000)
		} else {
			script = fmt.Appendf(script, "%s\n", a)
		}
	}
	return script
}

// String is the action's line in a script, without its window and time.
func (a Action) String() string {
	words := []string{string(a.Kind)}
	add := func(wanted bool, more ...string) {
		if wanted {
			words = append(words, more...)
		}
	}
	isChord := a.Kind.takesChord()
	add(a.Kind == Type, strconv.Quote(a.Text))
	add(isChord && len(a.Keys) > 0, formatChord(a.Keys))
	add(a.Direction != "", a.Direction)
	for _, p := range a.Points {
		words = append(words, p.String())
	}
	add(a.Button != "", a.Button)
	add(a.Count > 1 || a.Count == 1 && a.Kind == Scroll, "x"+strconv.Itoa(a.Count))
	add(a.Kind != Wait && a.DurationMS != 0, "for")
	add(a.Kind == Wait || a.DurationMS != 0, strconv.Itoa(a.DurationMS)+"ms")
	add(!isChord && len(a.Keys) > 0, "with", formatChord(a.Keys))
	return strings.Join(words, " ")
}

func (k Kind) takesChord() bool { return k == Key || k == KeyDown || k == KeyUp }

func formatChord(keys []string) string {
	// A driver presses Shift for a capital, which a script must spell out.
	if i := commandCapital(keys); i >= 0 && !slices.Contains(keys, "Shift") {
		keys = append(keys[:i:i], "Shift", strings.ToLower(keys[i]))
	}
	names := make([]string, len(keys))
	for i, key := range keys {
		switch key {
		case " ":
			key = "Space"
		case "+":
			key = "Plus"
		}
		names[i] = key
	}
	chord := strings.Join(names, "+")
	if quoted := strconv.Quote(chord); quoted != `"`+chord+`"` || strings.ContainsAny(chord, "#@") {
		return quoted
	}
	return chord
}

// String names the window for a person.
func (w Window) String() string {
	if w.Title == "" {
		return fmt.Sprintf("a %s of %q", w.kind(), w.Class)
	}
	return fmt.Sprintf("the %s %q", w.kind(), w.Title)
}

func (w Window) kind() string {
	if w.Dialog {
		return "dialog"
	}
	return "window"
}

func (w Window) line() string {
	if w == (Window{}) {
		return "window any"
	}
	line := fmt.Sprintf("%s %q", w.kind(), w.Title)
	if w.Class != "" {
		line += fmt.Sprintf(" of %q", w.Class)
	}
	if w.Width != 0 {
		line += fmt.Sprintf(" at %d,%d %dx%d", w.X, w.Y, w.Width, w.Height)
	}
	return line
}
