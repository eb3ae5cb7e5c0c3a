package ooxml

import (
	"cmp"
	"strings"

	"rea/internal/content"
	"rea/internal/format/drawing"
	"rea/internal/format/grid"
	"rea/internal/format/prose"
	"rea/internal/parse/xmltree"
)

var (
	chartKinds = map[string]string{"ofPie": "pie", "doughnut": "donut", "bar": "column"}
	groupings  = map[string]string{"stacked": "stacked ", "percentStacked": "percent stacked "}
	legends    = map[string]string{"": "right", "r": "right", "tr": "right", "l": "left side", "t": "top", "b": "bottom"}
)

func (c *canvas) chart(p *part, element *xmltree.Node) *content.Node {
	source := p.Child("chart")
	chart := drawing.Chart{Titles: map[string]string{"title": chartTitle(source)}, Look: prose.Look{}}
	if legend := source.Child("legend"); legend.Exists() {
		chart.Look["legend"] = legends[val(legend, "legendPos")]
	}
	axes := []string{"x", "y", "x2", "y2"}
	for _, plot := range source.Child("plotArea").Children {
		if kind, ok := strings.CutSuffix(plot.Local(), "Chart"); ok {
			chart.Kinds = append(chart.Kinds, chartKind(kind, plot))
			for _, series := range plot.All("ser") {
				chart.Series = append(chart.Series, c.series(series, kind))
			}
		} else if strings.HasSuffix(plot.Local(), "Ax") && len(axes) > 0 {
			if plot.Local() != "valAx" && axes[0] == "y" { // The values came first.
				chart.Titles["y-title"], axes[0] = chart.Titles["x-title"], "x"
			}
			readAxis(chart, axes[0], plot)
			axes = axes[1:]
		}
	}
	return chart.Node(element)
}

func chartKind(stored string, plot *xmltree.Node) string {
	flat, solid := strings.CutSuffix(stored, "3D")
	kind := cmp.Or(chartKinds[flat], flat)
	if val(plot, "barDir") == "bar" {
		kind = "bar"
	}
	if kind = groupings[val(plot, "grouping")] + kind; solid {
		return "3D " + kind
	}
	return kind
}

func readAxis(chart drawing.Chart, name string, axis *xmltree.Node) {
	if switchedOn(axis.Child("delete")) {
		return
	}
	chart.Titles[name+"-title"] = chartTitle(axis)
	chart.Look[name+"-min"] = content.SpellNumber(val(axis, "scaling", "min"))
	chart.Look[name+"-max"] = content.SpellNumber(val(axis, "scaling", "max"))
	chart.Look.Flag(name+"-logarithmic", axis.Child("scaling", "logBase").Exists())
	chart.Look.Flag(name+"-reversed", val(axis, "scaling", "orientation") == "maxMin")
	chart.Look.Flag(name+"-grid", axis.Child("majorGridlines").Exists())
}

func chartTitle(holder *xmltree.Node) string {
	var lines []string
	for _, paragraph := range holder.Child("title", "tx", "rich").All("p") {
		var line strings.Builder
		for _, run := range paragraph.All("r") {
			line.WriteString(run.Child("t").WholeText())
		}
		lines = append(lines, line.String())
	}
	return cmp.Or(strings.TrimSpace(strings.Join(lines, "\n")), holder.Child("title", "tx").Find("v").WholeText())
}

func (c *canvas) series(element *xmltree.Node, kind string) drawing.Series {
	s := drawing.Series{Element: element, Look: prose.Look{}, Name: c.data(element.Child("tx"))}
	s.Values = cmp.Or(c.data(element.Child("val")), c.data(element.Child("yVal")))
	s.Categories = cmp.Or(c.data(element.Child("cat")), c.data(element.Child("xVal")))
	if kind == "line" || kind == "scatter" {
		s.Look["line"], _ = c.fill(element.Child("spPr", "ln"))
	} else {
		s.Look["fill"], _ = c.fill(element.Child("spPr"))
	}
	var labels []string
	for _, label := range [][2]string{{"showVal", "value"}, {"showPercent", "percent"}, {"showCatName", "category"}, {"showSerName", "series"}} {
		if switchedOn(element.Child("dLbls", label[0])) {
			labels = append(labels, label[1])
		}
	}
	s.Look["labels"], s.Look["trend"] = strings.Join(labels, ", "), val(element, "trendline", "trendlineType")
	s.Look.Flag("error-bars", element.Child("errBars").Exists())
	return s
}

// data gives a range in a workbook. Any other file holds its charts' values itself.
func (c *canvas) data(holder *xmltree.Node) string {
	if formula := holder.Find("f").WholeText(); strings.Contains(formula, "!") && c.File.Parts["xl/workbook.xml"] != nil {
		return grid.Range(formula)
	}
	var values []string
	holder.Each(func(e *xmltree.Node) {
		if e.Local() == "v" {
			values = append(values, content.SpellNumber(e.WholeText()))
		}
	})
	return strings.Join(values, ", ")
}
