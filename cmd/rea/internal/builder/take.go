package builder

import (
	"context"
	"errors"
	"path/filepath"
	"strings"
	"time"

	"rea/capture"
	"rea/evidence"
	"rea/internal/desktop/sandbox"
	"rea/internal/desktop/screen"
	"rea/internal/fault"
)

// longestTake is far more than a person needs, since an agent may stop to ask one.
const longestTake = 12 * time.Hour

// A take is a computer's latest capture, running or stopped.
type take struct {
	temp  *sandbox.Temp
	notes notes

	// session and desk are set while it runs, and evidence once it has stopped.
	session  *capture.Session
	desk     *desk
	evidence *evidence.Capture

	// demonstrated says that a checkpoint follows the seed.
	seeded, demonstrated, typedSecret bool
}

func (t *take) dir() string { return filepath.Join(t.temp.Path, "capture") }

// startTake returns once the application's window is drawn. The capture lasts until life ends.
func startTake(life context.Context, c *call, options capture.Options) (*take, error) {
	temp, err := sandbox.TempDir()
	if err != nil {
		return nil, err
	}
	t := &take{temp: temp}
	options.Output, options.Private, options.MaxDuration = t.dir(), true, longestTake
	options.Report = func(event capture.Event) {
		if event.Kind == capture.EventWarning {
			t.notes.add(event.Message)
		}
	}
	if err := t.open(life, c, options); err != nil {
		return nil, errors.Join(err, t.discard())
	}
	return t, nil
}

func (t *take) open(life context.Context, c *call, options capture.Options) (err error) {
	if t.session, err = capture.Start(life, options); err != nil {
		return err
	}
	driver, err := screen.Open(t.session.Display())
	if err != nil {
		return err
	}
	t.desk = newDesk(driver, t.session.Busy, driver.Close)
	return t.session.WaitReady(c)
}

// ended is an error once the application has exited by itself.
func (t *take) ended() error {
	select {
	case <-t.session.Done():
		return fault.Failed("the application has exited, which ended the capture").
			WithHint("stop_build_capture keeps what was captured; start_build_capture then begins again")
	default:
		return nil
	}
}

func (t *take) stop() error {
	_, err := t.session.Stop()
	err = errors.Join(err, t.desk.close())
	t.session, t.desk = nil, nil
	return err
}

func (t *take) discard() (err error) {
	if t.desk != nil {
		err = t.desk.close()
	}
	if t.session != nil {
		err = errors.Join(err, t.session.Discard())
	}
	return errors.Join(err, t.temp.Remove())
}

// inToolTerms turns advice for the command line into advice for an agent, who may have a shell too.
func (t *take) inToolTerms(err error) error {
	if err == nil {
		return nil
	}
	failure := fault.Of(err)
	hint := strings.NewReplacer("--withhold-path", "withhold", "`rea describe CAPTURE`", "draft_build_task", "CAPTURE", t.dir()).Replace(failure.Hint)
	if strings.Contains(hint, "--") {
		hint += "; those flags belong to `rea export " + t.dir() + " DIR`, which works until this computer is closed"
	}
	return failure.WithHint("%s", hint)
}

func (m *machine) capturing() bool { return m.take != nil && m.take.session != nil }

func (m *machine) dropTake() error {
	t := m.take
	if m.take = nil; t == nil {
		return nil
	}
	return t.discard()
}

func (m *machine) passOnWarnings(c *call) {
	if m.take == nil {
		return
	}
	for _, warning := range m.take.notes.take() {
		c.notes.add(warning)
	}
}

func (m *machine) runningTake() (*take, error) {
	if !m.capturing() {
		return nil, fault.Invalid("no capture is running on this computer").WithHint("call start_build_capture")
	}
	return m.take, nil
}

func (m *machine) stoppedTake() (*take, error) {
	switch {
	case m.capturing():
		return nil, fault.Invalid("the capture is still running").WithHint(`mark the checkpoint "end", then call stop_build_capture`)
	case m.take == nil || m.take.evidence == nil:
		return nil, fault.Invalid("this computer has no capture").WithHint("call start_build_capture, and give the demonstration")
	}
	return m.take, nil
}
