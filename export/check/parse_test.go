package check

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"rea/internal/fault"
	"rea/internal/files/memfs"
	"rea/internal/testkit/testenv"
)

const cleanTask = `{
  "name": "fix-heading",
  "prompt": "Écris <b> // not a comment, ] \" /* nor this */",
  "checks": [
    {"kind": "lines_present", "file": "a.lyx", "lines": ["Soil"]},
    {"id": "count", "kind": "line_count", "file": "a.lyx", "exact": "", "equals": 0},
    {"kind": "value_equals", "file": "a.json", "pointer": "/a", "value": null}
  ]
}
`

func TestParseReadsFilesAsPeopleSaveThem(t *testing.T) {
	clean := testenv.Must(Parse([]byte(cleanTask)))
	if clean.Checks[0].ID != "check-1" || clean.Checks[2].ID != "check-3" || string(clean.Checks[2].Value) != "null" {
		t.Fatalf("got %+v", clean)
	}
	utf16 := func(order unicode.Endianness) string {
		return testenv.Must(unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(cleanTask))
	}
	for name, spelling := range map[string]string{
		"BOM":             "\ufeff" + cleanTask,
		"CRLF":            strings.ReplaceAll(cleanTask, "\n", "\r\n"),
		"UTF-16LE":        utf16(unicode.LittleEndian),
		"UTF-16BE":        utf16(unicode.BigEndian),
		"comments":        "/* a \"\n*/" + strings.ReplaceAll(cleanTask, ",\n", ", // it's \"so\n") + "// end",
		"trailing commas": strings.NewReplacer(`"Soil"]`, `"Soil",],`, "null}", "null}, // last").Replace(cleanTask),
		"0.0":             strings.Replace(cleanTask, ": 0", ": 0.0", 1),
		"$schema":         `{"$schema": "task.schema.json",` + cleanTask[1:],
		"Format":          string(testenv.Must(clean.Format())),
	} {
		if got, err := Parse([]byte(spelling)); err != nil || !reflect.DeepEqual(got, clean) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestParseNamesTheLineAndTheFix(t *testing.T) {
	for _, c := range []struct{ old, new, want string }{
		{`"prompt"`, `"promt"`, `line 3: promt is not a known key | did you mean "prompt"?`},
		{`"name"`, `"Name"`, `line 2: Name is not a known key | did you mean "name"?`},
		{`lines_present`, `line_present`, `line 5: checks[0].kind "line_present" is not a kind of check | did you mean "lines_present"?`},
		{`"kind": "line_count"`, `"type": "line_count"`, `line 6: checks[1].type is not a known key | did you mean "kind"?`},
		{`"equals"`, `"atLeast"`, `line 6: checks[1].atLeast is not a key of line_count | did you mean "at_least"?`},
		{`"lines":`, `"pointer":`, `is not a key of lines_present | use one of id, kind, file, part, lines`},
		{`"lines_present", "file": "a.lyx", "lines"`, `"screen_judge", "question"`, `line 5: checks[0].kind "screen_judge" is not supported`},
		{`["Soil"]`, `"Soil"`, `line 5: checks[0].lines must be a list, not "Soil"`},
		{`["Soil"]`, "[\"Soil\",\n\"Soil\"]", `line 6: checks[0].lines[1] "Soil" is listed twice`},
		{`: 0`, `: "0"`, `line 6: checks[1].equals must be a whole number`},
		{`: 0`, `: 0, "at_most": 1`, `line 6: checks[1] needs exactly one of equals, at_least and at_most`},
		{`"count"`, `"check-3"`, `line 7: checks[2].id "check-3" names an earlier check too`},
		{`a.json`, `../a.json`, `line 7: checks[2].file "../a.json" must be relative to the home`},
		{`a.json`, `~/a.json`, `must be relative to the home`},
		{`"/a"`, `""`, `line 7: checks[2].pointer "" must start with /`},
		{`"value": null`, `"matches": "(?i)a"`, `line 7: checks[2].matches has a flag`},
		{`null`, `9007199254740993`, `line 7: the number 9007199254740993 is too large`},
		{`null`, `1, "value": 2`, `line 7: the key "value" is given twice`},
		{`null`, strings.Repeat("[", 200) + strings.Repeat("]", 200), `line 7: values are nested more than`},
		{`"fix-heading",`, `"fix-heading"`, `line 3: not valid JSON`},
		{`"fix-heading"`, `'fix-heading'`, `line 2: not valid JSON`},
		{`["Soil"]`, `[,]`, `line 5: not valid JSON`},
		{`fix-heading`, `smoke`, `line 2: name cannot be "smoke"`},
		{`É`, "\xc9", `line 3: the text is neither UTF-8 nor UTF-16`},
		{cleanTask, "", `line 1: not valid JSON`},
		{cleanTask, "[]", `line 1: the task must be an object`},
		{cleanTask, cleanTask + "{}", `line 10: not valid JSON`},
		{`"value_equals", "file": "a.json", "pointer": "/a", "value": null`,
			`"text_contains", "file": "a", "pointer": "/a", "value": " \n", "normalize_whitespace": true`, `checks[2].value is empty`},
		{`"value_equals", "file": "a.json", "pointer": "/a", "value": null`,
			`"member_count", "file": "a", "pointer": "", "matching": "[a=b][c]", "equals": 1`, `checks[2].matching "[a=b][c]" is not a selector`},
	} {
		_, err := Parse([]byte(strings.Replace(cleanTask, c.old, c.new, 1)))
		if wantError(t, err, c.want); err != nil && fault.Of(err).Code != fault.InvalidRequest {
			t.Errorf("%v has the code %s", err, fault.Of(err).Code)
		}
	}
}

func TestTextHasAShortAndALongSpelling(t *testing.T) {
	for spelling, wording := range map[string]string{
		`"a"`:                                `"a"`,
		`{"value":"","ignore_case":true}`:    `"" (in any case)`,
		`{"any_of":["a","b"]}`:               `"a" or "b"`,
		`{"matches":"a","ignore_case":true}`: `text that matches /a/ (in any case)`,
	} {
		var text Text
		if err := json.Unmarshal([]byte(spelling), &text); err != nil {
			t.Fatal(err)
		}
		if again := string(testenv.Must(json.Marshal(text))); again != spelling || text.String() != wording {
			t.Errorf("%s came back as %s, worded %s", spelling, again, text)
		}
	}
	for spelling, want := range map[string]string{
		`1`:                              "must be a string, or an object",
		`{}`:                             "needs exactly one of",
		`{"value": "a", "matches": "a"}`: "needs exactly one of",
		`{"any_of": []}`:                 "any_of must list 1 to",
		`{"anyof": ["a"]}`:               "anyof is not a known key",
		`{"matches": "("}`:               "matches has a ( with no )",
	} {
		wantError(t, json.Unmarshal([]byte(spelling), new(Text)), want)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(cleanTask)
	f.Add(readerTask)
	f.Add(`{"checks": [{"kind": 1,}, /* */], // "`)
	f.Fuzz(func(t *testing.T, text string) {
		task, err := Parse([]byte(text))
		if err != nil {
			wantError(t, err, "line ")
			return
		}
		formatted := testenv.Must(task.Format())
		if again, err := Parse(formatted); err != nil || !reflect.DeepEqual(again, task) {
			t.Fatalf("%s came back as %+v, %v", formatted, again, err)
		}
		home := memfs.Files{"a.lyx": []byte("Soil\n"), "a.json": []byte(`{"a": [1]}`)}
		testenv.Must(Grade(t.Context(), task, memfs.Files{}, home, Options{}))
	})
}

func TestATaskTooLargeToReadIsNotWritten(t *testing.T) {
	_, written := Task{Name: "a", Prompt: strings.Repeat("a", maxTaskBytes)}.Format()
	_, read := Parse(make([]byte, maxTaskBytes+1))
	for _, err := range []error{written, read} {
		if err == nil || !strings.Contains(err.Error(), "64 MiB") {
			t.Errorf("got %v", err)
		}
	}
}
