package odf

import (
	"cmp"
	"strings"

	"rea/internal/content"
	"rea/internal/format/drawing"
	"rea/internal/format/prose"
	"rea/internal/parse/xmltree"
)

var (
	chartKinds = map[string]string{"bar": "column", "circle": "pie", "ring": "donut"}
	legends    = map[string]string{"end": "right", "start": "left side"}
)

// A plot reads one chart, which is a document with styles of its own.
type plot struct {
	*styles
	// values holds the chart's own table, by cell.
	values map[string]string
}

func (o *reader) chart(document, frame *xmltree.Node) *content.Node {
	source := document.Child("body", "chart", "chart")
	p, area := plot{newStyles(), map[string]string{}}, source.Child("plot-area")
	p.gather(document)
	for row, line := range lines(source.Child("table"), "row", 0) {
		for column, cell := range line.All("table-cell") {
			p.values[content.CellName(column, row)] = content.SpellNumber(cmp.Or(cell.Attr("office:value"), cell.Child("p").WholeText()))
		}
	}
	chart := drawing.Chart{Look: prose.Look{}, Titles: map[string]string{"title": title(source.Child("title")), "subtitle": title(source.Child("subtitle"))}}
	if legend := source.Child("legend"); legend.Exists() {
		chart.Look["legend"] = cmp.Or(legends[legend.Get("legend-position")], legend.Get("legend-position"), "right")
	}
	for _, axis := range area.All("axis") {
		name, get := axis.Get("dimension"), p.get(axis)
		if strings.HasPrefix(axis.Get("name"), "secondary") {
			name += "2"
		}
		chart.Titles[name+"-title"] = title(axis.Child("title"))
		chart.Look[name+"-min"], chart.Look[name+"-max"] = get("minimum"), get("maximum")
		chart.Look.Flag(name+"-logarithmic", get("logarithmic") == "true")
		chart.Look.Flag(name+"-reversed", get("reverse-direction") == "true")
		chart.Look.Flag(name+"-grid", axis.Child("grid").Exists())
	}
	for _, series := range area.All("series") {
		chart.Kinds = append(chart.Kinds, p.kind(cmp.Or(series.Get("class"), source.Get("class")), area))
		chart.Series = append(chart.Series, p.series(series, area))
	}
	return chart.Node(frame)
}

func title(element *xmltree.Node) string { return xmltree.Collapse(element.WholeText()) }

func (p plot) get(element *xmltree.Node) func(attribute string) string {
	return func(attribute string) string {
		return p.chain("chart", element.Get("style-name")).get("chart", attribute)
	}
}

func (p plot) kind(class string, area *xmltree.Node) string {
	kind, get := cmp.Or(chartKinds[xmltree.Local(class)], xmltree.Local(class)), p.get(area)
	if kind == "column" && get("vertical") == "true" {
		kind = "bar"
	}
	for _, way := range [][2]string{{"stacked", "stacked "}, {"percentage", "percent stacked "}, {"three-dimensional", "3D "}} {
		if get(way[0]) == "true" {
			kind = way[1] + kind
		}
	}
	return kind
}

func (p plot) series(element, area *xmltree.Node) drawing.Series {
	s := drawing.Series{Element: element, Look: prose.Look{}, Name: p.data(element.Get("label-cell-address")), Values: p.data(element.Get("values-cell-range-address"))}
	s.Categories = p.data(cmp.Or(element.Child("domain").Get("cell-range-address"), area.Find("categories").Get("cell-range-address")))
	s.Look.Take("fill", p.chain("chart", element.Get("style-name")).get("graphic", "fill-color"))
	s.Look.Take("labels", p.get(element)("data-label-number"))
	s.Look.Take("trend", p.get(element.Child("regression-curve"))("regression-type"))
	s.Look.Flag("error-bars", element.Child("error-indicator").Exists())
	return s
}

// data gives ranges in a workbook. Any other file holds its charts' values itself.
func (p plot) data(stored string) string {
	found := ranges(stored)
	if !strings.Contains(stored, "local-table") {
		return strings.Join(found, ",")
	}
	var values []string
	if area, ok := content.ParseArea(cellsOf(found[0])); ok {
		for cell := range min(len(p.values), (area.LastRow-area.Row+1)*(area.LastColumn-area.Column+1)) {
			width := area.LastColumn - area.Column + 1
			values = append(values, p.values[content.CellName(area.Column+max(0, cell%width), area.Row+max(0, cell/width))])
		}
	}
	return strings.Join(values, ", ")
}
