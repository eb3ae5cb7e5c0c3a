package check

import (
	"context"
	"fmt"

	"rea/internal/content"
)

// A kind is one row of the check language. Each file that defines kinds adds
// its rows to [kinds] from init.
type kind struct {
	// fields are the JSON keys that the kind takes beside id, kind, file and part.
	fields []string
	// python is the module of templates/grader that holds the kind's twin.
	python string
	// uncapped kinds do not count toward maxChecks.
	uncapped bool
	// fileOptional kinds may leave out the file.
	fileOptional bool

	// validate, which may be nil, reports the check's first fault; see [invalid].
	validate func(Check) error
	// describe states what the check wants, with no capital and no full stop.
	describe func(Check) string
	evaluate func(*grading, Check) outcome
}

var kinds = map[string]kind{}

// A grading is all that a check may look at. While the seed itself is graded,
// seed and state are the same.
type grading struct {
	ctx      context.Context //nolint:containedctx // it lives for one call of Grade
	task     Task
	options  Options
	seed     *state
	plain    *state // nil if the task has no plain save
	state    *state
	searches map[*content.Node]*search
}

type outcomeKey struct{ id string }

// onSeed evaluates a check on the seed, once.
func (g *grading) onSeed(c Check) outcome {
	return once(g.seed, outcomeKey{c.ID}, func() outcome {
		seed := *g
		seed.state = g.seed
		return kinds[c.Kind].evaluate(&seed, c)
	})
}

func (g *grading) evaluate(c Check) outcome {
	if g.state == g.seed {
		return g.onSeed(c)
	}
	return kinds[c.Kind].evaluate(g, c)
}

// An outcome is a check's answer. Found completes "Found: …".
type outcome struct {
	passed    bool
	undecided bool
	found     string
}

func decide(passed bool, format string, args ...any) outcome {
	return outcome{passed: passed, found: fmt.Sprintf(format, args...)}
}

func fail(format string, args ...any) outcome { return decide(false, format, args...) }

func undecided(format string, args ...any) outcome {
	return outcome{undecided: true, found: fmt.Sprintf(format, args...)}
}

// cutShort is the outcome where the answer may lie in the part of a view that a limit cut off.
func cutShort() outcome { return undecided("the file is too large to be read whole") }
