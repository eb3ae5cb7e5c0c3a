package screen_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"rea/internal/desktop/sandbox"
	"rea/internal/desktop/sandbox/sandboxtest"
	"rea/internal/testkit/testenv"
)

func TestAStepsScreenshotShowsWhatTookAWhile(t *testing.T) {
	d := newDesk(t)
	d.driver.Follow(sandbox.BusyBehind(d.box.Display()))
	sandboxtest.Open(d, d.box, "xterm", "-e", "sh", "-c",
		`read _; i=0; while [ $i -lt 300000 ]; do i=$((i+1)); done; seq 100 400 | xargs; touch done; read _`)
	caller := d.driver.NewCaller()
	seen := d.call(caller, "key", `{"keys":["Enter"],"screenshot":true}`)
	if _, err := os.Stat(filepath.Join(d.box.Home(), "done")); err != nil || !bytes.Equal(seen.Image, d.call(caller, "screenshot", `{}`).Image) {
		t.Errorf("the screenshot came before the application had finished: %v", err)
	}
}

// writerSettings keep a new profile's dialogs away.
const writerSettings = `<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Common/Misc"><prop oor:name="ShowTipOfTheDay"><value>false</value></prop></item>
<item oor:path="/org.openoffice.Office.Common/Save/Document"><prop oor:name="WarnAlienFormat"><value>false</value></prop></item>
</oor:items>`

// Writer queues a shortcut's command, but takes typed text at once.
func TestTextDoesNotOvertakeAShortcut(t *testing.T) {
	const rounds = 12
	d := newDesk(t)
	d.driver.Follow(d.box.Busy)
	profile, note := filepath.Join(d.box.Home(), ".config/libreoffice/4/user"), filepath.Join(d.box.Home(), "note.txt")
	testenv.Must(0, os.MkdirAll(profile, 0o700))
	testenv.Must(0, os.WriteFile(filepath.Join(profile, "registrymodifications.xcu"), []byte(writerSettings), 0o600))
	testenv.Must(0, os.WriteFile(note, []byte("x"), 0o600))
	sandboxtest.Open(d, d.box, "lowriter", "--nologo", "note.txt")
	testenv.Must(0, d.driver.Steady(t.Context(), d.box.Busy))
	d.do(strings.Repeat("key Control+End\ntype \"9\"\nkey Control+Home\ntype \"1\"\n", rounds) + "key Control+s")

	var saved []byte
	sandboxtest.Eventually(d, "the note is saved", func() bool { saved, _ = os.ReadFile(note); return len(saved) > rounds })
	if want := strings.Repeat("1", rounds) + "x" + strings.Repeat("9", rounds); !strings.Contains(string(saved), want) {
		t.Errorf("the note is %q", saved)
	}
}
