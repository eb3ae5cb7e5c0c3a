package check

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"rea/internal/testkit/gradertest"
	"rea/internal/testkit/testenv"
	"rea/templates"
)

// The other tests load every Python module, and a bundle only those that its task names.
func TestPythonImportsBringInEachKind(t *testing.T) {
	loaded := map[string][]string{}
	for name := range kinds {
		imports := Task{Checks: []Check{{Kind: name}}}.PythonImports()
		if loaded[imports] == nil {
			python := gradertest.Python("-I", "-")
			python.Stdin = strings.NewReader(testenv.Must(templates.Assemble(imports + "\nif __name__ == \"__main__\": print(*KINDS)\n")))
			out, err := python.CombinedOutput()
			if err != nil {
				t.Fatalf("%s: %v\n%s", name, err, out)
			}
			loaded[imports] = strings.Fields(string(out))
		}
		if !slices.Contains(loaded[imports], name) {
			t.Errorf("%q brings in %v, but not %s", imports, loaded[imports], name)
		}
	}
}

func TestAProgramThatCrashesFailsTheCheckAndOneThatRefusesVoidsTheRun(t *testing.T) {
	ask := func(script string) (answer map[string]any, err error) {
		program := filepath.Join(t.TempDir(), "rea")
		testenv.Must(0, os.WriteFile(program, []byte("#!/bin/sh\n"+script), 0o700))
		err = gradertest.Try("program.ask_program", &answer, program, ".", map[string]any{})
		return answer, err
	}
	if _, err := ask("echo another version >&2; exit 1"); err == nil || !strings.Contains(err.Error(), "another version") {
		t.Errorf("a refusal gives %v", err)
	}
	grader := testenv.Must(NewGrader(t.Context(), taskOf(t, `{"kind": "unchanged", "file": "f"},
		{"kind": "content_absent", "file": "f", "at": "line"}`), homeWith("f", "old"), Options{}))
	for _, script := range []string{"exit 2", "kill -KILL $$"} {
		answer := testenv.Must(ask(script))
		var results []Result
		gradertest.Call(t, "check_grade.grade", &results, grader.task.Checks, homeWith("f", "new"), testenv.Must(grader.Baseline(t.Context())).JSON,
			nil, gradertest.Callback(func([]byte) any { return answer }))
		if len(results) != 2 || slices.ContainsFunc(results, func(r Result) bool { return r.Result || !strings.Contains(r.Description, "broke down") }) {
			t.Errorf("after %q: %+v", script, results)
		}
	}
}
