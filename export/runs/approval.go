package runs

import (
	"strings"
	"time"
	"unicode/utf8"

	"rea/export/bundle"
	"rea/internal/fault"
	"rea/internal/files/atomicfs"
	"rea/internal/parse/jsonfile"
)

const (
	approvalFile = "approval.json"
	longestNote  = 4000
)

// How a task stands with its reviewer. Only the first two are ever recorded.
const (
	Approved   = "approved"
	Flagged    = "flagged"
	Stale      = "stale" // the verdict was given before the task last changed
	Unreviewed = "none"
)

// An Approval is the record of a person's verdict on a task.
type Approval struct {
	Version int       `json:"format_version"`
	Task    Stamp     `json:"task"`
	Verdict string    `json:"verdict"`
	Note    string    `json:"note,omitempty"`
	At      time.Time `json:"at"`
	// Variants has the hash of each variant that the task had then, by name. The verdict covers those.
	Variants map[string]string `json:"variants,omitempty"`
}

// Approval returns the verdict that was last given on the task itself, or nil.
func (f Folder) Approval() (*Approval, error) { return readRecord[Approval](f, approvalFile) }

// Judge records a verdict on the task as it is now, and on its variants, in place of any earlier one.
func (f Folder) Judge(verdict, note string) error {
	switch note = strings.TrimSpace(note); {
	case verdict != Approved && verdict != Flagged:
		return fault.Invalid("a verdict is %q or %q, not %q", Approved, Flagged, verdict)
	case verdict == Flagged && note == "":
		return fault.Invalid("a flag needs a note").At("--note").WithHint("say what is wrong with the task")
	case utf8.RuneCountInString(note) > longestNote:
		return fault.Invalid("the note is longer than %d characters", longestNote).At("--note")
	}
	approval := Approval{
		Version: formatVersion, Task: f.Stamp(), Verdict: verdict, Note: note,
		At: time.Now().UTC().Truncate(time.Second), Variants: map[string]string{},
	}
	for _, other := range f.bundle.Tasks {
		if other.Variant != nil && other.Variant.Parent == f.task.Name {
			approval.Variants[other.Name] = other.Hash()
		}
	}
	text, err := jsonfile.Format(approval, "  ")
	if err != nil {
		return err
	}
	root, err := f.open(true)
	if err != nil {
		return err
	}
	defer root.Close()
	return atomicfs.WriteFile(f.Path(approvalFile), text, 0o644)
}

// A Standing is the verdict that holds for a task now.
type Standing struct {
	Verdict string `json:"verdict"`
	Note    string `json:"note,omitempty"`
}

// Standing returns how the task stands. For many tasks, Standings reads less.
func (f Folder) Standing() (Standing, error) {
	all, err := Standings(f.bundle, f.task)
	return all[f.task.Name], err
}

// Standings returns how some of a bundle's tasks stand, by name. A variant that has not changed since its
// parent's verdict shares that verdict, and a flag on either of them outweighs an approval.
func Standings(b *bundle.Bundle, tasks ...*bundle.Task) (map[string]Standing, error) {
	type judged struct {
		*Approval
		stale bool
	}
	known := map[string]judged{}
	read := func(task *bundle.Task) (j judged, err error) {
		j, ok := known[task.Name]
		if !ok {
			j.Approval, err = Of(b, task).Approval()
			j.stale = j.Approval != nil && j.Task.Stale(task.Hash())
			known[task.Name] = j
		}
		return j, err
	}
	standings := map[string]Standing{}
	for _, task := range tasks {
		own, err := read(task)
		if err != nil {
			return nil, err
		}
		standing := own.standing(own.stale)
		if parent, err := b.Task(task.Family()); task.Variant != nil && err == nil {
			shared, err := read(parent)
			if err != nil {
				return nil, err
			}
			if shared.Approval != nil && shared.Variants[task.Name] != "" {
				standing = weightier(standing, shared.standing(shared.stale || shared.Variants[task.Name] != task.Hash()))
			}
		}
		standings[task.Name] = standing
	}
	return standings, nil
}

func (a *Approval) standing(stale bool) Standing {
	switch {
	case a == nil || a.Verdict != Approved && a.Verdict != Flagged:
		return Standing{Verdict: Unreviewed}
	case stale:
		return Standing{Stale, a.Note}
	}
	return Standing{a.Verdict, a.Note}
}

func weightier(own, shared Standing) Standing {
	weight := map[string]int{Stale: 1, Approved: 2, Flagged: 3}
	if weight[shared.Verdict] > weight[own.Verdict] {
		return shared
	}
	return own
}
