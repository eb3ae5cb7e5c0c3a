package sandbox

import (
	"os"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"rea/internal/desktop/x11"
)

// procfs is the path of a /proc file system, or of one process's task folder.
type procfs string

const ownProcfs procfs = "/proc"

func (p procfs) pids() []int {
	entries, _ := os.ReadDir(string(p)) // A process that has gone has no threads.
	var pids []int
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil {
			pids = append(pids, pid)
		}
	}
	return pids
}

func (p procfs) path(pid int, name string) string {
	return string(p) + "/" + strconv.Itoa(pid) + "/" + name
}

type processStat struct {
	state  string
	parent int
}

// stat is zero for a process that has gone.
func (p procfs) stat(pid int) processStat {
	line := readStart(p.path(pid, "stat"))
	// The name is in brackets, and may itself hold brackets and spaces.
	end := strings.LastIndexByte(line, ')')
	fields := strings.SplitN(line[end+1:], " ", 4)
	if end < 0 || len(fields) < 4 {
		return processStat{}
	}
	parent, _ := strconv.Atoi(fields[2])
	return processStat{state: fields[1], parent: parent}
}

// readStart returns the first fields of a file in /proc. Every thread's is read every few milliseconds
// while an application is waited for, and os.ReadFile makes three times as many system calls.
func readStart(name string) string {
	fd, err := unix.Open(name, unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return ""
	}
	defer unix.Close(fd)
	var start [128]byte
	n, _ := unix.Read(fd, start[:])
	return string(start[:max(n, 0)])
}

// descendants lists parents before their children.
func (p procfs) descendants(root int) []int {
	children := map[int][]int{}
	for _, pid := range p.pids() {
		parent := p.stat(pid).parent
		children[parent] = append(children[parent], pid)
	}
	tree := children[root]
	for i := 0; i < len(tree); i++ {
		tree = append(tree, children[tree[i]]...)
	}
	return tree
}

// innerPid is a process's number in the namespace that is depth levels below this file system's.
func (p procfs) innerPid(pid, depth int) int {
	status, _ := os.ReadFile(p.path(pid, "status"))
	_, rest, _ := strings.Cut(string(status), "\nNSpid:")
	line, _, _ := strings.Cut(rest, "\n")
	numbers := strings.Fields(line)
	if depth >= len(numbers) {
		return 0
	}
	inner, _ := strconv.Atoi(numbers[depth])
	return inner
}

// TreeBusy is [Sandbox.Busy] for the descendants of a process, such as a container's desktop.
func TreeBusy(pid int) bool {
	return slices.ContainsFunc(ownProcfs.descendants(pid), ownProcfs.running)
}

// BusyBehind returns [Sandbox.Busy] for the sandbox that has this display, be it another process's.
// It returns nil for any other display.
func BusyBehind(display string) func() bool {
	_, number, _, err := x11.ParseDisplay(display)
	if err != nil {
		return nil
	}
	socket, err := unix.Socket(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil
	}
	defer unix.Close(socket)
	if unix.Connect(socket, &unix.SockaddrUnix{Name: x11.SocketPath(number)}) != nil {
		return nil
	}
	server, err := unix.GetsockoptUcred(socket, unix.SOL_SOCKET, unix.SO_PEERCRED)
	if err != nil {
		return nil
	}
	root := ownProcfs.path(int(server.Pid), "root")
	if _, err := os.Lstat(root + selfPath); err != nil {
		return nil
	}
	return func() bool { return anyRunning(procfs(root + string(ownProcfs))) }
}

// anyRunning reports whether any thread is runnable or in disk wait.
func anyRunning(p procfs) bool { return slices.ContainsFunc(p.pids(), p.running) }

func (p procfs) running(pid int) bool {
	threads := procfs(p.path(pid, "task"))
	return slices.ContainsFunc(threads.pids(), func(thread int) bool {
		state := threads.stat(thread).state
		return state == "R" || state == "D"
	})
}
