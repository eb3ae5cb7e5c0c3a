package grid

import (
	"rea/internal/content"
	"rea/internal/parse/xmltree"
)

// NewSheet returns a sheet with no cells.
func NewSheet(name string, element *xmltree.Node) *content.Node {
	sheet := &content.Node{Name: "sheet", Key: name, Traits: content.Ordered, Element: element}
	sheet.Add(&content.Node{Name: "name", Text: name, Traits: content.Naming, Element: element})
	return sheet
}

// SetFormula marks a cell's text as the result of a formula.
func SetFormula(cell *content.Node, formula string) {
	cell.Traits |= content.Computed
	cell.AddText("formula", formula)
}

// Booleans spells the values that files store.
var Booleans = map[string]string{"0": "FALSE", "1": "TRUE", "false": "FALSE", "true": "TRUE"}
