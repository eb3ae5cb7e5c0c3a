// Package review holds the review page: its HTML templates, style and script.
package review

import "embed"

// Files are the page's sources.
//
//go:embed *.html style.css page.js
var Files embed.FS
