package ooxml

import (
	"cmp"
	"maps"
	"math"
	"strings"

	"rea/internal/content"
	"rea/internal/format/grid"
	"rea/internal/format/prose"
	"rea/internal/parse/xmltree"
)

// builtinNumbers are the formats that a file names by number alone.
var builtinNumbers = map[string]string{
	"0": "General", "1": "0", "2": "0.00", "3": "#,##0", "4": "#,##0.00", "9": "0%", "10": "0.00%", "11": "0.00E+00", "12": "# ?/?", "13": "# ??/??",
	"5": `"$"#,##0_);\("$"#,##0\)`, "6": `"$"#,##0_);[Red]\("$"#,##0\)`, "7": `"$"#,##0.00_);\("$"#,##0.00\)`, "8": `"$"#,##0.00_);[Red]\("$"#,##0.00\)`,
	"14": "m/d/yyyy", "15": "d-mmm-yy", "16": "d-mmm", "17": "mmm-yy", "18": "h:mm AM/PM", "19": "h:mm:ss AM/PM", "20": "h:mm", "21": "h:mm:ss", "22": "m/d/yyyy h:mm",
	"37": `#,##0_);\(#,##0\)`, "38": `#,##0_);[Red]\(#,##0\)`, "39": `#,##0.00_);\(#,##0.00\)`, "40": `#,##0.00_);[Red]\(#,##0.00\)`,
	"45": "mm:ss", "46": "[h]:mm:ss", "47": "mm:ss.0", "48": "##0.0E+0", "49": "@",
}

func (w *workbook) readStyles() {
	w.stylesheet = w.Part(w.main.first("styles"))
	each := func(list, name string, read func(*xmltree.Node) prose.Look) (looks []prose.Look) {
		for _, element := range w.stylesheet.Child(list).All(name) {
			looks = append(looks, read(element))
		}
		return looks
	}
	fonts, fills, borders := each("fonts", "font", w.fontLook), each("fills", "fill", w.fillLook), each("borders", "border", w.borderLook)
	codes := maps.Clone(builtinNumbers)
	for _, format := range w.stylesheet.Child("numFmts").All("numFmt") {
		codes[format.Get("numFmtId")] = format.Get("formatCode")
	}
	w.book.Default = lookAt(fonts, w.stylesheet.Child("cellStyleXfs", "xf").Get("fontId"))
	names := map[string]string{}
	for _, style := range w.stylesheet.Child("cellStyles").All("cellStyle") {
		names[style.Get("xfId")] = style.Get("name")
	}
	for _, style := range w.stylesheet.Child("cellXfs").All("xf") {
		l := alignmentLook(style)
		code := cmp.Or(codes[style.Get("numFmtId")], style.Get("numFmtId"), "General")
		if !strings.HasSuffix(strings.ToLower(code), "general") {
			l["number"] = content.Clip(code, prose.LongestLook)
		}
		if id := style.Get("xfId"); id != "0" {
			l["cell-style"] = names[id]
		}
		// A font that names no face or size has the default's.
		l = prose.Look{"font": w.book.Default["font"], "size": w.book.Default["size"]}.With(l).With(lookAt(fonts, style.Get("fontId")))
		l = l.With(lookAt(fills, style.Get("fillId"))).With(lookAt(borders, style.Get("borderId")))
		w.styles = append(w.styles, grid.NewStyle(l, code))
	}
}

func (w *workbook) style(index string) *grid.Style {
	if at := content.Count(index, 0); at < len(w.styles) {
		return w.styles[at]
	}
	return nil
}

// richStyle is that of a cell whose words have fonts of their own.
func (w *workbook) richStyle(style *grid.Style, text *xmltree.Node) *grid.Style {
	b, plain := &prose.Block{}, prose.Look{"bold": "", "italic": "", "underline": "", "strike": "", "color": "", "position": ""}
	for _, run := range text.All("r") {
		l := style.Look
		if font := run.Child("rPr"); font.Exists() {
			l = l.With(plain).With(w.fontLook(font))
		}
		b.Write(run.Child("t").WholeText(), l)
	}
	return grid.NewStyle(style.Look.With(b.Look()), "")
}

func lookAt(looks []prose.Look, index string) prose.Look {
	if at := content.Count(index, 0); at < len(looks) {
		return looks[at]
	}
	return nil
}

func (w *workbook) fontLook(font *xmltree.Node) prose.Look {
	l := prose.Look{}
	toggles(l, font)
	l.Take("size", content.SpellNumber(val(font, "sz")))
	l.Take("font", cmp.Or(val(font, "name"), val(font, "rFont")))
	l.Take("color", w.colour(font.Child("color")))
	l.Take("position", val(font, "vertAlign"))
	return l
}

// toggles reads elements such as <b/> and <b val="0"/>.
func toggles(l prose.Look, properties *xmltree.Node) {
	for _, c := range properties.Children {
		switch value := cmp.Or(c.Get("val"), prose.Yes); c.Local() {
		case "b":
			l.Set("bold", value)
		case "i":
			l.Set("italic", value)
		case "u":
			l.SetUnderline(value)
		case "strike", "outline", "shadow":
			l.Set(c.Local(), value)
		}
	}
}

func (w *workbook) fillLook(fill *xmltree.Node) prose.Look {
	l, pattern := prose.Look{}, fill.Child("patternFill")
	switch kind := pattern.Get("patternType"); {
	case fill.Child("gradientFill").Exists():
		l["highlight"] = "gradient"
	case kind != "" && kind != "none":
		l.Take("highlight", w.colour(pattern.Child("fgColor")))
	}
	return l
}

func (w *workbook) borderLook(border *xmltree.Node) prose.Look {
	l := prose.Look{}
	for _, side := range prose.Sides {
		if line := border.Child(side); line.Get("style") != "none" {
			l.SetBorder(side, line.Get("style"), w.colour(line.Child("color")))
		}
	}
	return l
}

func alignmentLook(style *xmltree.Node) prose.Look {
	l, alignment := prose.Look{}, style.Child("alignment")
	if l.Take("align", alignment.Get("horizontal")); alignment.Get("horizontal") == "left" {
		l["align"] = "left"
	}
	l["vertical-align"] = map[string]string{"center": "middle", "top": "top"}[alignment.Get("vertical")]
	l.Take("wrap", alignment.Get("wrapText"))
	l.Take("shrink", alignment.Get("shrinkToFit"))
	l.Take("rotation", alignment.Get("textRotation"))
	l.Take("level", alignment.Get("indent"))
	l.Flag("unlocked", isOff(style.Child("protection").Get("locked")))
	return l
}

var (
	themeOrder = strings.Fields("lt1 dk1 lt2 dk2 accent1 accent2 accent3 accent4 accent5 accent6 hlink folHlink")
	// indexed is the palette of a file that brings none.
	indexed = strings.Fields(`000000 ffffff ff0000 00ff00 0000ff ffff00 ff00ff 00ffff 000000 ffffff ff0000 00ff00 0000ff ffff00 ff00ff 00ffff
		800000 008000 000080 808000 800080 008080 c0c0c0 808080 9999ff 993366 ffffcc ccffff 660066 ff8080 0066cc ccccff
		000080 ff00ff ffff00 00ffff 800080 800000 008080 0000ff 00ccff ccffff ccffcc ffff99 99ccff ff99cc cc99ff ffcc99
		3366ff 33cccc 99cc00 ffcc00 ff9900 ff6600 666699 969696 003366 339966 003300 333300 993300 993366 333399 333333`)
)

func (w *workbook) colour(element *xmltree.Node) string {
	stored := element.Get("rgb")
	if at := content.Count(element.Get("theme"), len(themeOrder)); at < len(themeOrder) {
		stored = cmp.Or(w.colours.scheme(themeOrder[at]), stored)
	} else if at := content.Count(element.Get("indexed"), len(indexed)); at < len(indexed) {
		stored = indexed[at]
		if own := w.stylesheet.Child("colors", "indexedColors").All("rgbColor"); at < len(own) {
			stored = own[at].Get("rgb")
		}
	}
	c, ok := parseRGB(stored[max(0, len(stored)-6):]) // The first two of eight digits are an alpha that nothing heeds.
	if !ok {
		return ""
	}
	tint := content.Figure(element.Get("tint"))
	return c.lit(1-math.Abs(tint), max(0, tint), 1).String()
}
