package format

import (
	"fmt"
	"testing"

	"rea/internal/content"
	"rea/internal/content/contenttest"
	"rea/internal/files/memfs"
	"rea/internal/testkit/testenv"
)

func TestARememberedFileIsReadOnce(t *testing.T) {
	home := memfs.Files{"a.xml": []byte("<a>1</a>")}
	ctx := Remember(t.Context(), home)
	recall := func(home memfs.Files, options content.Options) *content.File {
		return testenv.Must(Recall(Remember(ctx, home), home, "a.xml", options))
	}
	first := recall(home, content.Options{})
	if recall(memfs.Files{"a.xml": []byte("<a>1</a>")}, content.Options{}) != first {
		t.Error("the same bytes were read again")
	}
	if other := recall(memfs.Files{"a.xml": []byte("<a>2</a>")}, content.Options{}); other.Root.Text != "2" {
		t.Errorf("other bytes read as %q", other.Root.Text)
	}
	if first.Parts != nil || recall(home, content.Whole).Parts[""] == nil {
		t.Error("the XML is to be kept just where the file is editable")
	}
}

func TestHabitsCostASecondTreeOnlyWhereTheyChangeIt(t *testing.T) {
	home := memfs.Files{"a.csv": []byte("a,b\n1,2\n"), "a.toml": []byte("[a]\nb = 1\n")}
	ctx, withPaths := Remember(t.Context(), home), content.Whole
	withPaths.Habits = content.ByPaths
	for name := range home {
		first := testenv.Must(Recall(ctx, home, name, content.Whole))
		if shared := testenv.Must(Recall(ctx, home, name, withPaths)) == first; shared != (name == "a.csv") {
			t.Errorf("%s shares its tree: %v", name, shared)
		}
	}
}

func TestRecallGivesWhatReadDoes(t *testing.T) {
	var facets content.Facets
	spelled := func(file *content.File, err error) string {
		if err != nil {
			return err.Error()
		}
		return fmt.Sprintln(file.Format, outline((&content.Pruning{Facets: facets}).Prune(file.Root)))
	}
	for _, name := range contenttest.Names {
		for seed := range uint64(40) {
			ctx := Remember(t.Context(), memfs.Files{name: contenttest.Random(name, seed, 0)})
			for variant := range uint64(4) {
				facets = []content.Facets{0, content.Basic, content.Seen, content.Whole.Facets}[seed%4]
				home, options := memfs.Files{name: contenttest.Random(name, seed, variant)}, content.Options{Facets: facets}
				if got, want := spelled(Recall(ctx, home, name, options)), spelled(Read(home, name, options)); got != want {
					t.Fatalf("%s from seed %d, variant %d: got\n%s\nwant\n%s", name, seed, variant, got, want)
				}
			}
		}
	}
}
