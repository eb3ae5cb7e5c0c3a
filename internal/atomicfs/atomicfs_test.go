package atomicfs

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"rea/internal/memfs"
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

func TestReplaceDirIsAllOrNothing(t *testing.T) {
	parent := t.TempDir()
	dir := filepath.Join(parent, "out")
	for _, name := range []string{"first", "second"} {
		if err := ReplaceDir(dir, holding(name)); err != nil {
			t.Fatal(err)
		}
	}
	failure := errors.New("half way")
	err := ReplaceDir(dir, func(root *os.Root) error { return errors.Join(holding("third")(root), failure) })
	if !errors.Is(err, failure) {
		t.Errorf("err = %v", err)
	}
	wantFiles(t, parent, "out/second")
}

func TestAKilledWritersFolderIsSwept(t *testing.T) {
	parent := t.TempDir()
	if err := os.CopyFS(parent, memfs.Files{".out.partial-1/new/a": nil}); err != nil {
		t.Fatal(err)
	}
	if err := CreateDir(filepath.Join(parent, "out"), holding("b")); err != nil {
		t.Fatal(err)
	}
	wantFiles(t, parent, "out/b")
}

func TestWriteFileLeavesOnlyTheFile(t *testing.T) {
	dir := t.TempDir()
	if err := WriteFile(filepath.Join(dir, "a"), []byte("x"), 0o600); err != nil {
		t.Fatal(err)
	}
	wantFiles(t, dir, "a")
}
