package witness

import (
	"fmt"
	"slices"

	"rea/export/check"
	"rea/export/runs"
)

// NearMiss is the stage at which an agent has made its work plausibly wrong. A replay has none.
const NearMiss = "near_miss"

// pending is the verdict of a proof that has further stages to go.
const pending = "pending"

// A proof is the state of any witness, replayed or live: its stages come in order, and each grade must be what its stage needs.
type proof struct {
	order  []string
	stages []runs.Stage
	// breach says why the latest stage failed.
	breach string
}

// next is the stage to come, or "" once there is a verdict.
func (p *proof) next() string {
	if p.breach != "" || len(p.stages) == len(p.order) {
		return ""
	}
	return p.order[len(p.stages)]
}

func (p *proof) verdict() string {
	switch {
	case p.breach != "":
		return runs.Failed
	case p.next() == "":
		return runs.Held
	}
	return pending
}

// advance takes the grade of the next stage.
func (p *proof) advance(grade runs.Grade) {
	stage := p.next()
	p.stages = append(p.stages, runs.Stage{Name: stage, Grade: grade})
	decidedlyFails := slices.ContainsFunc(grade.Checks, func(r check.Result) bool { return !r.Result && !r.Undecided })
	switch {
	case stage == runs.StageSeed && grade.Passed:
		p.breach = "every check passes before any input, so an agent could do nothing and win"
	case stage == runs.StageSeed && !decidedlyFails:
		p.breach = "no check can be shown to fail before any input: " + failures(grade)
	case stage == runs.StageAfterEdit && !grade.Passed:
		p.breach = failures(grade)
	case stage == NearMiss && !decidedlyFails:
		p.breach = "no check can be shown to fail on the near miss"
	case stage == runs.StageAfterReset:
		for i, now := range slices.Backward(grade.Checks[:min(len(grade.Checks), len(p.stages[0].Checks))]) {
			if first := p.stages[0].Checks[i]; now.Result != first.Result || now.Undecided != first.Undecided {
				p.breach = fmt.Sprintf("check %q is %s after the reset, and was %s at first. %s", now.ID, answer(now), answer(first), now.Description)
			}
		}
	}
}

func answer(r check.Result) string {
	if r.Undecided {
		return "undecided"
	}
	return fmt.Sprint(r.Result)
}

// failures names the first failing check in full, and the others by id.
func failures(grade runs.Grade) string {
	var text string
	var others []string
	for _, r := range grade.Checks {
		switch {
		case r.Result:
		case text == "":
			text = fmt.Sprintf("check %q fails. %s", r.ID, r.Description)
		default:
			others = append(others, r.ID)
		}
	}
	if others != nil {
		text += fmt.Sprintf(" Also failing: %q.", others)
	}
	return text
}
