package variant

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"rea/export/bundle"
	"rea/export/check"
	"rea/internal/desktop/action"
	"rea/internal/fault"
	"rea/internal/files/memfs"
	"rea/internal/testkit/testenv"
)

const notes, seeded = "Documents/notes.txt", "Order 12 lamps from Harvest by Friday 21 November at 10:00 AM\n"

// noted is a task whose demonstration plays a script, and so adds a line to the notes.
func noted(t *testing.T, prompt, script, line string) *Template {
	t.Helper()
	b := &bundle.Bundle{Seed: memfs.Files{notes: []byte(seeded)}}
	task := &bundle.Task{
		Task:  check.Task{Name: "note", Prompt: prompt, Checks: []check.Check{{ID: "added", Kind: "lines_present", File: notes, Lines: []string{line}}}},
		Input: testenv.Must(action.Parse([]byte(strings.ReplaceAll(script, "; ", "\n")))),
		End:   memfs.Files{notes: []byte(seeded + line + "\n")},
	}
	task.FailingOnSeed, b.Tasks = []string{"added"}, []*bundle.Task{task}
	return testenv.Must(Of(t.Context(), b, task))
}

func drawn(template *Template, seed uint64, most int) (all []Values) {
	for values := range template.Draw(seed, nil) {
		if all = append(all, values); len(all) == most {
			break
		}
	}
	return all
}

func TestAValueGoesIntoThePromptTheInputAndTheChecks(t *testing.T) {
	for _, c := range []struct {
		prompt, script, line string
		values               Values
		want                 string // the variant's prompt, typed texts and wanted line
	}{
		{
			"In Documents/notes.txt note 2:30 PM.", `type "~/Documents/notes.txt\n"; key End; type "2:03"; key Backspace x2; type "30 PM"`, "2:30 PM",
			Values{"time": "9:15 AM"}, `In Documents/notes.txt note 9:15 AM. ["~/Documents/notes.txt\n" "9:15 AM"] 9:15 AM`,
		},
		{
			"Move it to Monday 24 November (8am).", `type "Monday 24"`, "Monday 24 November",
			Values{"date": "Tuesday 4 November"}, `Move it to Tuesday 4 November (8am). ["Tuesday 4"] Tuesday 4 November`,
		},
		{
			"It is due on March 3rd, 2026.", `type "03/03/2026"`, "2026-03-03",
			Values{"date": "April 22nd, 2026"}, `It is due on April 22nd, 2026. ["22/04/2026"] 2026-04-22`,
		},
		{
			"Book an hour from 2 PM.", `type "14:00"; key Tab; type "15:00"`, "14:00 to 15:00",
			Values{"time": "9 AM"}, `Book an hour from 9 AM. ["09:00" "10:00"] 09:00 to 10:00`,
		},
		{
			"Note 3 chairs at 20.50 each, with the total.", `type "3 x 20.50 = 61.50"`, "3 x 20.5 = 61.5",
			Values{"number": "4", "number_2": "10.25"}, `Note 4 chairs at 10.25 each, with the total. ["4 x 10.25 = 41.00"] 4 x 10.25 = 41`,
		},
		{
			"Note 30 and 45, which make 75.", `type "30 45 75"`, "30 45 75",
			Values{"number": "45", "number_2": "31"}, `Note 45 and 31, which make 76. ["45 31 76"] 45 31 76`,
		},
		{
			"Make the blue one red (#FF0000).", `type "ff0000"`, "#ff0000",
			Values{"colour": "008080"}, `Make the blue one teal (#008080). ["008080"] #008080`,
		},
		{
			`Retitle "Harvest" as "Harvest totals".`, `type " totals"`, "Harvest totals",
			Values{"text": "a.b $(c)"}, `Retitle "Harvest" as "Harvest a.b $(c)". [" a.b $(c)"] Harvest a.b $(c)`,
		},
		{
			"Note notes.txt as notes-old.txt.", `type "notes-old.txt"`, "notes-old.txt",
			Values{"file_name": "notes-new.txt"}, `Note notes.txt as notes-new.txt. ["notes-new.txt"] notes-new.txt`,
		},
		{
			"Link to plan-b.pdf.", `type "plan-b"`, "see plan-b.pdf",
			Values{"file_name": "map.pdf"}, `Link to map.pdf. ["map"] see map.pdf`,
		},
	} {
		template := noted(t, c.prompt, c.script, c.line)
		task, err := template.Apply("note-001", c.values, "")
		if err != nil || len(template.Parameters) != len(c.values) {
			t.Errorf("%q has %+v: %v", c.prompt, template.Parameters, err)
			continue
		}
		if got := fmt.Sprintf("%s %q %s", task.Prompt, action.Typed(task.Input), task.Checks[0].Lines[0]); got != c.want {
			t.Errorf("got  %s\nwant %s", got, c.want)
		}
		if all := drawn(template, 1, 20); len(all) != 20 {
			t.Errorf("%q gives only %v", c.prompt, all)
		}
	}
}

func TestATaskWithNoParameterSaysWhy(t *testing.T) {
	for _, c := range [][4]string{
		{"Make it bold.", "key ctrl+b", "bold", "typed no text"},
		{"Add a greeting.", `type "Hello"`, "Hello", `"Hello" was typed, but the prompt does not give it`},
		{"Mark Harvest as done.", `key ctrl+f; type "Harvest"`, "done", "names something that is there already"},
		{"In row 7, put 7.", `type "7"`, "7", "more than once"},
		{"Note 49 and its square root.", `type "49 7"`, "49 7", "7 was typed too"},
	} {
		if err := noted(t, c[0], c[1], c[2]).Usable(); err == nil || !strings.Contains(err.Error(), c[3]) {
			t.Errorf("%q gives %v", c[0], err)
		}
	}
}

func TestDrawnValuesAreSeededAndKeepTheirKind(t *testing.T) {
	contact := noted(t, "Add Delphine Moreau, phone 555-0163, delphine.moreau@example.com.",
		`type "Delphine\tMoreau\t555-0163\tdelphine.moreau@example.com"`, "Delphine Moreau 555-0163 delphine.moreau@example.com")
	all := drawn(contact, 7, 50)
	for _, v := range all {
		if !strings.HasPrefix(v["email"], strings.ToLower(v["first_name"])+".") || !strings.HasPrefix(v["phone"], "555-0") || len(v["phone"]) != 8 {
			t.Errorf("a contact is %v", v)
		}
	}
	if fmt.Sprint(all) != fmt.Sprint(drawn(contact, 7, 50)) || fmt.Sprint(all) == fmt.Sprint(drawn(contact, 8, 50)) {
		t.Error("the seed does not decide the values")
	}

	// November has 30 days, of which the parent has one and the seed another.
	days := drawn(noted(t, "Move it to Monday 24 November.", `type "Monday 24"`, "Monday 24 November"), 0, 100)
	for _, v := range days {
		if day := testenv.Must(time.Parse("Monday 2 January 2006", v["date"]+" 2025")); day.Format("Monday 2 January") != v["date"] || day.Day() == 21 {
			t.Errorf("a date is %v", v)
		}
	}
	if len(days) != 28 {
		t.Errorf("there are %d dates", len(days))
	}
	numbers := drawn(noted(t, "Note 15.", `type "15"`, "15"), 0, 100)
	if slices.ContainsFunc(numbers, func(v Values) bool { return v["number"] == "12" || v["number"] == "15" }) {
		t.Errorf("a number of the seed or the parent is among %v", numbers)
	}
	if times := drawn(noted(t, "Note 2:30 PM.", `type "2:30 PM"`, "2:30 PM"), 0, 200); len(times) != 200 {
		t.Errorf("there are only %d times", len(times))
	}
}

func TestATableIsReadAsPeopleSaveIt(t *testing.T) {
	template := noted(t, "Book Zoe Marsh at 2:30 PM.", `type "Zoe Marsh, 2:30 PM"`, "Zoe Marsh, 2:30 PM")
	const clean = "name,time,prompt\nRené Li,9:15 AM,\"Please, book {name} at 2:30 PM\"\n"
	for _, text := range []string{
		clean,
		"\ufeffMy values\r\n\r\nTime ; Name;PROMPT;\r\n;;\r\n09:15:00;René Li;Please, book {name} at 2:30 PM;\r\n",
		"Zoe Marsh\t2:30 PM\tprompt\rRené Li\t9:15am\tPlease, book René Li at 9:15 AM\r",
		testenv.Must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)),
		strings.Replace(clean, "é", "\xe9", 1),
	} {
		rows, err := template.ReadTable([]byte(text))
		if err != nil || len(rows) != 1 {
			t.Errorf("%q gives %v: %v", text, rows, err)
		} else if task := testenv.Must(template.Apply("v", rows[0].Values, rows[0].Prompt)); task.Prompt != "Please, book René Li at 9:15 AM" {
			t.Errorf("%q gives the prompt %q", text, task.Prompt)
		}
	}
	for text, want := range map[string]string{
		"a,b\n1,2":               "the columns are name, time",
		"name,tmie\nA,1":         `did you mean "time"?`,
		"name,time\n":            "no row",
		"name,time\n\nA,noon":    `line 3: "noon" is not a value such as "2:30 PM"`,
		"name,time\nLi, A,9:15,": "needs quotes|is not a value",
	} {
		_, err := template.ReadTable([]byte(text))
		if err == nil || !slices.ContainsFunc(strings.Split(want, "|"), func(words string) bool { return strings.Contains(err.Error()+fault.Of(err).Hint, words) }) {
			t.Errorf("%q gives %v", text, err)
		}
	}
	if _, err := template.Apply("v", Values{"name": "Ann Li", "time": "9:15 AM"}, "Book Ann Li."); err == nil {
		t.Error("a wording may leave out a wanted value")
	}

	due := noted(t, "It is due on 24 March 2026.", `type "24 March 2026"`, "24 March 2026")
	if _, err := due.ReadTable([]byte("date\n03/04/2026")); err == nil || !strings.Contains(err.Error(), "day or the month first") {
		t.Errorf("an ambiguous date gives %v", err)
	}
}

func TestNoTwoOfAFamilyAcceptTheSameWork(t *testing.T) {
	template := noted(t, "Note 15.", `type "15"`, "15")
	family := NewFamily(t.Context(), &bundle.Bundle{Seed: memfs.Files{notes: []byte(seeded)}})
	for _, c := range []struct{ value, lines, want string }{
		{"20", "20\n", ""},
		{"30", "30\n40\n", ""},
		{"40", "40\n", "the end of v30 passes its checks too"},
		{"50", "50\n20\n", "its end passes the checks of v20 too"},
	} {
		task := testenv.Must(template.Apply("v"+c.value, Values{"number": c.value}, ""))
		task.End, task.FailingOnSeed = memfs.Files{notes: []byte(seeded + c.lines)}, []string{"added"}
		if got := testenv.Must(family.Admit(task)); got != c.want {
			t.Errorf("%s gives %q", c.value, got)
		}
	}
}

func TestOnlyTheParentsOwnFormulaGivesAResult(t *testing.T) {
	sheet := func(factor, formula, result string) memfs.Files {
		return memfs.Files{"a.fods": fmt.Appendf(nil, `<office:document xmlns:office="urn:oasis:names:tc:opendocument:xmlns:office:1.0" `+
			`xmlns:table="urn:oasis:names:tc:opendocument:xmlns:table:1.0" office:mimetype="application/vnd.oasis.opendocument.spreadsheet">`+
			`<office:body><office:spreadsheet><table:table table:name="S"><table:table-row><table:table-cell office:value-type="float" office:value="%s"/>`+
			`<table:table-cell table:formula="of:=%s" office:value-type="float" office:value="%s"/></table:table-row></table:table></office:spreadsheet></office:body></office:document>`,
			factor, formula, result)}
	}
	b := &bundle.Bundle{Seed: sheet("1", "[.A1]*8", "8")}
	parent := &bundle.Task{Input: []action.Action{{Kind: action.Type, Text: "15"}}, End: sheet("15", "[.A1]*8", "120")}
	parent.Task = testenv.Must(check.Parse([]byte(`{"name": "set", "prompt": "Set A1 to 15.", "checks": [
		{"kind": "content_equals", "file": "a.fods", "at": "sheet[S]/A1", "value": "15"},
		{"kind": "content_equals", "file": "a.fods", "at": "sheet[S]/B1", "value": "120"}]}`)))
	template := testenv.Must(Of(t.Context(), b, parent))
	task := testenv.Must(template.Apply("v", Values{"number": "20"}, ""))
	followed, differ := template.FollowFormulas(t.Context(), task, sheet("20", "[.A1]*8", "160"))
	if got := fmt.Sprintf("%s %s", followed.Checks[0].Value, followed.Checks[1].Value); !differ || got != `"20" "160"` {
		t.Errorf("the checks want %s", got)
	}
	if _, differ := template.FollowFormulas(t.Context(), task, sheet("20", "[.A1]*9", "180")); differ {
		t.Error("a result is taken from another formula")
	}
}
