package bundle

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"io/fs"
	"time"

	"rea/evidence"
	"rea/export/check"
	"rea/internal/desktop/action"
)

// Task is a prompt and its checks, with the demonstration that they came from.
// Each state is a whole home, as the seed is: owned files only, respelled.
type Task struct {
	check.Task
	TaskRecord `json:"-"`

	// Input is the demonstration; it is empty if input was not recorded.
	Input []evidence.Action `json:"-"`
	// Before and After are the screen at the seed and at the end, as PNG, or nil.
	Before, After []byte `json:"-"`

	End fs.FS `json:"-"`
	// Near is a near miss, Idle a boot with no input, Plain the seed saved with no
	// edit, and Replay a second right run. Each may be nil.
	Near, Idle, Plain, Replay fs.FS `json:"-"`
	// Right and Wrong are accepted and rejected examples, by name.
	Right, Wrong map[string]fs.FS `json:"-"`
}

// TaskRecord is what rea.json says of a task.
type TaskRecord struct {
	// Drafted is set when rea wrote the checks, and so may write them again.
	Drafted bool `json:"drafted"`
	// Derived are the wanted values that the author says an agent can work out, though the prompt and the seed lack them.
	Derived []string `json:"derived,omitempty"`
	// EvidenceID is the capture that holds the demonstration.
	EvidenceID     string `json:"evidence_id"`
	EndCheckpoint  string `json:"end_checkpoint"`
	NearCheckpoint string `json:"near_checkpoint,omitempty"`
	Settle         Settle `json:"settle"`
	// Variant is nil for a task that was demonstrated.
	Variant *Variant `json:"variant,omitempty"`

	// FailingOnSeed and FailingOnNear hold the ids of checks.
	FailingOnSeed []string `json:"failing_on_seed"`
	FailingOnNear []string `json:"failing_on_near,omitempty"`
	// Audit is nil if the checks could not be audited; Warnings then says why.
	Audit    *Audit   `json:"audit,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
}

// Audit counts the states that export tried on a task's checks.
type Audit struct {
	Wrong       int `json:"wrong"`
	WrongPassed int `json:"wrong_passed"`
	Right       int `json:"right"`
	RightFailed int `json:"right_failed"`
	// NotMade are the kinds of state that could not be made for this task, each as "kind: why".
	NotMade []string `json:"not_made,omitempty"`
	// Untried are the task's files in which no wrong state could be made. Nothing is proven of the checks on what they hold.
	Untried []string `json:"untried,omitempty"`
}

// Settle is how long a grader waits for the application's last save.
type Settle struct {
	// HoldMS is how long the owned files must stay the same.
	HoldMS int64 `json:"hold_ms"`
	// LimitMS is when the last full read is graded, settled or not.
	LimitMS int64 `json:"limit_ms"`
	// LagMS is how long after an input the application may still save. It is 0 if that was never timed.
	LagMS int64 `json:"lag_ms,omitempty"`
}

// SettlePoll is the time between two reads of the owned files.
const SettlePoll = 500 * time.Millisecond

// Hold is HoldMS as a duration.
func (s Settle) Hold() time.Duration { return time.Duration(s.HoldMS) * time.Millisecond }

// Lag is LagMS as a duration, or the hold if the save was never timed.
func (s Settle) Lag() time.Duration {
	if s.LagMS <= 0 {
		return s.Hold()
	}
	return min(time.Duration(s.LagMS)*time.Millisecond, s.Hold())
}

// Limit is LimitMS as a duration.
func (s Settle) Limit() time.Duration { return time.Duration(s.LimitMS) * time.Millisecond }

// Hash identifies the prompt, the checks and the demonstration, so that a result
// stamped with it shows as stale once one of them changes.
func (t *Task) Hash() string {
	sum := sha256.New()
	_ = json.NewEncoder(sum).Encode([]any{t.Task, t.EvidenceID, action.Format(t.Input)}) // Plain data always encodes.
	return hex.EncodeToString(sum.Sum(nil))
}
