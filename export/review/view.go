package review

import (
	"fmt"

	"rea/internal/escape"
	"rea/redact"
)

// A view is one screen of the page: a task's, or a bundle's.
type view struct {
	gallery
	Attention, Notes []Concern

	of     *shelf
	masker *redact.Mask
}

// mask must be given every text from the bundle's files before the page shows it.
func (v *view) mask(text string) string { return v.of.scanner.Mask(v.masker.Replace(text)) }

// concernAt words something about the part of the page that has an id.
func (v *view) concernAt(anchor, format string, args ...any) Concern {
	message := clip(escape.Line(v.mask(fmt.Sprintf(format, args...))), 4*contextLength)
	return Concern{Bundle: v.of.Manifest.Name, Message: message, Anchor: anchor}
}
