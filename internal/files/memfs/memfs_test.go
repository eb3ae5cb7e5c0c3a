package memfs

import (
	"reflect"
	"slices"
	"testing"
	"testing/fstest"
)

func TestFilesIsAFileSystem(t *testing.T) {
	if err := fstest.TestFS(Files{"a/b/c": []byte("1"), "a/d": nil, "ab": []byte("2")}, "a/b/c", "a/d", "ab"); err != nil {
		t.Error(err)
	}
}

func TestSinceUndoesWith(t *testing.T) {
	seed := Files{"kept": []byte("1"), "edited": []byte("2"), "gone": []byte("3")}
	end := seed.With(Files{"edited": []byte("4"), "new": {}}, "gone")
	written, deleted := end.Since(seed)
	if !slices.Equal(written.Names(), []string{"edited", "new"}) || !slices.Equal(deleted, []string{"gone"}) {
		t.Errorf("written %v, deleted %v", written.Names(), deleted)
	}
	if !reflect.DeepEqual(seed.With(written, deleted...), end) {
		t.Error("the difference does not rebuild the end")
	}
}

func TestListStaysUnderItsPath(t *testing.T) {
	home := fstest.MapFS{"a/b": {}, "ab": {}}
	for path, want := range map[string][]string{"a": {"a/b"}, "ab": {"ab"}, "none": nil} {
		if got, err := List(home, path); err != nil || !slices.Equal(got, want) {
			t.Errorf("List(%q) = %v, %v", path, got, err)
		}
	}
}
