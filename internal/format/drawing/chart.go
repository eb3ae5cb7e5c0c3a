package drawing

import (
	"slices"
	"strings"

	"rea/internal/content"
	"rea/internal/format/prose"
	"rea/internal/parse/xmltree"
)

// A Chart is what a chart shows. Only its kind and its data are its maker's choice; the application offers the rest.
type Chart struct {
	// Kinds has more than one for a chart of columns and lines, say.
	Kinds  []string
	Series []Series
	// Titles holds "title", "subtitle", "x-title" and "y-title".
	Titles map[string]string
	Look   prose.Look
}

// A Series is one row of data. Its texts are ranges in a workbook, and else lists of values.
type Series struct {
	Name, Values, Categories string
	Look                     prose.Look
	Element                  *xmltree.Node
}

// Node returns the chart. It stands in the place of a picture where the facet Drawing is read.
func (c Chart) Node(element *xmltree.Node) *content.Node {
	chart := &content.Node{Name: "chart", Element: element}
	chart.AddField("kind", strings.Join(slices.Compact(c.Kinds), " and "), content.Telling)
	for _, name := range []string{"title", "subtitle", "x-title", "y-title"} {
		chart.AddField(name, c.Titles[name], content.Chosen)
	}
	for _, s := range c.Series {
		series := &content.Node{Name: "series", Traits: content.Ordered | content.Record, Element: s.Element}
		series.AddText("values", s.Values)
		series.AddText("categories", s.Categories)
		series.AddField("name", s.Name, content.Chosen)
		addChosenFormat(series, s.Look)
		chart.Add(series)
	}
	addChosenFormat(chart, c.Look)
	return chart
}

func addChosenFormat(node *content.Node, l prose.Look) {
	prose.AddFormat(node, l)
	if format := node.Child("format"); format != nil {
		format.Traits |= content.Chosen
	}
}
