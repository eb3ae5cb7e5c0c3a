package measure

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os/exec"
	"sync"
	"syscall"
	"time"
)

// keptOutput is how much of the end of an agent's output is kept.
const keptOutput = 4 << 20

// wardenScript leads an agent's process group, and kills it once its input closes: at the end of the
// run, or when rea dies, even by SIGKILL.
const wardenScript = `trap '' HUP INT TERM; read -r _; kill -KILL 0`

// An ending is how a process ended, and what it said.
type ending struct {
	failure     error
	timedOut    bool
	took        time.Duration
	stdout, log []byte
}

// runProcess runs argv and leaves none of its process group behind. At the limit, or when ctx ends,
// the group gets SIGTERM, and SIGKILL after grace.
func runProcess(ctx context.Context, argv, env []string, limit, grace time.Duration) (ending, error) {
	warden := exec.Command("/bin/sh", "-c", wardenScript)
	warden.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	lifeline, err := warden.StdinPipe()
	if err == nil {
		err = warden.Start()
	}
	if err != nil {
		return ending{}, err
	}
	defer func() {
		_ = lifeline.Close()
		_ = warden.Wait() // It ends by its own signal.
	}()

	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	var stdout, log tail
	cmd := exec.CommandContext(limited, argv[0], argv[1:]...)
	cmd.Env, cmd.Stdout, cmd.Stderr = env, io.MultiWriter(&stdout, &log), &log
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: warden.Process.Pid}
	var stopped bool
	cmd.Cancel = func() error {
		stopped = true
		return syscall.Kill(-warden.Process.Pid, syscall.SIGTERM)
	}
	cmd.WaitDelay = grace

	start := time.Now()
	if err := cmd.Start(); err != nil {
		return ending{}, err
	}
	failure := cmd.Wait()
	// An agent that exits 0 has finished, though a child of its own may still hold its output open.
	if errors.Is(failure, exec.ErrWaitDelay) {
		failure = nil
	}
	return ending{failure, stopped && ctx.Err() == nil, time.Since(start), stdout.bytes(), log.bytes()}, nil
}

// A tail keeps the end of what is written to it.
type tail struct {
	mu   sync.Mutex
	data []byte
}

func (t *tail) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.data = append(t.data, p...); len(t.data) > 2*keptOutput {
		t.data = bytes.Clone(t.data[len(t.data)-keptOutput:])
	}
	return len(p), nil
}

func (t *tail) bytes() []byte {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.data[max(0, len(t.data)-keptOutput):]
}
