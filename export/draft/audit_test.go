package draft_test

import (
	"context"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"rea/export/audit"
	"rea/export/check"
	"rea/export/draft"
	"rea/internal/files/memfs"
	"rea/internal/testkit/testenv"
)

// auditDraft fails the test unless a draft's audit is clean, as export demands.
func auditDraft(t rapid.TB, in draft.Input, d *draft.Draft) {
	t.Helper()
	numbered := func(homes []fs.FS) map[string]fs.FS {
		named := map[string]fs.FS{}
		for i, home := range homes {
			named[strconv.Itoa(i)] = home
		}
		return named
	}
	report, err := audit.Run(context.Background(), audit.Input{
		Task: d.Task, Seed: in.Seed, End: in.End, Idle: in.Idle, Plain: in.Plain, Replay: in.Replay, DconfDefaults: in.DconfDefaults,
		Grading: check.Options{Plain: in.Plain},
		Right:   numbered(in.Right), Wrong: numbered(in.Wrong),
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, trial := range report.Misgraded() {
		t.Errorf("misgraded: %s. %s", trial, trial.Advice)
	}
	if t.Failed() {
		t.Logf("%s", testenv.Must(d.Task.Format()))
	}
}

func TestScenariosAuditClean(t *testing.T) {
	for _, file := range testenv.Must(filepath.Glob("testdata/*.txtar")) {
		t.Run(strings.TrimSuffix(filepath.Base(file), ".txtar"), func(t *testing.T) {
			in := loadScenario(t, file).input()
			if d, err := draft.Write(t.Context(), in); err == nil && d.Refusal == nil {
				auditDraft(t, in, d)
			}
		})
	}
}

func TestADraftOfAnyListAuditsClean(t *testing.T) {
	list := rapid.SliceOfN(rapid.SampledFrom([]string{"ant", "bee", "cat", "dog", "eel", ""}), 0, 7)
	for name, spell := range spellings {
		t.Run(name, rapid.MakeCheck(func(t *rapid.T) {
			seed, end := list.Draw(t, "seed"), list.Draw(t, "end")
			if slices.Equal(seed, end) {
				return
			}
			in := draft.Input{Seed: memfs.Files{name: []byte(spell(seed))}, End: memfs.Files{name: []byte(spell(end))}}
			auditDraft(t, in, testenv.Must(draft.Write(t.Context(), in)))
		}))
	}
}
