package bench

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"rea/internal/testkit/testenv"
)

const (
	homeFiles  = 100_000
	homeRounds = 5
	homeIdle   = 10 * time.Second
)

// BenchmarkHome captures on a home of 100,000 files, and again once that has grown to a million, about 3.5 GB.
func BenchmarkHome(b *testing.B) {
	h := newLargeHome(b)
	fillHome(h.dir, 0, homeFiles)
	one := h.measure()
	b.Run("yardsticks", func(b *testing.B) {
		find, restic := h.find(), h.restic(false)
		keepCached, keepCachedMB := h.keep(true)
		resticCached := h.restic(true)
		b.ReportMetric(find*1000, "find-ms")
		b.ReportMetric(one.start/find, "start/find")
		b.ReportMetric(one.checkpoint/find, "checkpoint/find")
		b.ReportMetric(restic, "restic-s")
		b.ReportMetric(one.keep/restic, "keep/restic")
		b.ReportMetric(resticCached, "restic-cached-s")
		b.ReportMetric(keepCached/resticCached, "keep/restic-cached")
		b.ReportMetric(max(one.keepMB, keepCachedMB), "keep-MB")
		b.ReportMetric(one.idlePercent, "idle-%core")
		b.ReportMetric(0, "ns/op")
	})
	b.Run("tenfold", func(b *testing.B) {
		fillHome(h.dir, homeFiles, 10*homeFiles)
		find, ten := h.find(), h.measure()
		b.ReportMetric(ten.start/find, "start/find")
		b.ReportMetric(ten.start/one.start, "start-x")
		b.ReportMetric(ten.checkpoint/one.checkpoint, "checkpoint-x")
		b.ReportMetric(ten.keep/one.keep, "keep-x")
		b.ReportMetric(ten.watchMB/one.watchMB, "watch-MB-x")
		b.ReportMetric(ten.keepMB/one.keepMB, "keep-MB-x")
		b.ReportMetric(ten.idlePercent, "idle-%core")
		b.ReportMetric(0, "ns/op")
	})
}

type largeHome struct {
	*testing.B
	desktop *bareDesktop
	// work holds the home, the launcher and all that is written.
	work, dir, launcher string
}

func newLargeHome(b *testing.B) *largeHome {
	work := b.TempDir()
	// Nothing is removed before the end: ext4 is slow to make files where it has just removed some.
	b.Cleanup(func() { eachFile(work, os.Remove) })
	h := &largeHome{B: b, desktop: startBareDesktop(b), work: work, dir: work + "/home", launcher: work + "/launcher"}
	testenv.Must(0, os.WriteFile(h.launcher, []byte("#!/bin/sh\n: >\"$0.launched\"\nexec \"$@\"\n"), 0o755))
	h.desktop.env = append(h.desktop.env, "HOME="+h.dir, "RESTIC_PASSWORD=bench")
	return h
}

func (h *largeHome) newFolder() string { return testenv.Must(os.MkdirTemp(h.work, "out-")) }

func medianSeconds(rounds int, once func() time.Duration) float64 {
	var times []time.Duration
	for range rounds {
		times = append(times, once())
	}
	return middle(times) / 1000
}

func (h *largeHome) find() float64 {
	return medianSeconds(homeRounds, func() time.Duration {
		return timed(func() { testenv.Must(0, h.desktop.command(h.B, []string{"find", h.dir, "-printf", `%s %T@\n`}).Run()) })
	})
}

func (h *largeHome) restic(cached bool) float64 {
	restic := []string{"restic", "--no-cache", "--repo", h.newFolder()}
	h.desktop.run(h.B, append(restic, "init")...)
	setCached(h.dir, cached)
	return timed(func() { h.desktop.run(h.B, append(restic, "backup", "--quiet", h.dir)...) }).Seconds()
}

// homeCost holds seconds, peak resident megabytes, and a share of one core.
type homeCost struct{ start, checkpoint, keep, watchMB, keepMB, idlePercent float64 }

func (h *largeHome) measure() (cost homeCost) {
	launched := h.launcher + ".launched"
	cost.start = medianSeconds(homeRounds, func() time.Duration {
		_ = os.Remove(launched)
		s := h.capture()
		s.await("checkpoint")
		for testenv.Must(filepath.Glob(launched)) == nil {
			time.Sleep(10 * time.Millisecond)
		}
		_, _ = s.cmd.Process.Kill(), s.cmd.Wait() // A stop would walk the home twice more.
		return testenv.Must(os.Stat(launched)).ModTime().Sub(s.began)
	})

	s := h.capture("--argument", testenv.Program(h, "abiword"))
	s.await("window_open")
	time.Sleep(time.Second) // The application is still finishing its start.
	before := s.cpu()
	time.Sleep(homeIdle)
	cost.idlePercent = 100 * (s.cpu() - before).Seconds() / homeIdle.Seconds()
	cost.checkpoint = medianSeconds(homeRounds, func() time.Duration {
		testenv.Must(0, os.WriteFile(h.dir+"/project-0/part-0/file-0.txt", []byte(time.Now().String()), 0o644))
		return timed(func() {
			fmt.Fprintln(s.stdin, "checkpoint")
			s.await("checkpoint")
		})
	})
	cost.watchMB = s.stop()
	cost.keep, cost.keepMB = h.keep(false)
	return cost
}

// keep times a capture of the whole home, until its baseline is on disk.
func (h *largeHome) keep(cached bool) (seconds, peakMB float64) {
	setCached(h.dir, cached)
	s := h.capture("--argument", testenv.Program(h, "abiword"), "--state-path", h.dir)
	s.await("checkpoint")
	seconds = time.Since(s.began).Seconds()
	s.await("window_open")
	return seconds, s.stop()
}

type runningCapture struct {
	cmd      *exec.Cmd
	began    time.Time
	stdin    io.WriteCloser
	progress *bufio.Scanner
}

func (h *largeHome) capture(flags ...string) *runningCapture {
	cmd := h.desktop.command(h.B, append([]string{reaBinary(), "capture", "--json", "--executable", h.launcher, "--output", h.newFolder()}, flags...))
	s := &runningCapture{cmd, time.Now(), testenv.Must(cmd.StdinPipe()), bufio.NewScanner(testenv.Must(cmd.StderrPipe()))}
	testenv.Must(0, cmd.Start())
	return s
}

func (s *runningCapture) await(kind string) {
	for s.progress.Scan() {
		if line := s.progress.Text(); strings.Contains(line, "--max-") {
			panic("the capture left files out: " + line)
		} else if strings.Contains(line, `"kind":"`+kind+`"`) {
			return
		}
	}
	panic("the capture ended before its " + kind)
}

// cpu adds up the time that rea's threads have run.
func (s *runningCapture) cpu() (total time.Duration) {
	for _, file := range testenv.Must(filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", s.cmd.Process.Pid))) {
		total += time.Duration(testenv.Must(strconv.ParseInt(strings.Fields(string(testenv.Must(os.ReadFile(file))))[0], 10, 64)))
	}
	return total
}

func (s *runningCapture) stop() (peakMB float64) {
	testenv.Must(0, s.stdin.Close())
	return testenv.Must(waitWithPeak(s.cmd))
}
