package main

import (
	"fmt"
	"io"
	"strings"

	"rea/export/check"
	"rea/internal/escape"
)

// printVerdict lists each check as a goal or a guard, and explains those that fail.
func printVerdict(w io.Writer, task string, verdict check.Verdict, grader *check.Grader) {
	all, passed := map[string]int{}, map[string]int{}
	for i, r := range verdict.Results {
		role := "goal"
		if grader.IsGuard(i) {
			role = "guard"
		}
		all[role]++
		if r.Result {
			passed[role]++
			fmt.Fprintf(w, "ok    %-5s  %s\n", role, escape.Terminal(r.ID))
			continue
		}
		found := "Found: " + r.Found + "."
		wanted := strings.TrimSuffix(r.Description, " "+found)
		fmt.Fprintf(w, "FAIL  %-5s  %s\n      %s\n      %s\n", role, escape.Terminal(r.ID), escape.Terminal(wanted), escape.Terminal(found))
	}
	outcome := "not passed"
	if verdict.Passed {
		outcome = "passed"
	}
	inParts := ""
	if parts := len(grader.Parts()); parts < all["goal"] {
		inParts = ", in " + escape.Count(parts, "part")
	}
	fmt.Fprintf(w, "\n%s: %s, score %.3g (goals met: %d of %d%s; guards broken: %d)\n",
		task, outcome, verdict.Score, passed["goal"], all["goal"], inParts, all["guard"]-passed["guard"])
}
