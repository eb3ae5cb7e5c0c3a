package content

import (
	"encoding/hex"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A Type says what a node's text spells. Each value has one spelling, whatever the file's.
type Type uint8

// The types.
const (
	Plain   Type = iota
	Number       // 1250.5
	Length       // 2.54cm, or words with such lengths in them
	Colour       // ff8000, or words with such colours in them
	Date         // 2025-11-24, 2025-11-24T08:30:00 or 08:30:00
	Boolean      // TRUE in a sheet, true in JSON
	Picture      // see [PictureValue]
	Place        // the cell that a drawing starts in
	Formula      // in which case counts only between double quotes
	Loose        // a name or a code, in which case, spaces, quotes, backslashes and a language do not count
)

var typeNames = []string{"text", "number", "length", "colour", "date", "boolean", "picture", "place", "formula", "name"}

func (t Type) String() string { return typeNames[t] }

// Tolerance is the [Distance] within which a person would call two values the same.
func (t Type) Tolerance() float64 {
	switch t {
	case Length:
		return 0.025 // A dialog that counts in inches rounds to this.
	case Picture:
		return 8
	case Place:
		return 1 // A drawing at the edge of a cell may be saved as in the next.
	case Colour:
		return 2 // Programs round a theme's tints differently.
	}
	return 0
}

// SameValue reports whether two nodes have the same text and type, as far as a person can tell.
func SameValue(a, b *Node) bool {
	return a.Type == b.Type && (a.Text == b.Text || a.Type > Number && Distance(a.Type, a.Text, b.Text) <= a.Type.Tolerance())
}

// Distance says how far apart two values are: in centimetres, in units, or in a picture's levels of 255.
// It is infinite for values that cannot be set side by side.
func Distance(t Type, a, b string) float64 {
	switch {
	case a == b:
		return 0
	case t == Length:
		return figuresDistance(length, a, b, lengthDistance)
	case t == Colour:
		return figuresDistance(colour, a, b, colourDistance)
	case t == Formula && strings.EqualFold(a, b) && slices.Equal(literal.FindAllString(a, -1), literal.FindAllString(b, -1)),
		t == Loose && strings.EqualFold(loose.ReplaceAllString(a, ""), loose.ReplaceAllString(b, "")):
		return 0
	case t == Picture:
		return pictureDistance(a, b)
	case t == Place:
		if area, ok := ParseArea(a + ":" + b); ok {
			return float64(max(area.Column-area.LastColumn, area.LastColumn-area.Column, area.Row-area.LastRow, area.LastRow-area.Row))
		}
	case t == Number:
		x, errA := strconv.ParseFloat(a, 64)
		y, errB := strconv.ParseFloat(b, 64)
		if errA == nil && errB == nil {
			return math.Abs(x - y)
		}
	}
	return math.Inf(1)
}

// LengthValue spells centimetres.
func LengthValue(cm float64) string { return SpellFloat(math.Round(cm*100)/100) + "cm" }

var (
	length  = regexp.MustCompile(`-?\d+(?:\.\d+)?(?:cm|in)\b`)
	colour  = regexp.MustCompile(`\b[0-9a-f]{6}\b`)
	literal = regexp.MustCompile(`"[^"]*"`)
	loose   = regexp.MustCompile(`[ "\\]|\[\$-\w+\]`)
)

// Centimetres reads a value that is one length.
func Centimetres(value string) (float64, bool) {
	if figure, ok := strings.CutSuffix(value, "in"); ok {
		return Figure(figure) * 2.54, Figure(figure) != 0
	}
	figure, ok := strings.CutSuffix(value, "cm")
	cm, err := strconv.ParseFloat(figure, 64)
	return cm, ok && err == nil
}

// figuresDistance compares two texts that are the same but for their figures.
func figuresDistance(figure *regexp.Regexp, a, b string, between func(a, b string) float64) (distance float64) {
	inA, inB := figure.FindAllString(a, -1), figure.FindAllString(b, -1)
	if len(inA) != len(inB) || figure.ReplaceAllString(a, "#") != figure.ReplaceAllString(b, "#") {
		return math.Inf(1)
	}
	for i := range inA {
		distance = max(distance, between(inA[i], inB[i]))
	}
	return distance
}

func lengthDistance(a, b string) float64 {
	x, _ := Centimetres(a)
	y, _ := Centimetres(b)
	return math.Abs(x - y)
}

func colourDistance(a, b string) float64 {
	x, _ := hex.DecodeString(a)
	y, _ := hex.DecodeString(b)
	return levelsDistance(x, y)
}

func levelsDistance(a, b []byte) float64 {
	var distance byte
	for i := range a {
		distance = max(distance, max(a[i], b[i])-min(a[i], b[i]))
	}
	return float64(distance)
}
