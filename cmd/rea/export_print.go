package main

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"rea/export"
	"rea/export/bundle"
	"rea/internal/escape"
)

// mostListed is how many names a line of the summary shows.
const mostListed = 8

func printExport(w io.Writer, dir string, r *export.Result) {
	fmt.Fprintf(w, "Wrote the environment %s to %s\n", r.Environment, dir)
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	row := func(label string, items ...string) {
		if len(items) > 0 {
			fmt.Fprintf(table, "  %s\t%s\n", label, escape.Terminal(strings.Join(shortened(items), ", ")))
		}
	}
	row("owns", slices.Concat(r.Paths, r.DconfGroups)...)
	row("seed", escape.Count(len(r.SeedFiles), "file")+", from the checkpoint "+r.Checkpoints.Seed)
	row("left out", r.UnseededFiles...)
	row("respelled", r.ScrubbedFiles...)
	for _, file := range r.WithheldFiles {
		row("withheld", file+" arrives in "+r.WithheldVariables[file])
	}
	row("by consent", r.ConsentedFiles...)
	for _, line := range personalLines(r.PersonalData) {
		row("personal", line)
	}
	row("unscanned parts", r.UnscannedFiles...)
	for _, limitation := range r.Limitations {
		row("note", limitation)
	}
	for _, task := range r.Tasks {
		row("task", taskSummary(task))
	}
	_ = table.Flush()
	if len(r.PersonalData) > 0 {
		fmt.Fprintln(w, "--redact OLD=NEW respells personal data.")
	}
	if len(r.Tasks) == 0 {
		fmt.Fprintln(w, "It has only the smoke task; --prompt TEXT or --task FILE adds one that is graded.")
		return
	}
	fmt.Fprintln(w, "Next:", nextStep(dir, r))
}

// personalLines gives a line to each value where there are few, and else to each file.
func personalLines(findings []bundle.Finding) (lines []string) {
	byFile, files := map[string][]string{}, []string{}
	for _, f := range findings {
		if byFile[f.File] == nil {
			files = append(files, f.File)
		}
		byFile[f.File] = append(byFile[f.File], strings.TrimSpace(f.Kind+" "+f.Value))
	}
	for _, file := range files {
		values := byFile[file]
		if len(findings) > mostListed {
			values = []string{strings.Join(shortened(values), ", ")}
		}
		for _, value := range values {
			lines = append(lines, value+" in "+file)
		}
	}
	return shortened(lines)
}

func shortened(items []string) []string {
	if len(items) <= mostListed {
		return items
	}
	return append(items[:mostListed:mostListed], fmt.Sprintf("and %d more", len(items)-mostListed))
}

// nextStep is the command that tries what an export wrote.
func nextStep(dir string, r *export.Result) string {
	if !slices.Contains(r.Files, "rea.json") {
		return escape.Command("harbor", "run", "-p", dir, "-a", "oracle")
	}
	return escape.Command("rea", "witness", dir, "--task", r.Tasks[0].Name)
}

func taskSummary(task export.TaskResult) string {
	text := fmt.Sprintf("%s: %d of %d checks fail on the seed, all pass at %s", task.Name, len(task.FailingOnSeed), task.Checks, task.EndCheckpoint)
	if a := task.Audit; a != nil {
		text += fmt.Sprintf("; the audit's %d states had %d graded wrongly", a.Wrong+a.Right, a.WrongPassed+a.RightFailed)
		if len(a.Untried) > 0 {
			text += ", and none within " + strings.Join(a.Untried, " or ")
		}
	}
	return text
}
