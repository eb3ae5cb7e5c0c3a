package draft

import (
	"cmp"
	"context"
	"io/fs"
	"maps"
	"slices"
	"strconv"

	"rea/export/check"
	"rea/export/internal/change"
	"rea/internal/fault"
)

// maxSuspects bounds the differences that are tried, one draft each, as the reason why an example is wrong.
const maxSuspects = 40

// obeyExamples tightens a draft until it fails every wrong example, while it passes every right one.
func obeyExamples(ctx context.Context, in Input, d *Draft) (*Draft, error) {
	if len(in.Right)+len(in.Wrong) == 0 {
		return d, nil
	}
	if failure, err := obeys(ctx, d.Task, in, nil); err != nil || failure != "" {
		return nil, cmp.Or(err, cannotObey("no drafted checks pass every right example. %s", failure))
	}
	insisted, absent := map[string]bool{}, []check.Check{}
	for i := range in.Wrong {
		tighter, err := tighten(ctx, in, d, in.Wrong[:i+1], insisted, &absent)
		if err != nil {
			return nil, err
		}
		d = tighter
	}
	return d, nil
}

// tighten makes a draft fail the last of some wrong states, by insisting on one way in which it differs from the end.
func tighten(ctx context.Context, in Input, d *Draft, wrong []fs.FS, insisted map[string]bool, absent *[]check.Check) (*Draft, error) {
	if failure, err := obeys(ctx, d.Task, in, wrong); err != nil || failure == "" {
		return d, err
	}
	differences, err := change.Analyze(ctx, change.Input{Seed: in.End, End: wrong[len(wrong)-1]})
	if err != nil {
		return nil, err
	}
	for _, s := range suspects(differences) {
		extra := slices.Clone(*absent)
		if s.strayFile != "" {
			extra = append(extra, check.Check{ID: "stray-" + strconv.Itoa(len(extra)+1), Kind: "file_absent", File: s.strayFile})
		}
		trying := maps.Clone(insisted)
		trying[s.place] = true
		tighter, err := write(ctx, in, trying)
		if err != nil {
			continue
		}
		tighter.Task.Checks = append(tighter.Task.Checks, extra...)
		if failure, err := obeys(ctx, tighter.Task, in, wrong); err == nil && failure == "" {
			insisted[s.place], *absent = true, extra
			return tighter, nil
		}
	}
	return nil, cannotObey("a wrong example differs from the right ones in nothing that a check could rely on")
}

// A suspect is a difference that may be what makes an example wrong.
type suspect struct {
	place, strayFile string
	standing         change.Standing
}

// suspects lists the likeliest first. A stamp always differs, so it is never one.
func suspects(a *change.Analysis) []suspect {
	var all []suspect
	for _, file := range a.Files {
		penalty := change.Standing(file.Class)
		if file.Kind == change.Added && file.Class == change.Document {
			all = append(all, suspect{strayFile: file.Name})
			continue
		}
		if file.Kind == change.Removed && file.Class < change.Bookkeeping {
			all = append(all, suspect{place: file.Name + ":", standing: change.Plain + penalty})
		}
		for _, edit := range file.Edits {
			if edit.Standing < change.Noise {
				all = append(all, suspect{place: file.Name + ":" + edit.Trail.Path(), standing: edit.Standing + penalty})
			}
		}
	}
	slices.SortStableFunc(all, func(a, b suspect) int { return int(a.standing - b.standing) })
	all = slices.Compact(all)
	return all[:min(len(all), maxSuspects)]
}

// obeys words the first right state that a task fails, or wrong one that it passes.
func obeys(ctx context.Context, task check.Task, in Input, wrong []fs.FS) (string, error) {
	grader, err := check.NewGrader(ctx, task, in.Seed, in.grading())
	if err != nil {
		return "", err
	}
	right := append([]fs.FS{in.End}, in.Right...)
	for i, state := range slices.Concat(right, wrong) {
		verdict, err := grader.GradeReply(ctx, state, task.RightReply())
		if err != nil || verdict.Passed != (i < len(right)) {
			return cmp.Or(failureOf(verdict), "A wrong example passes."), err
		}
	}
	return "", nil
}

func cannotObey(format string, args ...any) error {
	return fault.Invalid(format, args...).WithHint("check that each example is labelled as you meant, or write the checks by hand, starting from `rea task show`")
}
