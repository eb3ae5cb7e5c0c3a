package pattern

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// A span is the characters from one to another, both included.
type span struct{ from, to rune }

const punctuation = "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~ "

var escapes = map[rune][]span{
	'd': {{'0', '9'}},
	's': {{'\t', '\r'}, {' ', ' '}},
	'w': {{'0', '9'}, {'A', 'Z'}, {'_', '_'}, {'a', 'z'}},
	'n': {{'\n', '\n'}},
	'r': {{'\r', '\r'}},
	't': {{'\t', '\t'}},
}

// A member is one character or one escape, in a class or outside.
type member struct {
	spans []span
	// negated marks \D, \S and \W.
	negated bool
}

func (m member) single() bool {
	return !m.negated && len(m.spans) == 1 && m.spans[0].from == m.spans[0].to
}

func (t *translator) member() member {
	if !t.take(`\`) {
		r := t.next()
		return member{spans: []span{{r, r}}}
	}
	if t.rest == "" {
		t.refuse(`ends in a lone \`)
	}
	r := t.next()
	switch {
	case escapes[r] != nil:
		return member{spans: escapes[r]}
	case strings.ContainsRune("DSW", r):
		return member{escapes[unicode.ToLower(r)], true}
	case !strings.ContainsRune(punctuation, r):
		t.refuse(`has the escape \%c, which is not understood`, r)
	}
	return member{spans: []span{{r, r}}}
}

func (t *translator) class() {
	negated := t.take("^")
	if t.take("]") {
		t.refuse(`has an empty class; write \] for the character itself`)
	}
	var members []member
	for !t.take("]") && t.err == nil {
		switch {
		case t.rest == "":
			t.refuse("has a [ with no ]")
		case t.take("["):
			t.refuse(`has a [ inside a class; write \[ for the character itself`)
		default:
			members = append(members, t.memberOrRange())
		}
	}
	t.writeSet(negated, members...)
}

func (t *translator) memberOrRange() member {
	first := t.member()
	if t.rest == "-" || strings.HasPrefix(t.rest, "-]") || !t.take("-") {
		return first
	}
	last := t.member()
	if !first.single() || !last.single() || last.spans[0].to < first.spans[0].from {
		t.refuse(`has a range that does not run from one character up to another; write \- for a hyphen`)
	}
	return member{spans: []span{{first.spans[0].from, last.spans[0].to}}}
}

func (t *translator) writeSet(negated bool, members ...member) {
	t.out.WriteByte('[')
	if negated {
		t.out.WriteByte('^')
	}
	for _, m := range members {
		for _, s := range t.spans(m) {
			fmt.Fprintf(&t.out, `\x{%x}-\x{%x}`, s.from, s.to)
		}
	}
	t.out.WriteByte(']')
}

// spans returns the characters that m matches. The text is folded before it is
// matched, so a member that ignores case needs only its characters' folds added.
func (t *translator) spans(m member) []span {
	if m.negated {
		return complement(m.spans)
	}
	spans := slices.Clone(m.spans)
	if t.ignoreCase {
		for _, r := range changedByFold() {
			if slices.ContainsFunc(m.spans, func(s span) bool { return s.from <= r && r <= s.to }) {
				spans = append(spans, span{foldRune(r), foldRune(r)})
			}
		}
	}
	return spans
}

// complement needs its spans in order.
func complement(spans []span) []span {
	var gaps []span
	from := rune(0)
	for _, s := range spans {
		gaps = append(gaps, span{from, s.from - 1})
		from = s.to + 1
	}
	return append(gaps, span{from, unicode.MaxRune})
}
