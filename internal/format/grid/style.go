package grid

import (
	"strconv"

	"rea/internal/content"
	"rea/internal/format/prose"
	"rea/internal/format/reading"
	"rea/internal/parse/xmltree"
)

// A Book is what the sheets of one file share.
type Book struct {
	*reading.Source
	// Default is the look of a cell that has no style. The file has it once, and a cell only what differs from it.
	Default prose.Look
	// Serials is set where dates are stored as counts of days, and From1904 where they count from that year.
	Serials, From1904 bool

	nodes    reading.Slab
	unfolder xmltree.Unfolder
	kept     *kept
	// like holds the rows of the other version of the file that may be shared.
	like map[*xmltree.Node]keptRow
}

// A Style is how some cells look.
type Style struct {
	Look prose.Look
	code code
	// fields holds a cell's format by the pattern that its number is shown in.
	fields map[string][]content.Node
}

// NewStyle takes an effective look and a number format.
func NewStyle(l prose.Look, numberCode string) *Style {
	return &Style{Look: l, code: parseCode(numberCode), fields: map[string][]content.Node{}}
}

// Paints reports whether the style can be seen in a cell that holds nothing.
func (s *Style) Paints() bool {
	if s == nil {
		return false
	}
	for _, side := range prose.Sides {
		if line, _ := s.Look.Border(side); line != "" {
			return true
		}
	}
	return s.Look["highlight"] != ""
}

// format gives a cell its look and, if it is a date that is stored as a number, its day.
func (b *Book) format(cell *content.Node, style *Style) {
	if style == nil {
		return
	}
	pattern := ""
	if cell.Type == content.Number || cell.Type == content.Date || cell.Is(content.Computed) && cell.Text == "" {
		number, _ := strconv.ParseFloat(cell.Text, 64)
		if cell.Type != content.Number {
			number = 1
		}
		if pattern = style.code.shownAs(number); b.Serials && b.Reads(content.Look) && cell.Type == content.Number {
			if day := b.dateOf(number, style.code); day != "" {
				cell.Text, cell.Type = day, content.Date
			}
		}
	}
	fields, known := style.fields[pattern]
	if !known {
		fields = b.own(style.Look.With(prose.Look{"shown-as": content.Clip(pattern, prose.LongestLook)})).Fields()
		fields = append(fields, b.inherited(style.Look)...)
		style.fields[pattern] = fields
	}
	if len(fields) == 0 || !b.SpendNodes(1+len(fields)) {
		return
	}
	format := b.nodes.New(content.Node{Name: "format", Traits: content.Formatting | content.Group, Children: b.nodes.Children(len(fields))})
	for _, field := range fields {
		// Text stands at the left unless it is told otherwise.
		if b.Facets.Shows(&field) && (field.Text != "left" || cell.Type != content.Plain) {
			format.Add(b.nodes.New(field))
			format.Facet |= field.Facet
		}
	}
	if !format.Empty() {
		cell.Add(format)
	}
}

// inherited returns what a look has from the default. A check with "formatting" may name it, and no guard need compare it.
func (b *Book) inherited(l prose.Look) (fields []content.Node) {
	for _, field := range b.Default.Fields() {
		if b.Reads(content.Basic) && field.Facet&content.Basic != 0 && l[field.Name] == field.Text {
			field.Facet, field.Traits = content.Basic, field.Traits|content.Derived
			fields = append(fields, field)
		}
	}
	return fields
}

// own returns what a look has that the default has not.
func (b *Book) own(l prose.Look) prose.Look {
	own := prose.Look{}
	for property, value := range l {
		if value != b.Default[property] {
			own[property] = value
		}
	}
	for property, value := range b.Default {
		if value != "" && l[property] == "" && property[0] != '.' {
			own[property] = "none"
		}
	}
	return own
}
