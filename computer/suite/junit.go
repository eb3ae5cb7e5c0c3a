package suite

import (
	"encoding/xml"
	"strconv"
	"strings"
)

type junitSuites struct {
	XMLName xml.Name `xml:"testsuites"`
	junitTotals
	Suites []*junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	junitTotals
	Cases []junitCase `xml:"testcase"`
}

type junitTotals struct {
	Name     string  `xml:"name,attr"`
	Tests    int     `xml:"tests,attr"`
	Failures int     `xml:"failures,attr"`
	Errors   int     `xml:"errors,attr"`
	Time     seconds `xml:"time,attr"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	Time    seconds       `xml:"time,attr"`
	Failure *junitProblem `xml:"failure"`
	Error   *junitProblem `xml:"error"`
	Output  string        `xml:"system-out,omitempty"`
}

type junitProblem struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// seconds is held in milliseconds, so that sums stay exact.
type seconds int64

func (s seconds) MarshalText() ([]byte, error) {
	return []byte(strconv.FormatFloat(float64(s)/1000, 'f', 3, 64)), nil
}

// JUnit returns the report as JUnit XML: a suite for each bundle, and a case for each task.
func (r *Report) JUnit() ([]byte, error) {
	all := junitSuites{junitTotals: junitTotals{Name: "rea check"}}
	var suite *junitSuite
	for _, task := range r.Tasks {
		if suite == nil || suite.Name != task.Bundle {
			suite = &junitSuite{junitTotals: junitTotals{Name: task.Bundle}}
			all.Suites = append(all.Suites, suite)
		}
		c := newCase(task)
		suite.Cases = append(suite.Cases, c)
		suite.add(c)
		all.add(c)
	}
	text, err := xml.MarshalIndent(all, "", "  ")
	return []byte(xml.Header + string(text) + "\n"), err
}

func newCase(task Task) junitCase {
	c := junitCase{
		Name: task.Name, Class: task.Bundle, Time: seconds(task.Audit.DurationMS + task.Witness.DurationMS),
		Output: strings.Join(task.Warnings, "\n"),
	}
	problem := &junitProblem{
		Message: "audit: " + task.Audit.Summary + "; witness: " + task.Witness.Summary,
		Text:    strings.Join(task.Problems(), "\n"),
	}
	switch {
	case task.Audit.Verdict == Failed || task.Witness.Verdict == Failed:
		c.Failure = problem
	case !task.Passed:
		c.Error = problem
	}
	return c
}

func (t *junitTotals) add(c junitCase) {
	t.Tests++
	t.Time += c.Time
	if c.Failure != nil {
		t.Failures++
	}
	if c.Error != nil {
		t.Errors++
	}
}
