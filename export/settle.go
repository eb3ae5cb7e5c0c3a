package export

import (
	"cmp"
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
	// leastLag allows for an application that puts a command off with a short timer, and looks idle meanwhile.
	leastLag = 100 * time.Millisecond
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
	var delay, lag time.Duration
	for _, run := range []*evidence.Capture{p.capture, p.capture.Replay()} {
		if end := p.capture.Checkpoints[last].Name; run != nil && run.Has(end) && len(task.Input) > 0 {
			late, err := run.SaveDelay(end, names...)
			if err != nil {
				return err
			}
			early, err := earlySaveDelay(run, end, names)
			if err != nil {
				return err
			}
			delay, lag = max(delay, late), max(lag, late, early)
		}
	}
	task.Settle = settleAfter(delay)
	if len(task.Input) > 0 {
		task.Settle.LagMS = max(lag+lag/2, leastLag).Milliseconds()
	}
	return nil
}

// earlySaveDelay is for a demonstration that went on after the save: it says how long the save came after
// the start of the input before it.
func earlySaveDelay(run *evidence.Capture, end string, names []string) (time.Duration, error) {
	first := run.Checkpoints[0].Name
	changes, errChanges := run.Changes(first, end)
	input, errInput := run.Input(first, end)
	var delay int64
	for _, change := range changes {
		next := slices.IndexFunc(input, func(a evidence.Action) bool { return a.AtMS > change.WrittenMS })
		if name, _ := run.HomePath(change.Path); next > 0 && slices.Contains(names, name) {
			delay = max(delay, change.WrittenMS-input[next-1].AtMS)
		}
	}
	return time.Duration(delay) * time.Millisecond, cmp.Or(errChanges, errInput)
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
