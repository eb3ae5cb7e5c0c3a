package record_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/jezek/xgb/xproto"

	"rea/internal/desktop/action"
	"rea/internal/desktop/record"
	"rea/internal/desktop/sandbox"
	"rea/internal/desktop/sandbox/sandboxtest"
	"rea/internal/desktop/screen"
	"rea/internal/desktop/x11"
	"rea/internal/testkit/testenv"
)

type studio struct {
	*testing.T
	box      *sandbox.Sandbox
	recorder *record.Recorder
}

// newStudio records a desktop with the window "mine" on its left.
func newStudio(t *testing.T, keep func(x11.Window) bool) studio {
	t.Parallel()
	box := sandboxtest.Start(t, sandbox.Options{})
	sandboxtest.Open(t, box, "xev", "-name", "mine", "-geometry", "600x600+0+0")
	recorder := testenv.Must(record.Start(box.Display(), keep))
	t.Cleanup(func() {
		if rest, err := recorder.Stop(); err != nil || len(rest) > 0 {
			t.Errorf("at the end: %v, %v", rest, err)
		}
	})
	return studio{t, box, recorder}
}

func (s studio) xdotool(commands ...string) {
	s.Helper()
	for _, command := range commands {
		sandboxtest.Outside(s, s.box, "xdotool", strings.Fields(command)...)
	}
}

// want compares the actions since the last call, leaving out what depends on the clock.
func (s studio) want(want ...string) []action.Action {
	s.Helper()
	actions := s.recorder.Take()
	var got []string
	for _, a := range actions {
		a.DurationMS = 0
		got = append(got, a.String())
	}
	if !slices.Equal(got, want) {
		s.Errorf("got  %q\nwant %q", got, want)
	}
	return actions
}

func TestKeysBecomeTextAndChords(t *testing.T) {
	s := newStudio(t, nil)
	s.xdotool("type 2:30", "key space", "type PM_é日", "key Return ctrl+s ctrl+shift+z shift+Tab ctrl+question alt Caps_Lock a Caps_Lock KP_Add Linefeed")
	actions := s.want(`type "2:30 PM_é日"`, "key Enter", "key Control+s", "key Control+Shift+z", "key Shift+Tab", "key Control+?", "key Alt", `type "A+"`, "key Enter")
	if w := actions[0].Window; w == nil || w.Title != "mine" || w.Width != 600 || actions[1].AtMS <= actions[0].AtMS {
		t.Errorf("%+v in %+v", actions[:2], w)
	}
	if !s.recorder.LastInput().After(s.recorder.Started()) {
		t.Errorf("the last input was at %v", s.recorder.LastInput())
	}
}

func TestAltGrAndDeadKeys(t *testing.T) {
	s := newStudio(t, nil)
	sandboxtest.Outside(t, s.box, "setxkbmap", "de")
	// By keycode, as a keyboard sends them: AltGr+Q, dead acute, E; then dead circumflex, space, the key of ß.
	s.xdotool("keydown 108 key 24 keyup 108", "key 21 26")
	s.want(`type "@é"`)
	s.xdotool("key 49 65 20")
	s.want(`type "^ß"`)
}

func TestAShortcutIsLatinUnderAnyLayout(t *testing.T) {
	s := newStudio(t, nil)
	for _, layouts := range []string{"ru,us", "ru"} {
		sandboxtest.Outside(t, s.box, "setxkbmap", layouts)
		s.xdotool("key 39", "keydown 37 key 39 keydown 50 key 52 keyup 50 keyup 37")
		s.want(`type "ы"`, "key Control+s", "key Control+Shift+z")
	}
}

func TestWhatTheDriverDoesIsWhatIsRecorded(t *testing.T) {
	s := newStudio(t, nil)
	driver := testenv.Must(screen.Open(s.box.Display()))
	defer driver.Close()
	script := []string{
		"click 100,100", "click 200,100 x2", "click 300,100 right with Control", "scroll down 300,200 x4",
		"drag 100,300 200,400 300,300", `type "Élan Spaß <a@b> 日本 ^"`,
		"pointer_down 100,500", "key Escape", "pointer_up 100,500",
	}
	for _, a := range testenv.Must(action.Parse([]byte(strings.Join(script, "\n")))) {
		if err := driver.Do(t.Context(), a); err != nil {
			t.Fatal(err)
		}
	}
	s.want(script...)
}

func TestALiveRecordingKeepsOnlyTheApplicationsInput(t *testing.T) {
	s := newStudio(t, func(w x11.Window) bool { return w.Title == "mine" })
	conn := testenv.Must(x11.Open(s.box.Display()))
	defer conn.Close()
	focus := func(title string) {
		sandboxtest.Eventually(t, title+" has the keyboard", func() bool { w, _ := conn.Active(); return w.Title == title })
	}
	s.xdotool("type one")
	testenv.Must(s.box.Launch([]string{"xev", "-name", "bank", "-geometry", "600x600+650+0"}))
	focus("bank")
	s.xdotool("type secret", "mousemove 700 100 click 1", "mousemove 100 100 click 1")
	focus("mine")
	s.xdotool("type two")
	s.want(`type "one"`, "gap", "click 100,100", `type "two"`)

	// A screen lock takes the keyboard and leaves the focus where it was.
	testenv.Must(xproto.GrabKeyboard(conn.X, false, conn.Root, xproto.TimeCurrentTime, xproto.GrabModeAsync, xproto.GrabModeAsync).Reply())
	s.xdotool("type password")
	if err := xproto.UngrabKeyboardChecked(conn.X, xproto.TimeCurrentTime).Check(); err != nil {
		t.Fatal(err)
	}
	s.xdotool("type three")
	s.want("gap", `type "three"`)
}

func TestADisplayThatClosesLosesNothingThatWasSent(t *testing.T) {
	s := newStudio(t, nil)
	s.xdotool("type last", "getmouselocation")
	_ = s.box.Close()
	s.want(`type "last"`)
}
