package check

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Results are worded with the functions here. They have twins in check_words.py,
// because Go and Python spell strings and numbers differently.

const (
	longestQuote = 200 // characters
	longestList  = 5   // items
	quoteLead    = 40  // characters shown before a difference
)

// quote puts s on one line between double quotes, cut to a readable length.
func quote(s string) string {
	var out strings.Builder
	out.WriteByte('"')
	for _, r := range clip(withoutSamples(s)) {
		switch {
		case r == '"' || r == '\\':
			out.WriteString(`\` + string(r))
		case r == '\n':
			out.WriteString(`\n`)
		case r == '\t':
			out.WriteString(`\t`)
		case r < ' ' || r >= 0x7f && r <= 0xa0:
			fmt.Fprintf(&out, `\u%04x`, r)
		default:
			out.WriteRune(r)
		}
	}
	out.WriteByte('"')
	return out.String()
}

func quoteAll(texts []string) []string {
	quoted := make([]string, len(texts))
	for i, s := range texts {
		quoted[i] = quote(s)
	}
	return quoted
}

// quoteAgainst quotes found so that the place where it departs from wanted is in view.
func quoteAgainst(found, wanted string) string {
	a, b := []rune(found), []rune(wanted)
	same := 0
	for same < len(a) && same < len(b) && a[same] == b[same] {
		same++
	}
	if len(a) <= longestQuote || smallPicture.MatchString(found) || same < longestQuote-quoteLead {
		return quote(found)
	}
	return quote("…" + string(a[same-quoteLead:]))
}

func clip(s string) string {
	n := 0
	for i := range s {
		if n++; n > longestQuote {
			return s[:i] + "…"
		}
	}
	return s
}

// show spells a JSON value. Only its outer two levels are spelled out.
func show(v any) string { return showTo(v, 2) }

func showTo(v any, depth int) string {
	switch v := v.(type) {
	case string:
		return quote(v)
	case float64:
		return showNumber(v)
	case bool:
		return strconv.FormatBool(v)
	case []any:
		return "[" + showItems(len(v), depth, func(i int) string { return showTo(v[i], depth-1) }) + "]"
	case map[string]any:
		keys := slices.Sorted(maps.Keys(v))
		return "{" + showItems(len(v), depth, func(i int) string {
			return quote(keys[i]) + ": " + showTo(v[keys[i]], depth-1)
		}) + "}"
	}
	return "null"
}

func showItems(n, depth int, item func(int) string) string {
	var items []string
	for i := range n {
		if depth == 0 || i == longestList {
			items = append(items, "…")
			break
		}
		items = append(items, item(i))
	}
	return strings.Join(items, ", ")
}

// showNumber spells f as Python's repr does, and a whole number without ".0".
func showNumber(f float64) string {
	switch size := math.Abs(f); {
	case f == 0:
		return "0"
	case size < 1e-4 || size >= 1e16:
		return strconv.FormatFloat(f, 'e', -1, 64)
	}
	return strconv.FormatFloat(f, 'f', -1, 64)
}

// listed joins items as "a, b and c", and counts those past a readable number.
func listed(items []string) string {
	if len(items) > longestList {
		items = append(items[:longestList:longestList], fmt.Sprintf("%d more", len(items)-longestList))
	}
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:len(items)-1], ", ") + " and " + items[len(items)-1]
}

// wordFirst words the items that [listed] shows, and leaves blank those that it only counts.
func wordFirst[T any](items []T, word func(T) string) []string {
	words := make([]string, len(items))
	for i, item := range items[:min(len(items), longestList)] {
		words[i] = word(item)
	}
	return words
}

func anyCase(ignoreCase bool) string {
	if ignoreCase {
		return " (in any case)"
	}
	return ""
}
