package capture

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"rea/evidence"
	"rea/internal/files/memfs"
	"rea/internal/testkit/testenv"
)

func TestAnApplicationThatDiesLosesNothing(t *testing.T) {
	b := newBench(t, nil)
	s := b.start(t.Context(), b.options("echo saved >work; echo out of memory >&2; kill -KILL $$"))
	<-s.Done()
	c := b.stop(s)
	b.wantEnd(c, evidence.EndApplicationExited, "baseline exit")
	b.wantFile(c, "exit", "work", "saved\n")
	b.wantWarning("died of SIGKILL:\n  out of memory")
}

func TestAnXServerThatDiesLosesNothing(t *testing.T) {
	b := newBench(t, nil)
	opts := b.options("exec " + window)
	opts.RecordInput = true
	s := b.open(opts)
	testenv.Must(s.Checkpoint(t.Context(), "seed"))
	b.write("work", "saved")
	must(b.screen.Close())
	<-s.Done()
	if _, err := s.Stop(); !errors.Is(err, errDisplayLost) {
		t.Errorf("err = %v", err)
	}
	b.wantFile(testenv.Must(evidence.Open(b.output)), "exit", "work", "saved")
}

func TestTwoCapturesAtOnce(t *testing.T) {
	b := newBench(t, nil)
	opts := b.options("exec " + window)
	first := b.open(opts)
	if _, err := Start(t.Context(), opts); err == nil || !strings.Contains(err.Error(), "not an empty folder") {
		t.Errorf("into the same folder: err = %v", err)
	}
	opts.Output += "2"
	if _, err := Start(t.Context(), opts); err == nil || !strings.Contains(err.Error(), "already has a window open") {
		t.Errorf("of the same application: err = %v", err)
	}
	if _, err := os.Stat(opts.Output); err == nil {
		t.Error("a refused capture left its folder")
	}
	other := filepath.Join(t.TempDir(), "other")
	must(os.WriteFile(other, []byte("#!/bin/sh\nexec xterm -name other -geometry 100x30 -e cat"), 0o755))
	opts.Executable = other
	second := b.open(opts)
	b.write("work", "saved")
	for instance, s := range map[string]*Session{"demo": first, "other": second} {
		c := b.stop(s)
		b.wantFile(c, "stop", "work", "saved")
		if len(c.Session.Windows) != 1 || c.Session.Windows[0].Instance != instance || c.Session.Cleanup != cleanupClosed {
			t.Errorf("%s: session = %+v", instance, c.Session)
		}
	}
}

func TestAWindowOfTheSameClassThatTheUserOpensLaterIsLeftAlone(t *testing.T) {
	b := newBench(t, nil)
	s := b.open(b.options("exec " + window))
	theirs := exec.Command("xterm", "-name", "demo", "-T", "theirs", "-e", "cat")
	must(theirs.Start())
	defer func() { _, _ = theirs.Process.Kill(), theirs.Wait() }()
	b.shown("theirs")
	if c := b.stop(s); len(c.Session.Windows) != 1 || c.Session.Cleanup != cleanupClosed {
		t.Errorf("session = %+v", c.Session)
	}
	b.shown("theirs")
}

func TestAFullDiskRefusesACheckpointAndTheNextHasItsChanges(t *testing.T) {
	b := confinedBench(t, 0)
	if b == nil {
		return
	}
	disk := filepath.Dir(b.output)
	must(os.Mkdir(disk, 0o700))
	must(syscall.Mount("tmpfs", disk, "tmpfs", 0, "size=1m"))
	t.Cleanup(func() { _ = syscall.Unmount(disk, syscall.MNT_DETACH) })
	s := b.start(t.Context(), b.options("exec sleep 600"))
	testenv.Must(s.Checkpoint(t.Context(), "seed"))
	if err := os.WriteFile(disk+"/filler", make([]byte, 1<<20), 0o600); !errors.Is(err, syscall.ENOSPC) {
		t.Fatalf("the disk is not full: %v", err)
	}
	second := b.options("exec sleep 600")
	second.Output = disk + "/new/cap"
	if _, err := Start(t.Context(), second); !errors.Is(err, syscall.ENOSPC) || !isMissing(disk+"/new") {
		t.Errorf("a start on the full disk gave %v, or left its folder", err)
	}
	work := rand.Text()
	b.write("work", work)
	if _, err := s.Checkpoint(t.Context(), "end"); !errors.Is(err, syscall.ENOSPC) {
		t.Errorf("err = %v", err)
	}
	b.wantEnd(testenv.Must(evidence.Open(b.output)), evidence.EndInterrupted, "baseline seed")
	must(os.Remove(disk + "/filler"))
	testenv.Must(s.Checkpoint(t.Context(), "end"))
	b.wantFile(b.stop(s), "end", "work", work)
}

func TestWithoutEnoughWatchesEveryChangeIsStillFound(t *testing.T) {
	b := confinedBench(t, 0)
	if b == nil {
		return
	}
	must(os.WriteFile("/proc/sys/user/max_inotify_watches", []byte("3"), 0))
	files := memfs.Files{}
	for i := range 10 {
		files[fmt.Sprintf("folder%d/file", i)] = nil
	}
	must(os.CopyFS(b.home, files))
	s := b.start(t.Context(), b.options("exec sleep 600"))
	for name := range files {
		b.write(name, "changed")
	}
	if got := testenv.Must(s.Checkpoint(t.Context(), "saved")); !slices.Equal(got.ChangedFiles, files.Names()) {
		t.Errorf("changed %q", got.ChangedFiles)
	}
}

func TestWhatCannotBeReadIsNamed(t *testing.T) {
	b := confinedBench(t, 1000)
	if b == nil {
		return
	}
	must(os.CopyFS(b.home, memfs.Files{".demo/open": []byte("kept")}))
	must(os.WriteFile(b.home+"/.demo/locked", nil, 0))
	must(os.Mkdir(b.home+"/.demo/closed", 0))
	c := b.stop(b.start(t.Context(), b.options("exec sleep 600")))
	b.wantFile(c, "exit", ".demo/open", "kept")
	b.wantWarning("not kept: .demo/locked (cannot be read)")
	b.wantWarning(".demo/closed")
	if want := (evidence.Omission{Path: b.home + "/.demo/locked", Checkpoint: "baseline", Reason: "unreadable"}); !slices.Equal(c.OmittedContent, []evidence.Omission{want}) {
		t.Errorf("omitted %+v", c.OmittedContent)
	}
}

func TestALargeHomeLeavesWatchesForOthersAndStillKeepsTheDocument(t *testing.T) {
	b := confinedBench(t, 0)
	if b == nil {
		return
	}
	const allowed = 40
	must(os.WriteFile("/proc/sys/user/max_inotify_watches", []byte(strconv.Itoa(allowed)), 0))
	files := memfs.Files{"work/letters/note.txt": []byte("before")}
	for i := range 2 * allowed {
		files[fmt.Sprintf(".a/%d/x", i)], files[fmt.Sprintf("a/b/c/%d/x", i)] = nil, nil
	}
	must(os.CopyFS(b.home, files))
	s := b.start(t.Context(), b.options("cat work/letters/note.txt; exec sleep 600"))
	b.eventually("the document was kept", func() bool {
		s.keepNamedIn("note.txt")
		return len(testenv.Must(s.tree.Snapshot(t.Context(), false, nil)).Late) > 0
	})
	other := testenv.Must(syscall.InotifyInit())
	defer syscall.Close(other)
	for i := range allowed / 2 {
		if _, err := syscall.InotifyAddWatch(other, fmt.Sprintf("%s/.a/%d", b.home, i), syscall.IN_MODIFY); err != nil {
			t.Fatalf("another program's watch %d: %v", i, err)
		}
	}
}
