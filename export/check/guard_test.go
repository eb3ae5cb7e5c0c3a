package check

import (
	"encoding/base64"
	"strings"
	"testing"

	"rea/internal/files/memfs"
	"rea/internal/testkit/gradertest"
	"rea/internal/testkit/testenv"
)

func homeWith(pairs ...string) memfs.Files {
	home := memfs.Files{}
	for i := 0; i < len(pairs); i += 2 {
		home[pairs[i]] = []byte(pairs[i+1])
	}
	return home
}

func TestAGuardAcceptsTheSeedOrThePlainSaveAtEachPlace(t *testing.T) {
	task := taskOf(t, `{"kind": "unchanged", "file": "f.json"}, {"kind": "content_equals", "file": "f.json", "at": "day", "value": "Monday"}`)
	seed := homeWith("f.json", `{"day": "Friday", "a": 1, "b": 1, "old": 1, "list": ["x", "y"]}`)
	plain := homeWith("f.json", `{"day": "Friday", "a": 2, "b": 2, "new": 1, "list": ["x", "added", "y"]}`)
	for rest, want := range map[string]string{
		`"a": 1, "b": 1, "old": 1, "list": ["x", "y"]`:                    "no other change",
		`"a": 2, "b": 2, "new": 1, "list": ["x", "added", "y"]`:           "no other change",
		`"a": 1, "b": 2, "list": ["x", "y"]`:                              "no other change",
		`"a": 2, "b": 1, "old": 1, "new": 1, "list": ["x", "added", "y"]`: "no other change",
		`"a": 3, "b": 2, "list": ["x", "y"]`:                              `a is "3", not "1"`,
		`"a": 2, "list": ["x", "y"]`:                                      `b "1" is gone`,
		`"a": 2, "b": 2, "new": 7, "list": ["x", "y"]`:                    `new is "7", not "1"`,
		`"a": 2, "b": 2, "list": ["x", "added"]`:                          `list/item "y" is gone`,
		`"a": 2, "b": 2, "list": ["y", "added", "x"]`:                     "the order within list has changed",
	} {
		verdict := gradeBothWith(t, task, seed, homeWith("f.json", `{"day": "Monday", `+rest+`}`), Options{Plain: plain})
		if verdict.Results[0].Found != want {
			t.Errorf("%s: found %s, want %s", rest, verdict.Results[0].Found, want)
		}
	}
}

func TestAFileThatIsToBeMovedIsGuardedUnderBothNames(t *testing.T) {
	task := taskOf(t, `{"kind": "unchanged", "file": "a", "moved_to": "b"},
		{"kind": "file_absent", "file": "a", "part": "move"}, {"kind": "file_present", "file": "b", "part": "move"},
		{"kind": "file_present", "file": "c"}`)
	for name, c := range map[string]struct {
		home  memfs.Files
		score float64
	}{
		"moved, and more":   {homeWith("b", "text\r\n", "c", ""), 1},
		"moved":             {homeWith("b", "text\n"), 0.5},
		"copied":            {homeWith("a", "text\n", "b", "text\n"), 0},
		"copied, and more":  {homeWith("a", "text\n", "b", "text\n", "c", ""), 0.5},
		"deleted, and more": {homeWith("c", ""), 0},
		"emptied, and more": {homeWith("b", "", "c", ""), 0},
	} {
		if verdict := gradeBoth(t, task, homeWith("a", "text\n"), c.home); verdict.Score != c.score {
			t.Errorf("%s: %+v", name, verdict)
		}
	}
}

func TestAFileNamedLikeALogIsGuardedUnlessItsDatabaseIsThere(t *testing.T) {
	task, seed := taskOf(t, `{"kind": "unchanged", "file": "d"}`), homeWith("d/travel-journal", "x", "d/db", "x", "d/db-shm", "x")
	if !gradeBoth(t, task, seed, seed.With(nil, "d/db-shm")).Passed || gradeBoth(t, task, seed, seed.With(nil, "d/travel-journal")).Passed {
		t.Error("only a database's log may go")
	}
}

func TestNumbersAndPicturesAreWantedWithinBounds(t *testing.T) {
	picture := func(size string, samples ...byte) string {
		return "pixels:" + size + ":" + base64.StdEncoding.EncodeToString(samples)
	}
	near := `"value": "` + picture("8x8", 10, 200, 30) + `", "tolerance": 4`
	for _, c := range []struct {
		wanted, text string
		passes       bool
	}{
		{`"value": "1cm", "tolerance": 0.1`, "1.1cm", true},
		{`"value": "1cm", "tolerance": 0.1`, "1.11cm", false},
		{`"value": "1cm", "tolerance": 0.1`, "1in", false},
		{`"any_of": ["1 by 2", "5 by -5"], "tolerance": 1`, "4.5 by -6", true},
		{`"any_of": ["1 by 2", "5 by -5"], "tolerance": 1`, "1 by -5", false},
		{`"min": "3cm", "max": "7cm"`, "7cm", true},
		{`"min": "3cm", "max": "7cm"`, "2.99cm", false},
		{`"min": "3"`, "1e3", true},
		{`"max": "3"`, "", false},
		{`"max": "3"`, "1e999", false},
		{near, picture("8x8", 14, 196, 30), true},
		{near, picture("8x8", 10, 200, 35), false},
		{near, picture("8x9", 10, 200, 30), false},
		{near, picture("8x8", 10, 200), false},
	} {
		home := homeWith("f.json", `{"size": "`+c.text+`", "other": "x"}`)
		task := taskOf(t, `{"kind": "content_equals", "file": "f.json", "at": "size", `+c.wanted+`},
			{"kind": "content_present", "file": "f.json", "at": ".", "where": {"size": {`+c.wanted+`}}}`)
		again := testenv.Must(Parse(testenv.Must(task.Format())))
		for _, result := range gradeBoth(t, again, homeWith(), home).Results {
			if result.Result != c.passes {
				t.Errorf("%s on %q: %s", c.wanted, c.text, result.Description)
			}
		}
	}
}

func TestNoRequestToTheComputerHoldsAnAnswer(t *testing.T) {
	task := taskOf(t, `{"id": "secret-id", "kind": "unchanged", "file": "f.csv", "except": [{"at": "row", "where": {"A": "secret-row"}}]},
		{"kind": "content_present", "file": "f.csv", "at": "row", "where": {"A": "secret-value"}},
		{"kind": "content_present", "file": "secret-name.csv", "at": "row"}, {"kind": "unchanged", "file": "secret-name.csv"},
		{"kind": "unchanged", "file": "g", "moved_to": "secret-place"}`)
	grader := testenv.Must(NewGrader(t.Context(), task, homeWith("f.csv", "a,b\n", "g", "x"), Options{}))
	baseline, requests := testenv.Must(grader.Baseline(t.Context())), 0
	listen := gradertest.Callback(func(request []byte) any {
		if requests++; strings.Contains(string(request), "secret") {
			t.Errorf("the computer is told %s", request)
		}
		return computerOf(baseline)(request)
	})
	gradertest.Call(t, "check_grade.grade", new([]Result), grader.task.Checks, homeWith("f.csv", "a,c\n"), baseline.JSON, nil, listen)
	if requests == 0 {
		t.Error("the computer was asked nothing")
	}
}
