package witness

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"slices"

	"rea/evidence/role"
	"rea/evidence/view"
	"rea/export/bundle"
	"rea/export/check"
	"rea/export/draft"
	"rea/export/runs"
	"rea/internal/files/memfs"
	"rea/internal/parse/jsonfile"
)

// How much of a difference is told.
const (
	driftItems = 4
	driftRunes = 80
)

// drift says how the files of the failing checks differ from those that the demonstration saved.
// That tells a replay that went astray from an application that now saves in another way.
func drift(ctx context.Context, b *bundle.Bundle, task *bundle.Task, verdict check.Verdict, got fs.FS, on runs.Computer) []string {
	var lines, files []string
	if captured := b.Manifest.Application; on.Version != "" && on.Version != captured.Version {
		lines = append(lines, fmt.Sprintf("%s is now version %s; the demonstration was made in %s", on.Package, on.Version, captured.Version))
	}
	changes, _ := draft.Changes(ctx, draft.Input{Prompt: task.Prompt, Seed: task.End, End: got}) // Without them, the files' views are compared.
	content := map[string][]string{}
	for _, change := range changes {
		content[change.File] = append(content[change.File], "departs from the demonstration's: "+change.String())
	}
	for i, result := range verdict.Results {
		if result.Result || i >= len(task.Checks) { // Results on the reply come last.
			continue
		}
		// A check may be about a whole folder.
		checked := task.Checks[i].File
		if info, err := fs.Stat(task.End, checked); err != nil || !info.IsDir() {
			files = append(files, checked)
		}
		for name := range content {
			if memfs.Under(name, checked) {
				files = append(files, name)
			}
		}
	}
	slices.Sort(files)
	for _, name := range slices.Compact(files) {
		for _, line := range few(fileDrift(name, b.Seed, task.End, got, b.Manifest.ViewPolicy, content[name])) {
			lines = append(lines, name+" "+line)
		}
	}
	return lines
}

func few(lines []string) []string {
	if len(lines) <= driftItems+1 {
		return lines
	}
	return append(lines[:driftItems:driftItems], "differs from the demonstration's in further places")
}

func fileDrift(name string, seed, end, got fs.FS, policy view.Policy, content []string) []string {
	same := func(a, b fs.FS) bool {
		x, errX := fs.ReadFile(a, name)
		y, errY := fs.ReadFile(b, name)
		return (errX == nil) == (errY == nil) && bytes.Equal(x, y)
	}
	if same(end, got) {
		return nil
	}
	if same(seed, got) {
		return []string{"is as in the seed: the replay saved nothing to it" + elsewhere(seed, end, got)}
	}
	was, errWas := view.Read(end, name, policy)
	now, errNow := view.Read(got, name, policy)
	switch {
	case errNow != nil:
		return []string{"is missing" + elsewhere(seed, end, got)}
	case errWas != nil:
		return []string{"exists, and did not after the demonstration"}
	case now.Error != "":
		return []string{"can no longer be read: " + now.Error}
	case was.Format != now.Format:
		return []string{fmt.Sprintf("is now saved as %s; the demonstration saved %s", now.Format, was.Format)}
	case content != nil:
		return content
	}
	return append([]string{"has the demonstration's content, stored in another way"}, differences(view.Diff(&was, &now))...)
}

// elsewhere names new files that the demonstration did not make, where the work may have gone.
func elsewhere(seed, end, got fs.FS) string {
	names, _ := memfs.List(got, ".") // It is in memory.
	names = slices.DeleteFunc(names, func(name string) bool {
		_, inSeed := fs.Stat(seed, name)
		_, inEnd := fs.Stat(end, name)
		return inSeed == nil || inEnd == nil || role.Transient(name) != ""
	})
	if len(names) == 0 {
		return ""
	}
	return fmt.Sprintf("; new files are %q", names[:min(len(names), driftItems)])
}

func differences(change view.Change) []string {
	var lines []string
	for _, item := range change.Changed {
		lines = append(lines, fmt.Sprintf("has %s at %s, where the demonstration saved %s", brief(item.After), item.Pointer, brief(item.Before)))
	}
	for _, item := range change.Removed {
		lines = append(lines, fmt.Sprintf("lacks %s, which the demonstration saved at %s", brief(item.Before), item.Pointer))
	}
	for _, item := range change.Added {
		lines = append(lines, fmt.Sprintf("has %s at %s, which the demonstration did not save", brief(item.After), item.Pointer))
	}
	return lines
}

func brief(value any) string {
	text, _ := jsonfile.Compact(value) // A view is JSON.
	runes := bytes.Runes(text)
	if len(runes) > driftRunes {
		return string(runes[:driftRunes]) + "…"
	}
	return string(runes)
}
