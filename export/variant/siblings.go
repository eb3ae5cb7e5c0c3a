package variant

import (
	"context"
	"fmt"
	"io/fs"
	"slices"

	"rea/export/bundle"
	"rea/export/check"
	"rea/internal/files/memfs"
	"rea/internal/format"
)

// rememberedBytes bounds the ends whose trees are kept. Each is graded once for every sibling.
const rememberedBytes = 32 << 20

// A Family is a task and its variants, of which no two accept the same work.
type Family struct {
	bundle  *bundle.Bundle
	seed    context.Context // remembers the seed's trees
	members []*member
	bytes   int
}

type member struct {
	task *bundle.Task
	// goals grades only the checks that fail on the seed, since they are cheap, and nearly always fail a sibling.
	goals *check.Grader
	// memory may remember the trees of the task's end.
	memory context.Context
}

// NewFamily returns an empty family. ctx bounds all that it does.
func NewFamily(ctx context.Context, b *bundle.Bundle) *Family {
	return &Family{bundle: b, seed: format.Remember(ctx, b.Seed)}
}

// Gather adds a task and the variants that its bundle has of it, which were admitted when they were made.
func (f *Family) Gather(parent *bundle.Task) error {
	for _, task := range f.bundle.Tasks {
		if task.Family() != parent.Name {
			continue
		}
		m, err := f.member(task)
		if err != nil {
			return err
		}
		f.members = append(f.members, m)
	}
	return nil
}

func (f *Family) member(task *bundle.Task) (m *member, err error) {
	m = &member{task: task, memory: f.seed}
	goals := task.Task
	goals.Checks = slices.DeleteFunc(slices.Clone(task.Checks), func(c check.Check) bool { return c.ID != "" && !slices.Contains(task.FailingOnSeed, c.ID) })
	if goals.Validate() != nil { // A reader may be left with no check.
		goals = task.Task
	}
	if m.goals, err = check.NewGrader(f.seed, goals, f.bundle.Seed, f.grading(task)); err != nil {
		return nil, err
	}
	if end, ok := task.End.(memfs.Files); ok && f.bytes < rememberedBytes {
		for _, c := range goals.Checks {
			f.bytes += len(end[c.File])
		}
		m.memory = format.Remember(f.seed, end)
	}
	return m, nil
}

func (f *Family) grading(task *bundle.Task) check.Options {
	options := f.bundle.Grading(task)
	options.RunReaders = true
	return options
}

// Admit adds a proven variant, unless it accepts a member's end, or a member accepts its end. It then says which.
func (f *Family) Admit(task *bundle.Task) (refusal string, err error) {
	m, err := f.member(task)
	if err != nil {
		return "", err
	}
	own := format.Remember(f.seed, task.End)
	for _, other := range f.members {
		if passes, err := f.passes(other.memory, m, other.task.End); passes || err != nil {
			return fmt.Sprintf("the end of %s passes its checks too", other.task.Name), err
		}
		if passes, err := f.passes(own, other, task.End); passes || err != nil {
			return fmt.Sprintf("its end passes the checks of %s too", other.task.Name), err
		}
	}
	f.members = append(f.members, m)
	return "", nil
}

func (f *Family) passes(ctx context.Context, m *member, end fs.FS) (bool, error) {
	verdict, err := m.goals.Grade(ctx, end)
	if verdict.Passed {
		verdict, err = check.Grade(ctx, m.task.Task, f.bundle.Seed, end, f.grading(m.task))
	}
	return verdict.Passed, err
}
