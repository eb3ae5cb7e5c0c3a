package bench

import (
	"bufio"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"rea/internal/testenv"
)

const (
	homeFiles  = 100_000
	homeRounds = 5
	homeIdle   = 10 * time.Second
)

// BenchmarkHome captures on a home of 100,000 files.
func BenchmarkHome(b *testing.B) {
	h := newLargeHome(b, homeFiles)
	cost, find, restic := h.measure(), h.find(), h.restic()
	b.ReportMetric(find*1000, "find-ms")
	b.ReportMetric(cost.start/find, "start/find")
	b.ReportMetric(cost.checkpoint/find, "checkpoint/find")
	b.ReportMetric(restic, "restic-s")
	b.ReportMetric(cost.keep/restic, "keep/restic")
	b.ReportMetric(cost.keepMB, "keep-MB")
	b.ReportMetric(cost.idlePercent, "idle-%core")
	b.ReportMetric(0, "ns/op")
}

// BenchmarkHomeTenfold compares a home of a million files, about 3.5 GB, with that one.
func BenchmarkHomeTenfold(b *testing.B) {
	one, ten := newLargeHome(b, homeFiles).measure(), newLargeHome(b, 10*homeFiles).measure()
	b.ReportMetric(ten.start/one.start, "start-x")
	b.ReportMetric(ten.checkpoint/one.checkpoint, "checkpoint-x")
	b.ReportMetric(ten.keep/one.keep, "keep-x")
	b.ReportMetric(ten.watchMB/one.watchMB, "watch-MB-x")
	b.ReportMetric(ten.keepMB/one.keepMB, "keep-MB-x")
	b.ReportMetric(ten.idlePercent, "idle-%core")
	b.ReportMetric(0, "ns/op")
}

type largeHome struct {
	*testing.B
	desktop       *bareDesktop
	dir, launcher string
}

// newLargeHome makes distinct text files of 3.5 kB on average, 20 to a folder.
func newLargeHome(b *testing.B, files int) *largeHome {
	h := &largeHome{B: b, desktop: startBareDesktop(b), dir: b.TempDir(), launcher: filepath.Join(b.TempDir(), "launcher")}
	random := rand.New(rand.NewPCG(1, 1))
	var text []byte
	for len(text) < 1<<20 {
		text = append(strconv.AppendInt(text, random.Int64N(1<<(5+random.IntN(20))), 36), ' ')
	}
	for i := range files {
		folder := filepath.Join(h.dir, fmt.Sprintf("project-%d/part-%d", i/1000, i/20%50))
		if i%20 == 0 {
			testenv.Must(0, os.MkdirAll(folder, 0o755))
		}
		from, size := random.IntN(len(text)/2), min(int(random.ExpFloat64()*3500), len(text)/2)
		testenv.Must(0, os.WriteFile(fmt.Sprintf("%s/file-%d.txt", folder, i), fmt.Appendf(nil, "%d %s", i, text[from:from+size]), 0o644))
	}
	script := "#!/bin/sh\n: >\"$0.launched\"\nexec " + testenv.Program(b, "abiword") + "\n"
	testenv.Must(0, os.WriteFile(h.launcher, []byte(script), 0o755))
	h.desktop.env = append(h.desktop.env, "HOME="+h.dir, "RESTIC_PASSWORD=bench")
	syscall.Sync()
	return h
}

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

func (h *largeHome) restic() float64 {
	restic := []string{"restic", "--no-cache", "--repo", h.TempDir()}
	h.desktop.run(h.B, append(restic, "init")...)
	return timed(func() { h.desktop.run(h.B, append(restic, "backup", "--quiet", h.dir)...) }).Seconds()
}

// homeCost holds seconds, peak resident megabytes, and a share of one core.
type homeCost struct{ start, checkpoint, keep, watchMB, keepMB, idlePercent float64 }

func (h *largeHome) measure() (cost homeCost) {
	cost.start = medianSeconds(homeRounds, func() time.Duration {
		s := h.capture()
		defer s.stop()
		s.await("window_open")
		return testenv.Must(os.Stat(h.launcher + ".launched")).ModTime().Sub(s.began)
	})

	s := h.capture()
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

	s = h.capture("--state-path", h.dir)
	s.await("checkpoint")
	cost.keep = time.Since(s.began).Seconds()
	cost.keepMB = s.stop()
	return cost
}

type runningCapture struct {
	cmd      *exec.Cmd
	began    time.Time
	stdin    io.WriteCloser
	progress *bufio.Scanner
}

func (h *largeHome) capture(flags ...string) *runningCapture {
	cmd := h.desktop.command(h.B, append([]string{
		reaBinary(), "capture", "--json", "--executable", h.launcher, "--output", h.TempDir(),
		"--max-entries=2000000", "--max-content-bytes=10000000000",
	}, flags...))
	s := &runningCapture{cmd, time.Now(), testenv.Must(cmd.StdinPipe()), bufio.NewScanner(testenv.Must(cmd.StderrPipe()))}
	testenv.Must(0, cmd.Start())
	return s
}

func (s *runningCapture) await(kind string) {
	for s.progress.Scan() {
		if strings.Contains(s.progress.Text(), `"kind":"`+kind+`"`) {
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
	for s.progress.Scan() {
	}
	testenv.Must(0, s.cmd.Wait())
	return float64(s.cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1024
}
