package odf

import (
	"cmp"
	"strings"

	"rea/internal/content"
	"rea/internal/format/grid"
	"rea/internal/format/prose"
	"rea/internal/parse/xmltree"
)

func (w *workbook) style(name string) *grid.Style {
	name = cmp.Or(name, "Default")
	if w.cellStyles[name] == nil {
		numbers := w.element("number", w.chain("table-cell", name).attr("style:data-style-name"))
		l := over(prose.Look{"size": "10pt"}.With(w.look("table-cell", "")), w.cellLook(name)).With(prose.Look{"number": content.Clip(numberLook(numbers), prose.LongestLook)})
		w.cellStyles[name] = grid.NewStyle(l, w.numberCode(numbers))
	}
	return w.cellStyles[name]
}

// cellLook leaves out the default style.
func (w *workbook) cellLook(name string) prose.Look {
	style, l := w.chain("table-cell", name), prose.Look{}
	get := func(attribute string) string { return style.get("table-cell", attribute) }
	l.Take("highlight", get("background-color"))
	l.Flag("wrap", get("wrap-option") == "wrap")
	l.Take("shrink", get("shrink-to-fit"))
	l.Take("rotation", get("rotation-angle"))
	l.Flag("unlocked", get("cell-protect") == "none")
	l["vertical-align"] = map[string]string{"middle": "middle", "top": "top"}[get("vertical-align")]
	if align := style.get("paragraph", "text-align"); get("text-align-source") == "value-type" {
		l["align"] = ""
	} else if align == "start" || align == "left" {
		l["align"] = "left"
	}
	for _, each := range style {
		if !w.automatic[each] && each.Get("name") != "Default" && l["cell-style"] == "" {
			l["cell-style"] = cmp.Or(each.Get("display-name"), each.Get("name"))
		}
	}
	borders(l, style, "table-cell")
	return w.look("table-cell", name).With(l)
}

// numberLook names a number format by its kind and decimals: "currency 2".
func numberLook(style *xmltree.Node) string {
	kind, decimals := strings.TrimSuffix(style.Local(), "-style"), style.Child("number").Get("decimal-places")
	switch {
	case decimals != "":
		return kind + " " + decimals
	case kind == "number" || kind == "boolean":
		return ""
	}
	return kind
}

// numberCode spells a number style as XLSX does. The styles that it maps to are for the greater numbers, so they come first.
func (w *workbook) numberCode(style *xmltree.Node) string {
	var sections []string
	for _, mapped := range style.All("map") {
		sections = append(sections, numberPattern(w.element("number", mapped.Get("apply-style-name"))))
	}
	return strings.Join(append(sections, numberPattern(style)), ";")
}

// dateParts holds the short and the long code of each part of a date.
var dateParts = map[string][2]string{
	"day": {"d", "dd"}, "month": {"m", "mm"}, "year": {"yy", "yyyy"}, "day-of-week": {"ddd", "dddd"}, "quarter": {"q", "qq"}, "week-of-year": {"ww", "ww"},
	"hours": {"h", "hh"}, "minutes": {"m", "mm"}, "seconds": {"s", "ss"}, "am-pm": {"am/pm", "am/pm"}, "fraction": {"# ?/?"}, "boolean": {"boolean"}, "text-content": {"@"},
}

func numberPattern(style *xmltree.Node) string {
	var code strings.Builder
	for _, part := range style.Children {
		switch name := part.Local(); name {
		case "number", "scientific-number":
			code.WriteString(digitsPattern(part))
		case "text", "currency-symbol":
			code.WriteString(strings.ReplaceAll(`"`+part.WholeText()+`"`, "%", `"%"`))
		case "text-properties":
			code.WriteString("[" + cmp.Or(map[string]string{"#ff0000": "red"}[part.Get("color")], part.Get("color")) + "]")
		default:
			if part.Get("textual") == "true" {
				code.WriteString("mm")
			}
			if part.Get("style") == "long" {
				code.WriteString(dateParts[name][1])
			} else {
				code.WriteString(dateParts[name][0])
			}
		}
	}
	return code.String()
}

func digitsPattern(part *xmltree.Node) string {
	count := func(attribute string, fallback int) int { return min(content.Count(part.Get(attribute), fallback), 30) }
	if part.Get("decimal-places") == "" && part.Get("grouping") != "true" && count("min-integer-digits", 1) <= 1 {
		return "general"
	}
	pattern := strings.Repeat("0", max(1, count("min-integer-digits", 1)))
	if part.Get("grouping") == "true" {
		pattern = "#,##" + pattern
	}
	if decimals := count("decimal-places", 0); decimals > 0 {
		shown := min(decimals, count("min-decimal-places", decimals))
		pattern += "." + strings.Repeat("0", shown) + strings.Repeat("#", decimals-shown)
	}
	for factor := content.Figure(part.Get("display-factor")); factor >= 1000; factor /= 1000 {
		pattern += ","
	}
	if part.Local() == "scientific-number" {
		pattern += "e+00"
	}
	return pattern
}
