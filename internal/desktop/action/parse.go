package action

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"rea/internal/fault"
	"rea/internal/parse/textfile"
)

const maxScript = 16 << 20

// Parse reads a script, in any of the encodings and line endings that editors save. An error names its line.
func Parse(data []byte) ([]Action, error) {
	if len(data) > maxScript {
		return nil, fault.Invalid("the script is over %d MiB", maxScript>>20)
	}
	text, _, ok := textfile.Decode(data)
	if !ok {
		return nil, fault.Invalid("line %d: it is not text in UTF-8", firstGarbledLine(data)).WithHint("save the script as UTF-8")
	}
	var p parser
	for i, line := range textfile.Split(text) {
		if err := p.line(line); err != nil {
			return nil, fault.Invalid("line %d: %w", i+1, err)
		}
	}
	return p.actions, nil
}

func firstGarbledLine(data []byte) int {
	return 1 + max(0, slices.IndexFunc(textfile.Split(data), func(line string) bool {
		return !utf8.ValidString(line) || strings.Contains(line, "\x00")
	}))
}

var (
	pointWord    = regexp.MustCompile(`^(-?\d{1,6}),(-?\d{1,6})$`)
	sizeWord     = regexp.MustCompile(`^([1-9]\d{0,3})x([1-9]\d{0,3})$`)
	countWord    = regexp.MustCompile(`^x([1-9]\d{0,5})$`)
	durationWord = regexp.MustCompile(`^(\d{1,9}(?:\.\d{1,3})?)(ms|s)?$`)
)

type parser struct {
	window  *Window
	actions []Action
}

func (p *parser) line(line string) error {
	rest, err := split(line)
	if err != nil || len(rest) == 0 {
		return err
	}
	switch first := strings.ToLower(rest.next().text); first {
	case "version":
		return parseVersion(rest)
	case "window", "dialog":
		p.window, err = parseWindow(first == "dialog", rest)
		return err
	default:
		if _, known := shapes[Kind(first)]; !known {
			return notOneOf("an action", first, append(kindNames(), "window", "dialog", "version"))
		}
		a, err := parseAction(Kind(first), rest)
		a.Window = p.window
		p.actions = append(p.actions, a)
		return err
	}
}

func parseVersion(rest words) error {
	version, err := strconv.Atoi(rest.next().text)
	if err != nil || version < 1 || len(rest) > 0 {
		return fault.Invalid("version takes one number").WithHint("write: version %d", scriptVersion)
	}
	if version > scriptVersion {
		return fault.Invalid("the script has version %d, and this rea reads version %d", version, scriptVersion).WithHint("upgrade rea")
	}
	return nil
}

func parseWindow(dialog bool, rest words) (*Window, error) {
	title := rest.next()
	if title == (word{text: "any"}) && !dialog && len(rest) == 0 {
		return nil, nil
	}
	w, ok := Window{Title: title.text, Dialog: dialog}, title.quoted
	if rest.take("of") {
		ok = ok && len(rest) > 0
		w.Class = rest.next().text
	}
	if rest.take("at") {
		origin, size := pointWord.FindStringSubmatch(rest.next().text), sizeWord.FindStringSubmatch(rest.next().text)
		if ok = ok && origin != nil && size != nil; ok {
			w.X, w.Y, w.Width, w.Height = number(origin[1]), number(origin[2]), number(size[1]), number(size[2])
		}
	}
	if !ok || len(rest) > 0 {
		return nil, fault.Invalid("cannot read this %s", w.kind()).
			WithHint(`write: %s "TITLE" [of "CLASS"] [at X,Y WIDTHxHEIGHT]`, w.kind())
	}
	if w == (Window{}) {
		return nil, nil
	}
	return &w, nil
}

func parseAction(kind Kind, rest words) (a Action, err error) {
	a.Kind = kind
	switch {
	case kind == Type:
		text := rest.next()
		if !text.quoted {
			return a, fault.Invalid("type takes its text in double quotes").WithHint(`write: type "2:30 PM"`)
		}
		a.Text = text.text
	case kind.takesChord() && len(rest) > 0 && !rest[0].isTime():
		a.Keys, err = ParseChord(rest.next().text)
	case kind == Scroll:
		a.Direction = strings.ToLower(rest.next().text)
	case kind == Wait:
		a.DurationMS, err = parseDuration(rest.next().text)
	}
	for err == nil && len(rest) > 0 {
		err = a.parseOption(&rest)
	}
	return a, cmp.Or(err, a.Validate())
}

func (a *Action) parseOption(rest *words) (err error) {
	w := rest.next()
	text := strings.ToLower(w.text)
	// People also write a point as "10, 20" and "10 20".
	if len(*rest) > 0 {
		if joined := strings.TrimSuffix(text, ",") + "," + (*rest)[0].text; pointWord.MatchString(joined) {
			text = joined
			rest.next()
		}
	}
	point, count := pointWord.FindStringSubmatch(text), countWord.FindStringSubmatch(text)
	switch {
	case w.isTime():
		var ms int
		ms, err = parseDuration(text[1:])
		a.AtMS = int64(ms)
	case point != nil:
		a.Points = append(a.Points, Point{number(point[1]), number(point[2])})
	case count != nil:
		if a.Count = number(count[1]); a.Count == 1 && a.Kind != Scroll {
			a.Count = 0 // The default, as Format leaves it out.
		}
	case a.Kind.takesChord() && text != "for":
		return fault.Invalid("unexpected %q", w.text).WithHint("a line presses one chord, as in: key Control+s")
	case text == "for":
		a.DurationMS, err = parseDuration(rest.next().text)
	case text == "with":
		a.Keys, err = ParseChord(rest.next().text)
	case slices.Contains(Buttons, text):
		a.Button = text
	default:
		return fault.Invalid("unexpected %q", w.text).WithHint("%s", cmp.Or(
			fault.Suggest(text, append([]string{"with", "for"}, Buttons...)),
			"a point is X,Y; a count is x2; held keys are `with Shift`; a duration is `for 500ms`"))
	}
	return err
}

// ParseChord returns the W3C names of the keys in a chord such as "ctrl+s".
// As in a menu, "Ctrl+S" is that chord too: Shift is pressed only where it is named.
func ParseChord(chord string) ([]string, error) {
	if chord == "+" || strings.HasSuffix(chord, "++") {
		chord = strings.TrimSuffix(chord, "+") + "Plus"
	}
	keys := strings.Split(chord, "+")
	for i, key := range keys {
		name, err := KeyName(cmp.Or(respell(key), key))
		if err != nil {
			return nil, err
		}
		keys[i] = name
	}
	if i := commandCapital(keys); i >= 0 {
		keys[i] = strings.ToLower(keys[i])
	}
	return keys, nil
}

// parseDuration returns milliseconds, which is also what a bare number means, as it does to the wait tool.
func parseDuration(text string) (int, error) {
	parts := durationWord.FindStringSubmatch(strings.ToLower(text))
	// In "wait 1.5" the unit is forgotten, and is surely not milliseconds.
	if parts == nil || parts[2] == "" && strings.Contains(text, ".") {
		return 0, fault.Invalid("%q is not a duration", text).WithHint("write 500ms or 1.5s")
	}
	value, _ := strconv.ParseFloat(parts[1], 64) // The pattern has checked it.
	if parts[2] == "s" {
		value *= 1000
	}
	return int(math.Round(value)), nil
}

// number reads digits that a pattern has already matched.
func number(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}
