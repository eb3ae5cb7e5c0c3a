package plainsave

import (
	"context"
	"slices"
	"strings"
	"testing"

	"rea/internal/desktop/action"
)

func TestRun(t *testing.T) {
	const edit = "window \"a.odt\"\ntype \"hello\"\n"
	for name, c := range map[string]struct{ demonstration, savesAfter, want string }{
		"the edit is left out": {edit + "key ctrl+s\nkey ctrl+q", "key Control+s", "key Control+s"},
		"a dialog is answered": {edit + "key ctrl+s\ndialog \"Keep format?\"\nkey Enter", "key Enter", "key Control+s; key Enter"},
		"a document is opened first": {
			"window \"Untitled\"\nkey ctrl+o\ndialog \"Open\"\ntype \"a.odt\"\n" + edit + "key ctrl+s",
			"key Control+s", `key Control+o; type "a.odt"; key Control+s`,
		},
		"a skipped save follows an edit and its undo": {
			edit + "key ctrl+s", "key Backspace; key Control+s", `key Control+s; type "x"; key Backspace; key Control+s`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			input, err := action.Parse([]byte(c.demonstration))
			if err != nil {
				t.Fatal(err)
			}
			var played []string
			saved, err := Run(t.Context(), Application{
				Play: func(_ context.Context, actions []action.Action) error {
					for _, a := range actions {
						played = append(played, a.String())
					}
					return nil
				},
				Saved: func(context.Context) (bool, error) {
					return strings.HasSuffix(strings.Join(played, "; "), c.savesAfter), nil
				},
				Busy: func() bool { return false },
			}, input, []string{"Documents/a.odt"})
			if got := strings.Join(played, "; "); !saved || err != nil || got != c.want {
				t.Errorf("saved: %v, %v, after %s", saved, err, got)
			}
		})
	}
}

func TestDocuments(t *testing.T) {
	seeded := []string{".config/app/a.odt", "a.odt", "b.txt", "c.txt", "d.png"}
	if got := Documents([]string{"b.txt", "new.odt", ".config/app/a.odt", "e.pdf"}, seeded); !slices.Equal(got, []string{"a.odt", "b.txt"}) {
		t.Errorf("got %q", got)
	}
}
