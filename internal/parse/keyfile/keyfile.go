// Package keyfile reads INI-style files: [group] headers and key=value lines.
package keyfile

import (
	"bytes"
	"strings"
)

// Groups holds each group's values by key. Keys before any header are in
// the group "".
type Groups map[string]map[string]string

const blanks = " \t"

// Parse returns the groups of text, or false unless it has a header and
// nothing but headers, keys, comments and blank lines. Repeated groups merge
// and the last of a repeated key wins. Nothing is unescaped.
func Parse(text []byte) (Groups, bool) {
	groups, name := Groups{}, ""
	for raw := range bytes.Lines(text) {
		line, ended := strings.CutSuffix(string(raw), "\n")
		if ended {
			line = strings.TrimSuffix(line, "\r")
		}
		trimmed := strings.Trim(line, blanks)
		switch {
		case trimmed == "" || trimmed[0] == '#' || trimmed[0] == ';':
		case len(trimmed) > 2 && trimmed[0] == '[' && strings.HasSuffix(trimmed, "]"):
			name = trimmed[1 : len(trimmed)-1]
			groups.ensure(name)
		default:
			key, value, found := strings.Cut(line, "=")
			if key = strings.Trim(key, blanks); !found || key == "" {
				return nil, false
			}
			groups.ensure(name)[key] = strings.TrimLeft(value, blanks)
		}
	}
	if name == "" {
		return nil, false
	}
	return groups, true
}

func (g Groups) ensure(name string) map[string]string {
	if g[name] == nil {
		g[name] = map[string]string{}
	}
	return g[name]
}
