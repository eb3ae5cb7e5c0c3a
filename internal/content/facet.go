package content

import (
	"fmt"
	"slices"
	"strings"
)

// Facets are the sides of a file beyond its text. A file is read, and compared, only in those that are asked for.
type Facets uint8

const (
	// Basic is the short list of looks that a check asks for with "formatting".
	Basic Facets = 1 << iota
	// Look is how text, cells, shapes and slides look.
	Look
	// Layout is where things are and how large: pages, columns, frozen panes, a shape's place.
	Layout
	// Drawing is what pictures, shapes and charts show.
	Drawing
	// Rest is each element and attribute that no reader took.
	Rest
	// Names are those of styles and shapes, which say how a look was reached and cannot be seen.
	Names
	// View is the zoom and the selection.
	View

	// Seen is all that a person sees of a file, and so all that a drafted guard covers.
	Seen = Look | Layout | Drawing | Rest
)

// facetNames follows the order of the bits.
var facetNames = []string{"formatting", "look", "layout", "drawing", "rest", "names", "view"}

// ParseFacets reads the names of facets. The text is always read, so "text" adds nothing.
func ParseFacets(names []string) (Facets, error) {
	var facets Facets
	for _, name := range names {
		if bit := slices.Index(facetNames, name); bit >= 0 {
			facets |= 1 << bit
		} else if name != "text" {
			return 0, fmt.Errorf("has %q, which is none of text, %s", name, strings.Join(facetNames, ", "))
		}
	}
	return facets, nil
}

// Names lists the facets as [ParseFacets] reads them.
func (f Facets) Names() []string {
	var names []string
	for bit, name := range facetNames {
		if f&(1<<bit) != 0 {
			names = append(names, name)
		}
	}
	return names
}

// Shows reports whether a node is in the text or in one of the facets.
func (f Facets) Shows(node *Node) bool { return node.Facet == 0 || node.Facet&f != 0 }

// facetsOfName holds the names under which readers put all that is in a facet.
var facetsOfName = map[string]Facets{
	"format": Basic | Look | Names, "blank": Basic, "hidden": Basic, "rule": Look, "layout": Layout, "page": Layout, "validation": Layout,
	"pivot": Layout, "merged": Layout, "range": Layout, "break": Layout, "anchor": Layout, "columns": Layout, "hidden-rows": Layout, "hidden-columns": Layout,
	"properties": Names, "bookmark": Names, "check-box": Look, "choice": Look, "field": Look, "equation": Look, "deleted": Look, "description": Look, "placeholder": Layout, "filter": Layout | View,
	"pixels": Drawing, "chart": Drawing, "geometry": Drawing, "master": Look | Layout | Drawing, "rest": Rest, "view": View,
}

// FacetsOf returns the facets that must be read for a path to lead anywhere.
func FacetsOf(path string) (facets Facets) {
	steps, _ := ParsePath(path) // A malformed path leads nowhere in any facet.
	for _, step := range steps {
		facets |= facetsOfName[step.Name[0]]
	}
	return facets
}
