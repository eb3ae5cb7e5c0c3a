package suite

import (
	"encoding/xml"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	"rea/computer/internal/terminal"
	"rea/export/bundle"
	"rea/export/draft"
	"rea/internal/files/memfs"
	"rea/internal/testkit/testenv"
)

// written puts the terminal bundle on disk, with drafted checks, after a change.
func written(t *testing.T, change func(*bundle.Bundle)) string {
	b := terminal.Bundle(t)
	task := b.Tasks[0]
	task.Settle.HoldMS = 500
	task.Task = testenv.Must(draft.Write(t.Context(), draft.Input{Name: task.Name, Prompt: task.Prompt, Seed: b.Seed, End: task.End})).Task
	change(b)
	dir := filepath.Join(b.Dir, "a <bundle>")
	testenv.Must(b.Write(t.Context(), dir))
	return dir
}

func TestOneBrokenTaskDoesNotStopTheRest(t *testing.T) {
	sound := written(t, func(*bundle.Bundle) {})
	dirs := []string{
		sound, sound + "/",
		written(t, func(b *bundle.Bundle) {
			b.Tasks[0].Checks = terminal.Bundle(t).Tasks[0].Checks[:1]
			b.Tasks[0].Wrong = map[string]fs.FS{"replaced": memfs.Files{terminal.List: []byte("call Ana\n")}}
		}),
		written(t, func(b *bundle.Bundle) {
			// This stands for an upgrade, after which the same input is saved in another way.
			b.Manifest.Application.Version = "0.1"
			b.Manifest.Launch.Argv = []string{"xterm", "-e", "sh", "-c", `read -r _; echo '{"todo": ["buy milk", "call Ana"]}' >` + terminal.List + "; read -r _"}
		}),
		written(t, func(b *bundle.Bundle) { b.Tasks[0].Input = nil }),
	}
	var told int
	report := testenv.Must(Run(t.Context(), dirs, Options{Parallel: 4, Finished: func(_ Task, done, _ int) { told = done }}))
	if report.Passed || report.Failed != 3 || len(report.Tasks) != 4 || told != 4 {
		t.Fatalf("the report is %+v", report)
	}
	for i, want := range []struct {
		audit, witness string
		words          []string
	}{
		{Clean, Held, nil},
		{Failed, Held, []string{"audit: a wrong state passes"}},
		{Clean, Failed, []string{`check "`, "the demonstration was made in 0.1", "notes/todo.txt is now saved as json; the demonstration saved text"}},
		{Clean, Error, []string{"no recorded input"}},
	} {
		task := report.Tasks[i]
		if task.Audit.Verdict != want.audit || task.Witness.Verdict != want.witness {
			t.Errorf("task %d is %+v", i, task)
		}
		for _, words := range want.words {
			if problems := strings.Join(task.Problems(), "\n"); !strings.Contains(problems, words) {
				t.Errorf("want %q among the problems of task %d:\n%s", words, i, problems)
			}
		}
	}

	var junit struct {
		Tests    int      `xml:"tests,attr"`
		Failures int      `xml:"failures,attr"`
		Errors   int      `xml:"errors,attr"`
		Texts    []string `xml:"testsuite>testcase>failure"`
	}
	text := testenv.Must(report.JUnit())
	if err := xml.Unmarshal(text, &junit); err != nil || junit.Tests != 4 || junit.Failures != 2 || junit.Errors != 1 || len(junit.Texts) != 2 {
		t.Errorf("the JUnit XML (%v) is\n%s", err, text)
	}
}
