package screen_test

import (
	"context"
	"errors"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"rea/internal/desktop/action"
	"rea/internal/desktop/sandbox"
	"rea/internal/desktop/sandbox/sandboxtest"
	"rea/internal/desktop/screen"
	"rea/internal/desktop/x11"
	"rea/internal/testkit/testenv"
)

type desk struct {
	*testing.T
	box    *sandbox.Sandbox
	driver *screen.Driver
}

func newDesk(t *testing.T) desk {
	t.Parallel()
	box := sandboxtest.Start(t, sandbox.Options{})
	driver := testenv.Must(screen.Open(box.Display()))
	t.Cleanup(func() { _ = driver.Close() })
	return desk{t, box, driver}
}

func parse(script string) []action.Action { return testenv.Must(action.Parse([]byte(script))) }

func (d desk) do(script string) {
	d.Helper()
	for _, a := range parse(script) {
		if err := d.driver.Do(d.Context(), a); err != nil {
			d.Fatalf("%s: %v", a, err)
		}
	}
}

// edit opens an editor on an empty note.txt.
func (d desk) edit() {
	testenv.Must(os.Create(filepath.Join(d.box.Home(), "note.txt"))).Close()
	sandboxtest.Open(d, d.box, "mousepad", "note.txt")
}

func (d desk) wantFile(name, want string) {
	d.Helper()
	var got []byte
	sandboxtest.Eventually(d, name+" is saved", func() bool {
		got, _ = os.ReadFile(filepath.Join(d.box.Home(), name))
		return len(got) > 0
	})
	if string(got) != want {
		d.Errorf("%s holds %q, want %q", name, got, want)
	}
}

func TestTypingUnderEachLayout(t *testing.T) {
	// The last line has more missing characters than a layout has spare keys.
	const text = "Élan Spaß <a@b> 日本 ^\n\t`~'\"€😀\nабвгдеёжзийклмнопрстуфхцчшщъыьэюяЯ"
	for _, layout := range []string{"us", "de", "fr"} {
		t.Run(layout, func(t *testing.T) {
			d := newDesk(t)
			sandboxtest.Outside(t, d.box, "setxkbmap", layout)
			d.edit()
			conn := testenv.Must(x11.Open(d.box.Display()))
			defer conn.Close()
			d.do("key CapsLock")
			before := testenv.Must(conn.Keymap())
			d.do(action.Action{Kind: action.Type, Text: text}.String() + "\nkey Control+s")
			d.wantFile("note.txt", text)
			if !reflect.DeepEqual(testenv.Must(conn.Keymap()), before) {
				t.Error("the keymap has not been restored")
			}
		})
	}
}

func TestTypingIntoAFieldThatTheFirstKeyOpens(t *testing.T) {
	d := newDesk(t)
	if err := os.WriteFile(filepath.Join(d.box.Home(), "other.txt"), []byte("x"), 0o600); err != nil {
		t.Fatal(err)
	}
	d.edit()
	script := parse("key Control+o\ndialog \"Open\"\ntype \"~/other.txt\"\nkey Enter\nwindow \"other.txt\"\nkey End")
	if err := screen.Replay(t.Context(), d.driver, script, screen.ReplayOptions{Busy: d.box.Busy}); err != nil {
		t.Error(err)
	}
}

// logButtons opens a window that writes down each press and release.
func (d desk) logButtons() {
	sandboxtest.Open(d, d.box, "sh", "-c", "exec xev -event button -geometry 900x600+0+0 > events")
}

// wantButtons compares that log, as place, modifiers and button, once it ends with the last click that is wanted.
func (d desk) wantButtons(want []string) {
	d.Helper()
	pattern := regexp.MustCompile(`root:\((\S+)\),\s+state (\w+), button (\d)`)
	var got []string
	sandboxtest.Eventually(d, "the last click arrives", func() bool {
		got = nil
		for _, m := range pattern.FindAllStringSubmatch(string(testenv.Must(os.ReadFile(filepath.Join(d.box.Home(), "events")))), -1) {
			got = append(got, strings.Join(m[1:], " "))
		}
		return len(got) >= 2 && slices.Equal(got[len(got)-2:], want[len(want)-2:])
	})
	if !slices.Equal(got, want) {
		d.Errorf("got %d events, want %d:\n%q\n%q", len(got), len(want), got, want)
	}
}

func TestAClientGetsEachButtonAndModifier(t *testing.T) {
	d := newDesk(t)
	d.logButtons()
	d.do(`click 100,100 x2
		click 110,100 right with Control+Shift
		scroll down 120,100 x1
		drag 130,100 200,200 300,150 middle for 20ms
		keyboard_down Shift
		pointer_down 140,100 forward`)
	if err := d.driver.Reset(); err != nil {
		t.Fatal(err)
	}
	d.do("click back")
	d.wantButtons([]string{
		"100,100 0x0 1", "100,100 0x100 1", "100,100 0x0 1", "100,100 0x100 1", "110,100 0x5 3", "110,100 0x405 3",
		"120,100 0x0 5", "120,100 0x1000 5", "130,100 0x0 2", "300,150 0x200 2", "140,100 0x1 9", "140,100 0x1 9",
		"640,400 0x0 8", "640,400 0x0 8",
	})
}

func TestNoClickOfATripleIsLost(t *testing.T) {
	const triples = 100
	d := newDesk(t)
	d.logButtons()
	d.do(strings.Repeat("click 100,100 x3\n", triples) + "click back")
	d.wantButtons(append(slices.Repeat([]string{"100,100 0x0 1", "100,100 0x100 1"}, 3*triples), "100,100 0x0 8", "100,100 0x0 8"))
}

const saveAs = `window "note.txt"
type "one two"
key Control+Shift+s
dialog "Save As"
key Control+a
type "copy.txt"
key Enter`

func TestReplayWaitsForEachWindow(t *testing.T) {
	d := newDesk(t)
	testenv.Must(os.Create(filepath.Join(d.box.Home(), "note.txt"))).Close()
	testenv.Must(d.box.Launch([]string{"sh", "-c", "sleep 1; exec mousepad note.txt"}))
	steps := 0
	options := screen.ReplayOptions{Busy: d.box.Busy, OnStep: func(int, action.Action) { steps++ }}
	if err := screen.Replay(t.Context(), d.driver, parse(saveAs), options); err != nil || steps != 5 {
		t.Fatalf("%v after %d steps", err, steps)
	}
	d.wantFile("copy.txt", "one two")
}

func TestReplayNamesTheStepThatFailed(t *testing.T) {
	d := newDesk(t)
	d.edit()
	script := parse(strings.Replace(saveAs, "key Control+Shift+s\n", "", 1))
	err := screen.Replay(t.Context(), d.driver, script, screen.ReplayOptions{Busy: d.box.Busy, Patience: time.Second})
	const want = `step 2 (key Control+a): the dialog "Save As" did not appear; in front is the window "*~/note.txt - Mousepad"`
	if failure, ok := errors.AsType[*screen.StepError](err); !ok || err.Error() != want || failure.Step != 2 {
		t.Errorf("got %v", err)
	}
}

func TestReplayCarriesPointsOverFromAnotherDesktop(t *testing.T) {
	d := newDesk(t)
	_, before := sandboxtest.Open(t, d.box, "xev", "-geometry", "600x400")
	conn := testenv.Must(x11.Open(d.box.Display()))
	defer conn.Close()
	for _, inside := range []image.Point{{1800, 950}, {10, 10}} {
		script := parse(fmt.Sprintf("window \"Event Tester\" at 1920,30 1900x1000\nclick %d,%d", 1920+inside.X, 30+inside.Y))
		if err := screen.Replay(t.Context(), d.driver, script, screen.ReplayOptions{Busy: d.box.Busy}); err != nil {
			t.Fatal(err)
		}
		w, _ := conn.Window(before.ID)
		if at := testenv.Must(d.driver.Pointer()).Sub(w.Bounds.Min); w.Bounds.Dx() != 1900 || at != inside {
			t.Errorf("clicked %v in %v, want %v", at, w.Bounds, inside)
		}
	}
}

func TestSteadyTellsAWindowItsSizeAgain(t *testing.T) {
	d := newDesk(t)
	_, before := sandboxtest.Open(t, d.box, "sh", "-c", "exec xev -event structure -geometry 600x400 > events")
	conn := testenv.Must(x11.Open(d.box.Display()))
	defer conn.Close()
	err := d.driver.Steady(t.Context(), d.box.Busy)
	if after, _ := conn.Window(before.ID); err != nil || after.Bounds != before.Bounds {
		t.Errorf("the window went from %v to %v, %v", before.Bounds, after.Bounds, err)
	}
	sandboxtest.Eventually(t, "the application has had both sizes", func() bool {
		return regexp.MustCompile(`(?s)width 601.*width 600`).Match(testenv.Must(os.ReadFile(filepath.Join(d.box.Home(), "events"))))
	})
}

func TestAClosedDisplayIsAnError(t *testing.T) {
	d := newDesk(t)
	_ = d.box.Close()
	_, shotErr := d.driver.Screenshot()
	for _, err := range []error{shotErr, d.driver.Do(context.Background(), parse("click 1,1")[0]), d.driver.Do(t.Context(), parse("key a")[0])} {
		if !errors.Is(err, x11.ErrClosed) {
			t.Errorf("got %v", err)
		}
	}
}
