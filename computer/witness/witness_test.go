package witness

import (
	"bytes"
	"fmt"
	"image/gif"
	"image/png"
	"os"
	"os/exec"
	"strings"
	"testing"

	"rea/computer/episode"
	"rea/computer/internal/terminal"
	"rea/export/bundle"
	"rea/export/check"
	"rea/export/runs"
	"rea/internal/desktop/action"
	"rea/internal/fault"
	"rea/internal/files/memfs"
	"rea/internal/testkit/testenv"
)

// witnessed runs a witness of the bundle's task, and returns the record as it was written.
func witnessed(t *testing.T, b *bundle.Bundle, options Options) (*runs.Witness, runs.Folder) {
	t.Helper()
	if _, err := Run(t.Context(), b, b.Tasks[0], options); err != nil {
		t.Fatal(err)
	}
	folder := runs.Of(b, b.Tasks[0])
	return testenv.Must(folder.Witness()), folder
}

func TestAWitnessHolds(t *testing.T) {
	t.Parallel()
	b := terminal.Bundle(t)
	w, folder := witnessed(t, b, Options{})
	if w.Verdict != runs.Held || len(w.Steps) != 2 || w.Screenshot != "" || w.Computer.Version != b.Manifest.Application.Version || w.Computer.System == "" {
		t.Fatalf("the record is %+v", w)
	}
	for i, want := range []bool{false, true, false} {
		if w.Stages[i].Passed != want {
			t.Errorf("the stage %+v", w.Stages[i])
		}
	}
	for _, frame := range []string{w.Steps[0].Screenshot, w.Steps[1].Screenshot, w.FinalScreenshot} {
		testenv.Must(png.Decode(bytes.NewReader(testenv.Must(folder.ReadFile(frame)))))
	}
	if w.Steps[0].Screenshot == w.Steps[1].Screenshot || w.SavedLate {
		t.Errorf("the record is %+v", w)
	}
	probe := exec.Command(testenv.Program(t, "ffprobe"), "-v", "error", "-of", "csv=p=0",
		"-show_entries", "stream=codec_name,width,height,r_frame_rate", folder.Path(w.Video))
	if got := testenv.Must(probe.Output()); string(got) != "h264,1280,800,10/1\n" {
		t.Errorf("the video is %s", got)
	}
	if preview := testenv.Must(gif.DecodeAll(bytes.NewReader(testenv.Must(folder.ReadFile(w.Preview))))); len(preview.Image) < 2 {
		t.Error("the preview does not move")
	}
}

func TestAWitnessNotesASaveThatAnEpisodeWouldMiss(t *testing.T) {
	t.Parallel()
	b := terminal.Bundle(t)
	b.Tasks[0].Settle = bundle.Settle{HoldMS: 6000, LimitMS: 15000, LagMS: 1}
	b.Tasks[0].Input = terminal.Enter("(sleep 4; " + terminal.Solution + ") &")
	w, _ := witnessed(t, b, Options{})
	if w.Verdict != runs.Held || !testenv.Must(episode.Prepare(t.Context(), b, b.Tasks[0])).SavedLate {
		t.Errorf("the record is %+v", w)
	}
}

func TestAWitnessFails(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		change       func(*bundle.Bundle)
		script       string
		stage, words string
		step         int
	}{
		"the task is done at boot": {
			change: func(b *bundle.Bundle) {
				b.Manifest.Launch.Argv = []string{"sh", "-c", terminal.Solution + "; exec xterm -e sh"}
			},
			stage: runs.StageSeed, words: "could do nothing",
		},
		"a step cannot be carried out": {script: "key a\nclick 5000,5000\nkey b", stage: runs.StageReplay, step: 2, words: "step 2 (click 5000,5000)"},
		"an action is taken out": {
			change: func(b *bundle.Bundle) { b.Tasks[0].Input = b.Tasks[0].Input[:1] },
			stage:  runs.StageAfterEdit, step: 1, words: `check "added" fails`,
		},
		"the application dies": {
			change: func(b *bundle.Bundle) { b.Tasks[0].Input = terminal.Kill("xterm") },
			stage:  runs.StageAfterEdit, words: "xterm exited with status 137 (SIGKILL)",
		},
		"the task is still done after the reset": {
			change: func(b *bundle.Bundle) {
				// The X server never forgets the name of a property, and so that tells the second start from the first.
				b.Manifest.Launch.Argv = []string{"sh", "-c", "xprop -root SEEN | grep -q 'no such atom' || " + terminal.Solution +
					"; xprop -root -f SEEN 8s -set SEEN 1; exec xterm -e sh"}
			},
			stage: runs.StageAfterReset, words: `check "added" is true after the reset`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b, options := terminal.Bundle(t), Options{}
			if c.change != nil {
				c.change(b)
			} else {
				options.Script = []byte(c.script)
			}
			w, folder := witnessed(t, b, options)
			if w.Verdict != runs.Failed || w.FailedStage != c.stage || !strings.Contains(fmt.Sprint(w.Reason, w.Drift), c.words) || w.Video == "" {
				t.Fatalf("the record is %+v", w)
			}
			if c.step != 0 && w.FailedStep.Number != c.step {
				t.Errorf("the failed step is %+v", w.FailedStep)
			}
			testenv.Must(png.Decode(bytes.NewReader(testenv.Must(folder.ReadFile(w.Screenshot)))))
		})
	}
}

func TestAComputerThatBreaksDownGivesNoVerdict(t *testing.T) {
	terminal.LeavesNothing(t)
	for program, want := range terminal.Breakdowns {
		t.Run(program, func(t *testing.T) {
			t.Parallel()
			b := terminal.Bundle(t)
			b.Tasks[0].Input = terminal.Kill(program)
			if _, err := Run(t.Context(), b, b.Tasks[0], Options{}); err == nil || err.Error() != want || len(testenv.Must(os.ReadDir(b.Dir))) > 0 {
				t.Errorf("got %v, or a record was written", err)
			}
		})
	}
}

func TestAComputerThatFreezesIsReplaced(t *testing.T) {
	t.Parallel()
	b := terminal.Bundle(t)
	sound := b.Manifest.Launch.Argv
	b.Manifest.Launch.Argv = []string{"xterm", "-e", "sh", "-c", "read -r _; " + terminal.Signal("STOP", "Xvfb") + "; read -r _"}
	var warnings string
	w, _ := witnessed(t, b, Options{Warn: func(message string) {
		warnings += message
		b.Manifest.Launch.Argv = sound
	}})
	const want = "the computer has broken down: its X server has not answered for 30s; starting again in a fresh one"
	if warnings != want || w.Verdict != runs.Held || len(w.Stages) != 3 || len(w.Steps) != 2 {
		t.Errorf("after the warning %q the record is %+v", warnings, w)
	}
}

func TestThereMustBeSomethingToReplay(t *testing.T) {
	b := terminal.Bundle(t)
	b.Tasks[0].Input = []action.Action{}
	for want, script := range map[string][]byte{"--record-input": nil, "no action": {}, "line 2": []byte("key a\nclik 1,1")} {
		if _, err := Run(t.Context(), b, b.Tasks[0], Options{Script: script}); err == nil || !strings.Contains(err.Error()+fault.Of(err).Hint, want) {
			t.Errorf("the script %q gave %v, want %q", script, err, want)
		}
	}
}

func TestDriftSaysHowAFileIsSavedNow(t *testing.T) {
	const name = "doc/a.cfg"
	saved := func(text string) memfs.Files { return memfs.Files{name: []byte(text)} }
	b := &bundle.Bundle{Seed: saved(`<a><p>old</p></a>`)}
	b.Manifest.Application.Version = "1.0"
	for _, c := range []struct {
		checked string
		got     memfs.Files
		want    string
	}{
		{name, saved(`<a><p>old</p></a>`).With(memfs.Files{"doc/b": nil}), `doc/a.cfg is as in the seed: the replay saved nothing to it; new files are ["doc/b"]`},
		{name, memfs.Files{}, "doc/a.cfg is missing"},
		{name, saved("[a]\np=new"), "doc/a.cfg is now saved as keyfile; the demonstration saved xml"},
		{"doc", saved(`<a><p>newer</p></a>`), `doc/a.cfg departs from the demonstration's: `},
		{name, saved(`<a><p>n<![CDATA[ew]]></p></a>`), "doc/a.cfg has the demonstration's content, stored in another way\ndoc/a.cfg has "},
	} {
		task := &bundle.Task{Task: check.Task{Checks: []check.Check{{File: c.checked}}}, End: saved(`<a><p>new</p></a>`)}
		lines := drift(t.Context(), b, task, check.Verdict{Results: []check.Result{{}}}, c.got, runs.Computer{Package: "pad", Version: "2.0"})
		if want := "pad is now version 2.0; the demonstration was made in 1.0\n" + c.want; !strings.HasPrefix(strings.Join(lines, "\n"), want) {
			t.Errorf("got %q, want %q", lines, want)
		}
	}
}
