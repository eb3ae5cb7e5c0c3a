// Package harbor holds the templates of a Harbor task's files.
package harbor

import "embed"

// Files are text/template sources, each named for the file that it becomes.
//
//go:embed *.tmpl
var Files embed.FS
