package dataset

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"rea/export"
	"rea/export/runs"
	"rea/internal/desktop/action"
	"rea/internal/fault"
	"rea/redact"
)

// maxShown is how many findings a refusal lists.
const maxShown = 10

// screen scans every file that is about to be written. A bundle may have been
// edited since its export, and nothing under runs/ was there at the time.
func (d *dataset) screen(result *Result) error {
	scanner := redact.NewScanner(d.Identity, d.Secrets...)
	findings, err := scanner.Tree(d.files.With(nil, d.programs()...))
	if err != nil {
		return err
	}
	allowed := slices.Clone(d.Allow)
	for _, m := range d.Bundles {
		allowed = append(allowed, m.Manifest.Privacy.Allowed()...)
	}
	for _, e := range d.Tasks {
		findings = append(findings, scanner.Input(e.Bundle.Folder+"/witness/"+e.Name+"/input.txt", e.Input)...)
		findings = append(findings, e.scanTyping(scanner)...)
	}

	result.Findings, result.Unscanned = []redact.Finding{}, []string{}
	var stopping []string
	seen := map[[2]string]bool{}
	for _, f := range findings {
		// Every state, and the verifier, may repeat what the seed holds.
		switch key := [2]string{f.Kind, f.ID + f.Value}; {
		case f.Class == redact.ClassUnscanned || f.Class == redact.ClassUnread:
			result.Unscanned = append(result.Unscanned, f.File)
		case f.Stops(allowed...):
			stopping = append(stopping, f.String())
		case !seen[key]:
			seen[key] = true
			result.Findings = append(result.Findings, f)
		}
	}
	result.Unscanned = slices.Compact(result.Unscanned)
	if len(stopping) == 0 {
		return d.refuseUnread(findings)
	}
	if len(stopping) > maxShown {
		stopping = append(stopping[:maxShown], "and more")
	}
	return fault.Invalid("the dataset would hold a secret:\n  %s", strings.Join(stopping, "\n  ")).
		WithHint("take it out of the bundle (if a run typed it, `rea measure --fresh`), or pass --allow-secret ID for a finding that is no secret")
}

// refuseUnread stops at a file that keeps a private spelling or cannot be opened, unless somebody has allowed it.
func (d *dataset) refuseUnread(findings []redact.Finding) error {
	for _, m := range d.Bundles {
		var own []redact.Finding
		for _, f := range findings {
			if file, inside := strings.CutPrefix(f.File, m.Folder+"/"); inside {
				f.File = strings.TrimPrefix(file, path.Join("envs", m.Manifest.Name, "seed")+"/")
				own = append(own, f)
			}
		}
		if unread := export.Unread(m.Bundle, own, export.Allowance{Unread: d.AllowUnread}); len(unread) > 0 {
			return export.RefuseUnread("dataset", unread).
				WithHint("export %s again with --omit-path PATH; or look at the file yourself, and publish it as it is with --allow-unread PATH", m.Dir)
		}
	}
	return nil
}

// scanTyping reads each recording's steps as input, so that a secret that was
// typed in parts is found as its video shows it.
func (e *entry) scanTyping(scanner *redact.Scanner) (findings []redact.Finding) {
	scan := func(name string, steps []runs.Step) {
		var input []action.Action
		for _, step := range steps {
			if parsed, err := action.Parse([]byte(step.Action)); err == nil {
				input = append(input, parsed...)
			}
		}
		findings = append(findings, scanner.Input(path.Join("runs", e.Name, name), input)...)
	}
	if e.Witness != nil {
		scan("witness", e.Witness.Steps)
	}
	if e.Results != nil {
		for _, run := range e.Results.Runs {
			scan(fmt.Sprint("run-", run.Number), run.Steps)
		}
	}
	return findings
}

// programs names the bundles' copies of rea, whose rules for finding secrets would read as secrets.
func (d *dataset) programs() (names []string) {
	for _, m := range d.Bundles {
		for _, name := range m.Manifest.ProgramFiles() {
			names = append(names, path.Join(m.Folder, name))
		}
	}
	return names
}
