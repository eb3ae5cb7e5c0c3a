package draft_test

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"rea/export/check"
	"rea/export/draft"
	"rea/internal/files/memfs"
	"rea/internal/testkit/testenv"
)

// A pair is a folder of testdata/pairs: whole homes named seed, end, right-* and wrong-*, with no measured run.
// Its checks are drafted for a prompt, or else are one hand-written guard.
type pair struct {
	Prompt string
	Guard  check.Check
	// Scores gives the range in which a state's score must lie.
	Scores map[string][2]float64
}

func TestPairs(t *testing.T) {
	for _, file := range testenv.Must(filepath.Glob(testenv.Path("testdata", "pairs", "*", "case.json"))) {
		folder := filepath.Dir(file)
		t.Run(filepath.Base(folder), func(t *testing.T) {
			t.Parallel()
			p := pair{Scores: map[string][2]float64{"wrong-only-saved": {0, 0}}}
			if err := json.Unmarshal(testenv.Must(os.ReadFile(file)), &p); err != nil {
				t.Fatal(err)
			}
			home := func(state string) memfs.Files {
				return testenv.Must(memfs.Load(os.DirFS(filepath.Join(folder, state))))
			}
			task := check.Task{Name: "guard", Prompt: "Change nothing.", Checks: []check.Check{p.Guard}}
			if p.Prompt != "" {
				in := draft.Input{Prompt: p.Prompt, Seed: home("seed"), End: home("end"), Right: []fs.FS{home("end")}} // as `task accept` gives it
				d, err := draft.Write(t.Context(), in)
				if err == nil {
					err = d.Refusal
				}
				if err != nil {
					t.Fatalf("refused: %v", err)
				}
				task = d.Task
				auditDraft(t, in, d)
			}
			t.Logf("%s", testenv.Must(task.Format()))
			grader := testenv.Must(check.NewGrader(t.Context(), task, home("seed"), check.Options{}))
			for _, state := range testenv.Must(filepath.Glob(filepath.Join(folder, "*-*"))) {
				name := filepath.Base(state)
				verdict := testenv.Must(grader.Grade(t.Context(), home(name)))
				if verdict.Passed != strings.HasPrefix(name, "right") {
					t.Errorf("misgraded %s: %v", name, failed(verdict))
				}
				if span, ok := p.Scores[name]; ok && (verdict.Score < span[0] || verdict.Score > span[1]) {
					t.Errorf("misgraded %s: it scores %.2f, not %v: %v", name, verdict.Score, span, failed(verdict))
				}
			}
		})
	}
}

func failed(verdict check.Verdict) (descriptions []string) {
	for _, result := range verdict.Results {
		if !result.Result {
			descriptions = append(descriptions, result.Description)
		}
	}
	return descriptions
}
