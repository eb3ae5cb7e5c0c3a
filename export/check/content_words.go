package check

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"rea/internal/content"
)

// AnyFormula is the pattern of a formula that refers to a cell, a column or a named range, however it is written.
const AnyFormula = `=.*([A-Za-z]\$?[0-9#*]|[A-Z]:\$?[A-Z]|\([A-Za-z_]+\)).*`

// A step is one step of a path, as it is read aloud.
type step struct{ name, key string }

func stepsOf(path string) (steps []step) {
	parsed, _ := content.ParsePath(path) // The check has been validated.
	for _, s := range parsed {
		steps = append(steps, step{strings.Join(s.Name, "*"), strings.Join(s.Key, "*")})
	}
	return steps
}

// isGrouping reports whether a step only gathers fields of the thing before it, as format does.
func (s step) isGrouping() bool {
	return s.key == "" && slices.Contains([]string{"format", "layout", "view"}, s.name)
}

// isCell reports whether the last of some steps is a cell of a sheet.
func isCell(steps []step) bool {
	n := len(steps)
	if n < 2 || steps[n-2].name != "sheet" {
		return false
	}
	_, _, ok := content.Address(steps[n-1].name)
	return ok
}

var columnName = regexp.MustCompile(`^[A-Z]{1,2}$`)

// nameSteps words where some steps lead: `Orders!B2`, `the chart of sheet "Weeks"`. article stands before the last one's name.
func nameSteps(article string, steps []step) string {
	const longestChain = 3
	if isCell(steps) {
		return strings.TrimPrefix(steps[len(steps)-2].key+"!"+steps[len(steps)-1].name, "!")
	}
	var names []string
	for i, s := range slices.Backward(steps) {
		switch {
		case s.isGrouping() && len(steps) > 1:
			continue
		case len(names) == longestChain:
			return strings.Join(names, " of ") + " in " + spellSteps(steps[:i+1])
		case s.key != "":
			names = append(names, strings.TrimPrefix(article+s.name, "the ")+" "+quote(s.key))
		case columnName.MatchString(s.name):
			names = append(names, "column "+s.name)
		case article == "a " && strings.ContainsAny(s.name[:min(1, len(s.name))], "aeio"):
			names = append(names, "an "+s.name)
		default:
			names = append(names, article+s.name)
		}
		article = "the "
	}
	return strings.Join(names, " of ")
}

func spellSteps(steps []step) string {
	var spelled []string
	for _, s := range steps {
		spelled = append(spelled, content.Spell(s.name, s.key))
	}
	return strings.Join(spelled, "/")
}

// name words the things that a place picks, given the steps of its path or the first of them.
func (p Place) name(article string, steps []step) string {
	words := cmp.Or(nameSteps(article, steps), "the content")
	if p.Nth > 0 {
		words += fmt.Sprintf(" (number %d)", p.Nth)
	}
	paths := sortedKeys(p.Where)
	if own, ok := p.Where["."]; ok && len(own.Exact()) == 1 {
		words += " " + quoteStart(own.Exact()[0])
		paths = slices.DeleteFunc(paths, func(path string) bool { return path == "." })
	}
	var clauses []string
	for _, path := range paths {
		clauses = append(clauses, cmp.Or(fieldWords(stepsOf(path)), "text")+" is "+p.Where[path].String())
	}
	if len(clauses) > 0 {
		words += " whose " + listedInFull(clauses)
	}
	if p.In != nil {
		words += " in " + p.In.name("the ", stepsOf(p.In.At))
	}
	return words
}

func fieldWords(steps []step) string {
	var words []string
	for _, s := range steps {
		if !s.isGrouping() || len(steps) == 1 {
			words = append(words, nameSteps("", []step{s}))
		}
	}
	return strings.Join(words, " ")
}

// quoteStart quotes enough of a text to say which it is.
func quoteStart(text string) string {
	const enough = 48
	if start := content.Clip(text, enough); start != text {
		return quote(strings.TrimSpace(start) + "…")
	}
	return quote(text)
}

// listedInFull is listed for what a reviewer must read, of which only a flood is cut short.
func listedInFull(items []string) string {
	const most = 16
	if len(items) > most {
		items = append(items[:most:most], fmt.Sprintf("%d more", len(items)-most))
	}
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:len(items)-1], ", ") + " and " + items[len(items)-1]
}

// A claim is what a check wants of one thing: its subject "is bold".
type claim struct {
	subject []step
	said    string
	// value is set where the claim is that the subject has this text.
	value string
}

var formulaWith = regexp.MustCompile(`^=\.\*(\w+)\\\(\.\*$`)

// claimAt words a text that is wanted at the end of some steps. A look or a formula is said of the thing that has it.
func claimAt(steps []step, wanted Text) claim {
	n, texts := len(steps), wanted.Exact()
	plain := claim{steps, "is " + wanted.String(), wanted.String()}
	if n < 2 {
		return plain
	}
	field, owner := steps[n-1].name, steps[:n-1]
	switch call := formulaWith.FindStringSubmatch(wanted.Matches); {
	case field == "#type" && len(texts) == 1:
		return claim{subject: owner, said: "is " + strings.Replace("a "+texts[0], "a text", "text", 1)}
	case field == "formula" && wanted.Matches == AnyFormula:
		return claim{subject: owner, said: "is a formula"}
	case field == "formula" && call != nil:
		return claim{subject: owner, said: "is a formula with " + call[1]}
	case !steps[n-2].isGrouping():
		return plain
	}
	value := ""
	switch {
	case len(texts) == 1:
		value = texts[0]
	case wanted.isRange():
		value = strings.ReplaceAll(wanted.String(), `"`, "")
	case wanted.Tolerance > 0 && len(wanted.spellings()) == 1:
		value = "about " + wanted.spellings()[0]
	default:
		return plain
	}
	return claim{subject: steps[:n-2], said: content.SayField(steps[n-2].name, field, value)}
}

// sayWanted words what content_equals wants of its place and of that place's fields.
func (c Check) sayWanted() string {
	place, fields := c.Place(), c.wantedFields()
	at := stepsOf(place.At)
	var cells, others []claim
	for _, path := range sortedKeys(fields) {
		if said := claimAt(slices.Concat(at, stepsOf(path)), fields[path]); isCell(said.subject) && place.Where == nil && place.In == nil && place.Nth == 0 {
			cells = append(cells, said)
		} else {
			others = append(others, said)
		}
	}
	if c.Position > 0 {
		others = append(others, claim{subject: at, said: fmt.Sprintf("is at position %d", c.Position)})
	}
	return strings.Join(append(sayOfCells(cells), sayOfFields(place, at, others)...), "; ")
}

// sayOfFields words claims about a place and the things within it.
func sayOfFields(place Place, at []step, claims []claim) []string {
	var subjects []string
	said, thing := map[string][]string{}, at
	for _, c := range claims {
		if len(c.subject) < len(thing) { // The place is itself a look, such as a sheet's layout/frozen-rows.
			thing = c.subject
		}
	}
	for _, c := range claims {
		subject := nameSteps("the ", c.subject[len(thing):])
		if said[subject] == nil {
			subjects = append(subjects, subject)
		}
		said[subject] = append(said[subject], c.said)
	}
	name := place.name("the ", thing)
	switch {
	case len(subjects) == 0:
		return nil
	case len(subjects) == 1 && subjects[0] == "":
		return []string{name + " " + listedInFull(said[""])}
	case len(subjects) == 1:
		return []string{subjects[0] + " of " + name + " " + listedInFull(said[subjects[0]])}
	}
	for i, subject := range subjects {
		subjects[i] = cmp.Or(subject, "it") + " " + strings.Join(said[subject], " and ")
	}
	return []string{"for " + name + ", " + listedInFull(subjects)}
}

// sayOfCells names as ranges the cells of which the same is said, and sums up a block of many values.
func sayOfCells(claims []claim) (sentences []string) {
	const mostValues = 6
	area := func(c claim) content.Area {
		a, _ := content.ParseArea(c.subject[len(c.subject)-1].name)
		return a
	}
	slices.SortStableFunc(claims, func(a, b claim) int { return cmp.Or(area(a).Row-area(b).Row, area(a).Column-area(b).Column) })
	values := slices.DeleteFunc(slices.Clone(claims), func(c claim) bool { return c.value == "" })
	manyValues := len(values) > mostValues && slices.ContainsFunc(values, func(c claim) bool { return c.value != values[0].value })

	type statement struct{ sheet, said string }
	var statements []statement
	cells := map[statement][]content.Area{}
	for _, c := range claims {
		s := statement{c.subject[len(c.subject)-2].key, c.said}
		if manyValues && c.value != "" {
			s.said = fmt.Sprintf("holds %d given values, from %s to %s", len(values), values[0].value, values[len(values)-1].value)
		}
		if cells[s] == nil {
			statements = append(statements, s)
		}
		cells[s] = append(cells[s], area(c))
	}
	var subjects []string
	said := map[string][]string{}
	for _, s := range statements {
		subject := strings.TrimPrefix(s.sheet+"!"+listedInFull(content.SpellAreas(cells[s])), "!")
		if said[subject] == nil {
			subjects = append(subjects, subject)
		}
		said[subject] = append(said[subject], s.said)
	}
	for _, subject := range subjects {
		sentences = append(sentences, subject+" "+listedInFull(said[subject]))
	}
	const mostSentences = 12
	if len(sentences) > mostSentences {
		return append(sentences[:mostSentences], fmt.Sprintf("and so on for %d more cells", len(sentences)-mostSentences))
	}
	return sentences
}

func describeContentEquals(c Check) string { return "in " + c.contentSource() + ", " + c.sayWanted() }

func describeContentAbsent(c Check) string {
	if steps := stepsOf(c.At); isCell(steps) && c.Where == nil {
		return "in " + c.contentSource() + ", " + c.Place().name("", steps) + " is empty"
	}
	return c.contentSource() + " has no " + c.Place().name("", stepsOf(c.At))
}

// nameNew words a thing that a goal finds by all of its fields: "a column chart of B2:B9 in sheet "Weeks"", or a sheet by its cells.
func (p Place) nameNew() string {
	at, thing := stepsOf(p.At), &content.Node{}
	var cells []claim
	others := p
	others.Where = map[string]Text{}
	for _, path := range sortedKeys(p.Where) {
		if said := claimAt(slices.Concat(at, stepsOf(path)), p.Where[path]); isCell(said.subject) {
			cells = append(cells, said)
			continue
		}
		node := thing
		for _, s := range stepsOf(path) {
			node = node.Within(s.name)
		}
		node.Text, others.Where[path] = p.Where[path].Value, p.Where[path]
	}
	switch described := content.Describe(thing); {
	case len(cells) > 0:
		return others.name("a ", at) + " (" + strings.Join(sayOfCells(cells), "; ") + ")"
	case strings.HasPrefix(described, "a ") && len(at) > 1:
		return described + " in " + Place{In: p.In}.name("the ", at[:len(at)-1])
	}
	return p.name("a ", at)
}

func describeContentPresent(c Check) string {
	times := strings.Replace(c.counted().describeCount("time"), " 1 time", " once", 1)
	words := "in " + c.contentSource() + ", " + c.Place().nameNew() + " occurs " + times
	if c.Position > 0 {
		words += fmt.Sprintf(", at position %d", c.Position)
	}
	if c.Only != nil && len(*c.Only) > 0 {
		return words + ", with no other field but " + listed(*c.Only)
	}
	if c.Only != nil {
		return words + ", with no other field"
	}
	return words
}
