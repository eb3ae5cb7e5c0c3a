package evidence

import (
	"testing"
	"time"

	"rea/internal/fault"
	"rea/internal/testkit/testenv"
)

func file(text string) *Entry { return &Entry{Type: TypeFile, SHA256: Hash([]byte(text))} }

func TestChangesAreNet(t *testing.T) {
	h := History{Checkpoints: []Checkpoint{
		{Name: "a"},
		{Name: "b", Delta: Delta{Changes: []Change{
			NewChange("/passing", nil, file("1")), NewChange("/undone", file("1"), file("2")),
			NewChange("/remade", file("1"), nil), NewChange("/new", nil, file("1")),
		}}},
		{Name: "c", Delta: Delta{Changes: []Change{
			NewChange("/passing", file("1"), nil), NewChange("/undone", file("2"), file("1")),
			NewChange("/remade", nil, file("2")), NewChange("/new", file("1"), file("2")),
		}}},
	}}
	got := testenv.Must(h.Changes("a", "c"))
	if len(got) != 2 || got[0].Path != "/new" || got[0].Kind != Created || got[1].Path != "/remade" || got[1].Kind != Modified {
		t.Errorf("got %+v", got)
	}
	if _, err := h.Changes("c", "a"); err == nil {
		t.Error("an end before the seed was accepted")
	}
	if _, err := h.Changes("a", "z"); err == nil || fault.Of(err).Hint != "its checkpoints are a, b, c" {
		t.Errorf("err = %v", err)
	}
}

func TestSaveDelayCountsFromTheLastInput(t *testing.T) {
	r := Result{Host: Host{Home: "/h"}, History: History{Checkpoints: []Checkpoint{
		{Name: "seed"},
		{Name: "end", LastInputMS: 1000, Delta: Delta{Changes: []Change{{Path: "/h/late", WrittenMS: 2500}, {Path: "/h/early", WrittenMS: 900}}}},
	}}}
	for name, want := range map[string]time.Duration{"late": 1500 * time.Millisecond, "early": 0, "none": 0} {
		if got := testenv.Must(r.SaveDelay("end", name)); got != want {
			t.Errorf("%s: %v, want %v", name, got, want)
		}
	}
}
