package ooxml

import (
	"cmp"
	"slices"
	"strings"

	"rea/internal/content"
	"rea/internal/format/grid"
	"rea/internal/format/prose"
	"rea/internal/parse/xmltree"
)

func (w *workbook) rules(sheet *grid.Sheet, p *part) {
	looks := w.stylesheet.Child("dxfs").All("dxf")
	for _, group := range p.All("conditionalFormatting") {
		for _, source := range group.All("cfRule") {
			rule := sheet.AddRule(content.Look, "rule", w.condition(source), strings.Fields(group.Get("sqref")), source)
			if at := content.Count(source.Get("dxfId"), len(looks)); at < len(looks) {
				l := w.fontLook(looks[at].Child("font")).With(w.borderLook(looks[at].Child("border")))
				fill := looks[at].Child("fill", "patternFill")
				// A rule's font has no face or size that anything heeds.
				prose.AddFormat(rule, l.With(prose.Look{"font": "", "size": "", "highlight": cmp.Or(w.colour(fill.Child("bgColor")), w.colour(fill.Child("fgColor")))}))
			}
		}
	}
	for _, source := range p.Child("dataValidations").All("dataValidation") {
		kind, operator := cmp.Or(source.Get("type"), "none"), cmp.Or(source.Get("operator"), "between")
		test := []string{kind, operator, grid.Formula(source.Child("formula1").WholeText())}
		if kind == "list" || kind == "custom" {
			test = slices.Delete(test, 1, 2)
		} else if strings.HasSuffix(strings.ToLower(operator), "between") {
			test = append(test, grid.Formula(source.Child("formula2").WholeText()))
		}
		if kind == "none" {
			test = []string{"anything"}
		}
		rule := sheet.AddRule(content.Layout, "validation", strings.Join(test, " "), strings.Fields(source.Get("sqref")), source)
		rule.AddIn(content.Layout, "help", source.Get("prompt")).Traits |= content.Chosen
		rule.AddIn(content.Layout, "error", source.Get("error")).Traits |= content.Chosen
	}
}

// condition words a conditional format's test: "greaterThan 100", "expression $A1>3", "colorScale ff0000 00ff00".
func (w *workbook) condition(rule *xmltree.Node) string {
	kind := rule.Get("type")
	words := []string{kind}
	switch kind {
	case "cellIs":
		words[0] = rule.Get("operator")
	case "top10":
		words = []string{map[bool]string{false: "top", true: "bottom"}[isOn(rule.Get("bottom"))], rule.Get("rank")}
		if isOn(rule.Get("percent")) {
			words[1] += "%"
		}
	case "aboveAverage":
		if isOff(rule.Get("aboveAverage")) {
			words[0] = "belowAverage"
		}
	default:
		words = append(words, rule.Get("text"), rule.Get("timePeriod"), rule.Child("iconSet").Get("iconSet"))
	}
	if kind == "cellIs" || kind == "expression" {
		for _, formula := range rule.All("formula") {
			words = append(words, grid.Formula(formula.WholeText()))
		}
	}
	for _, colour := range rule.Child(kind).All("color") {
		words = append(words, w.colour(colour))
	}
	return xmltree.Collapse(strings.Join(words, " "))
}

func (w *workbook) pivots(sheet *grid.Sheet, p *part) {
	for _, link := range p.links {
		if link.kind != "pivotTable" || !w.Reads(content.Layout) {
			continue
		}
		table := w.take(link.target)
		cache := w.shared(table.first("pivotCacheDefinition"))
		source, fields := cache.Child("cacheSource", "worksheetSource"), cache.Child("cacheFields").All("cacheField")
		pivot := grid.Pivot{Source: source.Get("name"), Target: table.Child("location").Get("ref"), Fields: map[string][]string{}}
		if pivot.Source == "" {
			pivot.Source = source.Get("sheet") + "!" + grid.Range(source.Get("ref"))
		}
		for role, list := range map[string]string{"rows": "rowFields", "columns": "colFields", "filters": "pageFields", "values": "dataFields"} {
			for _, field := range chosen(table.Child(list)) {
				// A negative index stands for the headings of the values.
				if at := content.Count(cmp.Or(field.Get("x"), field.Get("fld")), len(fields)); at < len(fields) {
					name := fields[at].Get("name")
					if role == "values" {
						name = strings.TrimSpace(cmp.Or(field.Get("subtotal"), "sum") + " of " + name + " " + strings.TrimPrefix(field.Get("showDataAs"), "normal"))
					}
					pivot.Fields[role] = append(pivot.Fields[role], name)
				}
			}
		}
		sheet.AddPivot(pivot, table.Node)
	}
}
