package export_test

import (
	"context"
	"fmt"
	"io/fs"
	"strings"
	"testing"

	"rea/export"
	"rea/export/bundle"
	"rea/export/check"
	"rea/internal/files/memfs"
	"rea/internal/testkit/testenv"
	"rea/redact"
)

func prompting(prompt string) export.Options {
	return export.Options{Tasks: []check.Task{{Name: "move", Prompt: prompt}}}
}

func TestAPromptGetsDraftedChecksThatAuditClean(t *testing.T) {
	b, result := exported(t, editing(), prompting("Move the meeting from Friday to Monday."))
	task, audit := b.Tasks[0], result.Tasks[0].Audit
	if !task.Drafted || audit == nil || audit.Wrong == 0 || audit.WrongPassed+audit.RightFailed > 0 {
		t.Fatalf("drafted %v, with the audit %+v", task.Drafted, audit)
	}
	equal(t, "the warnings", result.Warnings, []string{})
	contains(t, string(onDisk(b)["README.md"]), "rea drafted these checks", fmt.Sprintf("0 of %d wrong states passed", audit.Wrong))

	careless := seedOf(b).With(files(memo, "Meeting notes\nWe meet on Monday\n"))
	equal(t, "the right edit and a lost line", testenv.Must(check.Grade(t.Context(), task.Task, b.Seed, careless, check.Options{})).Passed, false)
}

func TestADraftIsMadeFromTheRedactedStates(t *testing.T) {
	options := prompting("Move the meeting to Monday.")
	options.Redact = []redact.Pair{{Old: "Monday", New: "Tuesday"}}
	b, _ := exported(t, editing(), options)
	nowhere(t, b, "Monday")
}

func TestADemonstrationThatSavedNothingIsRefused(t *testing.T) {
	s := editing()
	s.Steps[2].Home = s.Steps[1].Home
	refused(t, s, prompting("Move the meeting to Monday."), `task "move"`, "saved nothing")
}

func TestAValueThatAnAgentCouldOnlyGuessStopsADraftUnlessItIsDerived(t *testing.T) {
	handWritten := moving()
	handWritten.Tasks[0].Prompt = "Move the meeting."
	_, result := exported(t, editing(), handWritten)
	contains(t, strings.Join(result.Warnings, "\n"), "Monday", "neither the prompt nor the seed")

	options := prompting("Move the meeting to the first day of the week.")
	refused(t, editing(), options, "Monday", "neither the prompt nor the seed", "--derived")
	options.Derived = []string{"Monday"}
	b, _ := exported(t, editing(), options)
	equal(t, "what the bundle records", b.Tasks[0].Derived, options.Derived)
}

func TestWhatAPlainSaveDoesIsNoTask(t *testing.T) {
	s := editing()
	s.Plain = s.Steps[2].Home
	refused(t, s, prompting("Move the meeting to Monday."), "just as a save with no edit does")
	refused(t, s, moving(), "passes once the seed is saved with no edit")
}

// secondReplay is a rehearsal whose replay ends in one state.
type secondReplay struct {
	export.Rehearsal
	end memfs.Files
}

func (r secondReplay) Replay(context.Context, *bundle.Bundle, *bundle.Task) (fs.FS, error) {
	return r.end, nil
}

func TestADraftIsRefusedOnceTwoReplaysFailIt(t *testing.T) {
	s, options := editing(), prompting("Move the meeting to Monday.")
	s.Replay = s.Steps[1].Home.With(files(memo, "Meeting notes\nWe meet on onday\nBring a pen\n"))
	options.Rehearsal = secondReplay{end: s.Replay}
	refused(t, s, options, "replayed twice", "onday")
	options.Rehearsal = secondReplay{end: s.Steps[2].Home}
	_, result := exported(t, s, options)
	equal(t, "the warnings", result.Warnings, []string{})
}

func TestChecksThatTheAuditFoolsWarnUnlessStrict(t *testing.T) {
	options := moving()
	_, result := exported(t, editing(), options)
	if task := result.Tasks[0]; task.Audit == nil || task.Audit.WrongPassed == 0 || len(task.Warnings) == 0 {
		t.Errorf("the unguarded heading went unnoticed: %+v", task)
	}
	options.Strict = true
	refused(t, editing(), options, "audit")
}
