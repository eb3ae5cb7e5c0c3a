package dpkg

import (
	"iter"
	"strings"
)

// A Stanza is one paragraph of a Debian control file.
type Stanza string

// Stanzas splits a control file at its blank lines.
func Stanzas(text string) iter.Seq[Stanza] {
	return func(yield func(Stanza) bool) {
		start, at := 0, 0
		for line := range strings.Lines(text + "\n\n") {
			if strings.TrimRight(line, "\r\n") == "" {
				if at > start && !yield(Stanza(text[start:min(at, len(text))])) {
					return
				}
				start = at + len(line)
			}
			at += len(line)
		}
	}
}

// Get returns a field's value, with a line for each continuation line.
func (s Stanza) Get(field string) string {
	var lines []string
	for line := range strings.Lines(string(s)) {
		switch {
		case line[0] == '#':
		case lines == nil:
			if len(line) > len(field) && line[len(field)] == ':' && strings.EqualFold(line[:len(field)], field) {
				lines = append(lines, strings.TrimSpace(line[len(field)+1:]))
			}
		case line[0] != ' ' && line[0] != '\t':
			return strings.TrimSpace(strings.Join(lines, "\n"))
		case strings.TrimSpace(line) == ".":
			lines = append(lines, "")
		default:
			lines = append(lines, strings.TrimSpace(line))
		}
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

// list returns the comma-separated clauses of some fields.
func (s Stanza) list(fields ...string) []string {
	var clauses []string
	for _, field := range fields {
		for clause := range strings.SplitSeq(s.Get(field), ",") {
			if clause = strings.TrimSpace(clause); clause != "" {
				clauses = append(clauses, clause)
			}
		}
	}
	return clauses
}

// packageName takes the name out of a relation such as "libc6:any (>= 2.34)".
func packageName(relation string) string {
	relation = strings.TrimSpace(relation)
	if end := strings.IndexAny(relation, " :("); end >= 0 {
		return relation[:end]
	}
	return relation
}
