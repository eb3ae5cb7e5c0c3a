package check

import (
	"context"
	"errors"
	"io/fs"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"rea/evidence/view"
	"rea/internal/fault"
	"rea/internal/files/memfs"
	"rea/internal/testkit/testenv"
)

// wantLines is a task with one check for each line, all on the file f.
func wantLines(t *testing.T, lines ...string) Task {
	var checks []string
	for _, line := range lines {
		checks = append(checks, `{"id": "`+line+`", "kind": "lines_present", "file": "f", "lines": ["`+line+`"]}`)
	}
	return taskOf(t, strings.Join(checks, ","))
}

func homeOf(words string) memfs.Files {
	return memfs.Files{"f": []byte(strings.ReplaceAll(words, " ", "\n"))}
}

func TestScoreIsTheShareOfGoalsUnlessAGuardBreaks(t *testing.T) {
	task, seed := wantLines(t, "goal1", "goal2", "a", "b", "c"), homeOf("a b c")
	for words, want := range map[string]float64{
		"a b c":             0,
		"a b c goal2":       0.5,
		"a b c goal1 goal2": 1,
		"a c goal1 goal2":   0,
	} {
		if got := gradeBoth(t, task, seed, homeOf(words)); got.Score != want || got.Passed != (want == 1) {
			t.Errorf("%s: score %v, passed %v; want %v", words, got.Score, got.Passed, want)
		}
	}
}

func TestDescriptionSaysWhatWasWantedAndFound(t *testing.T) {
	got := gradeBoth(t, wantLines(t, "Soil"), homeOf(""), homeOf("a Soils")).Results[0].Description
	if want := `Wanted: f has the line "Soil". Found: no line "Soil", though line 2 is "Soils".`; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

type countedOpens struct {
	memfs.Files
	opens atomic.Int32
}

func (c *countedOpens) Stat(name string) (fs.FileInfo, error) { return fs.Stat(c.Files, name) }

func (c *countedOpens) Open(name string) (fs.File, error) {
	c.opens.Add(1)
	return c.Files.Open(name)
}

func TestEachFileIsReadOncePerState(t *testing.T) {
	seed := &countedOpens{Files: homeOf("a")}
	grader := testenv.Must(NewGrader(t.Context(), wantLines(t, "a", "b", "c"), seed, Options{}))
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			end := &countedOpens{Files: homeOf("a b c")}
			if verdict := testenv.Must(grader.Grade(t.Context(), end)); !verdict.Passed || end.opens.Load() != 1 {
				t.Errorf("%d opens gave %+v", end.opens.Load(), verdict)
			}
		})
	}
	group.Wait()
	if seed.opens.Load() != 1 {
		t.Errorf("the seed was opened %d times", seed.opens.Load())
	}
}

func TestGradeStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Grade(ctx, wantLines(t, "a"), homeOf(""), homeOf("a"), Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("err = %v", err)
	}
}

// wantError fails the test unless the error's message and hint together hold want.
func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil {
		t.Errorf("no error; want %s", want)
	} else if got := err.Error() + " | " + fault.Of(err).Hint; !strings.Contains(got, want) {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestProve(t *testing.T) {
	prove := func(seed, end string) error {
		options := Options{Policy: view.Policy{TextLines: 3}}
		grader := testenv.Must(NewGrader(t.Context(), wantLines(t, "a", "b"), homeOf(seed), options))
		_, err := grader.Prove(t.Context(), homeOf(end))
		return err
	}
	if err := prove("a", "a b"); err != nil {
		t.Error(err)
	}
	wantError(t, prove("a b", "a b"), `task "a-task" already passes on the seed`)
	wantError(t, prove("a", "a"), `check "b" fails on the end state. Wanted: f has the line "b". Found: no line "b".`)
	wantError(t, prove("a x y z", "a b"), `no check that is known to fail on the seed: cannot grade check "b"`)
	wantError(t, prove("a", "a x y b"), `on its end state: cannot grade check "b"`)
}

func TestExportable(t *testing.T) {
	wanting := func(fields string) Task {
		return taskOf(t, `{"kind": "value_equals", "file": "f", "pointer": "/a", `+fields+`}`)
	}
	date, draft := wanting(`"value": "2025-11-24"`), wanting(`"value": 1`)
	if err := Exportable(date); err != nil {
		t.Error(err)
	}
	draft.Prompt = "REPLACE: say what to do"
	wantError(t, Exportable(draft), "prompt is still the draft's placeholder")
	wantError(t, Exportable(date, date), `two tasks are named "a-task"`)
	wantError(t, Exportable(Task{Name: "x", Prompt: "p"}), "checks must list at least one")
	wantError(t, Exportable(wanting(`"value": "2025-11-24T08:00:00.5+01:00"`)), "checks[0].value is the timestamp")
	wantError(t, Exportable(wanting(`"any_of": [1, "Mon Nov  3 08:00:00 2025"]`)), "checks[0].any_of[1] is the timestamp")
	rows := taskOf(t, `{"kind": "row_present", "file": "f", "table": "t", "where": {"at": "20251124T080000Z"}}`)
	wantError(t, Exportable(rows), "checks[0].where.at is the timestamp")
}
