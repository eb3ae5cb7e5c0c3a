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
	"rea/internal/fault"
)

// Drive has a shell command give the demonstration. It waits for the main
// window, takes "seed" unless Prepare has, runs the command with DISPLAY set, waits for the files
// to settle and takes "end". What the command prints goes to output.
func (s *Session) Drive(ctx context.Context, command string, output io.Writer) error {
	ctx, cancel := s.during(ctx)
	defer cancel()
	if err := s.ensureSeed(ctx); err != nil {
		return err
	}
	s.step("running the demonstration")
	began, writeScreenshots := time.Now(), s.filmSteps()
	end, err := s.runCommand(ctx, "--drive", command, output)
	defer end()
	if err == nil {
		err = s.settle(ctx, s.lastSave(began))
	}
	if err := writeScreenshots(); err != nil {
		s.warn("the screenshots were not written: %v", err)
	}
	if err == nil {
		_, err = s.Checkpoint(ctx, evidence.CheckpointEnd)
	}
	if err != nil && s.exitedWell() {
		s.warn("the demonstration closed the application, so checkpoint exit stands for end")
		return nil
	}
	return err
}

// Prepare has shell commands bring the application to the task's starting state, as by answering the questions of a
// first run, and takes "seed". Each runs as Drive's does. A private capture starts the application again after each,
// since some banners show only on a second launch, so there a command may close it.
func (s *Session) Prepare(ctx context.Context, commands []string, output io.Writer) error {
	ctx, cancel := s.during(ctx)
	defer cancel()
	for i, command := range commands {
		if i > 0 && s.opts.Private {
			if err := s.relaunch(ctx); err != nil {
				return err
			}
		}
		if err := s.prepareWith(ctx, command, output); err != nil {
			return err
		}
	}
	return s.ensureSeed(ctx)
}

func (s *Session) prepareWith(ctx context.Context, command string, output io.Writer) error {
	if err := s.WaitReady(ctx); err != nil {
		return err
	}
	s.step("preparing the seed")
	s.mayExit.Store(s.opts.Private)
	end, err := s.runCommand(ctx, "--prepare", command, output)
	defer end()
	if err != nil {
		return err
	}
	return s.settle(ctx, nil)
}

func (s *Session) relaunch(ctx context.Context) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.step("restarting the application")
	s.quit(context.WithoutCancel(ctx))
	s.mayExit.Store(false)
	return s.launch()
}

func (s *Session) ensureSeed(ctx context.Context) error {
	s.mu.Lock()
	taken := s.history.Has(evidence.CheckpointSeed)
	s.mu.Unlock()
	if taken {
		return nil
	}
	if err := s.WaitReady(ctx); err != nil {
		return err
	}
	_, err := s.Checkpoint(ctx, evidence.CheckpointSeed)
	return err
}

// guarded runs $1, and kills its own process group once descriptor 3 is at its
// end. So nothing that the command starts outlives us, however we die.
const guarded = `{ read -r _ <&3; kill -KILL 0; } >/dev/null 2>&1 & exec /bin/sh -c "$1" 3<&-`

// runCommand runs a flag's command. What that leaves running lives until end is called.
func (s *Session) runCommand(ctx context.Context, flag, command string, output io.Writer) (end func(), err error) {
	lifeline, held, err := os.Pipe()
	if err != nil {
		return func() {}, err
	}
	defer lifeline.Close()
	end = func() { _ = held.Close() }
	cmd := exec.CommandContext(ctx, "/bin/sh", "-c", guarded, "sh", command)
	cmd.Env = slices.Concat(os.Environ(), s.desktop.env(), []string{"REA_HOME=" + cmp.Or(s.desktop.sandboxedHome(), s.host.Home)})
	cmd.Stdout, cmd.Stderr, cmd.ExtraFiles = output, output, []*os.File{lifeline}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.WaitDelay = time.Second
	switch err := cmd.Run(); {
	case ctx.Err() != nil:
		return end, context.Cause(ctx)
	case err != nil && (cmd.ProcessState == nil || !cmd.ProcessState.Success()):
		return end, fault.Failed("the %s command failed: %w", flag, err).WithHint("it runs under sh in this folder, with DISPLAY set")
	}
	return end, nil
}

// lastSave recognises the save that ends a demonstration, which may come seconds after it.
// Dictionaries, settings and autosaves that are written on the way must not pass for it.
// So it follows the last input, and is of a document or, where there are none, of the application's own state.
func (s *Session) lastSave(began time.Time) save {
	// An application acts as a key goes down, and the input ends as it comes up.
	const keyStroke = 250 * time.Millisecond
	s.mu.Lock()
	defer s.mu.Unlock()
	since := began
	if s.input.recorder != nil {
		s.takeInput()
		if last := s.input.recorder.LastInput(); last.After(since) {
			since = last
		}
	}
	isDocument := func(file evidence.Retained) bool { return !isHidden(s.short(file.Path)) }
	hasDocuments := slices.ContainsFunc(s.history.Checkpoints, func(cp evidence.Checkpoint) bool {
		return slices.ContainsFunc(cp.Retained, isDocument)
	})
	return func(path string, written time.Time) bool {
		holdsWork := !isHidden(s.short(path)) || !hasDocuments && s.places.stateDirectory(path) != ""
		return holdsWork && written.After(since.Add(-keyStroke))
	}
}
