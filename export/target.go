package export

import (
	"context"
	"fmt"

	"rea/export/bundle"
)

// A Target writes a proven bundle in another framework's form.
type Target interface {
	// Write makes the folder dir, whole or not at all. It returns the names of its files, and what the user should know.
	Write(ctx context.Context, b *bundle.Bundle, dir string) (files, warnings []string, err error)
}

// write writes the bundle for a target, or as it is for nil.
func (p *Plan) write(ctx context.Context, dir string, target Target) ([]string, error) {
	if target == nil {
		return p.Bundle.Write(ctx, dir)
	}
	files, warnings, err := target.Write(ctx, p.Bundle, dir)
	p.warned = append(p.warned, warnings...)
	return files, err
}

func (p *Plan) warn(format string, args ...any) {
	p.warned = append(p.warned, fmt.Sprintf(format, args...))
}
