package audit_test

import (
	"errors"
	"io/fs"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"rea/export/audit"
	"rea/export/check"
	"rea/export/draft"
	"rea/internal/files/memfs"
	"rea/internal/testkit/testenv"
)

// demonstration is a real application's task, with no checks yet.
func demonstration(app testenv.App) audit.Input {
	seed := app.Seed()
	in := audit.Input{Seed: seed, End: app.State(seed, "end")}
	in.Task.Name, in.Task.Prompt = app.Task.Name, app.Task.Prompt
	if _, measured := app.Labels["replay"]; measured {
		in.Idle, in.Replay = app.State(seed, "idle"), app.State(seed, "replay")
	}
	return in
}

// auditDraft drafts a task's checks, and fails the test unless their audit is clean.
func auditDraft(t *testing.T, in audit.Input) *audit.Report {
	t.Helper()
	from := draft.Input{Name: in.Task.Name, Prompt: in.Task.Prompt, Seed: in.Seed, End: in.End, Idle: in.Idle, Replay: in.Replay}
	for into, examples := range map[*[]fs.FS]map[string]fs.FS{&from.Right: in.Right, &from.Wrong: in.Wrong} {
		for _, home := range examples {
			*into = append(*into, home)
		}
	}
	d, err := draft.Write(t.Context(), from)
	if err != nil {
		t.Fatal(err)
	}
	in.Task = d.Task
	report, err := audit.Run(t.Context(), in)
	if err != nil {
		t.Fatal(err)
	}
	for _, trial := range report.Misgraded() {
		t.Errorf("misgraded: %s. %s", trial, trial.Advice)
	}
	if t.Failed() {
		t.Logf("%s", testenv.Must(d.Task.Format()))
	}
	return report
}

func TestDraftsOfRealApplicationsAreClean(t *testing.T) {
	for _, app := range slices.Concat(testenv.Apps("apps"), testenv.Apps("field")) {
		t.Run(app.Name, func(t *testing.T) {
			t.Parallel()
			auditDraft(t, demonstration(app))
		})
	}
}

func TestFindsTheHolesInThePublishedChecks(t *testing.T) {
	for name, holes := range map[string][]string{
		"osmo":    {"wrong place", "near value", "added twice", "other content deleted", "other content changed"},
		"abiword": {"other content deleted", "other content changed", "ids changed"},
	} {
		app := testenv.LoadApp("apps", name)
		in := demonstration(app)
		in.Task = testenv.Must(check.Parse(testenv.Must(os.ReadFile(app.Path("task.json")))))
		misgraded := testenv.Must(audit.Run(t.Context(), in)).Misgraded()
		for _, hole := range holes {
			if !slices.ContainsFunc(misgraded, func(trial audit.Trial) bool { return trial.Kind == hole && len(trial.Checks) > 0 }) {
				t.Errorf("%s: no %q among %v", name, hole, misgraded)
			}
		}
	}
}

func TestTheSameInputGivesTheSameStates(t *testing.T) {
	for _, app := range []testenv.App{testenv.LoadApp("apps", "writer"), testenv.LoadApp("apps", "dia")} {
		first, second := auditDraft(t, demonstration(app)), auditDraft(t, demonstration(app))
		if !slices.EqualFunc(first.Trials, second.Trials, func(a, b audit.Trial) bool {
			return a.String() == b.String() && reflect.DeepEqual(testenv.Must(a.State()), testenv.Must(b.State()))
		}) {
			t.Errorf("%s: two audits differ", app.Name)
		}
	}
}

func kindsOf(trials []audit.Trial) []string {
	var kinds []string
	for _, trial := range trials {
		kinds = append(kinds, trial.Kind)
	}
	return slices.Compact(kinds)
}

func TestAPartThatAnAcceptedExampleLacksIsNotAttacked(t *testing.T) {
	home := func(day, greeting string) memfs.Files {
		return memfs.Files{"Documents/a.txt": []byte("Delivery on " + day + "\nBring a bag\n" + greeting + "\n")}
	}
	in := audit.Input{Seed: home("Friday", "Regards"), End: home("Monday", "Best wishes")}
	mentionsGreeting := func(trial audit.Trial) bool { return strings.Contains(trial.Description, "Regards") }
	if !slices.ContainsFunc(auditDraft(t, in).Trials, mentionsGreeting) {
		t.Error("the greeting is not attacked while it is a part of the task")
	}
	in.Right = map[string]fs.FS{"plain": home("Monday", "Regards")}
	if report := auditDraft(t, in); slices.ContainsFunc(report.Trials, mentionsGreeting) || !slices.Contains(kindsOf(report.Trials), "accepted example") {
		t.Errorf("got %v", report.Trials)
	}
}

func TestUnreadableFilesAreAttackedWhole(t *testing.T) {
	const name = ".local/share/paint/canvas.bin"
	in := audit.Input{Seed: memfs.Files{}, End: memfs.Files{name: {0, 1, 2, 0xff}}}
	in.Task = check.Task{Name: "draw", Prompt: "Draw.", Checks: []check.Check{{Kind: "file_present", File: name}}}
	report := testenv.Must(audit.Run(t.Context(), in))
	if got := kindsOf(report.Misgraded()); !slices.Equal(got, []string{"empty file", "cut file"}) {
		t.Errorf("misgraded %q", got)
	}
	if !slices.ContainsFunc(report.NotMade, func(kind string) bool { return strings.HasPrefix(kind, "near value: ") }) {
		t.Errorf("not made: %q", report.NotMade)
	}
	in.Seed = in.End
	if _, err := audit.Run(t.Context(), in); !errors.Is(err, audit.ErrNoWrongState) {
		t.Errorf("with no change, got %v", err)
	}
}
