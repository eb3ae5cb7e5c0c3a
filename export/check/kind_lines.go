package check

import (
	"fmt"
	"slices"
	"strings"

	"rea/evidence/view"
	"rea/export/check/internal/pattern"
	"rea/internal/escape"
)

const maxLines = 100

func init() {
	kinds["lines_present"] = kind{
		fields:   []string{"lines", "ignore_case", "reader"},
		python:   "check_lines",
		validate: validateLines,
		describe: func(c Check) string { return c.describeLines(" has the line ", " has the lines ") },
		evaluate: onLines(never, linesPresent),
	}
	kinds["lines_absent"] = kind{
		fields:   []string{"lines", "ignore_case", "reader"},
		python:   "check_lines",
		validate: validateLines,
		describe: func(c Check) string { return c.describeLines(" does not have the line ", " has none of the lines ") },
		evaluate: onLines(always, linesAbsent),
	}
	kinds["line_count"] = kind{
		fields:   append([]string{"exact", "contains", "ignore_case", "reader"}, countFields...),
		python:   "check_lines",
		validate: validateLineCount,
		describe: describeLineCount,
		evaluate: onLines(wantsNone, lineCount),
	}
}

func validateLines(c Check) error {
	if len(c.Lines) == 0 || len(c.Lines) > maxLines {
		return invalid("lines", "must list 1 to %d lines", maxLines)
	}
	for i, line := range c.Lines {
		if slices.Index(c.Lines, line) < i {
			return invalid(index("lines", i), "%s is listed twice", quote(line)).hint("to count a line, use line_count")
		}
		if err := validateLine(index("lines", i), line); err != nil {
			return err
		}
	}
	return nil
}

func validateLine(path, line string) error {
	if strings.Contains(line, "\n") {
		return invalid(path, "holds a line break, so no line can match it").hint("give each line by itself")
	}
	return nil
}

func validateLineCount(c Check) error {
	var err error
	switch {
	case count(c.Exact != nil, c.Contains != nil) != 1:
		err = invalid("", "needs exactly one of exact and contains")
	case c.Exact != nil:
		err = validateLine("exact", *c.Exact)
	default:
		err = validateLine("contains", *c.Contains)
	}
	if err != nil {
		return err
	}
	return c.validateCount()
}

func (c Check) describeLines(one, several string) string {
	if len(c.Lines) > 1 {
		one = several
	}
	return c.source() + one + listed(quoteAll(c.Lines)) + anyCase(c.IgnoreCase)
}

func describeLineCount(c Check) string {
	relation := "equal to"
	if c.Exact == nil {
		relation = "containing"
	}
	return fmt.Sprintf("%s has %s %s %s", c.source(), c.describeCount("line"), relation, c.countedLine())
}

func (c Check) countedLine() Text {
	if c.Exact != nil {
		return Text{Value: *c.Exact, IgnoreCase: c.IgnoreCase}
	}
	return Text{Value: *c.Contains, IgnoreCase: c.IgnoreCase}
}

// textLines are the lines of a text view.
type textLines struct {
	lines     []string
	truncated bool
}

func onLines(ifAbsent func(Check) bool, judge func(Check, textLines) outcome) func(*grading, Check) outcome {
	return onView(ifAbsent, func(c Check, file view.File) outcome {
		if file.Format != "text" {
			return wrongFormat(file, "plain text")
		}
		return judge(c, textLines{members[string](field(file.View, "lines")), file.Truncated})
	})
}

// numbers returns the line number of each of the check's lines, or 0.
func (t textLines) numbers(c Check) []int {
	fold := Text{IgnoreCase: c.IgnoreCase}.fold
	first := make(map[string]int, len(c.Lines))
	for _, line := range c.Lines {
		first[fold(line)] = 0
	}
	for i, line := range t.lines {
		if number, wanted := first[fold(line)]; wanted && number == 0 {
			first[fold(line)] = i + 1
		}
	}
	numbers := make([]int, len(c.Lines))
	for i, line := range c.Lines {
		numbers[i] = first[fold(line)]
	}
	return numbers
}

// sort divides the check's lines into those found, with their places, and those missing.
func (t textLines) sort(c Check) (found, missing []string) {
	for i, number := range t.numbers(c) {
		if number == 0 {
			missing = append(missing, c.Lines[i])
		} else {
			found = append(found, fmt.Sprintf("%s at line %d", quote(t.lines[number-1]), number))
		}
	}
	return found, missing
}

// nearMiss names a line that holds wanted among other text or in another case.
func (t textLines) nearMiss(wanted string) string {
	wanted = pattern.Fold(strings.Trim(wanted, " \t"))
	for i, line := range t.lines {
		if wanted != "" && strings.Contains(pattern.Fold(line), wanted) {
			return fmt.Sprintf(", though line %d is %s", i+1, quote(line))
		}
	}
	return ""
}

func linesPresent(c Check, t textLines) outcome {
	found, missing := t.sort(c)
	switch {
	case len(missing) == 0:
		return decide(true, "%s", listed(found))
	case t.truncated:
		return cutShort()
	case len(missing) == 1:
		return fail("no line %s%s", quote(missing[0]), t.nearMiss(missing[0]))
	}
	return fail("no lines %s", listed(quoteAll(missing)))
}

func linesAbsent(c Check, t textLines) outcome {
	switch found, _ := t.sort(c); {
	case len(found) > 0:
		return fail("%s", listed(found))
	case t.truncated:
		return cutShort()
	}
	return decide(true, "no such line")
}

func lineCount(c Check, t textLines) outcome {
	if t.truncated {
		return cutShort()
	}
	matches := c.countedLine().foundIn
	if c.Exact != nil {
		matches = c.countedLine().Accepts
	}
	n := 0
	for _, line := range t.lines {
		n += count(matches(line))
	}
	return decide(c.countHolds(n), "%s", escape.Count(n, "such line"))
}
