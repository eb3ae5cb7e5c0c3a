package audit_test

import (
	"slices"
	"strings"
	"testing"

	"rea/export/audit"
	"rea/export/check"
	"rea/internal/files/memfs"
	"rea/internal/testkit/testenv"
)

func handWritten(checks ...string) check.Task {
	return testenv.Must(check.Parse([]byte(`{"name": "t", "prompt": "Write Monday and Bo.", "checks": [` + strings.Join(checks, ",") + `]}`)))
}

func TestScoresAreAudited(t *testing.T) {
	home := func(a, b string) memfs.Files { return memfs.Files{"a.txt": []byte(a), "b.txt": []byte(b)} }
	in := audit.Input{
		Seed:  home("We meet on Friday\nBring a pen\n", "Dear Ana\n"),
		End:   home("We meet on Monday\nBring a pen\n", "Dear Bo\nSaved\n"),
		Plain: home("We meet on Friday\nBring a pen\n", "Dear Ana\nSaved\n"),
		Task: handWritten(`{"kind": "passage_equals", "file": "a.txt", "at": "line", "value": "We meet on Monday\nBring a pen"}`,
			`{"kind": "lines_present", "file": "b.txt", "lines": ["Dear Bo"]}`, `{"kind": "lines_present", "file": "b.txt", "lines": ["Saved"]}`),
	}
	report := testenv.Must(audit.Run(t.Context(), in))
	for _, kind := range []string{"nothing done", "other content deleted"} {
		if !slices.ContainsFunc(report.Misgraded(), func(trial audit.Trial) bool { return trial.Kind == kind && trial.Overpaid }) {
			t.Errorf("%q earns something, and the audit finds only %v", kind, report.Misgraded())
		}
	}
}

func TestAFileThatCannotBeEditedIsNotCalledProven(t *testing.T) {
	report := testenv.Must(audit.Run(t.Context(), audit.Input{
		Seed: memfs.Files{"a.txt": []byte("one\n")}, End: memfs.Files{"a.txt": []byte("one\n"), "b.bin": {0, 1, 0, 2}},
		Task: handWritten(`{"kind": "file_present", "file": "b.bin"}`),
	}))
	if !slices.Equal(report.Untried, []string{"b.bin"}) {
		t.Errorf("untried: %q", report.Untried)
	}
}
