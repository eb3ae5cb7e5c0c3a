package pattern

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"
)

var (
	errTooLarge = fmt.Errorf("is too large: with its repeats written out it has over %d parts", maxSize)
	repeatForm  = regexp.MustCompile(`^(?:[*+?]|\{(0|[1-9]\d{0,8})(?:,(0|[1-9]\d{0,8})?)?\})\??`)
)

// A translator reads a pattern from the left and writes its RE2 spelling. The
// methods that read a part of it return that part's size.
type translator struct {
	source, rest string
	ignoreCase   bool
	out          strings.Builder
	err          error
}

func translate(source string, ignoreCase bool) (string, error) {
	t := &translator{source: source, rest: source, ignoreCase: ignoreCase}
	t.alternatives(0)
	if t.take(")") {
		t.refuse(`has a ) with no (`)
	}
	return t.out.String(), t.err
}

// refuse notes the first fault, and ends the input so that every loop stops.
func (t *translator) refuse(format string, args ...any) {
	if t.err == nil {
		at := utf8.RuneCountInString(t.source) - utf8.RuneCountInString(t.rest)
		t.err = fmt.Errorf("%s, at character %d", fmt.Sprintf(format, args...), at)
	}
	t.rest = ""
}

func (t *translator) take(prefix string) (found bool) {
	t.rest, found = strings.CutPrefix(t.rest, prefix)
	return found
}

func (t *translator) next() rune {
	r, width := utf8.DecodeRuneInString(t.rest)
	t.rest = t.rest[width:]
	return r
}

func (t *translator) alternatives(depth int) int {
	size := 0
	for t.rest != "" && t.rest[0] != ')' {
		if t.take("|") {
			t.out.WriteByte('|')
			continue
		}
		if size += t.repeat(t.atom(depth)); size > maxSize && t.err == nil {
			t.err, t.rest = errTooLarge, ""
		}
	}
	return min(max(size, 1), maxSize)
}

func (t *translator) repeat(size int) int {
	form := repeatForm.FindStringSubmatch(t.rest)
	if form == nil {
		return size
	}
	t.take(form[0])
	t.out.WriteString(form[0])
	// A bound that is left out reads as 0.
	least, _ := strconv.Atoi(form[1])
	most, _ := strconv.Atoi(form[2])
	if form[2] != "" && most < least {
		t.refuse("has the backward repeat %s", form[0])
	}
	return size * min(max(least, most, 1), maxSize+1)
}

func (t *translator) atom(depth int) int {
	switch {
	case t.take("("):
		return t.group(depth + 1)
	case t.take("["):
		t.class()
	case t.take("."):
		t.out.WriteString(`.`)
	case t.take("^"):
		t.out.WriteString(`(?:\A)`)
	case t.take("$"):
		t.out.WriteString(`(?:\z)`)
	case t.take(`\b`):
		t.out.WriteString(`(?:\b)`)
	case strings.ContainsAny(t.rest[:1], "*+?{"):
		t.refuse(`has a %c that repeats nothing; write \%[1]c for the character itself`, t.next())
	default:
		t.writeSet(false, t.member())
	}
	return 1
}

func (t *translator) group(depth int) int {
	if depth > maxDepth {
		t.refuse("has groups more than %d deep", maxDepth)
	}
	if !t.take("?:") && t.take("?") {
		t.refuse("has a flag, a lookaround or a named group; only (…) and (?:…) are understood")
	}
	t.out.WriteString("(?:")
	size := t.alternatives(depth)
	if !t.take(")") {
		t.refuse("has a ( with no )")
	}
	t.out.WriteString(")")
	return size
}
