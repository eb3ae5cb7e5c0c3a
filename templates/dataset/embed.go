// Package dataset holds the template of a published dataset's card.
package dataset

import _ "embed" // for the card

// Card is the source of README.md.
//
//go:embed README.md.tmpl
var Card string
