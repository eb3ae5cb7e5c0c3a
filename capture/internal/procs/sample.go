package procs

import (
	"os"
	"strconv"
	"strings"
)

// stat is the part of /proc/PID/stat that we use. It is zero for a process that has gone.
type stat struct {
	line                               string
	state                              byte
	parent, session, terminal, threads int
	start, size                        string
	// loaded is false in the middle of an exec, which sets the code's address after the environment's.
	loaded          bool
	environmentSize int
}

func readStat(pid int) stat {
	data, _ := os.ReadFile(path(pid, "stat"))
	line := string(data)
	// The name before the fields may itself hold brackets and spaces.
	fields := strings.Fields(line[strings.LastIndexByte(line, ')')+1:])
	if len(fields) < 49 {
		return stat{}
	}
	number := func(i int) int {
		n, _ := strconv.Atoi(fields[i])
		return n
	}
	return stat{
		line: line, state: fields[0][0], parent: number(1), session: number(3), terminal: number(4), threads: number(17),
		start: fields[19], size: fields[20], loaded: fields[23] != "0", environmentSize: number(48) - number(47),
	}
}

// Process is a process as it was when it was sampled.
type Process struct {
	PID, Parent int
	Executable  string
	Argv        []string
	// InTerminal is set if it has a controlling terminal.
	InTerminal bool
	Files      []File
}

// File is a file that a process holds open or has mapped.
type File struct {
	Path     string
	Writable bool
	// Mapped is set for a mapping through which the file can be changed.
	Mapped bool
}

// Sampler reads processes, and costs next to nothing while they sleep. The zero value is ready.
type Sampler struct{ last map[int]stat }

// Sample returns those of the processes that have been at work since the last call, or all of them.
func (s *Sampler) Sample(pids []int, all bool) []Process {
	var sampled []Process
	seen := make(map[int]stat, len(pids))
	for _, pid := range pids {
		now, before := readStat(pid), s.last[pid]
		seen[pid] = now
		if now.line == "" || now.line == before.line && !all {
			continue
		}
		p := Identify(pid)
		p.Parent, p.InTerminal, p.Files = now.parent, now.terminal != 0, openFiles(pid)
		if all || now.size != before.size {
			p.Files = append(p.Files, mappedFiles(pid)...)
		}
		sampled = append(sampled, p)
	}
	s.last = seen
	return sampled
}

// Identify returns a process's executable and arguments.
func Identify(pid int) Process {
	executable, _ := os.Readlink(path(pid, "exe"))
	argv, _ := os.ReadFile(path(pid, "cmdline"))
	return Process{PID: pid, Executable: executable, Argv: strings.Split(strings.TrimRight(string(argv), "\x00"), "\x00")}
}

// Beside reports whether two processes are in the same namespace of process ids.
func Beside(pid, neighbour int) bool {
	own, err := os.Readlink(path(pid, "ns/pid"))
	other, _ := os.Readlink(path(neighbour, "ns/pid"))
	return err == nil && own == other
}

// Outer returns our id for the process that has the id inner in a neighbour's namespace, or 0.
func Outer(inner, neighbour int) int {
	for _, pid := range numbersIn("/proc") {
		if Beside(pid, neighbour) {
			status, _ := os.ReadFile(path(pid, "status"))
			_, rest, _ := strings.Cut(string(status), "\nNSpid:")
			if line, _, _ := strings.Cut(rest, "\n"); strings.HasSuffix(line, "\t"+strconv.Itoa(inner)) {
				return pid
			}
		}
	}
	return 0
}

func isFile(target string) bool {
	return strings.HasPrefix(target, "/") && !strings.HasSuffix(target, " (deleted)")
}

func openFiles(pid int) []File {
	var files []File
	for _, fd := range numbersIn(path(pid, "fd")) {
		link := path(pid, "fd/"+strconv.Itoa(fd))
		if target, _ := os.Readlink(link); isFile(target) {
			// The link's own mode shows how the file was opened.
			info, err := os.Lstat(link)
			files = append(files, File{Path: target, Writable: err == nil && info.Mode()&0o200 != 0})
		}
	}
	return files
}

func mappedFiles(pid int) []File {
	maps, _ := os.ReadFile(path(pid, "maps"))
	var files []File
	for line := range strings.Lines(string(maps)) {
		// "ADDRESSES rw-s OFFSET DEVICE INODE   PATH"
		mode, start := strings.IndexByte(line, ' ')+1, strings.IndexByte(line, '/')
		if start < mode+4 {
			continue
		}
		shared := line[mode+1] == 'w' && line[mode+3] == 's'
		file := File{strings.TrimSuffix(line[start:], "\n"), shared, shared}
		if isFile(file.Path) && (len(files) == 0 || files[len(files)-1] != file) {
			files = append(files, file)
		}
	}
	return files
}
