package container

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"

	"rea/internal/desktop/sandbox"
)

// Run is the desktop's own process, and lasts until ctx ends. It returns at once if there is another.
func Run(ctx context.Context) error {
	config, err := readConfig()
	if err != nil {
		return err
	}
	if err := errors.Join(os.MkdirAll(runtimeDir, 0o700), os.Chmod(stateDir, 0o755)); err != nil {
		return err
	}
	lock, err := os.Open(runtimeDir)
	if err != nil {
		return err
	}
	defer lock.Close()
	if err := unix.Flock(int(lock.Fd()), unix.LOCK_EX|unix.LOCK_NB); errors.Is(err, unix.EWOULDBLOCK) {
		return nil
	}
	listener, err := listen()
	if err != nil {
		return err
	}
	defer context.AfterFunc(ctx, func() { _ = listener.Close() })()

	// Callers wait in the socket's queue while this boots.
	s := newSession()
	defer s.close()
	status := Desktop{Display: s.display, PID: os.Getpid()}
	if err := s.boot(ctx, config); err != nil {
		status.Failure = err.Error()
	}
	for {
		conn, err := listener.Accept()
		if err != nil {
			return context.Cause(ctx)
		}
		_ = json.NewEncoder(conn).Encode(status) // The caller may have given up.
		_ = conn.Close()
	}
}

// listen opens the socket to every account, in place of any that an earlier desktop left.
func listen() (net.Listener, error) {
	_ = os.Remove(socketFile)
	listener, err := net.Listen("unix", socketFile)
	if err != nil {
		return nil, err
	}
	return listener, os.Chmod(socketFile, 0o666)
}

// plantWithheld writes each withheld file whose variable is set, unless the application already has it.
func plantWithheld(variables map[string]string) error {
	for name, variable := range variables {
		file := filepath.Join(sandbox.Home, name)
		encoded, set := os.LookupEnv(variable)
		if _, err := os.Lstat(file); err == nil || !set {
			continue
		}
		data, err := base64.StdEncoding.DecodeString(strings.TrimSpace(encoded))
		if err != nil {
			return fmt.Errorf("%s is not base64", variable)
		}
		if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, data, 0o600)); err != nil {
			return err
		}
	}
	return nil
}
