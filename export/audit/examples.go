package audit

import (
	"context"
	"io/fs"
	"slices"

	"rea/export/internal/change"
)

// examples say where the user has overruled what the demonstration suggests.
type examples struct {
	// right analyses each accepted example as if it were the demonstration.
	right []*change.Analysis
	// fromRight and fromWrong hold how each example differs from the end.
	fromRight, fromWrong []*change.File
}

func readExamples(ctx context.Context, demonstration change.Input, right, wrong map[string]fs.FS) (e examples, err error) {
	for _, home := range right {
		other := demonstration
		other.End = home
		analysis, err := change.Analyze(ctx, other)
		if err != nil {
			return e, err
		}
		e.right = append(e.right, analysis)
	}
	for into, homes := range map[*[]*change.File]map[string]fs.FS{&e.fromRight: right, &e.fromWrong: wrong} {
		for _, home := range homes {
			analysis, err := change.Analyze(ctx, change.Input{Task: demonstration.Task, Seed: demonstration.End, End: home})
			if err != nil {
				return e, err
			}
			*into = append(*into, analysis.Files...)
		}
	}
	return e, nil
}

// agreeOn reports whether every accepted example changes a file as the demonstration does, or keeps it as it does.
func (e examples) agreeOn(file *change.File) bool {
	return !slices.ContainsFunc(e.right, func(a *change.Analysis) bool {
		return !slices.ContainsFunc(slices.Concat(a.Goals(), a.Kept()), func(other *change.File) bool {
			return other.Name == file.Name && other.Kind == file.Kind && (other.Goal || !file.Goal)
		})
	})
}

// editsTo lists the differences in one file.
func editsTo(name string, files []*change.File) []change.Edit {
	var edits []change.Edit
	for _, file := range files {
		if file.Name == name {
			edits = append(edits, file.Edits...)
		}
	}
	return edits
}
