package variant

import (
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/brianvoe/gofakeit/v7/data"
)

// A kind is a sort of value, such as a date.
type kind struct {
	name string
	// pattern finds values in a prompt: each is its last group, or else the whole match.
	pattern *regexp.Regexp
	// whole keeps later kinds from finding values inside one that was not typed.
	whole bool
	// typedPart, unless nil, finds the part of a value that was typed where the rest was there already, or "".
	typedPart func(typed, value string) string
	// draw returns another value in the spelling of the old one, or "" if this draw gives none.
	draw func(d *drawing, old string) string
	// spellings, unless nil, lists further ways in which a value may be typed or stored.
	spellings func(value string) []string
	// read, unless nil, gives a user's value the spelling of the old one, or says why it is not of this kind.
	read func(value, old string) (string, error)
}

func (k *kind) find(text string) (values []string) {
	for _, match := range k.pattern.FindAllStringSubmatch(text, -1) {
		value := match[len(match)-1]
		if k.read != nil {
			if _, err := k.read(value, value); err != nil {
				continue
			}
		}
		values = append(values, value)
	}
	return values
}

// patterned are the kinds that are told by their spelling. Each takes its values before the next looks.
var patterned = []*kind{email, address, fileName, hexColour, date, clock, phone, font, number, colourName}

var (
	email    = &kind{name: "email", whole: true, pattern: regexp.MustCompile(`[\pL\pN._+-]+@[\pL\pN-]+(?:\.[\pL\pN-]+)+`), draw: drawEmail}
	address  = &kind{name: "address", whole: true, pattern: regexp.MustCompile(`https?://[^\s"'”)]*[^\s"'”).,;]`), draw: drawAddress}
	fileName = &kind{
		name: "file name", whole: true, pattern: regexp.MustCompile(`[\pL\pN_-]{2,}(?:\.[a-z][a-z0-9]{1,4})+\b`), draw: drawFileName,
		typedPart: typedStem,
		read: func(value, _ string) (string, error) {
			if strings.ContainsAny(value, "/\n\t") {
				return "", fmt.Errorf("%q is not the name of one file", value)
			}
			return value, nil
		},
	}
	phone = &kind{name: "phone", whole: true, pattern: regexp.MustCompile(`\+?(?:\(\d+\) ?|\d+[ -])+\d{3,}`), draw: drawPhone}
	font  = &kind{
		name: "font", pattern: regexp.MustCompile(`\b(?:` + strings.Join(fonts, "|") + `)\b`),
		draw: func(d *drawing, _ string) string { return d.pick(fonts) },
	}

	firstName = &kind{name: "first name", draw: func(d *drawing, old string) string { return casedLike(old, d.pick(data.Person["first"])) }}
	lastName  = &kind{name: "last name", draw: func(d *drawing, old string) string { return casedLike(old, d.pick(data.Person["last"])) }}
	fullName  = &kind{name: "name", draw: func(d *drawing, old string) string {
		return casedLike(old, d.pick(data.Person["first"])+" "+d.pick(data.Person["last"]))
	}}
	phrase = &kind{name: "text", draw: drawPhrase}
)

// fonts are common families. A document may name one that is not installed. A name comes before any that begins it.
var fonts = strings.Split("Arial Narrow,Arial,Book Antiqua,Calibri,Cambria,Candara,Cantarell,Carlito,Century Gothic,Comic Sans MS,Consolas,"+
	"Corbel,Courier New,DejaVu Sans Mono,DejaVu Sans,DejaVu Serif,Fira Sans,Garamond,Georgia,Gill Sans,Helvetica,Lato,Liberation Mono,"+
	"Liberation Sans,Liberation Serif,Lucida Console,Merriweather,Montserrat,Noto Sans,Noto Serif,Open Sans,Palatino,Roboto,"+
	"Segoe UI,Source Sans Pro,Tahoma,Times New Roman,Trebuchet MS,Verdana", ",")

var twoNames = regexp.MustCompile(`^\p{Lu}[\pL'’-]+ \p{Lu}[\pL'’-]+$`)

// kindOfPhrase tells a person's name from other text: by the library's first names, or by two
// capitalised words that stand together in the prompt and were typed into two fields.
func (t *Template) kindOfPhrase(value string) *kind {
	first, _, _ := strings.Cut(value, " ")
	known := slices.Contains(data.Person["first"], first)
	if twoNames.MatchString(value) && known {
		return fullName
	}
	lines := strings.Split(t.typed, "\n")
	for _, other := range lines {
		switch {
		case !slices.Contains(lines, value):
		case twoNames.MatchString(value+" "+other) && holds(t.Parent.Prompt, value+" "+other):
			return firstName
		case twoNames.MatchString(other+" "+value) && holds(t.Parent.Prompt, other+" "+value):
			return lastName
		}
	}
	if known && value == first {
		return firstName
	}
	return phrase
}

var (
	word      = regexp.MustCompile(`\pL+`)
	plainWord = regexp.MustCompile(`^[a-z]{4,}$`)
	digits    = regexp.MustCompile(`\d+`)
)

// The library's words for products are the neutral ones: its general lists have insults among them.
var (
	nouns      = sync.OnceValue(func() []string { return lastWords(data.Product["name"]) })
	adjectives = sync.OnceValue(func() []string { return lastWords(data.Product["adjective"]) })
)

func lastWords(phrases []string) []string {
	words := map[string]bool{}
	for _, phrase := range phrases {
		if last := phrase[strings.LastIndex(phrase, " ")+1:]; plainWord.MatchString(last) {
			words[last] = true
		}
	}
	return slices.Sorted(maps.Keys(words))
}

// drawPhrase keeps the number of words, their case and their punctuation. A sentence keeps all but its last word.
func drawPhrase(d *drawing, old string) string {
	total := len(word.FindAllString(old, -1))
	n := 0
	return word.ReplaceAllStringFunc(old, func(w string) string {
		switch n++; {
		case n == total:
			return casedLike(w, d.pick(nouns()))
		case total == 2:
			return casedLike(w, d.pick(adjectives()))
		}
		return w
	})
}

func stem(name string) string {
	for path.Ext(name) != "" {
		name = strings.TrimSuffix(name, path.Ext(name))
	}
	return name
}

// typedStem is for a dialog that adds the extension.
func typedStem(typed, name string) string {
	for line := range strings.SplitSeq(typed, "\n") {
		if path.Base(line) == stem(name) {
			return stem(name)
		}
	}
	return ""
}

// drawFileName keeps the extension, and changes the last word or else the digits.
func drawFileName(d *drawing, old string) string {
	name := stem(old)
	words := word.FindAllStringIndex(name, -1)
	if words == nil {
		return d.scramble(name) + old[len(name):]
	}
	last := words[len(words)-1]
	return old[:last[0]] + casedLike(old[last[0]:last[1]], d.pick(nouns())) + old[last[1]:]
}

// drawEmail keeps the domain. An address that holds a name that is varied follows that name.
func drawEmail(d *drawing, old string) string {
	local, domain, _ := strings.Cut(old, "@")
	followed := local
	for _, name := range d.names {
		followed = strings.ReplaceAll(followed, strings.ToLower(name.old), strings.Join(word.FindAllString(strings.ToLower(name.new), -1), ""))
	}
	if followed == local {
		lists := []string{"first", "last"}
		followed = word.ReplaceAllStringFunc(local, func(string) string {
			name := d.pick(data.Person[lists[0]])
			lists = lists[len(lists)-1:]
			return strings.Join(word.FindAllString(strings.ToLower(name), -1), "")
		})
	}
	return followed + "@" + domain
}

// drawAddress keeps the site, so that no variant sends an agent to a stranger's.
func drawAddress(d *drawing, old string) string {
	if strings.Count(strings.TrimSuffix(old, "/"), "/") < 3 {
		return strings.TrimSuffix(old, "/") + "/" + d.pick(nouns())
	}
	folder, page := path.Split(strings.TrimSuffix(old, "/"))
	return folder + drawFileName(d, page)
}

// drawPhone changes the last group but for its first digit, so that a number kept for fiction mostly stays one.
func drawPhone(d *drawing, old string) string {
	groups := digits.FindAllStringIndex(old, -1)
	kept := groups[len(groups)-1][0] + 1
	if d.spread == 1 {
		kept = max(kept, len(old)-2)
	}
	return old[:kept] + d.scramble(old[kept:])
}
