package suite_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"rea/export/bundle"
	"rea/export/runs"
	"rea/export/suite"
	"rea/internal/testkit/testenv"
)

func TestAnEditLeavesTheFolderAndAMeasureUnderWayInPlace(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "bundle")
	testenv.Must(0, os.CopyFS(dir, os.DirFS(testenv.Path("testdata", "formats", "v1", "bundle"))))
	t.Chdir(dir)
	editor := testenv.Must(suite.Open(".", suite.Options{}))
	defer editor.Close()
	task := editor.Bundle.Tasks[0]
	folder := runs.Of(editor.Bundle, task)
	measure := testenv.Must(folder.Ledger())

	testenv.Must(0, editor.Save(t.Context()))
	if _, err := folder.Ledger(); err == nil {
		t.Error("after an edit, a second measure may start")
	}
	editor.Remove(task)
	if err := editor.Save(t.Context()); err == nil || !strings.Contains(err.Error(), "measuring") {
		t.Errorf("removing a task that is being measured: %v", err)
	}
	testenv.Must(0, measure.Close())
	testenv.Must(0, editor.Save(t.Context()))
	if b, err := bundle.Open("."); err != nil || len(b.Tasks) != 0 {
		t.Errorf("in the working directory: %v", err)
	}
	if left := testenv.Must(filepath.Glob("*/*" + task.Name + "*")); left != nil {
		t.Errorf("the task left %q", left)
	}
}
