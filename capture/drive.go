package capture

import (
	"cmp"
	"context"
	"io"
	"os"
	"os/exec"
	"slices"
	"syscall"
	"time"

	"rea/evidence"
	"rea/evidence/role"
	"rea/internal/fault"
)

// The files have settled when none has changed for settleHold, as a bundle's grader has it.
const (
	settleHold  = 3 * time.Second
	settleLimit = 15 * time.Second
	settlePoll  = 100 * time.Millisecond
)

// Drive has a shell command give the demonstration. It waits for the main
// window, takes "seed", runs the command with DISPLAY set, waits for the files
// to settle and takes "end". What the command prints goes to output.
func (s *Session) Drive(ctx context.Context, command string, output io.Writer) error {
	ctx, cancel := s.during(ctx)
	defer cancel()
	if err := s.WaitReady(ctx); err != nil {
		return err
	}
	if _, err := s.Checkpoint(ctx, evidence.CheckpointSeed); err != nil {
		return err
	}
	s.step("running the demonstration")
	lifeline, held, err := os.Pipe()
	if err != nil {
		return err
	}
	defer lifeline.Close()
	defer held.Close()
	err = s.perform(ctx, true, func() error { return s.runCommand(ctx, command, output, lifeline) })
	if err == nil {
		_, err = s.Checkpoint(ctx, evidence.CheckpointEnd)
	}
	if err != nil && s.exitedWell() {
		s.warn("the demonstration closed the application, so checkpoint exit stands for end")
		return nil
	}
	return err
}

// guarded runs $1, and kills its own process group once descriptor 3 is at its
// end. So nothing that the command starts outlives us, however we die.
const guarded = `{ read -r _ <&3; kill -KILL 0; } >/dev/null 2>&1 & exec /bin/sh -c "$1" 3<&-`

func (s *Session) runCommand(ctx context.Context, command string, output io.Writer, lifeline *os.File) error {
	cmd := exec.CommandContext(ctx, "/bin/sh", "-c", guarded, "sh", command)
	cmd.Env = append(os.Environ(), s.desktop.env()...)
	cmd.Stdout, cmd.Stderr, cmd.ExtraFiles = output, output, []*os.File{lifeline}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.WaitDelay = time.Second
	switch err := cmd.Run(); {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case err != nil && (cmd.ProcessState == nil || !cmd.ProcessState.Success()):
		return fault.Failed("the --drive command failed: %w", err).WithHint("it runs under sh in this folder, with DISPLAY set")
	}
	return nil
}

// perform does something in the application, and waits for the files to settle.
// Where a save is expected and none has come, it waits for one, since some applications save late.
func (s *Session) perform(ctx context.Context, expectSave bool, do func() error) error {
	if _, err := s.tree.Poll(ctx); err != nil {
		return err
	}
	if err := do(); err != nil {
		return err
	}
	s.step("waiting for the files to settle")
	ticker := time.NewTicker(settlePoll)
	defer ticker.Stop()
	quietSince := time.Now()
	for deadline := quietSince.Add(settleLimit); time.Now().Before(deadline); <-ticker.C {
		changed, err := s.tree.Poll(ctx)
		if err != nil || ctx.Err() != nil {
			return cmp.Or(context.Cause(ctx), err)
		}
		switch {
		case slices.ContainsFunc(changed, s.isLasting):
			quietSince, expectSave = time.Now(), false
		case s.Busy():
			quietSince = quietSince.Add(settlePoll / 2) // A starved application has not had its time.
		case !expectSave && time.Since(quietSince) >= settleHold:
			return nil
		}
	}
	return nil
}

// isLasting reports whether a path could hold the work: it is no lock, log or cache.
func (s *Session) isLasting(path string) bool { return role.Transient(s.short(path)) == "" }
