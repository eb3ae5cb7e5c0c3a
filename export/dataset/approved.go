package dataset

import (
	"context"
	"path"
	"slices"

	"rea/export/bundle"
	"rea/export/runs"
	"rea/internal/escape"
	"rea/internal/fault"
	"rea/internal/files/memfs"
)

// approvedPart returns a bundle of only the approved tasks, or the bundle itself if that is all of them.
func (d *dataset) approvedPart(b *bundle.Bundle) (*bundle.Bundle, error) {
	standings, err := runs.Standings(b, b.Tasks...)
	if err != nil {
		return nil, err
	}
	part, left := *b, map[string]int{}
	privacy := &part.Manifest.Privacy
	privacy.Respelled, privacy.Unscrubbed = slices.Clone(privacy.Respelled), slices.Clone(privacy.Unscrubbed)
	privacy.Secrets, privacy.Personal, privacy.Unscanned = slices.Clone(privacy.Secrets), slices.Clone(privacy.Personal), slices.Clone(privacy.Unscanned)
	part.Tasks = slices.DeleteFunc(slices.Clone(b.Tasks), func(task *bundle.Task) bool {
		verdict := standings[task.Name].Verdict
		if verdict != runs.Approved {
			left[verdict]++
			privacy.Forget(task.Name)
		}
		return verdict != runs.Approved
	})
	if len(left) == 0 {
		return b, nil
	}
	d.warn("left out %s of %s: %d flagged, %d changed since their verdict, %d not reviewed",
		escape.Count(len(b.Tasks)-len(part.Tasks), "task"), b.Dir, left[runs.Flagged], left[runs.Stale], left[runs.Unreviewed])
	return &part, nil
}

// renderBundle writes a part of a bundle anew, since the files on disk also name the other tasks.
func (d *dataset) renderBundle(ctx context.Context, m *member) error {
	if !d.RunReaders && slices.ContainsFunc(m.Tasks, func(task *bundle.Task) bool { return task.Readers != nil }) {
		return fault.Invalid("to leave tasks out, the bundle is written anew, which runs its readers").
			WithHint("read them with `rea task show`, then add --run-readers; they run in the sandbox")
	}
	rendered, err := m.Render(ctx)
	if err != nil {
		return err
	}
	files, err := memfs.Load(rendered)
	for name, data := range files {
		d.files[path.Join(m.Folder, name)] = data
	}
	return err
}
