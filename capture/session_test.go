package capture

import (
	"bytes"
	"context"
	"fmt"
	"image/png"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"rea/evidence"
	"rea/internal/desktop/action"
	"rea/internal/files/memfs"
	"rea/internal/testkit/testenv"
)

func TestALiveCaptureKeepsTheApplicationsFilesAndNoOthers(t *testing.T) {
	b := newBench(t, memfs.Files{
		".config/Demo/settings": []byte("s"), ".demorc": []byte("rc"), ".config/other/token": []byte("secret"),
		"given.txt": []byte("given"), "notes/picked.txt": []byte("picked"), "notes/blind.txt": []byte("blind"), "diary.txt": []byte("secret"),
	})
	b.output = filepath.Join(b.home, "cap")
	t.Setenv("AGENTENV_CONTROL_TOKEN", "secret")
	t.Setenv("WAYLAND_DISPLAY", "wayland-0")
	opts := b.options(`env >.config/Demo/env; cat notes/picked.txt diary.txt; TITLE=picked.txt; exec ` + window)
	opts.Arguments = []string{"~/given.txt"}
	s := b.open(opts)
	b.eventually("the document in the title was kept", func() bool {
		s.keepNamedIn("picked.txt")
		return len(testenv.Must(s.tree.Snapshot(t.Context(), false, nil)).Late) > 0
	})
	testenv.Must(s.Checkpoint(t.Context(), "seed"))
	for _, name := range []string{"seed", "baseline", "stop", "time-limit", "exit", "a\x1b"} {
		if _, err := s.Checkpoint(t.Context(), name); err == nil {
			t.Errorf("the name %q was accepted", name)
		}
	}
	b.write("notes/picked.txt", "edited")
	b.write("new", "saved over")
	must(os.Rename(filepath.Join(b.home, "new"), filepath.Join(b.home, "notes/blind.txt")))
	if got := testenv.Must(s.Checkpoint(t.Context(), "end")); !slices.Equal(got.ChangedFiles, []string{"notes/blind.txt", "notes/picked.txt"}) {
		t.Errorf("summary = %+v", got)
	}
	b.wantWarning("not kept: notes/blind.txt")

	c := b.stop(s)
	b.wantEnd(c, evidence.EndStopRequested, "baseline seed end stop exit")
	b.wantFile(c, "seed", "notes/picked.txt", "picked")
	b.wantFile(c, "end", "notes/picked.txt", "edited")
	if got := testenv.Must(c.State("baseline")).Names(); !slices.Equal(got, []string{".config/Demo/settings", ".demorc", "given.txt", "notes/picked.txt"}) {
		t.Errorf("the baseline keeps %q", got)
	}
	env := string(testenv.Must(testenv.Must(c.State("seed")).ReadFile(".config/Demo/env")))
	if strings.Contains(env, "AGENTENV_") || strings.Contains(env, "WAYLAND_DISPLAY") || !strings.Contains(env, "GDK_BACKEND=x11") {
		t.Errorf("the application's environment is\n%s", env)
	}
	if c.Session.Cleanup != cleanupClosed || c.Session.WindowMatch.Instance != "demo" || testenv.Must(os.Stat(b.output)).Mode().Perm() != 0o700 {
		t.Errorf("session = %+v", c.Session)
	}
}

func TestTheSessionGoesOnPastALauncherAndItsSplash(t *testing.T) {
	b := newBench(t, nil)
	s := b.open(b.options(`(setsid sh -c 'xterm -name splash -geometry 20x2 -e sleep 0.3; exec xterm -name child -geometry 100x30 -e cat' &)`))
	pids := s.run.Load().pids()
	c := b.stop(s)
	b.wantEnd(c, evidence.EndStopRequested, "baseline stop exit")
	if c.Session.WindowMatch.Instance != "child" || *c.Session.Exit.Code != 0 || len(pids) == 0 || len(s.run.Load().pids()) != 0 {
		t.Errorf("session = %+v", c.Session)
	}
}

func TestBusNamesAndDconfChangesAreRecordedUntilTheBusDies(t *testing.T) {
	b := newBench(t, nil)
	daemon := b.startBus()
	s := b.start(t.Context(), b.options(`dconf write /org/example/demo/dark true; TEST_BUS_NAME=org.example.Demo exec `+testenv.Must(os.Executable())))
	b.eventually("the bus told of both", func() bool {
		session, _ := s.log.read()
		return len(session.BusNames) > 0 && len(session.DconfChanges) > 0
	})
	must(daemon.Kill())
	b.eventually("the loss of the bus was reported", func() bool { return b.warned("bus went away") })
	c := b.stop(s)
	if _, kept := testenv.Must(c.State("stop")).Kept(".config/dconf/user"); !kept || c.Session.Cleanup != cleanupTerminated ||
		!slices.Equal(c.Session.BusNames, []string{"org.example.Demo"}) || c.Session.DconfChanges[0].Key != "/org/example/demo/dark" {
		t.Errorf("session = %+v", c.Session)
	}
	b.wantWarning("no window")
}

func xdotool(t *testing.T, args ...string) {
	if out, err := exec.Command(testenv.Program(t, "xdotool"), args...).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
}

func TestLiveInputIsOnlyTheApplicationsAndOnlyAfterTheSeed(t *testing.T) {
	b := newBench(t, nil)
	testenv.Must(b.screen.Launch([]string{"xterm", "-name", "other", "-T", "other", "-bg", "red", "-geometry", "40x10+900+600", "-e", "cat"}))
	b.shown("other")
	opts := b.options("exec " + window)
	opts.RecordInput = true
	s := b.open(opts)
	typeIn := func(title, text string) {
		xdotool(t, "windowactivate", "--sync", b.shown(title), "type", text)
	}
	typeIn("demo", "early")
	testenv.Must(s.Checkpoint(t.Context(), "seed"))
	typeIn("demo", "wanted")
	testenv.Must(s.Checkpoint(t.Context(), "half"))
	typeIn("other", "password")
	testenv.Must(s.Checkpoint(t.Context(), "end"))
	b.wantWarning("nothing was saved")
	c := b.stop(s)
	actions := testenv.Must(c.Input("baseline", "exit"))
	if !slices.Equal(action.Typed(actions), []string{"wanted"}) || actions[len(actions)-1].Kind != action.Gap {
		t.Errorf("input:\n%s", action.Format(actions))
	}
	shot := testenv.Must(png.Decode(bytes.NewReader(testenv.Must(c.Screenshot("end")))))
	if red, _, _, _ := shot.At(1000, 700).RGBA(); red != 0 {
		t.Error("the screenshot shows another application")
	}
}

func TestAPrivateCaptureRestartsAtTheSeedAndWaitsForALateSave(t *testing.T) {
	b := newBench(t, nil)
	opts := b.options(`echo launch >>launches; exec xterm -geometry 100x30 -T data.bin -e sh -c 'read -r line; : >.dictionary; sleep 4; printf "%s\0" "$line" >data.bin; cat'`)
	opts.Private, opts.Home, opts.Screenshots = true, memfs.Files{"data.bin": []byte("old")}, t.TempDir()
	s := b.start(t.Context(), opts)
	must(s.Drive(t.Context(), "xdotool type new; xdotool key Return", io.Discard))
	c := b.stop(s)
	b.wantEnd(c, evidence.EndStopRequested, "baseline seed end stop exit")
	b.wantFile(c, "seed", "launches", "launch\n")
	b.wantFile(c, "end", "launches", "launch\nlaunch\n")
	b.wantFile(c, "end", "data.bin", "new\x00")
	shots := testenv.Must(memfs.Load(os.DirFS(opts.Screenshots)))
	if start, last := shots["000-start.png"], shots["002-key.png"]; start == nil || last == nil || bytes.Equal(start, last) {
		t.Errorf("the screenshots are %q:\n%s", shots.Names(), shots["steps.txt"])
	}
	b.wantWarning("only bytes that rea cannot read were saved (data.bin)")
	if delay := testenv.Must(c.SaveDelay("end", "data.bin")); delay == 0 || !c.Session.RestartedAtSeed || c.Host.Home != "/home/user" {
		t.Errorf("delay %v in %+v", delay, c.Session)
	}
}

func TestOnlyTheWorkWrittenSinceTheLastInputPassesForTheSave(t *testing.T) {
	for start, saves := range map[string][]string{"notes.txt": {"new.txt"}, ".demo/notes": {"new.txt", ".demo/notes"}} {
		b := newBench(t, memfs.Files{start: nil})
		opts := b.options("exec " + window)
		opts.RecordInput, opts.StatePaths = true, []string{"~"}
		s := b.open(opts)
		testenv.Must(s.Checkpoint(t.Context(), "seed"))
		xdotool(t, "key", "a")
		isSave, input := s.lastSave(time.Time{}), s.input.recorder.LastInput()
		for _, name := range []string{"new.txt", ".demo/notes", ".config/enchant/en.dic"} {
			path := filepath.Join(b.home, name)
			if early, late := isSave(path, input.Add(-time.Second)), isSave(path, input); early || late != slices.Contains(saves, name) {
				t.Errorf("beside %s, %s is the save before the input: %v; after it: %v", start, name, early, late)
			}
		}
		b.stop(s)
	}
}

func TestADemonstrationMayEndByClosingTheApplication(t *testing.T) {
	b := newBench(t, nil)
	opts := b.options(`exec xterm -geometry 100x30 -e sh -c 'head -n 1 >saved'`)
	opts.RecordInput = true
	s := b.start(t.Context(), opts)
	must(s.Drive(t.Context(), `sleep 600 & echo $! >"$HOME/pid"; xdotool type done; xdotool key Return`, io.Discard))
	stray := "/proc/" + strings.TrimSpace(string(testenv.Must(os.ReadFile(b.home+"/pid")))) + "/exe"
	b.eventually("what the command left running was ended", func() bool {
		_, err := os.Stat(stray)
		return err != nil
	})
	c := b.stop(s)
	b.wantEnd(c, evidence.EndApplicationExited, "baseline seed exit")
	b.wantFile(c, c.End(), "saved", "done\n")
	if actions := testenv.Must(c.Input(c.Seed(), c.End())); len(actions) == 0 {
		t.Error("the input is lost")
	}
}

func TestTheTimeLimitAndCtrlCStillWriteTheCapture(t *testing.T) {
	b := newBench(t, nil)
	opts := b.options("exec sleep 600")
	opts.MaxDuration = time.Millisecond
	s := b.start(t.Context(), opts)
	<-s.Done()
	b.wantEnd(b.stop(s), evidence.EndTimeLimit, "baseline time-limit exit")

	ctx, cancel := context.WithCancel(t.Context())
	opts.MaxDuration, opts.Output = 0, b.output+"2"
	s = b.start(ctx, opts)
	cancel()
	b.wantEnd(b.stop(s), evidence.EndCancelled, "baseline stop exit")
}

func TestLongListsAreObjectsUntilTheEnd(t *testing.T) {
	files := memfs.Files{}
	for i := range 2 * inlinePerCheckpoint {
		files[fmt.Sprint(".demo/", i)] = []byte("same")
	}
	b := newBench(t, files)
	s := b.start(t.Context(), b.options("exec sleep 600"))
	if c := testenv.Must(evidence.Open(b.output)); len(c.Checkpoints[0].Overflow) != 1 || len(c.Checkpoints[0].Retained) != len(files) {
		t.Errorf("during the session: %d objects, %d files", len(c.Checkpoints[0].Overflow), len(c.Checkpoints[0].Retained))
	}
	c := b.stop(s)
	// What stays is the one content, and the listing.
	if objects := testenv.Must(os.ReadDir(b.output + "/content")); len(c.Checkpoints[0].Overflow) != 0 || len(objects) != 2 {
		t.Errorf("at the end: overflow %v, objects %v", c.Checkpoints[0].Overflow, objects)
	}
}
