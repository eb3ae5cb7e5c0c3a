package export

import (
	"slices"
	"time"

	"rea/evidence"
	"rea/export/bundle"
	"rea/export/check"
	"rea/internal/files/memfs"
)

const (
	leastHold = 3 * time.Second
	mostHold  = 2 * time.Minute
	// settleSlack is how long files may go on changing after a hold that came to nothing.
	settleSlack = 9 * time.Second
)

// UntimedSettle is the rule for a task whose save was never timed.
func UntimedSettle() bundle.Settle { return settleAfter(0) }

// settleAfter gives the rule for an application that saves delay after the last
// input. The margin is for a slower computer than the captured one.
func settleAfter(delay time.Duration) bundle.Settle {
	hold := (delay + max(delay/2, time.Second) + time.Second - 1).Truncate(time.Second)
	hold = min(max(hold, leastHold), mostHold)
	return bundle.Settle{HoldMS: hold.Milliseconds(), LimitMS: (2*hold + settleSlack).Milliseconds()}
}

// timeSave sets a proven task's settle rule by how late the application saved the files that its goals read.
func (p *Plan) timeSave(task *bundle.Task) error {
	names := p.goalFiles(task)
	last, err := p.capture.Index(task.EndCheckpoint)
	if err != nil {
		return err
	}
	if end := p.capture.Checkpoints[last]; end.Name == evidence.CheckpointExit && last > 0 {
		for _, change := range end.Changes {
			if name, _ := p.capture.HomePath(change.Path); slices.Contains(names, name) {
				p.limit("%s was last written as the application exited, but %s is graded while it runs.", p.respeller.Path(name), task.Name)
			}
		}
		last--
	}
	var delay time.Duration
	for _, run := range []*evidence.Capture{p.capture, p.capture.Replay()} {
		if end := p.capture.Checkpoints[last].Name; run != nil && run.Has(end) && len(task.Input) > 0 {
			late, err := run.SaveDelay(end, names...)
			if err != nil {
				return err
			}
			delay = max(delay, late)
		}
	}
	task.Settle = settleAfter(delay)
	return nil
}

// goalFiles returns the changed files that a goal reads, as the capture spells them.
func (p *Plan) goalFiles(task *bundle.Task) []string {
	var names []string
	for _, file := range p.files {
		if !file.Changed || file.Name == "" {
			continue
		}
		name := p.respeller.Path(file.Name)
		reads := func(c check.Check) bool {
			return slices.Contains(task.FailingOnSeed, c.ID) && (memfs.Under(name, c.File) || databaseOf(name) == c.File)
		}
		if slices.ContainsFunc(task.Checks, reads) {
			names = append(names, file.Name)
		}
	}
	return names
}
