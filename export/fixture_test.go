package export_test

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"rea/export"
	"rea/export/bundle"
	"rea/export/check"
	"rea/export/internal/capturetest"
	"rea/internal/fault"
	"rea/internal/files/memfs"
	"rea/internal/testkit/testenv"
)

const (
	memo     = "Documents/memo.txt"
	memoSeed = "Meeting notes\nWe meet on Friday\nBring a pen\n"
	memoEnd  = "Meeting notes\nWe meet on Monday\nBring a pen\n"
)

type (
	session = capturetest.Session
	step    = capturetest.Step
)

// files builds a home from pairs of a name and its text.
func files(pairs ...string) memfs.Files {
	home := memfs.Files{}
	for i := 0; i < len(pairs); i += 2 {
		home[pairs[i]] = []byte(pairs[i+1])
	}
	return home
}

// editing is a session that changes the memo's day, in a home that also holds more.
func editing(more ...string) session {
	seed := files(memo, memoSeed, ".config/pad/padrc", "zoom=1\n").With(files(more...))
	return session{Title: "memo.txt - Pad", Steps: []step{
		{Name: "baseline", Home: seed},
		{Name: "seed", Home: seed},
		{Name: "end", Home: seed.With(files(memo, memoEnd))},
	}}
}

func task(name, checks string) check.Task {
	return testenv.Must(check.Parse([]byte(`{"name": "` + name + `", "prompt": "Move the meeting to Monday.", "checks": [` + checks + `]}`)))
}

func hasLine(id, file, line string) string {
	return `{"id": "` + id + `", "kind": "lines_present", "file": "` + file + `", "lines": ["` + line + `"]}`
}

// moving are options with one task: a goal and a guard.
func moving() export.Options {
	return export.Options{Tasks: []check.Task{task("move", hasLine("day", memo, "We meet on Monday")+","+hasLine("pen", memo, "Bring a pen"))}}
}

// exported exports a session, and opens the bundle from its folder.
func exported(t *testing.T, s session, options export.Options) (*bundle.Bundle, *export.Result) {
	t.Helper()
	dir := filepath.Join(testenv.Must(os.MkdirTemp("", "rea-test-")), "bundle") // agentenv restricts a path's characters.
	t.Cleanup(func() { os.RemoveAll(filepath.Dir(dir)) })
	result, err := export.Run(t.Context(), s.Open(t), dir, options)
	if err != nil {
		t.Fatal(err)
	}
	return testenv.Must(bundle.Open(dir)), result
}

// refused returns the message and hint of an export that must fail and leave nothing.
func refused(t *testing.T, s session, options export.Options, want ...string) string {
	t.Helper()
	parent := t.TempDir()
	_, err := export.Run(t.Context(), s.Open(t), filepath.Join(parent, "bundle"), options)
	if err == nil {
		t.Fatal("the export was not refused")
	}
	if left := testenv.Must(os.ReadDir(parent)); len(left) > 0 {
		t.Errorf("the refusal left %v", left)
	}
	refusal := fault.Of(err)
	equal(t, "the code", refusal.Code, fault.InvalidRequest)
	message := refusal.Error() + "\n" + refusal.Hint
	contains(t, message, want...)
	return message
}

func onDisk(b *bundle.Bundle) memfs.Files { return testenv.Must(memfs.Load(os.DirFS(b.Dir))) }

func seedOf(b *bundle.Bundle) memfs.Files { return testenv.Must(memfs.Load(b.Seed)) }

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s:\n got %#v\nwant %#v", what, got, want)
	}
}

func contains(t *testing.T, text string, want ...string) {
	t.Helper()
	for _, part := range want {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

func nowhere(t *testing.T, b *bundle.Bundle, unwanted ...string) {
	t.Helper()
	for name, data := range onDisk(b) {
		for _, text := range unwanted {
			if strings.Contains(name+"\n"+string(data), text) {
				t.Errorf("%s holds %q", name, text)
			}
		}
	}
}
