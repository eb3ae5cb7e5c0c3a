package review

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"

	"rea/export/bundle"
	"rea/export/check"
	"rea/internal/escape"
	"rea/redact"
)

type bundleView struct {
	*bundle.Bundle
	ID, Title, Launch string
	Tasks             []*taskView

	SeedFiles, Unlisted int
	Files, FoldedFiles  []seedFile

	Findings  []finding
	Unscanned []finding

	page   *page
	masker *redact.Mask
}

func (p *page) bundle(ctx context.Context, b *bundle.Bundle, id string) (*bundleView, error) {
	view := &bundleView{Bundle: b, ID: id, Title: cmp.Or(b.Manifest.Application.Title, b.Manifest.Name), page: p}
	if err := view.scan(); err != nil {
		return nil, err
	}
	view.Launch = view.mask(escape.ShellInHome(b.Manifest.Launch.Argv, bundle.Home))
	if len(b.Tasks) == 0 {
		p.Attention = append(p.Attention, view.concern("", "The bundle has no task."))
	}
	for _, task := range b.Tasks {
		t, err := view.task(ctx, task)
		if err != nil {
			return nil, fmt.Errorf("task %q: %w", task.Name, err)
		}
		view.Tasks = append(view.Tasks, t)
	}
	view.privacyConcerns()
	return view, cmp.Or(view.noteEditedCode(ctx), view.previewSeed())
}

func (b *bundleView) grading(task *bundle.Task) check.Options {
	options := b.Grading(task)
	options.RunReaders = b.page.options.RunReaders
	return options
}

// mask must be given every text from the bundle's files before the page shows it.
func (b *bundleView) mask(text string) string { return b.page.scanner.Mask(b.masker.Replace(text)) }

// concern words something about the part of the bundle whose id ends in suffix.
func (b *bundleView) concern(suffix, format string, args ...any) Concern {
	message := clip(escape.Line(b.mask(fmt.Sprintf(format, args...))), 4*contextLength)
	return Concern{Bundle: b.Manifest.Name, Message: message, Anchor: b.ID + suffix}
}

// argument names the bundle in a command. A path that leads out of the current
// folder may hold the user's name, and the page may be passed on.
func (b *bundleView) argument() string {
	if !filepath.IsLocal(b.Dir) {
		return "BUNDLE"
	}
	return escape.Shell(b.Dir)
}
