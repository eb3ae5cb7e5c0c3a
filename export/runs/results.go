package runs

import (
	"math"
	"time"
)

// A run's outcomes. The first two are finished runs, and only those count.
const (
	Passed     = "passed"
	NotPassed  = "failed"
	Crashed    = "crashed"   // the agent exited with an error before it had used the screen
	TimedOut   = "timed_out" // agent-env was stopped, and graded nothing
	Unfinished = "error"     // the computer or the grading broke
)

// Results is the record of an agent's runs on one task.
type Results struct {
	Version int   `json:"format_version"`
	Task    Stamp `json:"task"`
	// Prompt is what the agent was told. Grading again renews Task, but not this.
	Prompt   string   `json:"prompt"`
	Agent    Agent    `json:"agent"`
	Computer Computer `json:"computer"`
	Wanted   int      `json:"runs_wanted"`

	// These follow from Runs.
	Counted   int        `json:"runs_counted"`
	Passed    int        `json:"runs_passed"`
	SolveRate *float64   `json:"solve_rate"` // nil until a run has finished
	Interval  [2]float64 `json:"interval_95"`

	Runs []Run `json:"runs"`
}

// An Agent says who made the runs.
type Agent struct {
	Name     string `json:"name"`
	Model    string `json:"model,omitempty"`
	Scripted bool   `json:"scripted"` // a fixed program: its runs say nothing about any model
	// CommandSHA256 tells one command line from another. The line itself may hold a key.
	CommandSHA256 string `json:"command_sha256,omitempty"`
}

// String names the agent for a reader.
func (a Agent) String() string {
	switch {
	case a.Scripted:
		return a.Name + " (scripted, no model)"
	case a.Model != "":
		return a.Name + " with " + a.Model
	}
	return a.Name
}

// A Run is one attempt by the agent, in a fresh computer.
type Run struct {
	Number  int    `json:"number"` // from 1, over all attempts
	Outcome string `json:"outcome"`
	Reason  string `json:"reason,omitempty"` // why it did not finish, or how the application ended
	// Ending is TimedOut or Crashed for an agent that did not end in good order. Its work is graded like any other.
	Ending string `json:"ending,omitempty"`
	Grade

	StartedAt  time.Time `json:"started_at"`
	DurationMS int64     `json:"duration_ms"`
	Steps      []Step    `json:"steps"`
	Reply      string    `json:"reply,omitempty"`    // the agent's last message
	Turns      *int      `json:"turns,omitempty"`    // as the agent reported them
	CostUSD    *float64  `json:"cost_usd,omitempty"` // likewise

	Files      string `json:"files,omitempty"` // the folder of its end files, if they were kept
	Video      string `json:"video,omitempty"`
	Preview    string `json:"preview,omitempty"`
	Screenshot string `json:"screenshot,omitempty"` // the screen at its end
	Log        string `json:"log,omitempty"`        // the agent's own output, which may be private
	// Stale marks a run that was graded by earlier checks and could not be graded again.
	Stale bool `json:"stale,omitempty"`
}

// Counts reports whether the run is part of the solve rate.
func (r Run) Counts() bool { return r.finished() && !r.Stale }

func (r Run) finished() bool { return r.Outcome == Passed || r.Outcome == NotPassed }

// cutShort reports whether the run is an agent's own failure that an earlier rea left ungraded.
func (r Run) cutShort() bool {
	return r.Files != "" && (r.Outcome == TimedOut || r.Outcome == Crashed && len(r.Steps) > 0)
}

// SetGrade makes the run a finished one with this grade.
func (r *Run) SetGrade(g Grade) {
	if r.cutShort() {
		r.Ending = r.Outcome
	}
	r.Grade, r.Outcome, r.Reason, r.Stale = g, NotPassed, "", false
	if g.Passed {
		r.Outcome = Passed
	}
}

// Tally brings the counts, the solve rate and its interval up to date with Runs.
func (r *Results) Tally() {
	r.Counted, r.Passed, r.SolveRate = 0, 0, nil
	for _, run := range r.Runs {
		if run.Counts() {
			r.Counted++
			if run.Outcome == Passed {
				r.Passed++
			}
		}
	}
	r.Interval = wilson(r.Passed, r.Counted)
	if r.Counted > 0 {
		rate := round(float64(r.Passed) / float64(r.Counted))
		r.SolveRate = &rate
	}
}

// wilson is the 95% Wilson score interval, which stays honest at 0 of 3 and at 3 of 3.
func wilson(passed, counted int) [2]float64 {
	if counted == 0 {
		return [2]float64{0, 1}
	}
	const z = 1.959963984540054
	k, n := float64(passed), float64(counted)
	centre := (k + z*z/2) / (n + z*z)
	half := z * math.Sqrt(k*(n-k)/n+z*z/4) / (n + z*z)
	return [2]float64{round(max(0, centre-half)), round(min(1, centre+half))}
}

func round(x float64) float64 { return math.Round(x*1e4) / 1e4 }
