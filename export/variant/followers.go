package variant

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
)

// A follower is a value that is not chosen, but follows from the parameters: a total, the end of an
// appointment, the name of a colour.
type follower struct {
	old string
	// kind is nil for words of the prompt that the files do not hold.
	kind *kind
	// of returns its new value, given those of the parameters by their old ones, or "" if it has none.
	of func(now map[string]string) string
}

func (f follower) spellings(value string) []string { return Parameter{kind: f.kind}.spellings(value) }

func (t *Template) findFollowers() {
	t.followTotals()
	for _, p := range t.Parameters {
		if p.kind == hexColour {
			t.followColourName(p.Value)
		}
	}
	t.followMoments(date, dateLayouts)
	t.followMoments(clock, clockLayouts)
}

// unprompted lists the values of a kind that were typed into the files, and come from neither the prompt nor the seed.
func (t *Template) unprompted(k *kind) (values []string) {
	rest := t.typed
	for _, earlier := range patterned[:slices.Index(patterned, k)] {
		for _, value := range earlier.find(rest) {
			rest = strings.ReplaceAll(rest, value, " ")
		}
	}
	for _, value := range k.find(rest) {
		known := holds(t.Parent.Prompt, value) || t.touches(value) || t.seed.holds(value) || slices.Contains(values, value)
		if !known && holds(rest, value) && t.added(Parameter{kind: k}.spellings(value)) {
			values = append(values, value)
		}
	}
	return values
}

// followMoments moves a date or a time that the agent works out, such as an end, by as much as the first one moves.
func (t *Template) followMoments(k *kind, layouts []string) {
	i := slices.IndexFunc(t.Parameters, func(p Parameter) bool { return p.kind == k })
	if i < 0 {
		return
	}
	anchor := t.Parameters[i].Value
	for _, value := range t.unprompted(k) {
		t.followers = append(t.followers, follower{old: value, kind: k, of: func(now map[string]string) string {
			was, _ := parseMoment(anchor, layouts)
			is, _ := parseMoment(now[anchor], append([]string{was.layout}, layouts...))
			return shift(value, layouts, is.Sub(was.Time))
		}})
	}
}

// followColourName is for a prompt such as "make it red (#FF0000)".
func (t *Template) followColourName(hex string) {
	beside := regexp.MustCompile(`(\pL+)(,? \(?#` + hex + `)|(#` + hex + `,? \()(\pL+)`).FindStringSubmatch(t.Parent.Prompt)
	if beside == nil || !colourName.pattern.MatchString(beside[1]+beside[4]) {
		return
	}
	t.followers = append(t.followers, follower{old: beside[0], of: func(now map[string]string) string {
		name := beside[1] + beside[4]
		return replace(beside[0], []pair{{name, casedLike(name, nearestName(now[hex]))}, {hex, now[hex]}})
	}})
}

// A sum is a way in which one number may follow from two others.
type sum func(a, b float64) float64

var (
	totals = []sum{
		func(a, b float64) float64 { return a + b },
		func(a, b float64) float64 { return a * b },
	}
	// These also explain a number that the prompt leaves the agent to work out.
	otherSums = []sum{
		func(a, b float64) float64 { return a - b },
		func(a, b float64) float64 { return a / b },
		func(a, b float64) float64 { return a * b / 100 },
		func(a, b float64) float64 { return a + a*b/100 },
		func(a, b float64) float64 { return a - a*b/100 },
	}
)

// followTotals makes a follower of each new number that is the sum or the product of others. If a typed
// number is neither given nor explained, it may follow in some other way, and then no number is varied.
func (t *Template) followTotals() {
	if len(t.numbers()) == 0 {
		return
	}
	prompted := number.find(t.Parent.Prompt)
	slices.SortStableFunc(prompted, func(a, b string) int { return cmp.Compare(valueOf(b), valueOf(a)) })
	for _, value := range prompted {
		if count(t.Parent.Prompt, value) == 1 && t.added(Parameter{kind: number}.spellings(value)) && t.explain(value, prompted, totals) {
			t.Parameters = slices.DeleteFunc(t.Parameters, func(p Parameter) bool { return p.Value == value })
		}
	}
	for _, value := range t.unprompted(number) {
		if t.explain(value, prompted, slices.Concat(totals, otherSums)) {
			continue
		}
		for _, held := range t.numbers() {
			t.Constants = append(t.Constants, Constant{held, fmt.Sprintf("%s was typed too, and may follow from it in a way that is not known", value)})
		}
		t.Parameters, t.followers = slices.DeleteFunc(t.Parameters, func(p Parameter) bool { return p.kind == number }), nil
		return
	}
}

func (t *Template) numbers() (values []string) {
	for _, p := range t.Parameters {
		if p.kind == number {
			values = append(values, p.Value)
		}
	}
	return values
}

func valueOf(text string) float64 {
	n, _, _ := parseNumber(text)
	return n
}

// explain adds a follower for a number, if it follows from a parameter and other numbers of the prompt.
func (t *Template) explain(total string, prompted []string, sums []sum) bool {
	varied := slices.DeleteFunc(t.numbers(), func(value string) bool { return value == total })
	_, spelling, _ := parseNumber(total)
	try := func(operands []string, combine sum) bool {
		of := func(now map[string]string) string {
			var result float64
			for i, operand := range operands {
				if changed, ok := now[operand]; ok {
					operand = changed
				}
				if i == 0 {
					result = valueOf(operand)
				} else {
					result = combine(result, valueOf(operand))
				}
			}
			// A whole number must come out exactly, since the prompt does not say how to round.
			if !(result > 0) || math.IsInf(result, 0) || spelling.decimals == 0 && math.Abs(result-math.Round(result)) > 1e-9 {
				return ""
			}
			return spelling.format(result)
		}
		found := of(nil) == total && slices.ContainsFunc(operands, func(operand string) bool { return slices.Contains(varied, operand) })
		if found {
			t.followers = append(t.followers, follower{old: total, kind: number, of: of})
		}
		return found
	}
	if len(varied) > 2 && try(varied, totals[0]) {
		return true
	}
	for _, a := range prompted {
		for _, b := range prompted {
			if a != b && a != total && b != total && slices.ContainsFunc(sums, func(s sum) bool { return try([]string{a, b}, s) }) {
				return true
			}
		}
	}
	return false
}
