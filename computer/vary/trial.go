package vary

import (
	"cmp"
	"context"
	"errors"
	"math"

	"rea/computer"
	"rea/computer/episode"
	"rea/computer/witness"
	"rea/export"
	"rea/export/bundle"
	"rea/export/runs"
	"rea/export/suite"
	"rea/export/variant"
	"rea/internal/fault"
)

// A trial is one set of values on its way to being a task.
type trial struct {
	values  variant.Values
	wording string

	// The rest may be read once done is closed.
	done    chan struct{}
	task    *bundle.Task
	witness witness.Brief
	// dropped says why the variant is no good, and err why that could not be found out.
	dropped string
	err     error
}

func (r *run) start(ctx context.Context, t *trial) {
	t.done = make(chan struct{})
	name := r.newName()
	go func() {
		defer close(t.done)
		if t.dropped == "" {
			t.dropped, t.err = r.prove(ctx, t, name)
		}
	}()
}

func (r *run) prove(ctx context.Context, t *trial, name string) (dropped string, err error) {
	if t.task, err = r.template.Apply(name, t.values, t.wording); err != nil {
		return err.Error(), nil //nolint:nilerr // The values are at fault, and the run goes on.
	}
	if r.Rows == nil {
		t.task.Variant.Seed = &r.Seed
	}
	if t.witness, err = r.replay(ctx, t.task); err != nil {
		return "", err
	}
	// The checks that follow a formula are proven by a replay of their own.
	if t.witness.Record.FailedStage == runs.StageAfterEdit {
		if followed, differ := r.template.FollowFormulas(ctx, t.task, t.witness.End); differ {
			t.task.Task = followed
			if t.witness, err = r.replay(ctx, t.task); err != nil {
				return "", err
			}
		}
	}
	if t.witness.Record.Verdict != runs.Held {
		return "the replay failed: " + t.witness.Record.Reason, nil
	}
	if t.task.End, err = suite.Lasting(r.view, t.witness.End); err != nil {
		return "", err
	}
	if err = export.Prove(ctx, r.view, t.task, true); err != nil && fault.Of(err).Code != fault.CapabilityUnavailable && ctx.Err() == nil {
		return err.Error(), nil
	}
	return "", err
}

// replay witnesses a variant in a computer of the pool. One that breaks down is replaced, once.
func (r *run) replay(ctx context.Context, task *bundle.Task) (brief witness.Brief, err error) {
	prepared, err := episode.Prepare(ctx, r.view, task)
	if err != nil {
		return brief, err
	}
	prepared.SavedLate = r.savedLate
	for range 2 {
		pc, errTake := r.pool.Take(ctx, r.view, math.MaxInt64)
		if errTake != nil {
			return brief, errTake
		}
		brief, err = witness.RunBrief(ctx, pc, prepared)
		if r.pool.Return(pc); !errors.Is(err, computer.ErrBrokenDown) {
			break
		}
	}
	return brief, cmp.Or(context.Cause(ctx), err)
}
