package check

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"rea/evidence/view"
	"rea/internal/parse/jsonfile"
)

// PythonImports returns the lines of Python that bring in grade, score and the
// task's own kinds of check from templates/grader, for templates.Assemble.
func (t Task) PythonImports() string {
	var lines []string
	for _, c := range t.Checks {
		if k, ok := kinds[c.Kind]; ok {
			lines = append(lines, "from ."+k.python+" import KINDS\n")
		}
	}
	slices.Sort(lines)
	return "from .check_grade import grade, score\n" + strings.Join(slices.Compact(lines), "")
}

// baseline is what the Python grader is told beside the checks.
type baseline struct {
	// Guards are the ids of the checks that pass on the seed.
	Guards []string `json:"guards"`
	// Seed holds, by check id, what each kind that compares with the seed keeps of it.
	Seed map[string]any `json:"seed,omitempty"`
	// Readers maps each reader's id to its key in [PythonReaders].
	Readers map[string]string `json:"readers,omitempty"`
	Policy  *view.Policy      `json:"policy,omitempty"`
}

// Baseline returns the argument of that name for Python's grade and score: what
// they need of the seed and of the options.
func (g *Grader) Baseline(ctx context.Context) (json.RawMessage, error) {
	b := baseline{Guards: []string{}, Seed: map[string]any{}, Readers: map[string]string{}}
	for i, c := range g.task.Checks {
		if g.onSeed[i].Result {
			b.Guards = append(b.Guards, c.ID)
		}
		if keep := kinds[c.Kind].baseline; keep != nil {
			var err error
			if b.Seed[c.ID], err = keep(g.grading(ctx, g.seed), c); err != nil {
				return nil, fmt.Errorf("check %q: %w", c.ID, err)
			}
		}
	}
	for _, r := range g.task.Readers {
		b.Readers[r.ID] = r.Key()
	}
	if policy := g.options.Policy.Filled(); policy != (view.Policy{}).Filled() {
		b.Policy = &policy
	}
	return jsonfile.Compact(b)
}

// PythonReaders returns the readers of a bundle's tasks as run_readers in
// templates/grader takes them, or nil if there are none. The agent can read
// them, so they are keyed by digest: an id could give away its check.
func PythonReaders(tasks ...Task) (json.RawMessage, error) {
	readers := map[string]Reader{}
	for _, t := range tasks {
		for _, r := range t.Readers {
			r.ID = ""
			readers[r.Key()] = r
		}
	}
	if len(readers) == 0 {
		return nil, nil
	}
	return jsonfile.Compact(readers)
}

// Key is the name under which a computer's data/get gives the reader's view.
func (r Reader) Key() string {
	digest := sha256.Sum256(fmt.Appendf(nil, "%q %q %q %q %v %v", r.File, r.Argv, r.Stdin, r.Output, r.timeout(), r.Display))
	return hex.EncodeToString(digest[:8])
}
