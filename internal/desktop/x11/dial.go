package x11

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/jezek/xgb"
	"golang.org/x/sys/unix"

	"rea/internal/fault"
)

const (
	cookieScheme = "MIT-MAGIC-COOKIE-1"
	firstTCPPort = 6000
	dialLimit    = 10 * time.Second
)

var displayName = regexp.MustCompile(`^(.*):(\d{1,5})(?:\.(\d{1,3}))?$`)

// SocketPath is where the local X server of a display number listens.
func SocketPath(number int) string {
	return "/tmp/.X11-unix/X" + strconv.Itoa(number)
}

// ParseDisplay splits a name such as "host:10.0". The host of a local display is empty.
func ParseDisplay(display string) (host string, number, screen int, err error) {
	parts := displayName.FindStringSubmatch(display)
	if parts == nil {
		return "", 0, 0, errors.New("a display's name looks like :0")
	}
	number, _ = strconv.Atoi(parts[2])
	screen, _ = strconv.Atoi(parts[3])
	if parts[1] != "unix" {
		host = parts[1]
	}
	return host, number, screen, nil
}

// socket is the stream under a Conn. It adds two things that xgb lacks:
// a greeting of our own, and file descriptors.
type socket struct {
	net.Conn
	screen   int
	greeting []byte
	file     atomic.Pointer[os.File] // travels with the next write
}

func (s *socket) Write(p []byte) (int, error) {
	if greeting := s.greeting; greeting != nil {
		s.greeting = nil
		_, err := s.Conn.Write(greeting)
		return len(p), err
	}
	local, isLocal := s.Conn.(*net.UnixConn)
	if file := s.file.Swap(nil); file != nil && isLocal {
		n, _, err := local.WriteMsgUnix(p, unix.UnixRights(int(file.Fd())), nil)
		return n, err
	}
	return s.Conn.Write(p)
}

func dial(display string) (*socket, error) {
	host, number, screen, err := ParseDisplay(display)
	if err != nil {
		return nil, unreachable(display, err)
	}
	var conn net.Conn
	if host != "" {
		conn, err = net.DialTimeout("tcp", net.JoinHostPort(host, strconv.Itoa(firstTCPPort+number)), dialLimit)
	} else if conn, err = net.Dial("unix", SocketPath(number)); err != nil {
		if abstract, abstractErr := net.Dial("unix", "@"+SocketPath(number)); abstractErr == nil {
			conn, err = abstract, nil
		}
	}
	if err != nil {
		return nil, unreachable(display, err)
	}
	return &socket{Conn: conn, screen: screen, greeting: greeting(findCookie(readAuthority(), host, number))}, nil
}

// OpenStream connects to a display and returns the bare little-endian protocol stream, past its greeting.
// It is for requests with many replies, which xgb cannot read.
func OpenStream(display string) (net.Conn, error) {
	sock, err := dial(display)
	if err != nil {
		return nil, err
	}
	if err := greet(sock.Conn, sock.greeting); err != nil {
		_ = sock.Close()
		return nil, unreachable(display, err)
	}
	return sock.Conn, nil
}

func greet(conn net.Conn, greeting []byte) error {
	if _, err := conn.Write(greeting); err != nil {
		return err
	}
	head := make([]byte, 8)
	if _, err := io.ReadFull(conn, head); err != nil {
		return err
	}
	if head[0] != 1 {
		return errors.New("the server refused the connection")
	}
	_, err := io.CopyN(io.Discard, conn, 4*int64(xgb.Get16(head[6:])))
	return err
}

func unreachable(display string, err error) error {
	return fault.Unavailable("cannot open the X display %q: %s", display, strings.TrimSpace(err.Error())).
		WithHint("check DISPLAY and XAUTHORITY; `rea capture --private --drive CMD` needs no display")
}

func greeting(cookie []byte) []byte {
	scheme := cookieScheme
	if cookie == nil {
		scheme = ""
	}
	const head = 12
	buf := make([]byte, head+xgb.Pad(len(scheme))+xgb.Pad(len(cookie)))
	buf[0] = 'l'
	xgb.Put16(buf[2:], 11)
	xgb.Put16(buf[6:], uint16(len(scheme)))
	xgb.Put16(buf[8:], uint16(len(cookie)))
	copy(buf[head:], scheme)
	copy(buf[head+xgb.Pad(len(scheme)):], cookie)
	return buf
}

func readAuthority() []byte {
	name := os.Getenv("XAUTHORITY")
	if name == "" {
		name = filepath.Join(os.Getenv("HOME"), ".Xauthority")
	}
	data, _ := os.ReadFile(name) // A server may well need no cookie.
	return data
}

// findCookie returns an Xauthority file's cookie for a display, or nil.
func findCookie(authority []byte, host string, number int) []byte {
	const familyLocal, familyWild = 256, 0xffff
	self, _ := os.Hostname()
	remote := host != "" && host != "localhost" && host != self
	var fallback []byte
	for len(authority) >= 2 {
		family := binary.BigEndian.Uint16(authority)
		authority = authority[2:]
		var fields [4][]byte
		for i := range fields {
			if len(authority) < 2 || len(authority) < 2+int(binary.BigEndian.Uint16(authority)) {
				return fallback
			}
			end := 2 + int(binary.BigEndian.Uint16(authority))
			fields[i], authority = authority[2:end], authority[end:]
		}
		address, display, scheme, cookie := fields[0], string(fields[1]), string(fields[2]), fields[3]
		switch {
		case scheme != cookieScheme || display != "" && display != strconv.Itoa(number):
		case family == familyWild, remote && isAddressOf(host, address):
			return cookie
		case family == familyLocal && !remote && string(address) == self:
			return cookie
		case family == familyLocal && !remote:
			fallback = cookie // The machine may have been renamed since login.
		}
	}
	return fallback
}

func isAddressOf(host string, address []byte) bool {
	ips, _ := net.LookupIP(host)
	for _, ip := range ips {
		if bytes.Equal(ip.To4(), address) || bytes.Equal(ip, address) {
			return true
		}
	}
	return false
}
