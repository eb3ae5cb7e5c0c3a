// Package templates holds what rea writes, as real Python, Markdown and HTML files.
package templates

import "embed"

// Files has a folder for each kind of output. A template is named for the file that it becomes.
//
//go:embed bundle dataset grader/*.py harbor review skill
var Files embed.FS
