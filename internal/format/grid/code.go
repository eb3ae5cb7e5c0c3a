package grid

import (
	"math"
	"regexp"
	"strings"
	"time"

	"rea/internal/content"
)

// A code is a number format, as a pattern for each of positive numbers, negative numbers and zero.
// The patterns keep only what is displayed, so that [$€-407]#,##0.00_) and "€"#,##0.00 are the same.
type code struct {
	patterns []string
	// day and clock say which parts of a date it displays.
	day, clock bool
}

var codePart = regexp.MustCompile(`(?is)"[^"]*"?|[\\_*].|\[[^\]]*\]|general|am/pm|e[+-]|.`)

func parseCode(stored string) code {
	c := code{patterns: []string{""}}
	for _, part := range codePart.FindAllString(stored, -1) {
		shown := strings.ToLower(part)
		switch {
		case part == ";":
			c.patterns = append(c.patterns, "")
			continue
		case part[0] == '"':
			shown = strings.Trim(part, `"`)
		case part[0] == '\\':
			shown = part[1:]
		case part[0] == '_' || part[0] == '*':
			shown = ""
		case strings.HasPrefix(part, "[$"):
			shown, _, _ = strings.Cut(part[2:len(part)-1], "-")
		case shown == "y" || shown == "d":
			c.day = true
		case shown == "h" || shown == "s":
			c.clock = true
		}
		c.patterns[len(c.patterns)-1] += shown
	}
	// A length of time, such as [h]:mm, is a number.
	c.clock = c.clock && !strings.Contains(c.patterns[0], "[h")
	return c
}

// shownAs returns the pattern by which a number is displayed, or "" if it is displayed as it is stored.
// A separator of thousands is no part of the pattern of a number that is too small to show one.
func (c code) shownAs(number float64) string {
	pattern := c.patterns[0]
	switch {
	case number < 0 && len(c.patterns) > 1 && c.patterns[1] != "-"+pattern:
		pattern = c.patterns[1]
	case number == 0 && len(c.patterns) > 2:
		pattern = c.patterns[2]
	}
	if strings.Contains(pattern, "%") {
		number *= 100
	}
	if math.Abs(number) < 1000 && !strings.Contains(pattern, "0,") {
		pattern = strings.Replace(pattern, "#,##0", "0", 1)
	}
	if pattern = strings.TrimSpace(pattern); pattern == "general" || pattern == "@" {
		return ""
	}
	return pattern
}

const secondsADay = 86400

func (b *Book) epoch() int64 {
	if b.From1904 {
		return time.Date(1904, time.January, 1, 0, 0, 0, 0, time.UTC).Unix()
	}
	return time.Date(1899, time.December, 30, 0, 0, 0, 0, time.UTC).Unix()
}

// SerialOf spells a day as a count of days. Any other text is kept.
func (b *Book) SerialOf(date string) string {
	for _, layout := range []string{time.DateOnly, "2006-01-02T15:04:05"} {
		if at, err := time.Parse(layout, strings.TrimSuffix(date, "Z")); err == nil {
			return content.SpellFloat(float64(at.Unix()-b.epoch()) / secondsADay)
		}
	}
	return date
}

// dateOf spells a count of days since an epoch as ODF stores it, or gives "" if the number is no date.
func (b *Book) dateOf(serial float64, c code) string {
	const lastDay = 2958465
	if serial < 0 || serial > lastDay || !c.day && !c.clock {
		return ""
	}
	at := time.Unix(b.epoch()+int64(math.Round(serial*secondsADay)), 0).UTC()
	if !c.day && serial < 1 {
		return at.Format(time.TimeOnly)
	}
	return strings.TrimSuffix(at.Format("2006-01-02T15:04:05"), "T00:00:00")
}
