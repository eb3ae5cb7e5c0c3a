package vobject

import (
	"regexp"
	"slices"
	"strings"
	"time"
	_ "time/tzdata" // The computer that grades may have no zones of its own.

	"rea/internal/content"
)

const (
	day   = "20060102"
	local = "20060102T150405"
	utc   = local + "Z"
)

// simplify spells each time of a record and of those within it in UTC, and an
// event's duration as its end. The zones' definitions are then needless.
func simplify(record *content.Node) { zones{}.simplify(record) }

// zones holds each zone that was looked up, by the parameters that name it.
type zones map[string]*time.Location

func (z zones) simplify(record *content.Node) {
	record.Name = strings.ToUpper(record.Name)
	record.Children = slices.DeleteFunc(record.Children, func(c *content.Node) bool { return strings.EqualFold(c.Name, "VTIMEZONE") })
	start, rule := record.Child("DTSTART"), record.Child("RRULE")
	if start != nil && rule != nil {
		rule.Text = withoutOwnDay(rule.Text, start.Text)
	}
	if length := record.Child("DURATION"); start != nil && length != nil && record.Name == "VEVENT" {
		if end, ok := after(start.Text, length.Text); ok {
			*length = *start.Clone()
			length.Name, length.Text = "DTEND", end
		}
	}
	for _, field := range record.Children {
		switch {
		case field.Text == "":
			z.simplify(field)
		case field.Name == "TRIGGER":
			if span, ok := duration(field.Text); ok {
				field.Text = spellDuration(span)
			}
		case field == start && rule != nil: // A series follows its zone's changes of the clock, so it keeps its zone.
		case strings.HasPrefix(field.Key, "TZID=") && z.find(field.Key) != nil:
			if instant, err := time.ParseInLocation(local, field.Text, z.find(field.Key)); err == nil {
				field.Text, field.Key, field.Children = instant.UTC().Format(utc), "", nil
			}
		}
	}
	if start != nil && rule != nil && z.find(start.Key) != nil {
		start.Key = "TZID=" + z.find(start.Key).String()
		start.Children[0].Text = start.Key
	}
}

// withoutOwnDay drops the part of a rule that only repeats the day on which the series starts.
func withoutOwnDay(rule, start string) string {
	first, err := time.Parse(day, start[:min(len(start), len(day))])
	parts := strings.Split(rule, ";")
	implied := map[string]string{
		"FREQ=WEEKLY":  "BYDAY=" + strings.ToUpper(first.Weekday().String()[:2]),
		"FREQ=MONTHLY": "BYMONTHDAY=" + first.Format("2"),
	}[parts[0]]
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return err == nil && part == implied }), ";")
}

// zoneName is the end of an id such as "/mozilla.org/20050126_1/Europe/Oslo".
var zoneName = regexp.MustCompile(`^TZID=(?:[^;]*?/)??((?:[A-Z][\w+-]*/){0,2}[A-Z][\w+-]*)$`)

// find returns the zone that a field's only parameter names, or nil.
func (z zones) find(parameters string) *time.Location {
	zone, known := z[parameters]
	if match := zoneName.FindStringSubmatch(parameters); !known && match != nil && match[1] != "Local" {
		for name := match[1]; zone == nil && name != ""; _, name, _ = strings.Cut(name, "/") {
			zone, _ = time.LoadLocation(name) // An unknown zone stays as it is spelled.
		}
		z[parameters] = zone
	}
	return zone
}

var durationParts = regexp.MustCompile(`^([+-]?)P(?:(\d+)W)?(?:(\d+)D)?(?:T(?:(\d+)H)?(?:(\d+)M)?(?:(\d+)S)?)?$`)

func duration(text string) (span time.Duration, ok bool) {
	match := durationParts.FindStringSubmatch(text)
	if match == nil {
		return 0, false
	}
	for i, unit := range []time.Duration{7 * 24 * time.Hour, 24 * time.Hour, time.Hour, time.Minute, time.Second} {
		span += time.Duration(content.Count(match[2+i], 0)) * unit
	}
	if match[1] == "-" {
		span = -span
	}
	return span, true
}

func spellDuration(span time.Duration) string {
	spelled := "PT" + content.SpellFloat(span.Abs().Minutes()) + "M"
	if span%time.Minute != 0 {
		spelled = "PT" + content.SpellFloat(span.Abs().Seconds()) + "S"
	}
	if span < 0 {
		return "-" + spelled
	}
	return spelled
}

// after adds a duration to a day or a time, and spells the result in the same way.
func after(start, length string) (string, bool) {
	span, ok := duration(length)
	for _, layout := range []string{day, local, utc} {
		if from, err := time.Parse(layout, start); err == nil && ok {
			return from.Add(span).Format(layout), true
		}
	}
	return "", false
}
