package check

import (
	"math/rand/v2"
	"strings"
	"testing"

	"rea/evidence/view"
	"rea/internal/files/memfs"
	"rea/internal/parse/jsonfile"
	"rea/internal/testkit/testenv"
)

// agreeOnGenerated grades a task and two homes made from one seed in both languages.
func agreeOnGenerated(t *testing.T, seed uint64) (Task, Verdict) {
	g := generator{rand.New(rand.NewPCG(seed, 0)), t}
	home := g.home()
	var checks []string
	for range maxChecks {
		checks = append(checks, string(testenv.Must(jsonfile.Compact(g.check(home)))))
	}
	task := taskOf(t, strings.Join(checks, ","))
	tight := view.Policy{TextLines: 3, XMLNodes: 12, SQLiteRows: 2, SQLiteTables: 1 + g.IntN(2), ZipEntries: 2 + g.IntN(3)}
	return task, gradeBothWith(t, task, g.home(), home, Options{Policy: pick(g, view.Policy{}, view.Policy{}, tight)})
}

func TestGoAndPythonAgreeOnGeneratedChecks(t *testing.T) {
	seen := map[string]bool{}
	for seed := range uint64(150) {
		task, verdict := agreeOnGenerated(t, seed)
		for i, result := range verdict.Results {
			seen[task.Checks[i].Kind+" "+result.answer()] = true
		}
	}
	// Agreement shows little if every generated check misses its mark.
	for name, k := range kinds {
		for _, answer := range []string{"pass", "fail", "undecided"} {
			possible := answer != "undecided" || !strings.HasPrefix(name, "file_")
			if !k.uncapped && possible && !seen[name+" "+answer] {
				t.Errorf("no generated %s gave %s", name, answer)
			}
		}
	}
}

func FuzzGoAndPythonAgree(f *testing.F) {
	f.Add(uint64(1000))
	f.Fuzz(func(t *testing.T, seed uint64) { agreeOnGenerated(t, seed) })
}

// FuzzPointer holds the two languages together on any pointer and selector.
func FuzzPointer(f *testing.F) {
	home := memfs.Files{"z": zipOf([][2]string{
		{"x", `<a k="v"><b>x<c k="~"/></b><b>2025-11-24T08:00Z</b>y</a>`},
		{"j", `[{"k": "v", "a": {"b": "c"}}, {"k": "v"}, 1]`},
	})}
	f.Add("entries/[name=x]/view/root/children", "[>c@k=~][name=b]")
	f.Add("entries/0/view/root/children/[>text()=x]/children/1", "[@k=v]")
	f.Add("entries/1/view/[>a~1b=c]/k", "[>a/b=c]")
	f.Fuzz(func(t *testing.T, pointer, selector string) {
		pointer, selector = "/"+strings.ToValidUTF8(pointer, "?"), strings.ToValidUTF8(selector, "?")
		task := Task{Name: "a", Prompt: "p", Checks: []Check{
			{Kind: "value_absent", File: "z", Pointer: &pointer},
			{Kind: "text_equals", File: "z", Pointer: &pointer, Matches: "x"},
			{Kind: "member_count", File: "z", Pointer: &pointer, Matching: &selector, Equals: new(1)},
		}}
		if task.Validate() != nil {
			task.Checks = task.Checks[:2]
		}
		gradeBoth(t, task, home, home)
	})
}
