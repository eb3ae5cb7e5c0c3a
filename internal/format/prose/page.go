package prose

import (
	"slices"
	"strconv"

	"rea/internal/content"
)

// A Page is the paper of a section, of a sheet or of the slides, in centimetres.
type Page struct {
	Width, Height float64
	// Margins follow the order of [Sides].
	Margins [4]float64
	Columns int
	Look    Look
}

// AddTo adds the page, unless the parent has one like it.
func (p Page) AddTo(parent *content.Node) {
	page := content.NewGroup(content.Layout, "page")
	page.Traits |= content.Chosen
	page.AddLength("width", p.Width)
	page.AddLength("height", p.Height)
	if p.Width > p.Height {
		page.AddIn(content.Layout, "orientation", "landscape")
	} else {
		page.AddIn(content.Layout, "orientation", "portrait")
	}
	for i, side := range Sides {
		if p.Margins[i] != 0 {
			page.AddLength("margin-"+side, p.Margins[i])
		}
	}
	if p.Columns > 1 {
		page.AddIn(content.Layout, "columns", strconv.Itoa(p.Columns))
	}
	AddFormat(page, p.Look)
	if !slices.ContainsFunc(parent.Children, func(other *content.Node) bool { return content.Identical(other, page) }) {
		parent.Add(page)
	}
}

// Merged says over how many columns and rows a cell of a table or a sheet reaches. It is nil for one of each.
func Merged(columns, rows int) []*content.Node {
	if columns <= 1 && rows <= 1 {
		return nil
	}
	return []*content.Node{content.Field(content.Basic|content.Layout, "merged", strconv.Itoa(columns)+" across, "+strconv.Itoa(rows)+" down")}
}

// SetColumns gives a table the number of its columns, which an empty table shows in no other way, and their widths.
func SetColumns(table *content.Node, widths []float64) {
	table.AddIn(content.Layout, "columns", strconv.Itoa(len(widths)))
	group := table.Layout().GroupIn(content.Layout, "column-widths")
	for column, width := range widths {
		if width > 0 {
			group.AddLength(content.ColumnName(column), width)
		}
	}
}
