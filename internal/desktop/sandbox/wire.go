package sandbox

import (
	"encoding/json"
	"io"
	"net"
	"os"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

// The jobs that the first process takes.
const (
	doKeeper = "keeper" // files: the keeper's socket
	doDaemon = "daemon" // files: stdin, stdout and stderr
	doKill   = "kill"   // files: a pipe, closed when the job is done
	doClear  = "clear"  // files: likewise
)

// doLaunch is the job that a keeper takes. The first time, its files are stdin, stdout and stderr.
const doLaunch = "launch"

// message is all that crosses the sandbox's wall, one to a packet.
type message struct {
	// Inward.
	Do     string         `json:",omitempty"`
	Argv   [][]byte       `json:",omitempty"` // bytes, as a file's name need not be UTF-8
	Env    []string       `json:",omitempty"`
	Signal syscall.Signal `json:",omitempty"`
	// Outward.
	Error string `json:",omitempty"`
	Exit  *int   `json:",omitempty"`
	Ended string `json:",omitempty"` // a daemon's program
}

func job(do string, argv, env []string) message {
	m := message{Do: do, Env: env}
	for _, arg := range argv {
		m.Argv = append(m.Argv, []byte(arg))
	}
	return m
}

func (m message) argv() []string {
	argv := make([]string, len(m.Argv))
	for i, arg := range m.Argv {
		argv[i] = string(arg)
	}
	return argv
}

func socketPair() (ours *net.UnixConn, theirs *os.File, err error) {
	fds, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_SEQPACKET|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, nil, os.NewSyscallError("socketpair", err)
	}
	theirs = os.NewFile(uintptr(fds[1]), "socket")
	// The kernel then adds each sender's pid, in our numbering.
	_ = unix.SetsockoptInt(fds[0], unix.SOL_SOCKET, unix.SO_PASSCRED, 1)
	if ours, err = adopt(fds[0]); err != nil {
		closeAll(theirs)
		return nil, nil, err
	}
	return ours, theirs, nil
}

// adopt takes over a socket's descriptor.
func adopt(fd int) (*net.UnixConn, error) {
	file := os.NewFile(uintptr(fd), "socket")
	defer closeAll(file)
	conn, err := net.FileConn(file)
	if err != nil {
		return nil, err
	}
	local, ok := conn.(*net.UnixConn)
	if !ok {
		return nil, unix.ENOTSOCK
	}
	return local, nil
}

func send(conn *net.UnixConn, m message, files ...*os.File) error {
	body, err := json.Marshal(m)
	if err != nil {
		return err
	}
	var rights []byte
	if len(files) > 0 {
		fds := make([]int, len(files))
		for i, file := range files {
			fds[i] = int(file.Fd())
		}
		rights = unix.UnixRights(fds...)
	}
	_, _, err = conn.WriteMsgUnix(body, rights, nil)
	return err
}

func receive(conn *net.UnixConn, m *message) (files []*os.File, sender int, err error) {
	body, extra := make([]byte, 256<<10), make([]byte, 256)
	n, extraLen, _, _, err := conn.ReadMsgUnix(body, extra)
	if err != nil {
		return nil, 0, err
	}
	if n == 0 {
		return nil, 0, io.EOF
	}
	controls, err := unix.ParseSocketControlMessage(extra[:extraLen])
	if err != nil {
		return nil, 0, err
	}
	for _, control := range controls {
		if credentials, err := unix.ParseUnixCredentials(&control); err == nil {
			sender = int(credentials.Pid)
		}
		fds, _ := unix.ParseUnixRights(&control)
		for _, fd := range fds {
			files = append(files, os.NewFile(uintptr(fd), "passed"))
		}
	}
	return files, sender, json.Unmarshal(body[:n], m)
}

func closeAll(files ...*os.File) {
	for _, file := range files {
		_ = file.Close() // Pipes, sockets and nil: there is no write to lose.
	}
}

// descriptorPath names an open file, whatever mount it is on and however long its real path.
func descriptorPath(file *os.File) string {
	return "/proc/self/fd/" + strconv.Itoa(int(file.Fd()))
}
