package review

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"rea/export/bundle"
	"rea/internal/fault"
	"rea/internal/files/atomicfs"
)

// Result is where a page was written, and what it opens with.
type Result struct {
	Output string `json:"output"`
	Verdict
}

// Write puts the review of the bundles in an HTML file. It may replace an earlier page, and nothing else.
func Write(ctx context.Context, output string, bundles []*bundle.Bundle, options Options) (*Result, error) {
	info, err := os.Stat(output)
	isPage := slices.Contains([]string{".html", ".htm"}, strings.ToLower(filepath.Ext(output)))
	if output == "" || err == nil && (!info.Mode().IsRegular() || info.Size() > 0 && !isPage) {
		return nil, fault.Invalid("cannot write the page over %q", output).At("--output").WithHint("name a file that ends in .html")
	}
	html, verdict, err := compose(ctx, bundles, options)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(filepath.Dir(output), 0o755); err != nil {
		return nil, err
	}
	return &Result{output, verdict}, atomicfs.WriteFile(output, html, 0o644)
}
