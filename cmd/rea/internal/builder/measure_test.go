package builder

import (
	"errors"
	"testing"

	"rea/export/runs"
)

func TestDifficulty(t *testing.T) {
	// In outcomes, + passes, - fails, ! does not finish, and ? fails with no cost. A run costs $1.
	for _, test := range []struct {
		outcomes string
		budget   float64
		verdict  string
		runs     int
	}{
		{"---++", 9, "too_hard", 3},
		{"+++--", 9, "too_easy", 3},
		{"--+--", 9, "in_band", 5},
		{"+-++-", 9, "in_band", 5},
		{"+-+++", 9, "too_easy", 5},
		{"+-+++", 4.5, undecided, 4},
		{"+!", 9, undecided, 1},
		{"?", 9, undecided, 1},
	} {
		d, results := &difficulty{BudgetUSD: test.budget}, new(runs.Results)
		err := d.run(func(int) (*runs.Results, error) {
			outcome := test.outcomes[len(results.Runs)]
			run := runs.Run{Outcome: map[byte]string{'+': runs.Passed, '-': runs.NotPassed, '?': runs.NotPassed}[outcome]}
			if outcome != '?' {
				run.CostUSD = new(1.0)
			}
			d.pay(run)
			results.Runs = append(results.Runs, run)
			if results.Tally(); outcome == '!' {
				return results, errors.New("it did not finish")
			}
			return results, nil
		})
		if err != nil || d.Verdict != test.verdict || d.Runs != test.runs || (d.Reason != "") != (test.verdict == undecided) {
			t.Errorf("%+v: got %+v, %v", test, d, err)
		}
	}
}
