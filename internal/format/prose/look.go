package prose

import (
	"maps"
	"slices"
	"strings"

	"rea/internal/content"
)

// Looks are the properties that a format node may have.
var Looks = []string{
	"style", "bold", "italic", "underline", "strike", "position", "size", "font", "color", "highlight",
	"align", "indent", "spacing", "list", "number",
}

const (
	Yes = "yes"
	// LongestLook bounds a value that a style may lend to any number of runs.
	LongestLook = 100
)

// A Look holds formatting properties. An empty value switches an inherited one off.
type Look map[string]string

// plainLooks are the values by which formats say that a property is off.
var plainLooks = []string{
	"", "0", "false", "off", "none", "normal", "auto", "transparent", "left", "start", "l", "baseline",
	"nostrike", "400", "0%", "0% 100%", "0in", "0cm", "0pt", "100%", "general",
}

// Set stores a property in the spelling that all formats share.
func (l Look) Set(property, value string) {
	value = content.Clip(value, LongestLook)
	lower := strings.ToLower(value)
	switch {
	case slices.Contains(plainLooks, lower):
		l[property] = ""
	case property == "bold" || property == "italic" || property == "underline" || property == "strike":
		l[property] = Yes
	case property == "color" || property == "highlight":
		l[property] = strings.TrimPrefix(lower, "#")
	case property == "align" && alignments[lower] != "":
		l[property] = alignments[lower]
	default:
		l[property] = value
	}
	if property == "color" && l[property] == "000000" {
		l[property] = ""
	}
}

var alignments = map[string]string{"ctr": "center", "r": "right", "end": "right", "both": "justify", "just": "justify"}

// Take sets a property if the file gives it a value.
func (l Look) Take(property, value string) {
	if value != "" {
		l.Set(property, value)
	}
}

func (l Look) Flag(property string, on bool) {
	l[property] = ""
	if on {
		l[property] = Yes
	}
}

// With returns the look under another that overrides it. It may return either, so neither is changed later.
func (l Look) With(inner Look) Look {
	if len(inner) == 0 {
		return l
	}
	if len(l) == 0 {
		return inner
	}
	both := make(Look, len(l)+len(inner))
	maps.Copy(both, l)
	maps.Copy(both, inner)
	return both
}
