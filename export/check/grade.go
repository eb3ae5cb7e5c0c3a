package check

import (
	"context"
	"fmt"
	"io/fs"
	"slices"

	"rea/evidence/view"
	"rea/internal/content"
	"rea/internal/desktop/sandbox"
	"rea/internal/files/layout"
)

// Options adjust grading. The zero value grades as a bundle's verify.py does.
type Options struct {
	// RunReaders allows the task's readers to run, in the sandbox. Without it a
	// check that has a reader is undecided.
	RunReaders bool
	// Policy replaces the default limits on views.
	Policy view.Policy
	// Plain, unless nil, is the seed as the application saves it with no edit. Where it differs
	// from the seed, a guard accepts either.
	Plain fs.FS
	// Layout is the seed's, and so that of any home that carries none of its own.
	Layout layout.Layout
}

// A Verdict is the grade of one state.
type Verdict struct {
	// Passed means that every check passed.
	Passed bool `json:"passed"`
	// Score is the share of the task's parts that are done, and 0 if a guard broke.
	Score float64 `json:"score"`
	// Results follow the order of the checks. Those on the agent's reply come last.
	Results []Result `json:"results"`
}

// A Result is one check's answer.
type Result struct {
	ID     string `json:"id"`
	Result bool   `json:"result"`
	// Description says what was wanted and what was found, and where.
	Description string `json:"description"`
	// Undecided marks a false result that says nothing of the work: the file is
	// past a limit, or its reader did not answer.
	Undecided bool `json:"undecided,omitempty"`
	// Found is the part of Description that says what was found.
	Found string `json:"-"`
}

// Undecided returns a "cannot grade" error if any result is undecided.
func (v Verdict) Undecided() error {
	for _, r := range v.Results {
		if r.Undecided {
			return cannotGrade(r)
		}
	}
	return nil
}

// A Grader grades states against one task and one seed, which it reads once.
// It is safe for concurrent use.
type Grader struct {
	task    Task
	options Options
	seed    *state
	plain   *state
	onSeed  []Result
	// wanted describes each check.
	wanted []string
	// reply is the agent's last message.
	reply string
}

// NewGrader validates the task and grades its seed.
func NewGrader(ctx context.Context, task Task, seed fs.FS, options Options) (*Grader, error) {
	if err := task.Validate(); err != nil {
		return nil, err
	}
	if options.RunReaders && task.Readers != nil {
		if err := sandbox.Require(sandbox.Bubblewrap); err != nil {
			return nil, err
		}
	}
	g := &Grader{task: task.withIDs(), options: options, seed: &state{files: seed}}
	if options.Plain != nil {
		g.plain = &state{files: options.Plain}
	}
	for _, c := range g.task.Checks {
		g.wanted = append(g.wanted, c.Describe())
	}
	var err error
	if g.onSeed, err = g.results(ctx, g.seed); err != nil {
		return nil, err
	}
	g.onSeed = append(g.onSeed, g.task.judgeReply("")...)
	return g, nil
}

// Grade grades one state, with no reply. To grade several, use a [Grader].
func Grade(ctx context.Context, task Task, seed, files fs.FS, options Options) (Verdict, error) {
	return gradeOnce(ctx, task, seed, files, options, "")
}

// GradeAsShown is [Grade] for a state of the demonstration, which goes with the right reply.
func GradeAsShown(ctx context.Context, task Task, seed, files fs.FS, options Options) (Verdict, error) {
	return gradeOnce(ctx, task, seed, files, options, task.RightReply())
}

func gradeOnce(ctx context.Context, task Task, seed, files fs.FS, options Options, reply string) (Verdict, error) {
	g, err := NewGrader(ctx, task, seed, options)
	if err != nil {
		return Verdict{}, err
	}
	return g.GradeReply(ctx, files, reply)
}

// Grade grades a home's files. It fails only when ctx ends: a file that cannot
// be graded gives an undecided result.
func (g *Grader) Grade(ctx context.Context, files fs.FS) (Verdict, error) {
	results, err := g.results(ctx, &state{files: files})
	if err != nil {
		return Verdict{}, err
	}
	return g.verdict(append(results, g.task.judgeReply(g.reply)...)), nil
}

// Replying returns a grader for which the agent's last message is reply. A new grader has none.
func (g *Grader) Replying(reply string) *Grader {
	replying := *g
	replying.reply = reply
	return &replying
}

// GradeReply grades a home's files together with the agent's last message.
func (g *Grader) GradeReply(ctx context.Context, files fs.FS, reply string) (Verdict, error) {
	return g.Replying(reply).Grade(ctx, files)
}

// IsGuard reports whether the result at an index of a verdict is a guard's.
func (g *Grader) IsGuard(i int) bool { return i >= len(g.onSeed) || g.onSeed[i].Result }

// Seed returns the seed's own verdict. The checks that pass in it are the guards.
func (g *Grader) Seed() Verdict { return g.verdict(append([]Result(nil), g.onSeed...)) }

func (g *Grader) grading(ctx context.Context, s *state) *grading {
	return &grading{ctx: ctx, task: g.task, options: g.options, seed: g.seed, plain: g.plain, state: s, searches: map[*content.Node]*search{}}
}

func (g *Grader) results(ctx context.Context, s *state) ([]Result, error) {
	current := g.grading(ctx, s)
	results := make([]Result, len(g.task.Checks))
	for i, c := range g.task.Checks {
		o := current.evaluate(c)
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		results[i] = newResult(c.ID, g.wanted[i], o)
	}
	return results, nil
}

func newResult(id, wanted string, o outcome) Result {
	label := "Found"
	if o.undecided {
		label = "Cannot grade"
	}
	return Result{ID: id, Result: o.passed, Description: fmt.Sprintf("Wanted: %s. %s: %s.", wanted, label, o.found), Undecided: o.undecided, Found: o.found}
}

// Parts groups the ids of the goals. Those that share a part count once, and a goal with none is its own part.
func (g *Grader) Parts() [][]string {
	parts, numbers := [][]string{}, map[string]int{}
	for i, c := range g.task.Checks {
		if g.onSeed[i].Result {
			continue
		}
		if _, known := numbers[c.Part]; !known || c.Part == "" {
			numbers[c.Part], parts = len(parts), append(parts, nil)
		}
		parts[numbers[c.Part]] = append(parts[numbers[c.Part]], c.ID)
	}
	if g.task.WantsReply() {
		parts = append(parts, []string{ReplyID})
	}
	return parts
}

func (g *Grader) verdict(results []Result) Verdict {
	failed := map[string]bool{}
	for i, r := range results {
		if r.Result {
			continue
		}
		if failed[r.ID] = true; g.IsGuard(i) {
			return Verdict{Results: results}
		}
	}
	if len(failed) == 0 {
		return Verdict{Passed: true, Score: 1, Results: results}
	}
	parts, done := g.Parts(), 0
	for _, part := range parts {
		done += count(!slices.ContainsFunc(part, func(id string) bool { return failed[id] }))
	}
	return Verdict{Score: float64(done) / float64(len(parts)), Results: results}
}
