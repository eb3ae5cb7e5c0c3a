package variant

import (
	"fmt"
	"image/color"
	"math"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/image/colornames"
)

// plainColours are the names of CSS that a person would say.
var plainColours = strings.Fields("beige black blue brown coral crimson cyan gold gray green indigo ivory khaki lavender lime magenta " +
	"maroon navy olive orange orchid pink plum purple red salmon silver tan teal tomato turquoise violet white yellow")

var (
	sixDigits = regexp.MustCompile(`^[0-9a-fA-F]{6}$`)

	// The value is the six digits, since a dialog's field takes them without the #.
	hexColour = &kind{
		name: "colour", whole: true, pattern: regexp.MustCompile(`#([0-9a-fA-F]{6})\b`),
		draw: func(d *drawing, old string) string {
			if d.spread == 1 {
				return hexLike(old, colornames.Map[d.pick(plainColours)])
			}
			return hexLike(old, color.RGBA{R: uint8(d.IntN(256)), G: uint8(d.IntN(256)), B: uint8(d.IntN(256))})
		},
		read: func(value, old string) (string, error) {
			if named, ok := colornames.Map[strings.ToLower(value)]; ok {
				return hexLike(old, named), nil
			}
			if value = strings.TrimPrefix(value, "#"); !sixDigits.MatchString(value) {
				return "", fmt.Errorf("%q is not a colour such as #%s", value, old)
			}
			return value, nil
		},
	}
	colourName = &kind{
		name: "colour", pattern: regexp.MustCompile(`(?i)\b(?:` + strings.Join(plainColours, "|") + `)\b`),
		draw: func(d *drawing, old string) string { return casedLike(old, d.pick(plainColours)) },
	}
)

func hexLike(old string, c color.RGBA) string {
	text := fmt.Sprintf("%02x%02x%02x", c.R, c.G, c.B)
	if old == strings.ToUpper(old) {
		return strings.ToUpper(text)
	}
	return text
}

// nearestName is the plain name that is closest to a colour.
func nearestName(hex string) string {
	var r, g, b int
	_, _ = fmt.Sscanf(hex, "%02x%02x%02x", &r, &g, &b) // The value has been read.
	distance := func(name string) int {
		c := colornames.Map[name]
		return int(math.Hypot(math.Hypot(float64(r-int(c.R)), float64(g-int(c.G))), float64(b-int(c.B))))
	}
	return slices.MinFunc(plainColours, func(a, b string) int { return distance(a) - distance(b) })
}
