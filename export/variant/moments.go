package variant

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
)

// A moment is a date or a time of day, with how it was spelled.
type moment struct {
	time.Time
	layout  string
	ordinal bool // as in "24th"
}

const (
	weekdayPattern = `(?:(?:Mon|Tues?|Wed(?:nes)?|Thu(?:rs)?|Fri|Sat(?:ur)?|Sun)(?:day)?,? )?`
	monthPattern   = `(?:January|February|March|April|May|June|July|August|September|October|November|December|Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sep|Oct|Nov|Dec)`
	dayPattern     = `\d{1,2}(?:st|nd|rd|th)?`
)

var (
	date = &kind{
		name: "date", whole: true, typedPart: typedWords,
		pattern: regexp.MustCompile(`\b(?:` + weekdayPattern + `(?:` + dayPattern + ` ` + monthPattern + `|` + monthPattern + ` ` + dayPattern + `)(?:,? \d{4})?|` +
			`\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./](?:\d{4}|\d\d))\b`),
		draw:      func(d *drawing, old string) string { return shift(old, dateLayouts, d.days) },
		spellings: func(value string) []string { return respellings(value, dateLayouts) },
		read:      func(value, old string) (string, error) { return readMoment(value, old, dateLayouts) },
	}
	clock = &kind{
		name: "time", whole: true, typedPart: typedWords,
		pattern: regexp.MustCompile(`\b(?:\d\d?(?:[:.]\d\d)? ?(?:[AP]M|[ap]m)|\d\d?:\d\d(?::\d\d)?)\b`),
		draw: func(d *drawing, old string) string {
			if m, _ := parseMoment(old, clockLayouts); d.spread > 1 && !strings.Contains(m.layout, "04") {
				old = m.Format(strings.Replace(m.layout, "3", "3:04", 1)) // The whole hours are used up.
			}
			drawn := shift(old, clockLayouts, d.minutes)
			if m, ok := parseMoment(drawn, clockLayouts); ok && d.spread <= 2 && (m.Hour() < 7 || m.Hour() > 20) {
				return "" // The working day comes first.
			}
			return drawn
		},
		spellings: func(value string) []string { return respellings(value, clockLayouts) },
		read:      func(value, old string) (string, error) { return readMoment(value, old, clockLayouts) },
	}
)

// Where two layouts fit a text, the earlier is taken, so a day comes before a month.
var (
	dateLayouts = append(
		combine([]string{"", "Monday ", "Monday, ", "Mon ", "Mon, "}, []string{"2 January", "January 2", "2 Jan", "Jan 2", "02 January", "January 02"}, []string{"", " 2006", ", 2006"}),
		"2006-01-02", "02/01/2006", "01/02/2006", "2/1/2006", "1/2/2006", "02/01/06", "01/02/06", "2/1/06", "1/2/06",
		"02.01.2006", "2.1.2006", "02.01.06", "2006/01/02", "20060102", "2-Jan-06", "2-Jan",
	)
	clockLayouts = append(
		combine([]string{"3:04", "3.04", "3", "03:04", "3:04:05", "03:04:05"}, []string{" PM", "PM", " pm", "pm"}),
		"15:04", "15:04:05", "3:04",
	)
	ordinal = regexp.MustCompile(`\b(\d\d?)(?:st|nd|rd|th)\b`)
)

// combine lists every way to join one piece of each list.
func combine(lists ...[]string) []string {
	all := []string{""}
	for _, list := range lists {
		var longer []string
		for _, start := range all {
			for _, piece := range list {
				longer = append(longer, start+piece)
			}
		}
		all = longer
	}
	return all
}

func (m moment) hasYear() bool    { return strings.Contains(m.layout, "06") }
func (m moment) hasWeekday() bool { return strings.Contains(m.layout, "Mon") }
func (m moment) isDate() bool     { return m.Year() > 0 }

// isWhole reports whether a time's spelling says all of it, as "3 PM" does not of half past three.
func (m moment) isWhole() bool {
	back, _ := time.Parse(m.layout, m.String())
	return m.isDate() || back.Equal(m.Time)
}

func (m moment) String() string {
	text := m.Format(m.layout)
	if !m.ordinal {
		return text
	}
	suffix := "th"
	if last := m.Day() % 10; last >= 1 && last <= 3 && m.Day()/10 != 1 {
		suffix = []string{"st", "nd", "rd"}[last-1]
	}
	return replace(text, []pair{{fmt.Sprint(m.Day()), fmt.Sprint(m.Day(), suffix)}})
}

// readings lists what a text may mean. A date without a year gets one in which it falls on its weekday.
func readings(text string, layouts []string) (all []moment) {
	const latestYear, cycle = 2026, 28
	plain := ordinal.ReplaceAllString(text, "$1")
	for _, layout := range layouts {
		at, err := time.Parse(layout, plain)
		m := moment{at, layout, plain != text}
		if err == nil && strings.Contains(layout, "Jan") && !m.hasYear() {
			for year := latestYear; year > latestYear-cycle && (!m.isDate() || m.String() != text); year-- {
				m.Time = at.AddDate(year, 0, 0)
			}
		}
		if err == nil && m.String() == text {
			all = append(all, m)
		}
	}
	return all
}

func parseMoment(text string, layouts []string) (moment, bool) {
	if all := readings(text, layouts); all != nil {
		return all[0], true
	}
	return moment{}, false
}

// shift moves a date or a time, and keeps its spelling. It gives "" if the result cannot be spelled so.
func shift(text string, layouts []string, by time.Duration) string {
	was, ok := parseMoment(text, layouts)
	now := was
	now.Time = was.Add(by)
	if !ok || !was.hasYear() && now.Year() != was.Year() || !was.isDate() && now.Day() != was.Day() {
		return ""
	}
	// A date such as 03/04/2026 may have its month first, so the result must be a date that way round too.
	if len(readings(text, layouts)) > 1 && was.hasYear() && !strings.Contains(was.layout, "Jan") && now.Day() > 12 && was.Day() <= 12 {
		return ""
	}
	if !now.isWhole() {
		return ""
	}
	return now.String()
}

// respellings spells a moment in every layout that says no more, and no less, than is known of it.
func respellings(text string, layouts []string) []string {
	all := make([]string, len(layouts))
	m, ok := parseMoment(text, layouts)
	for i, layout := range layouts {
		other := moment{Time: m.Time, layout: layout}
		if ok && (m.hasYear() || !other.hasYear() && (m.hasWeekday() || !other.hasWeekday())) && other.isWhole() {
			all[i] = other.String()
		}
	}
	return all
}

// readMoment takes a date or a time in any spelling, as a spreadsheet may have saved it.
func readMoment(value, old string, layouts []string) (string, error) {
	model, _ := parseMoment(old, layouts)
	if _, same := parseMoment(value, []string{model.layout}); same {
		return value, nil
	}
	all := readings(value, layouts)
	if all == nil {
		return "", fmt.Errorf("%q is not a value such as %q", value, old)
	}
	if slices.ContainsFunc(all, func(m moment) bool { return m.isDate() && m.YearDay() != all[0].YearDay() }) {
		return "", fmt.Errorf("%q may have the day or the month first; write it as %q or as %s", value, old, all[0].Format(time.DateOnly))
	}
	given := all[0]
	if given.isDate() && !given.hasYear() && !given.hasWeekday() {
		given.Time = given.AddDate(model.Year()-given.Year(), 0, 0)
	}
	if model.Time = given.Time; !given.isDate() && given.Minute() != 0 && !strings.Contains(model.layout, "04") {
		return value, nil
	}
	return model.String(), nil
}

// typedWords returns the longest run of a value's words that was typed.
func typedWords(typed, value string) string {
	words := strings.Fields(value)
	for length := len(words) - 1; length > 0; length-- {
		for from := 0; from+length <= len(words); from++ {
			if part := strings.Trim(strings.Join(words[from:from+length], " "), ","); holds(typed, part) {
				return part
			}
		}
	}
	return ""
}
