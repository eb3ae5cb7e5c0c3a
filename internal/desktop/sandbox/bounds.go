package sandbox

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/dustin/go-humanize"
)

// Bounds limit what a launched application may take, in bytes. Zero is no limit.
//
// They are kept by looking, several times a second, since a cgroup needs root or a service manager's help.
type Bounds struct {
	// Memory covers every process in the sandbox, and its temporary folders, which lie in memory.
	Memory int64
	// Disk covers the home.
	Disk int64
}

// keepBounds ends the application once it is past a bound. It watches until ctx ends.
func (p *Process) keepBounds(ctx context.Context) {
	const interval = 200 * time.Millisecond
	s, bounds := p.sandbox, p.sandbox.options.Bounds
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	var nextWalk time.Time
	for past := ""; ; {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		if bounds.Memory > 0 && s.memoryPast(bounds.Memory) {
			past = humanize.IBytes(uint64(bounds.Memory)) + " of memory"
		}
		if start := time.Now(); bounds.Disk > 0 && start.After(nextWalk) {
			if diskPast(s.Home(), bounds.Disk) {
				past = humanize.IBytes(uint64(bounds.Disk)) + " of disk"
			}
			// A home of many files is walked less often, so that this takes a hundredth of a processor.
			nextWalk = start.Add(min(100*time.Since(start), 5*time.Second))
		}
		if past != "" {
			p.overrun.Store(new(fmt.Sprintf("was ended, since the computer took over %s", past)))
			s.endApplications(ctx)
			return
		}
	}
}

// endApplications kills all but the desktop, unless a Clear has ended ctx and so begun another episode.
func (s *Sandbox) endApplications(ctx context.Context) {
	s.clearing.Lock()
	defer s.clearing.Unlock()
	if ctx.Err() == nil {
		_ = s.await(message{Do: doKill}) // It fails only if the sandbox has stopped.
	}
}

func (s *Sandbox) memoryPast(limit int64) bool {
	for _, dir := range s.scratch {
		var usage syscall.Statfs_t
		if syscall.Statfs(descriptorPath(dir), &usage) == nil {
			limit -= int64(usage.Blocks-usage.Bfree) * int64(usage.Bsize) //nolint:unconvert // Its type differs between architectures.
		}
	}
	// Resident sizes are cheap to read, but count a shared page once for each process.
	inside := procfs(descriptorPath(s.procfs))
	return inside.total(procfs.resident) > limit && inside.total(procfs.proportional) > limit
}

func (p procfs) total(size func(procfs, int) int64) (sum int64) {
	for _, pid := range p.pids() {
		sum += size(p, pid)
	}
	return sum
}

func (p procfs) resident(pid int) int64 { return p.kilobytes(pid, "status", "VmRSS") }

func (p procfs) proportional(pid int) int64 {
	if size := p.kilobytes(pid, "smaps_rollup", "Pss"); size > 0 {
		return size
	}
	return p.resident(pid) // A process may keep its maps from us.
}

// kilobytes reads a line such as "Pss:  120 kB", in bytes. It is zero for a process that has gone.
func (p procfs) kilobytes(pid int, file, field string) int64 {
	text, _ := os.ReadFile(p.path(pid, file))
	_, rest, _ := strings.Cut(string(text), "\n"+field+":")
	number, _, _ := strings.Cut(strings.TrimSpace(rest), " ")
	size, _ := strconv.ParseInt(number, 10, 64)
	return size << 10
}

// diskPast counts even an empty file as a block, since a disk also runs out of files.
func diskPast(dir string, limit int64) bool {
	const sector, block = 512, 4096
	root, err := os.OpenRoot(dir)
	if err != nil {
		return false
	}
	defer root.Close()
	_ = fs.WalkDir(root.FS(), ".", func(_ string, entry fs.DirEntry, err error) error {
		if err == nil {
			if info, err := entry.Info(); err == nil {
				limit -= max(block, info.Sys().(*syscall.Stat_t).Blocks*sector)
			}
		}
		if limit < 0 {
			return fs.SkipAll
		}
		return nil // Files come and go while the application runs.
	})
	return limit < 0
}
