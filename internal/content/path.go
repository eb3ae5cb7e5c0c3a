package content

import (
	"errors"
	"strings"
)

// A Path leads from a node to others within it, as in sheet[Budget]/B2. A step
// is a name, perhaps with a key; * stands for any text; a backslash makes the
// next character plain. The path "." has no steps.
type Path []Step

// A Step picks children.
type Step struct {
	Name Glob
	// Key is nil for a step that takes any.
	Key Glob
}

// A Glob is the plain pieces of a pattern, between its stars.
type Glob []string

// ParsePath reads a path.
func ParsePath(text string) (Path, error) {
	if text == "." {
		return nil, nil
	}
	var path Path
	for {
		var step Step
		step.Name, text = cutGlob(text, "/[")
		if rest, ok := strings.CutPrefix(text, "["); ok {
			step.Key, text = cutGlob(rest, "]")
			if text, ok = strings.CutPrefix(text, "]"); !ok {
				return nil, errors.New("has a [ with no ]")
			}
		}
		if path = append(path, step); text == "" {
			return path, nil
		}
		if text[0] != '/' {
			return nil, errors.New("needs a / after each ]")
		}
		text = text[1:]
	}
}

// ParseGlob reads a pattern for one name.
func ParseGlob(text string) Glob {
	glob, _ := cutGlob(text, "")
	return glob
}

func cutGlob(text, ends string) (Glob, string) {
	var glob Glob
	var piece []byte
	for ; text != "" && strings.IndexByte(ends, text[0]) < 0; text = text[1:] {
		if text[0] == '*' {
			glob, piece = append(glob, string(piece)), nil
			continue
		}
		if text[0] == '\\' && len(text) > 1 {
			text = text[1:]
		}
		piece = append(piece, text[0])
	}
	return append(glob, string(piece)), text
}

// Matches reports whether the pattern fits the whole of text. One that has a star ignores the case of A to Z.
func (g Glob) Matches(text string) bool {
	if len(g) == 1 {
		return g[0] == text
	}
	rest, ok := strings.CutPrefix(lowerASCII(text), lowerASCII(g[0]))
	for _, piece := range g[1 : len(g)-1] {
		if ok {
			_, rest, ok = strings.Cut(rest, lowerASCII(piece))
		}
	}
	return ok && strings.HasSuffix(rest, lowerASCII(g[len(g)-1]))
}

func lowerASCII(text string) string {
	return strings.Map(func(r rune) rune {
		if 'A' <= r && r <= 'Z' {
			return r + 'a' - 'A'
		}
		return r
	}, text)
}

var (
	nameEscaper = strings.NewReplacer(`\`, `\\`, `*`, `\*`, `/`, `\/`, `[`, `\[`)
	keyEscaper  = strings.NewReplacer(`\`, `\\`, `*`, `\*`, `]`, `\]`)
)

// Spell writes the step that picks a name and, unless it is empty, a key.
func Spell(name, key string) string {
	if name = nameEscaper.Replace(name); name == "." {
		name = `\.`
	}
	if key == "" {
		return name
	}
	return name + "[" + keyEscaper.Replace(key) + "]"
}

// Clip keeps the first characters of a text.
func Clip(text string, characters int) string {
	for i := range text {
		if characters--; characters < 0 {
			return text[:i]
		}
	}
	return text
}
