package e2e

import (
	"archive/zip"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"rea/internal/desktop/action"
	"rea/internal/desktop/record"
	"rea/internal/desktop/sandbox"
	"rea/internal/desktop/sandbox/sandboxtest"
	"rea/internal/desktop/screen"
	"rea/internal/desktop/x11"
	"rea/internal/testkit/testenv"
)

// launched starts an application on its starting home in a sandbox of the test's own.
func launched(t *testing.T, app testenv.App) (*sandbox.Sandbox, *sandbox.Process, x11.Window) {
	t.Helper()
	box := sandboxtest.Start(t, sandbox.Options{Home: onDisk(t, app.Files("start"))})
	argv := []string{app.Executable}
	for _, argument := range app.Arguments {
		argv = append(argv, strings.Replace(argument, "~", sandbox.Home, 1))
	}
	process, window := sandboxtest.Open(t, box, argv...)
	return box, process, window
}

func TestReadyMeansTheMainWindowAndItClosesPolitely(t *testing.T) {
	eachApp(t, func(t *testing.T, app testenv.App) {
		_, process, window := launched(t, app)
		if window.Class != app.WindowClass || window.Fixed {
			t.Errorf("ready at %+v", window)
		}
		err := process.Quit(t.Context())
		if code, _ := process.ExitCode(); code != 0 || err != nil {
			t.Errorf("it exited with %d, %v:\n%s", code, err, process.Output())
		}
	})
}

// byHand edits Writer's notice with the pointer, in small moves and with uneven pauses: a double click,
// a submenu that opens under a resting pointer, the wheel, a selection by dragging, and the Save button.
const byHand = `sleep 2
xdotool mousemove 700 300 sleep .05 mousemove 790 270 sleep .4 mousemove 820 262 sleep .7 click --repeat 2 --delay 110 1
xdotool sleep 1.3 mousemove 400 90 sleep .05 mousemove 211 31 sleep .5 mousedown 1 sleep .09 mousemove 212 32 mouseup 1
xdotool sleep 1.5 mousemove 225 50 sleep .05 mousemove 300 56 sleep 1.6 mousemove 500 58 sleep .2 mousemove 545 360 sleep .6 click 1
xdotool sleep 1.5 mousemove 600 500 click --repeat 3 --delay 80 5 sleep .9 click --repeat 6 --delay 80 4 sleep 1.2
xdotool mousemove 300 297 sleep .3 mousedown 1 sleep .1 mousemove 400 299 sleep .1 mousemove 460 296 sleep .1 mousemove 510 297 sleep .3 mouseup 1
xdotool sleep .8 type --delay 140 Mon
xdotool sleep 1.1 type --delay 90 'day 24'
xdotool sleep 1 mousemove 107 63 sleep .4 click 1`

func TestADemonstrationWithThePointerReplays(t *testing.T) {
	t.Parallel()
	edited := func(box *sandbox.Sandbox) func() bool {
		return func() bool {
			document, err := zip.OpenReader(filepath.Join(box.Home(), "Documents", "notice.odt"))
			if err != nil {
				return false
			}
			defer document.Close()
			content, _ := fs.ReadFile(document, "content.xml")
			return regexp.MustCompile(`NOTICE\s*Monday 24 November`).Match(regexp.MustCompile(`<[^>]*>`).ReplaceAll(content, nil))
		}
	}
	box, _, _ := launched(t, application("writer"))
	recorder := testenv.Must(record.Start(box.Display(), nil))
	sandboxtest.Outside(t, box, "sh", "-ec", byHand)
	actions := testenv.Must(recorder.Stop())
	t.Logf("recorded:\n%s", action.Format(actions))
	sandboxtest.Eventually(t, "the demonstration is saved", edited(box))
	if !slices.Equal(action.Typed(actions), []string{"Monday 24"}) {
		t.Errorf("typed %q", action.Typed(actions))
	}

	box, _, _ = launched(t, application("writer"))
	driver := testenv.Must(screen.Open(box.Display()))
	defer driver.Close()
	if err := screen.Replay(t.Context(), driver, actions, screen.ReplayOptions{Busy: box.Busy}); err != nil {
		t.Fatal(err)
	}
	sandboxtest.Eventually(t, "the replay is saved", edited(box))
}
