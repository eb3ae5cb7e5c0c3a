// Package procs follows an application's processes through /proc, and the files that they hold.
package procs

import (
	"bytes"
	"crypto/rand"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"sync"
	"syscall"
	"time"
)

const markName = "REA_CAPTURE="

// Family is a launched program and all that descends from it, also past a parent that exits.
//
// A process belongs if its parent does, if it is in the launch's session, or
// if it has inherited a mark in its environment. Becoming a subreaper would be
// surer, but would change the whole of the program that imports us.
type Family struct {
	root   int
	mark   []byte
	exited chan struct{}
	state  *os.ProcessState

	mu sync.Mutex
	// members holds each one's start time, which tells it from a later process with the same id.
	members   map[int]string
	strangers map[int]bool
}

// Launch starts cmd in a session of its own, where a Ctrl-C meant for us does not reach it.
func Launch(cmd *exec.Cmd) (*Family, error) {
	mark := markName + rand.Text()
	cmd.Env = append(cmd.Environ(), mark)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	root := cmd.Process.Pid
	f := &Family{root: root, mark: []byte(mark), exited: make(chan struct{}), members: map[int]string{root: readStat(root).start}}
	go func() {
		_ = cmd.Wait() // The state says how it ended.
		f.state = cmd.ProcessState
		close(f.exited)
	}()
	return f, nil
}

// Root is the launched process.
func (f *Family) Root() int { return f.root }

// Status is how the launched process ended, if it has.
func (f *Family) Status() (syscall.WaitStatus, bool) {
	select {
	case <-f.exited:
		status, ok := f.state.Sys().(syscall.WaitStatus)
		return status, ok
	default:
		return 0, false
	}
}

// Pids returns the living members, in order.
func (f *Family) Pids() []int {
	f.mu.Lock()
	defer f.mu.Unlock()
	pids, _ := f.refresh()
	// A launcher can fork and exit while /proc is being listed, so that neither it nor its child is seen.
	// So finding none takes a second look, and more while a process cannot be judged.
	for unsure, deadline := true, time.Now().Add(time.Second); len(pids) == 0 && unsure; {
		pids, unsure = f.refresh()
		unsure = unsure && time.Now().Before(deadline)
	}
	return pids
}

// refresh also reports whether it left a process unjudged, to be asked again.
func (f *Family) refresh() (living []int, unsure bool) {
	members, strangers := map[int]string{}, make(map[int]bool, len(f.strangers))
	for _, pid := range numbersIn("/proc") {
		if f.strangers[pid] {
			strangers[pid] = true
			continue
		}
		st := readStat(pid)
		if st.start == "" || st.state == 'Z' && st.threads <= 1 {
			continue
		}
		belongs, sure := f.members[pid] == st.start || st.session == f.root || members[st.parent]+f.members[st.parent] != "", true
		if !belongs {
			belongs, sure = isMarked(pid, st, f.mark)
		}
		switch {
		case belongs:
			members[pid], living = st.start, append(living, pid)
		case sure:
			strangers[pid] = true
		default:
			unsure = true
		}
	}
	f.members, f.strangers = members, strangers
	return living, unsure
}

// IsCaptured reports whether a process bears the mark of any launch, such as another capture's.
func IsCaptured(pid int) bool {
	marked, _ := isMarked(pid, stat{}, []byte(markName))
	return marked
}

// isMarked looks for a mark in the environment of a process whose stat has just been read.
// An exec empties what /proc shows of it for a while, or cuts a read short, and then a "no" is not sure.
func isMarked(pid int, st stat, mark []byte) (marked, sure bool) {
	environment, err := os.ReadFile(path(pid, "environ"))
	neverShown := err != nil || st.size == "0" // Another user's process, or one of the kernel's.
	return bytes.Contains(environment, mark), neverShown || st.loaded && len(environment) == st.environmentSize
}

// Signal signals every member.
func (f *Family) Signal(signal syscall.Signal) {
	for _, pid := range f.Pids() {
		_ = syscall.Kill(pid, signal) // It may have gone since.
	}
}

// Busy reports whether a member is computing or waiting for the disk.
func (f *Family) Busy() bool {
	return slices.ContainsFunc(f.Pids(), func(pid int) bool {
		state := readStat(pid).state
		return state == 'R' || state == 'D'
	})
}

func path(pid int, name string) string { return "/proc/" + strconv.Itoa(pid) + "/" + name }

// numbersIn lists the names in a folder that are numbers, in order.
func numbersIn(folder string) []int {
	dir, err := os.Open(folder)
	if err != nil {
		return nil
	}
	defer dir.Close()
	names, _ := dir.Readdirnames(-1)
	numbers := make([]int, 0, len(names))
	for _, name := range names {
		if name[0] < '0' || name[0] > '9' {
			continue
		}
		if n, err := strconv.Atoi(name); err == nil {
			numbers = append(numbers, n)
		}
	}
	slices.Sort(numbers)
	return numbers
}
