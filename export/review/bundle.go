package review

import (
	"cmp"
	"context"

	"rea/export/bundle"
	"rea/internal/escape"
)

type bundleView struct {
	view
	*shelf
	Launch string

	SeedFiles, Unlisted int
	Files, FoldedFiles  []seedFile

	Findings  []finding
	Unscanned []finding
}

func (s *shelf) examineBundle(ctx context.Context, g gallery) (*bundleView, error) {
	b := &bundleView{view: view{gallery: g, of: s}, shelf: s}
	if err := b.scan(); err != nil {
		return nil, err
	}
	b.Launch = b.mask(escape.ShellInHome(s.Manifest.Launch.Argv, bundle.Home))
	if len(s.Tasks) == 0 {
		b.Attention = append(b.Attention, b.concern("", "The bundle has no task."))
	}
	b.privacyConcerns()
	return b, cmp.Or(b.noteEditedCode(ctx), b.previewSeed())
}

// concern words something about the part of the bundle whose id ends in suffix.
func (b *bundleView) concern(suffix, format string, args ...any) Concern {
	return b.concernAt(b.BundleID+suffix, format, args...)
}
