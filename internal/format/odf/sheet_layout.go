package odf

import (
	"cmp"
	"strings"

	"rea/internal/content"
	"rea/internal/format/grid"
	"rea/internal/format/prose"
	"rea/internal/format/reading"
	"rea/internal/parse/xmltree"
)

var knownInSheet = reading.Names(`table-column table-columns table-header-columns table-column-group table-row table-rows table-header-rows table-row-group
	shapes forms named-expressions conditional-formats table-protection title desc`)

func (w *workbook) layout(sheet *grid.Sheet, table, views *xmltree.Node) {
	style, setting := w.chain("table", table.Get("style-name")), viewOf(views, sheet.Key)
	if style.get("table", "display") == "false" {
		sheet.AddIn(content.Basic|content.Layout, "hidden", prose.Yes)
	}
	frozen := func(axis string) int {
		const atCells = "2"
		if setting[axis+"SplitMode"] != atCells {
			return 0
		}
		return content.Count(setting[axis+"SplitPosition"], 0)
	}
	sheet.Freeze(frozen("Horizontal"), frozen("Vertical"))
	sheet.SetZoom(setting["ZoomValue"])
	l := prose.Look{}
	l.Take("tab-color", style.get("table", "tab-color"))
	l.Flag("gridlines-hidden", setting["ShowGrid"] == "false")
	l.Flag("right-to-left", style.get("table", "writing-mode") == "rl-tb")
	l.Flag("protected", table.Get("protected") == "true")
	prose.AddFormat(sheet.Node, l)
	for _, master := range w.masters.All("master-page") {
		if master.Get("name") == style.attr("style:master-page-name") {
			w.printing(sheet, master)
		}
	}
	if area := table.Get("print-ranges"); area != "" {
		grid.AddName(sheet.Node, "Print_Area", strings.Join(ranges(area), ","), nil)
	}
	addNames(sheet.Node, table)
	w.AddRest(sheet.Node, table, knownInSheet)
}

// viewOf returns a sheet's settings in the first view of the file.
func viewOf(views *xmltree.Node, sheet string) map[string]string {
	settings := map[string]string{}
	for _, entry := range views.Find("config-item-map-named").Children {
		if entry.Get("name") == sheet {
			for _, item := range entry.Children {
				settings[item.Get("name")] = item.WholeText()
			}
		}
	}
	return settings
}

// printing reads how a sheet is put on paper, where that is not the usual way.
func (w *workbook) printing(sheet *grid.Sheet, master *xmltree.Node) {
	page, properties := sheet.GroupIn(content.Layout, "page"), w.element("page-layout", master.Get("page-layout-name")).Child("page-layout-properties")
	page.Traits |= content.Chosen
	page.AddIn(content.Layout, "orientation", strings.TrimPrefix(properties.Get("print-orientation"), "portrait"))
	page.AddIn(content.Layout, "scale", strings.TrimPrefix(properties.Get("scale-to"), "100%"))
	page.AddIn(content.Layout, "fit", xmltree.Collapse(properties.Get("scale-to-X")+" "+properties.Get("scale-to-Y")+" "+properties.Get("scale-to-pages")))
	for _, name := range []string{"page-width", "page-height", "margin-top", "margin-left", "margin-bottom", "margin-right"} {
		if stored := properties.Get(name); stored != "" {
			page.AddLength(strings.TrimPrefix(name, "page-"), cm(stored))
		}
	}
	for _, name := range []string{"header", "footer"} {
		if margin := master.Child(name); margin.Get("display") != "false" {
			page.AddIn(content.Layout, name, marginText(margin))
		}
	}
}

// marginText names each field, since the text that one holds is that of whichever sheet was last drawn.
func marginText(element *xmltree.Node) string {
	if name := element.Local(); standIns[name] || name == "sheet-name" || name == "title" {
		return "<" + name + ">"
	}
	texts := []string{element.Text}
	for _, c := range element.Children {
		texts = append(texts, marginText(c))
	}
	return strings.TrimSpace(strings.Join(texts, ""))
}

func addNames(parent *content.Node, holder *xmltree.Node) {
	for _, name := range holder.Child("named-expressions").Children {
		if cells := name.Get("cell-range-address"); cells != "" {
			grid.AddName(parent, name.Get("name"), strings.Join(ranges(cells), ","), name)
		} else if name.Name != "" {
			grid.AddName(parent, name.Get("name"), strings.TrimPrefix(formula(name.Get("expression")), "="), name)
		}
	}
}

// on returns those of some ranges that are on a sheet, without its name.
func on(sheet *grid.Sheet, stored string) (cells []string) {
	for _, each := range ranges(stored) {
		if name := strings.TrimSuffix(each, "!"+cellsOf(each)); name == sheet.Key || name == "'"+strings.ReplaceAll(sheet.Key, "'", "''")+"'" {
			cells = append(cells, cellsOf(each))
		}
	}
	return cells
}

func (w *workbook) rules(sheet *grid.Sheet, table, book *xmltree.Node) {
	for _, group := range table.Child("conditional-formats").All("conditional-format") {
		for _, source := range group.Children {
			if source.Name == "" {
				continue
			}
			test := cmp.Or(grid.Formula(expression(source.Get("value"))), source.Local())
			source.Each(func(e *xmltree.Node) {
				test += " " + strings.TrimPrefix(e.Get("color"), "#") + e.Get("icon-set-type") + e.Get("date")
			})
			rule := sheet.AddRule(content.Look, "rule", xmltree.Collapse(test), on(sheet, group.Get("target-range-address")), source)
			prose.AddFormat(rule, w.ruleLook(source.Get("apply-style-name")))
		}
	}
	for _, source := range book.Child("content-validations").All("content-validation") {
		if areas := w.validated[source.Get("name")]; areas != nil {
			test := cmp.Or(strings.TrimPrefix(strings.TrimPrefix(source.Get("condition"), "of:"), "cell-content-"), "anything")
			rule := sheet.AddRule(content.Layout, "validation", test, content.SpellAreas(areas), source)
			rule.AddIn(content.Layout, "help", xmltree.Collapse(source.Child("help-message").WholeText())).Traits |= content.Chosen
			rule.AddIn(content.Layout, "error", xmltree.Collapse(source.Child("error-message").WholeText())).Traits |= content.Chosen
		}
	}
	for _, source := range book.Child("database-ranges").All("database-range") {
		if cells := on(sheet, source.Get("target-range-address")); cells != nil && (source.Get("display-filter-buttons") == "true" || source.Child("filter").Exists()) {
			sheet.AddFilter(cells[0], source.Child("filter").Exists())
		}
	}
}

// ruleLook takes a style's name as it is displayed.
func (w *workbook) ruleLook(shown string) prose.Look {
	if shown == "" {
		return nil
	}
	l := w.cellLook(strings.NewReplacer("_", "_5f_", " ", "_20_").Replace(shown))
	return l.With(prose.Look{"font": "", "size": "", "cell-style": ""})
}

func (w *workbook) pivots(sheet *grid.Sheet, book *xmltree.Node) {
	roles := map[string]string{"row": "rows", "column": "columns", "page": "filters", "data": "values"}
	for _, source := range book.Child("data-pilot-tables").All("data-pilot-table") {
		target := on(sheet, source.Get("target-range-address"))
		if target == nil {
			continue
		}
		pivot := grid.Pivot{Source: strings.Join(ranges(source.Child("source-cell-range").Get("cell-range-address")), ","), Target: target[0], Fields: map[string][]string{}}
		for _, field := range source.All("data-pilot-field") {
			name, role := field.Get("source-field-name"), roles[field.Get("orientation")]
			if role == "values" {
				name = strings.TrimSpace(strings.Replace(field.Get("function"), "auto", "sum", 1) + " of " + name + " " + field.Child("data-pilot-field-reference").Get("type"))
			}
			if name != "" {
				pivot.Fields[role] = append(pivot.Fields[role], name)
			}
		}
		sheet.AddPivot(pivot, source)
	}
}
