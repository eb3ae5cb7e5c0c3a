package computer

import (
	"bytes"
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"rea/computer/internal/terminal"
	"rea/export/bundle"
	"rea/internal/desktop/action"
	"rea/internal/desktop/sandbox"
	"rea/internal/desktop/sandbox/sandboxtest"
	"rea/internal/testkit/testenv"
)

var randomEpisodes = flag.Uint64("episodes", 1, "how many episodes of random input to play")

// randomInput is a line of a script, as an untrained agent might give it.
func randomInput(random *rand.Rand) string {
	pick := func(words string) string { list := strings.Fields(words); return list[random.IntN(len(list))] }
	point := func() string { return fmt.Sprintf("%d,%d", random.IntN(sandbox.Width), random.IntN(sandbox.Height)) }
	const buttons, modifiers = "left left right middle", "Control Alt Shift Meta Control+Alt Control+Shift"
	const keys = "a d e n o p s Tab Space Enter Escape F1 F10 ArrowLeft ArrowRight ArrowDown PrintScreen CapsLock NumLock"
	switch random.IntN(10) {
	case 0:
		return "drag " + point() + " " + point() + " for 20ms"
	case 1:
		return "scroll " + pick("up down") + " " + point() + " x1"
	case 2:
		return pick("pointer_down pointer_up") + " " + point() + " " + pick(buttons)
	case 3:
		return pick("keyboard_down keyboard_up keyboard_up") + " " + pick("Control Alt Shift")
	case 4:
		return "key " + pick(keys)
	case 5, 6:
		return "key " + pick(modifiers) + "+" + pick(keys)
	}
	return "click " + point() + " " + pick(buttons)
}

func TestRightWorkPassesAfterAnEpisodeOfRandomInput(t *testing.T) {
	t.Parallel()
	b := terminal.Bundle(t)
	b.Manifest.Launch = bundle.Launch{Argv: []string{testenv.Program(t, "mousepad"), terminal.List}, Window: bundle.Window{Class: "Mousepad"}}
	pc, _ := boot(t, b)
	first := testenv.Must(pc.Screenshot(t.Context()))
	for seed := range *randomEpisodes {
		random := rand.New(rand.NewPCG(seed, 0))
		for range 300 {
			// Some are refused, such as letting go of a key that is not held.
			_ = pc.Do(t.Context(), testenv.Must(action.Parse([]byte(randomInput(random))))[0])
		}
		must(t, pc.Reset(t.Context()))
		sandboxtest.Eventually(t, fmt.Sprint("the first screen is back after episode ", seed), func() bool {
			return bytes.Equal(first, testenv.Must(pc.Screenshot(t.Context()))) // The caret blinks.
		})
		for _, a := range testenv.Must(action.Parse([]byte("key Control+End\ntype \"call Ana\\n\"\nkey Control+s"))) {
			must(t, pc.Do(t.Context(), a))
		}
		sandboxtest.Eventually(t, fmt.Sprint("the list is saved after episode ", seed), func() bool {
			return string(files(t, pc)[terminal.List]) == "buy milk\ncall Ana\n"
		})
		must(t, pc.Reset(t.Context()))
	}
}

func TestPastABoundTheApplicationEndsAndItsFilesStay(t *testing.T) {
	t.Parallel()
	pc := testenv.Must(Boot(t.Context(), terminal.Bundle(t), Options{Memory: 300 << 20, Disk: 8 << 20}))
	t.Cleanup(func() { must(t, pc.Close()) })
	for line, want := range map[string]string{
		"(head -c 320M /dev/zero; sleep 600) | tail": "300 MiB of memory",
		"head -c 320M /dev/zero >/tmp/big":           "300 MiB of memory",
		"head -c 9M /dev/urandom >big":               "8.0 MiB of disk",
	} {
		must(t, pc.Do(t.Context(), action.Action{Kind: action.Type, Text: terminal.Solution + "; " + line + "\n"}))
		sandboxtest.Eventually(t, "the application is ended for "+line, func() bool { return pc.Exited() != nil })
		if err := pc.Exited(); !strings.HasSuffix(err.Error(), want) || pc.Err() != nil || !bytes.Contains(files(t, pc)[terminal.List], []byte("Ana")) {
			t.Errorf("%s: %v; the computer: %v", line, err, pc.Err())
		}
		must(t, pc.Reset(t.Context()))
	}
	if got := shell(t, pc, "sleep 0.5; echo alive"); got != "alive" {
		t.Errorf("the next episode printed %q", got)
	}
}
