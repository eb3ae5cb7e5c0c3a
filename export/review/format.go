package review

import (
	"fmt"
	"strings"

	"rea/internal/escape"
)

// A tone says how a result should strike the reader. Each is a class of the style sheet.
type tone string

const (
	good    tone = "good"
	bad     tone = "bad"
	warning tone = "warn"
	neutral tone = "none"
)

func (t tone) weight() int { return map[tone]int{bad: 100, warning: 10, neutral: 1}[t] }

func (t tone) troubling() bool { return t == bad || t == warning }

// A badge is a result in a word or two.
type badge struct {
	Tone   tone
	Text   string
	Detail string
}

func worst(badges ...badge) (found badge) {
	for _, b := range badges {
		if b.Tone.weight() > found.Tone.weight() {
			found = b
		}
	}
	return found
}

func size(bytes int) string {
	switch {
	case bytes < 1000:
		return escape.Count(bytes, "byte")
	case bytes < 1000*1000:
		return fmt.Sprintf("%.1f kB", float64(bytes)/1e3)
	}
	return fmt.Sprintf("%.1f MB", float64(bytes)/1e6)
}

func clock(ms int64) string { return fmt.Sprintf("%d:%02d", ms/60_000, ms/1000%60) }

// clip cuts text after most bytes, and says so.
func clip(text string, most int) string {
	if len(text) <= most {
		return strings.ToValidUTF8(text, "\uFFFD")
	}
	return strings.ToValidUTF8(text[:most], "") + "…"
}
