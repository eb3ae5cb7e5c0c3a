package episode

import (
	"cmp"
	"context"
	"io/fs"
	"time"

	"rea/computer"
	"rea/export/bundle"
	"rea/export/check"
	"rea/export/runs"
)

// A Task is a bundle's task, ready to grade any number of episodes.
type Task struct {
	*bundle.Task
	Bundle *bundle.Bundle
	Grader *check.Grader
	// SavedLate is set if a witness has seen the application save after the task's lag.
	SavedLate bool
}

// lag is how long after an input the application may still save.
func (t *Task) lag() time.Duration {
	if t.SavedLate {
		return t.Settle.Hold()
	}
	return t.Settle.Lag()
}

// Prepare reads the seed for a task's checks.
func Prepare(ctx context.Context, b *bundle.Bundle, task *bundle.Task) (*Task, error) {
	grader, err := check.NewGrader(ctx, task.Task, b.Seed, computer.Grading(b, task))
	if err != nil {
		return nil, err
	}
	w, _ := runs.Of(b, task).Witness() // One that cannot be read tells nothing.
	return &Task{Task: task, Bundle: b, Grader: grader, SavedLate: w != nil && w.SavedLate}, nil
}

// An Outcome is the grade of an episode's work.
type Outcome struct {
	check.Verdict
	// Reward is 1 for a pass and otherwise 0, or the score in a bundle that gives partial credit.
	Reward float64 `json:"reward"`
	// Settled is false if the files were still changing.
	Settled bool `json:"settled"`
	// Files are the owned files that were graded.
	Files fs.FS `json:"-"`
}

// Grade is the outcome as a record holds it.
func (o Outcome) Grade() runs.Grade { return runs.NewGrade(o.Verdict, o.Settled) }

// Finish ends the episode and grades it, with the agent's last message. It waits until the application is idle
// and the task's save lag has passed. A computer that has broken gives an error, and never a grade.
func (e *Episode) Finish(ctx context.Context, reply string) (Outcome, error) {
	e.End()
	if e.local == nil {
		return e.Inspect(ctx, reply, e.task.Settle)
	}
	idle, err := e.awaitSave(ctx)
	if err != nil {
		return Outcome{}, cmp.Or(e.Broken(), err)
	}
	if !idle {
		return e.Inspect(ctx, reply, e.task.Settle)
	}
	files, err := e.local.Files(ctx)
	return e.grade(ctx, reply, files, true, err)
}

// Inspect grades the files as the bundle's verify.py does, once they have held still by a rule. It ends nothing.
func (e *Episode) Inspect(ctx context.Context, reply string, rule bundle.Settle) (Outcome, error) {
	files, settled, err := computer.Settle(ctx, e.machine, rule)
	return e.grade(ctx, reply, files, settled, err)
}

func (e *Episode) grade(ctx context.Context, reply string, files fs.FS, settled bool, unread error) (Outcome, error) {
	// A save that was under way may have been lost with the screen or the bus.
	if err := cmp.Or(e.Broken(), unread); err != nil {
		return Outcome{Files: files}, err
	}
	verdict, err := e.task.Grader.GradeReply(ctx, files, reply)
	outcome := Outcome{Verdict: verdict, Settled: settled, Files: files}
	if verdict.Passed || e.task.Bundle.Manifest.PartialCredit {
		outcome.Reward = verdict.Score
	}
	return outcome, cmp.Or(e.Broken(), err)
}

// catchUp waits for the application to deal with all input so far.
func (e *Episode) catchUp(ctx context.Context) error {
	start := time.Now()
	err := e.local.WaitIdle(ctx)
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.caughtUp.Before(e.local.LastInput()) {
		e.caughtUp = e.local.LastInput().Add(time.Since(start))
	}
	return err
}

// awaitSave waits for all that the last input may yet save. It reports whether the application came to rest.
func (e *Episode) awaitSave(ctx context.Context) (idle bool, err error) {
	const interval, calm = 4 * time.Millisecond, 8
	if err := e.catchUp(ctx); err != nil {
		return false, err
	}
	// On a loaded machine an application gets to its input late, and starts its timers as late.
	e.mu.Lock()
	wait := time.Until(e.caughtUp.Add(e.task.lag()))
	e.mu.Unlock()
	if err := sleep(ctx, wait); err != nil {
		return false, err
	}
	// One look is enough for an application that has long been left alone. One that was just at work
	// may be between two of its threads' turns.
	looks := 1
	if wait > 0 {
		looks = calm
	}
	for deadline := time.Now().Add(e.task.Settle.Limit()); time.Now().Before(deadline); {
		if looks--; e.local.Busy() {
			looks = calm
		}
		if looks == 0 {
			return true, nil
		}
		if err := sleep(ctx, interval); err != nil {
			return false, err
		}
	}
	return false, nil
}
