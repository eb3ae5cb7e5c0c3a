package atomicfs

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"rea/internal/files/memfs"
)

func holding(name string) func(*os.Root) error {
	return func(root *os.Root) error { return WriteTree(root, ".", memfs.Files{name: []byte("x")}) }
}

func wantFiles(t *testing.T, dir string, want ...string) {
	t.Helper()
	if got, err := memfs.List(os.DirFS(dir), "."); err != nil || !slices.Equal(got, want) {
		t.Errorf("files = %v, %v; want %v", got, err, want)
	}
}

func TestCreateDirTakesOnlyAVacantPath(t *testing.T) {
	dir := t.TempDir()
	if err := CreateDir(dir, holding("a/b")); err != nil {
		t.Fatal(err)
	}
	if err := CreateDir(dir, holding("c")); err == nil {
		t.Error("a full folder was accepted")
	}
	wantFiles(t, dir, "a/b")
}

func TestAnUpdateIsAllOrNothing(t *testing.T) {
	dir := t.TempDir()
	if err := errors.Join(Update(dir, nil, holding("a/first")), Update(dir, nil, holding("b/kept")), Update(dir, []string{"a"}, holding("b/second"))); err != nil {
		t.Fatal(err)
	}
	failure := errors.New("half way")
	err := Update(dir, []string{"b"}, func(root *os.Root) error { return errors.Join(holding("third")(root), failure) })
	if !errors.Is(err, failure) {
		t.Errorf("err = %v", err)
	}
	wantFiles(t, dir, "b/kept", "b/second")
}

func TestAnUpdateThatWasCutShortIsCompletedByTheNextReader(t *testing.T) {
	for stage, left := range map[string]memfs.Files{
		"decided":  {".rea-update/remove": []byte("a\x00"), ".rea-update/new/a/1": nil, ".rea-update/new/a/2": nil, "a/old": nil, "mine": nil},
		"half way": {".rea-update/new/a/2": nil, "a/1": nil, "mine": nil},
	} {
		t.Run(stage, func(t *testing.T) {
			dir := t.TempDir()
			if err := os.CopyFS(dir, left); err != nil {
				t.Fatal(err)
			}
			release, err := Hold(dir)
			if err != nil {
				t.Fatal(err)
			}
			release()
			wantFiles(t, dir, "a/1", "a/2", "mine")
		})
	}
}

func TestAnEmptyFolderIsFilledWhereItStands(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := CreateDir(".", holding("a/b")); err != nil {
		t.Fatal(err)
	}
	wantFiles(t, ".", "a/b")
}

func TestOfTwoWritersOfAnEmptyFolderOneIsRefused(t *testing.T) {
	dir := t.TempDir()
	err := CreateDir(dir, func(root *os.Root) error { return errors.Join(holding("slow")(root), CreateDir(dir, holding("quick"))) })
	if err == nil {
		t.Error("both wrote")
	}
	wantFiles(t, dir, "quick")
}

func TestWhatAKilledWriterLeftIsSwept(t *testing.T) {
	parent := t.TempDir()
	if err := os.CopyFS(parent, memfs.Files{".out.partial-1/new/a": nil, ".page.partial-1": []byte("half"), ".page.partial-2": nil}); err != nil {
		t.Fatal(err)
	}
	if err := os.Chtimes(parent+"/.page.partial-2", time.Time{}, time.Unix(1e9, 0)); err != nil {
		t.Fatal(err)
	}
	if err := errors.Join(CreateDir(filepath.Join(parent, "out"), holding("b")), WriteFile(filepath.Join(parent, "page"), nil, 0o600)); err != nil {
		t.Fatal(err)
	}
	wantFiles(t, parent, "out/b", "page")
}

func TestALiveWriterIsNotSwept(t *testing.T) {
	dir := t.TempDir()
	err := Update(dir, nil, func(root *os.Root) error {
		return errors.Join(holding("slow")(root), Update(dir, nil, holding("quick")))
	})
	if err != nil {
		t.Fatal(err)
	}
	wantFiles(t, dir, "quick", "slow")
}

func TestAFailedWriteNamesTheUsersFolder(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "out")
	err := CreateDir(dir, func(root *os.Root) error {
		readOnly, _ := root.OpenFile("a", os.O_CREATE, 0o600)
		defer readOnly.Close()
		_, err := readOnly.WriteString("x")
		return err
	})
	if err == nil || !strings.Contains(err.Error(), dir+"/a:") {
		t.Errorf("err = %v", err)
	}
}
