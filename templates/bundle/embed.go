// Package bundle holds the templates of a bundle's generated files. The Python
// that they share with every other bundle is in templates/grader.
package bundle

import "embed"

// Files are text/template sources, each named for the file that it becomes.
//
//go:embed *.tmpl
var Files embed.FS
