package change

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

var (
	isoDay  = regexp.MustCompile(`^'?((?:19|20)\d\d)-?([01]\d)-?([0-3]\d)(?:[T ]|'?$)`)
	seconds = regexp.MustCompile(`^([12]\d{9})(?:\d{3}){0,3}(?:\.\d+)?$`)

	dayWords = NewVocabulary(`today tomorrow yesterday date due week month monday tuesday wednesday thursday friday saturday sunday
		january february march april may june july august september october november december
		jan feb mar apr jun jul aug sep sept oct nov dec`)
)

// dayOf reads the day from a date, or from a count of seconds.
func dayOf(text string) (time.Time, bool) {
	if match := isoDay.FindStringSubmatch(text); match != nil {
		day, err := time.Parse("20060102", strings.Join(match[1:], ""))
		return day, err == nil
	}
	if match := seconds.FindStringSubmatch(text); match != nil {
		count, _ := strconv.ParseInt(match[1], 10, 64)
		return time.Unix(count, 0).UTC(), true
	}
	return time.Time{}, false
}

func isDay(text string) bool {
	_, ok := dayOf(text)
	return ok
}

// GivesDay reports whether a prompt's words name the day that a field holds, however they spell it.
func (v Vocabulary) GivesDay(text string) bool {
	day, ok := dayOf(text)
	spelled := func(layouts ...string) bool {
		return slices.ContainsFunc(layouts, func(layout string) bool { return v[strings.ToLower(day.Format(layout))] })
	}
	return ok && spelled("2", "02") && (spelled("January", "Jan") || spelled("1", "01") && spelled("2006"))
}

func (v Vocabulary) speaksOfDays() bool {
	for word := range v {
		if dayWords[word] || len(word) == 4 && strings.HasPrefix(word, "20") {
			return true
		}
	}
	return false
}
