package export_test

import (
	"fmt"
	"strings"
	"testing"

	"rea/export"
	"rea/export/check"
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

func TestAValueThatAnAgentCouldOnlyGuessIsNamed(t *testing.T) {
	handWritten := moving()
	handWritten.Tasks[0].Prompt = "Move the meeting."
	for _, options := range []export.Options{handWritten, prompting("Move the meeting.")} {
		_, result := exported(t, editing(), options)
		contains(t, strings.Join(result.Warnings, "\n"), "Monday", "neither the prompt nor the seed")
	}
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
