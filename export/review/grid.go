package review

import (
	"cmp"
	"context"
	"image"
	"io/fs"
	"maps"
	"slices"

	"rea/internal/content"
	"rea/internal/format"
)

// Bounds on what is shown of one sheet.
const (
	mostRows    = 14
	mostColumns = 9
	longestCell = 60
)

// A grid is the part of a sheet that changed, with its headings and its neighbours.
type grid struct {
	Sheet   string
	Columns []string
	Rows    []gridRow
	// More counts the changed cells that are not shown.
	More int
}

type gridRow struct {
	Number int
	// Skips is set where rows before this one are left out.
	Skips bool
	Cells []gridCell
}

type gridCell struct {
	Text, Formula string
	// Old is what the cell held, if that was something else.
	Old string
	// Changed is set if its content differs, and Restyled if only its look does.
	Changed, Restyled bool
	Bold, Italic      bool
}

// cells are a sheet's by column and row.
type cells map[image.Point]*content.Node

// grids draws each sheet of a file in which a cell differs from the seed's.
func (t *taskView) grids(ctx context.Context, state fs.FS, name string) (drawn []grid) {
	read := func(home fs.FS) []*content.Node {
		if home == nil {
			return nil
		}
		file, err := format.Recall(ctx, home, name, content.Whole)
		if err != nil {
			return nil
		}
		return slices.DeleteFunc(slices.Clone(file.Root.Children), func(sheet *content.Node) bool { return len(cellsOf(sheet)) == 0 })
	}
	sheets := read(state)
	if len(sheets) == 0 {
		return nil
	}
	seeded, saved := read(t.Seed), read(t.task.Plain)
	for i, sheet := range sheets {
		earlier := func(among []*content.Node) cells {
			if at := slices.IndexFunc(among, func(other *content.Node) bool { return other.Key == sheet.Key }); at >= 0 {
				return cellsOf(among[at])
			}
			if len(among) == len(sheets) { // It was renamed.
				return cellsOf(among[i])
			}
			return nil
		}
		if g, differs := t.drawSheet(earlier(seeded), earlier(saved), cellsOf(sheet)); differs {
			g.Sheet = t.mask(sheet.Key)
			drawn = append(drawn, g)
		}
	}
	return drawn
}

func cellsOf(sheet *content.Node) cells {
	found := cells{}
	for _, child := range sheet.Children {
		if column, row, ok := content.Address(child.Name); ok && child.Is(content.Cell) {
			found[image.Pt(column, row)] = child
		}
	}
	return found
}

// drawSheet compares a sheet with the seed's. saved is the sheet after a plain save, or nil: what that has too is no change.
func (t *taskView) drawSheet(seeded, saved, now cells) (g grid, differs bool) {
	all := cells{}
	maps.Copy(all, seeded)
	maps.Copy(all, now)
	changed, restyled := map[image.Point]bool{}, map[image.Point]bool{}
	for at := range all {
		switch differsFrom := func(same func(a, b *content.Node) bool) bool {
			return !same(seeded[at], now[at]) && (saved == nil || !same(saved[at], now[at]))
		}; {
		case differsFrom(sameContent):
			changed[at] = true
		case differsFrom(sameLook):
			restyled[at] = true
		}
	}
	// With no plain save to tell, a new look beside new content is more likely the application's respelling.
	if saved == nil && len(changed) > 0 {
		clear(restyled)
	}
	marked := slices.AppendSeq(slices.Collect(maps.Keys(changed)), maps.Keys(restyled))
	filled := slices.Collect(maps.Keys(all))
	columns := window(marked, filled, func(p image.Point) int { return p.X }, mostColumns)
	rows := window(marked, filled, func(p image.Point) int { return p.Y }, mostRows)
	for _, column := range columns {
		g.Columns = append(g.Columns, content.ColumnName(column))
	}
	g.More = len(marked)
	for i, row := range rows {
		line := gridRow{Number: row + 1, Skips: i > 0 && rows[i-1] != row-1}
		for _, column := range columns {
			at := image.Pt(column, row)
			cell := t.drawCell(seeded[at], now[at], changed[at])
			if cell.Restyled = restyled[at]; cell.Changed || cell.Restyled {
				g.More--
			}
			line.Cells = append(line.Cells, cell)
		}
		g.Rows = append(g.Rows, line)
	}
	return g, len(marked) > 0
}

func (t *taskView) drawCell(old, now *content.Node, changed bool) gridCell {
	shown := func(text string) string { return clip(t.mask(text), longestCell) }
	text, formula := contentOf(now)
	cell := gridCell{Text: shown(text), Changed: changed}
	if was, wasFormula := contentOf(old); changed {
		if cell.Formula = shown(formula); was != text || formula == "" {
			cell.Old = shown(cmp.Or(was, wasFormula))
		}
	}
	if now != nil {
		now.Walk(func(node *content.Node) bool {
			on := node.Is(content.Formatting) && node.Text != "" && node.Text != "false"
			cell.Bold, cell.Italic = cell.Bold || on && node.Name == "bold", cell.Italic || on && node.Name == "italic"
			return true
		})
	}
	return cell
}

func contentOf(cell *content.Node) (text, formula string) {
	if cell == nil {
		return "", ""
	}
	if child := cell.Child("formula"); child != nil {
		formula = child.Text
	}
	return cell.Text, formula
}

// sameContent takes a formula for its result, which a first save may fill in.
func sameContent(a, b *content.Node) bool {
	textA, formulaA := contentOf(a)
	textB, formulaB := contentOf(b)
	return formulaA == formulaB && (textA == textB || formulaA != "")
}

func sameLook(a, b *content.Node) bool {
	look := func(cell *content.Node) content.Digest {
		var bare content.Node
		if cell != nil {
			bare.Children = cell.Children
		}
		return bare.Digest()
	}
	return look(a) == look(b)
}

// window picks at most so many rows or columns: the first filled one, which has the headings, then
// the marked ones, then the filled ones nearest to those.
func window(marked, filled []image.Point, line func(image.Point) int, most int) []int {
	lines := func(points []image.Point) (numbers []int) {
		for _, p := range points {
			numbers = append(numbers, line(p))
		}
		slices.Sort(numbers)
		return slices.Compact(numbers)
	}
	wanted, all := lines(marked), lines(filled)
	if wanted = wanted[:min(len(wanted), most)]; len(wanted) == 0 {
		return nil
	}
	first := all[0]
	distance := func(n int) int {
		nearest := len(all) + all[len(all)-1]
		for _, w := range wanted {
			nearest = min(nearest, max(n-w, w-n))
		}
		if n == first {
			return -1
		}
		return nearest
	}
	slices.SortStableFunc(all, func(a, b int) int { return distance(a) - distance(b) })
	return slices.Sorted(slices.Values(all[:min(len(all), most, len(wanted)+5)]))
}
