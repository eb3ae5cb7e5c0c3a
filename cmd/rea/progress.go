package main

import (
	"encoding/json"
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/urfave/cli/v2"
)

// A progress tells the user on stderr what long work is doing. With --json its
// lines are rea_progress objects. It is safe for concurrent use.
type progress struct {
	phase  string
	asJSON bool

	mu      sync.Mutex
	spinner *progressbar.ProgressBar
}

// newProgress starts reporting; call done before printing the result.
func newProgress(c *cli.Context, phase string) *progress {
	return &progress{phase: phase, asJSON: wantsJSON(c)}
}

// step names the work in hand. A terminal shows it beside a spinner until the next line.
func (p *progress) step(message string) {
	if p.asJSON || !isTerminal(os.Stderr) {
		p.say(message)
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.spinner == nil {
		p.spinner = progressbar.NewOptions(-1,
			progressbar.OptionSetWriter(os.Stderr),
			progressbar.OptionSpinnerType(14),
			progressbar.OptionSetSpinnerChangeInterval(100*time.Millisecond),
			progressbar.OptionClearOnFinish())
	}
	p.spinner.Describe(inert(message))
}

// say prints a line that stays.
func (p *progress) say(message string) { p.event(message, nil) }

// warn prints a line about something that the user should look at.
func (p *progress) warn(message string) { p.say("warning: " + message) }

// event prints a line that stays, with data for programs.
func (p *progress) event(message string, event any) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.clear()
	if !p.asJSON {
		fmt.Fprintln(os.Stderr, inert(message))
		return
	}
	type line struct {
		Phase   string `json:"phase"`
		Message string `json:"message"`
		Event   any    `json:"event,omitempty"`
	}
	_ = json.NewEncoder(os.Stderr).Encode(map[string]line{"rea_progress": {p.phase, message, event}})
}

// done takes the spinner off the screen.
func (p *progress) done() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.clear()
}

func (p *progress) clear() {
	if p.spinner != nil {
		_ = p.spinner.Finish()
		p.spinner = nil
	}
}
