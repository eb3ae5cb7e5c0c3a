package ooxml

import (
	"cmp"
	"math"
	"regexp"
	"sort"
	"strings"

	"rea/internal/content"
	"rea/internal/format/drawing"
	"rea/internal/format/grid"
	"rea/internal/format/prose"
	"rea/internal/format/reading"
	"rea/internal/parse/xmltree"
)

const (
	// cmPerDigit is the unit of a column's width, at the usual font.
	cmPerDigit = 0.196
	usualWidth = 8.43
	usualRow   = 0.53
)

// columns notes their widths, and returns the style that each gives its empty cells.
func (w *workbook) columns(sheet *grid.Sheet, p *part) func(column int) *grid.Style {
	columns := p.Child("cols").All("col")
	usual := cmp.Or(content.Figure(p.Child("sheetFormatPr").Get("defaultColWidth")), usualWidth)
	for _, c := range columns {
		first := content.Count(c.Get("min"), 1) - 1
		lines := grid.Lines{First: first, Count: content.Count(c.Get("max"), 1) - first, Hidden: isOn(c.Get("hidden")), Level: content.Count(c.Get("outlineLevel"), 0)}
		if width := content.Figure(c.Get("width")); !isOff(c.Get("customWidth")) && math.Abs(width-usual) > 0.3 {
			lines.Size = width * cmPerDigit
		}
		sheet.AddColumns(lines)
	}
	return func(column int) *grid.Style { return w.style(columnAt(columns, column).Get("style")) }
}

func columnAt(columns []*xmltree.Node, column int) *xmltree.Node {
	at := sort.Search(len(columns), func(i int) bool { return content.Count(columns[i].Get("max"), 0) > column })
	if at == len(columns) || content.Count(columns[at].Get("min"), 0) > column+1 {
		return xmltree.Nothing
	}
	return columns[at]
}

var knownInSheet = reading.Names(`sheetPr dimension sheetViews sheetFormatPr cols sheetData sheetCalcPr sheetProtection autoFilter sortState mergeCells
	phoneticPr conditionalFormatting dataValidations hyperlinks printOptions pageMargins pageSetup headerFooter rowBreaks colBreaks
	ignoredErrors drawing legacyDrawing legacyDrawingHF tableParts extLst AlternateContent customSheetViews customProperties`)

func (w *workbook) layout(sheet *grid.Sheet, p *part) {
	for _, merge := range p.Child("mergeCells").All("mergeCell") {
		if area, ok := content.ParseArea(merge.Get("ref")); ok {
			sheet.Merge(area)
		}
	}
	view := p.Child("sheetViews", "sheetView")
	if pane := view.Child("pane"); strings.HasPrefix(pane.Get("state"), "frozen") {
		sheet.Freeze(int(content.Figure(pane.Get("xSplit"))), int(content.Figure(pane.Get("ySplit"))))
	}
	sheet.SetZoom(view.Get("zoomScale"))
	l := prose.Look{"tab-color": w.colour(p.Child("sheetPr", "tabColor"))}
	l.Flag("gridlines-hidden", isOff(view.Get("showGridLines")))
	l.Flag("headings-hidden", isOff(view.Get("showRowColHeaders")))
	l.Flag("formulas-shown", isOn(view.Get("showFormulas")))
	l.Flag("right-to-left", isOn(view.Get("rightToLeft")))
	l.Flag("protected", isOn(p.Child("sheetProtection").Get("sheet")))
	prose.AddFormat(sheet.Node, l)
	for _, link := range p.Child("hyperlinks").All("hyperlink") {
		sheet.AddIn(content.Look, "link", link.Get("ref")+": "+prose.Link(cmp.Or(w.follow(p, link), link.Get("location")), nil).Text).Element = link
	}
	addFilter(sheet, p.Child("autoFilter"))
	for _, link := range p.links {
		if link.kind == "table" {
			table := w.Part(link.target)
			addFilter(sheet, table.Child("autoFilter"))
			// A filter or a sort may leave a table behind, and not every application keeps a table's style.
			sheet.GroupIn(content.View, "view").AddIn(content.View, "table", table.Get("displayName")+" "+table.Get("ref"))
		}
	}
	printing(sheet, p)
	w.AddRest(sheet.Node, p.Node, knownInSheet)
}

func addFilter(sheet *grid.Sheet, filter *xmltree.Node) {
	if filter.Exists() {
		sheet.AddFilter(filter.Get("ref"), filter.Child("filterColumn").Exists())
	}
}

var (
	papers = map[string]string{"1": "Letter", "5": "Legal", "8": "A3", "9": "", "0": "", "11": "A5"}
	// headerLook matches the codes in a header that choose a font, a size or a colour.
	headerLook = regexp.MustCompile(`&(?:"[^"]*"|K[0-9A-Fa-f+-]{6}|\d+|[BIUES])`)
)

// marginText drops the code for the middle, where text stands unless it is told otherwise.
func marginText(element *xmltree.Node) string {
	return strings.TrimPrefix(headerLook.ReplaceAllString(element.WholeText(), ""), "&C")
}

// printing reads how a sheet is put on paper, where that is not the usual way.
func printing(sheet *grid.Sheet, p *part) {
	page, setup := sheet.GroupIn(content.Layout, "page"), p.Child("pageSetup")
	page.Traits |= content.Chosen
	add := func(name, value, usual string) {
		if value != usual {
			page.AddIn(content.Layout, name, value)
		}
	}
	if setup.Get("orientation") == "landscape" {
		add("orientation", "landscape", "")
	}
	paper, named := papers[setup.Get("paperSize")]
	if !named {
		paper = setup.Get("paperSize")
	}
	add("paper", paper, "")
	if isOn(p.Child("sheetPr", "pageSetUpPr").Get("fitToPage")) {
		add("fit", cmp.Or(setup.Get("fitToWidth"), "1")+" across, "+cmp.Or(setup.Get("fitToHeight"), "1")+" down", "")
	} else {
		add("scale", setup.Get("scale"), "100")
	}
	for _, side := range prose.Sides {
		if inches := p.Child("pageMargins").Get(side); inches != "" {
			page.AddLength("margin-"+side, content.Figure(inches)*2.54)
		}
	}
	for _, flag := range []string{"gridLines", "headings", "horizontalCentered", "verticalCentered"} {
		if isOn(p.Child("printOptions").Get(flag)) {
			add(flag, prose.Yes, "")
		}
	}
	add("header", marginText(p.Child("headerFooter", "oddHeader")), "")
	add("footer", marginText(p.Child("headerFooter", "oddFooter")), "")
	for _, breaks := range [][2]string{{"rowBreaks", "breaks-after-rows"}, {"colBreaks", "breaks-after-columns"}} {
		var after []string
		for _, each := range p.Child(breaks[0]).All("brk") {
			after = append(after, each.Get("id"))
		}
		add(breaks[1], strings.Join(after, ", "), "")
	}
}

func (w *workbook) drawings(sheet *grid.Sheet, p *part) {
	drawings := w.take(p.first("drawing"))
	c := w.canvas(drawings, w.colours)
	for _, anchor := range chosen(drawings.Node) {
		node := drawing.Picture(anchor, "")
		if w.Reads(content.Drawing) {
			node = c.anchored(anchor, node)
			placeOnSheet(node, anchor, p.Child("cols").All("col"))
		}
		sheet.Add(node)
	}
}

// anchored reads the drawing in an anchor, or gives the fallback.
func (c *canvas) anchored(anchor *xmltree.Node, fallback *content.Node) *content.Node {
	for _, element := range chosen(anchor) {
		if element.Local() == "grpSp" {
			c.shapes(fallback, element, page)
		} else if node, _ := c.shape(element, []*xmltree.Node{element}); node != nil {
			node.Element = anchor
			return node
		}
	}
	return fallback
}

func placeOnSheet(node *content.Node, anchor *xmltree.Node, columns []*xmltree.Node) {
	const lastColumn = 16384
	from, to := anchor.Child("from"), anchor.Child("to")
	at := func(corner *xmltree.Node, name string) int { return content.Count(corner.Child(name).WholeText(), 0) }
	box := page.box(anchor.Find("xfrm"))
	if size := anchor.Child("ext"); size.Exists() {
		box.Width, box.Height = emu(size.Get("cx")), emu(size.Get("cy"))
	} else if box.Width == 0 {
		offset := func(name string) float64 { return emu(to.Child(name).WholeText()) - emu(from.Child(name).WholeText()) }
		box.Width, box.Height = offset("colOff"), offset("rowOff")+usualRow*float64(at(to, "row")-at(from, "row"))
		for column := at(from, "col"); column < min(at(to, "col"), lastColumn); column++ {
			box.Width += cmPerDigit * cmp.Or(content.Figure(columnAt(columns, column).Get("width")), usualWidth)
		}
	}
	box.InLine = true
	box.AddTo(node)
	node.Layout().AddIn(content.Layout, "cell", content.CellName(at(from, "col"), at(from, "row"))).Type = content.Place
}
