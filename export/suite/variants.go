package suite

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"rea/export"
	"rea/export/bundle"
	"rea/export/check"
	"rea/export/variant"
)

// Add adds proven tasks, and saves the bundle.
func (e *Editor) Add(ctx context.Context, tasks ...*bundle.Task) error {
	e.Bundle.Tasks = append(e.Bundle.Tasks, tasks...)
	if err := e.screen(); err != nil {
		return err
	}
	return e.Save(ctx)
}

// reach passes a change of a task on to its variants. Each gets the new checks with its own values, and is proven
// again on the end that its replay left. One that does not hold keeps the checks that it had, with a warning.
func (e *Editor) reach(ctx context.Context, parent *bundle.Task, earlier check.Task) error {
	variants := slices.DeleteFunc(slices.Clone(e.Bundle.Tasks), func(task *bundle.Task) bool {
		return task.Variant == nil || task.Variant.Parent != parent.Name || task.EvidenceID != parent.EvidenceID
	})
	if len(variants) == 0 {
		return nil
	}
	unchanged := *parent
	unchanged.Task = earlier
	was, errWas := variant.Of(ctx, e.Bundle, &unchanged)
	now, errNow := variant.Of(ctx, e.Bundle, parent)
	if err := errors.Join(errWas, errNow); err != nil {
		return err
	}
	family := variant.NewFamily(ctx, e.Bundle)
	if _, err := family.Admit(parent); err != nil {
		return err
	}
	for _, task := range variants {
		task.Inherit(parent)
		if err := e.follow(ctx, task, was, now, family); err != nil && ctx.Err() == nil {
			warning := fmt.Sprintf("the variant %s keeps its earlier checks: %v", task.Name, err)
			parent.Warnings, task.Warnings = append(parent.Warnings, warning), []string{warning}
		}
	}
	return ctx.Err()
}

func (e *Editor) follow(ctx context.Context, task *bundle.Task, was, now *variant.Template, family *variant.Family) error {
	if now.Parent.Drafted && !task.Drafted {
		return errors.New("they were corrected by hand")
	}
	made, err := now.Apply(task.Name, task.Variant.Values, "")
	if err != nil {
		return err
	}
	next := *task
	next.Task, next.Drafted, next.Derived, next.Warnings = made.Task, made.Drafted, made.Derived, nil
	// A wording of the user's own stays.
	if before, err := was.Apply(task.Name, task.Variant.Values, ""); err != nil || before.Prompt != task.Prompt {
		next.Prompt = task.Prompt
	}
	if followed, differ := now.FollowFormulas(ctx, &next, next.End); differ {
		next.Task = followed
	}
	if err := export.Prove(ctx, e.Bundle, &next, true); err != nil {
		return err
	}
	refusal, err := family.Admit(&next)
	if err == nil && refusal != "" {
		err = errors.New(refusal)
	}
	if err == nil {
		*task = next
	}
	return err
}
