// Package sandboxtest gives tests a real desktop with real programs on it.
package sandboxtest

import (
	"context"
	"os"
	"os/exec"
	"testing"
	"time"

	"rea/internal/desktop/sandbox"
	"rea/internal/desktop/x11"
	"rea/internal/testkit/testenv"
)

// Limit is generous, so that no test fails on a slow machine.
const Limit = 90 * time.Second

// Start boots a sandbox that closes with the test.
func Start(t testing.TB, options sandbox.Options) *sandbox.Sandbox {
	t.Helper()
	box, err := sandbox.Start(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := box.Close(); err != nil {
			t.Error(err)
		}
	})
	return box
}

// Open launches an application and waits for its main window.
func Open(t testing.TB, box *sandbox.Sandbox, argv ...string) (*sandbox.Process, x11.Window) {
	t.Helper()
	process, err := box.Launch(argv)
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), Limit)
	defer cancel()
	window, err := process.WaitMain(ctx, func(w x11.Window) bool { return w.Pid == 0 || process.HostPid(w.Pid) != 0 })
	if err != nil {
		t.Fatal(err)
	}
	return process, window
}

// Outside runs a program on the host against the sandbox's display, and returns its output.
func Outside(t testing.TB, box *sandbox.Sandbox, program string, args ...string) string {
	t.Helper()
	cmd := exec.Command(testenv.Program(t, program), args...)
	cmd.Env = append(append(os.Environ(), "LC_ALL=C.UTF-8"), box.Env()...)
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, output)
	}
	return string(output)
}

// Eventually polls until a condition holds.
func Eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(Limit); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("still waiting until %s", what)
		}
	}
}
