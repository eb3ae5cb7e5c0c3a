package export

import (
	"context"
	"fmt"
	"regexp"

	"rea/export/bundle"
)

// A Target writes a proven bundle in another framework's form.
type Target interface {
	// Write makes the folder dir, whole or not at all. It returns the names of its files, and what the user should know.
	Write(ctx context.Context, b *bundle.Bundle, dir string) (files, warnings []string, err error)
}

// agentenvPath is what agentenv allows in the path of a bundle, which becomes its id.
var agentenvPath = regexp.MustCompile(`^[\pL\pN /._~@()+,&-]+$`)

// write writes the bundle for a target, or as it is for nil.
func (p *Plan) write(ctx context.Context, dir string, target Target) ([]string, error) {
	if target == nil {
		if !agentenvPath.MatchString(dir) {
			p.warn("agentenv may refuse the bundle's path; keep it to letters, digits, spaces and ._-~@()+,&")
		}
		return p.Bundle.Write(ctx, dir)
	}
	files, warnings, err := target.Write(ctx, p.Bundle, dir)
	p.warned = append(p.warned, warnings...)
	return files, err
}

func (p *Plan) warn(format string, args ...any) {
	p.warned = append(p.warned, fmt.Sprintf(format, args...))
}
