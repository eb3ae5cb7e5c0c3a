package pdffile

import (
	"math"
	"strings"

	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/types"
	"golang.org/x/text/unicode/norm"

	"rea/internal/parse/limit"
)

// A matrix is an affine transformation, in the order in which PDF writes one.
type matrix [6]float64

var identity = matrix{1, 0, 0, 1, 0, 0}

// then returns the transformation that applies m, and then n.
func (m matrix) then(n matrix) matrix {
	x, y := n.apply(m[4], m[5])
	return matrix{m[0]*n[0] + m[1]*n[2], m[0]*n[1] + m[1]*n[3], m[2]*n[0] + m[3]*n[2], m[2]*n[1] + m[3]*n[3], x, y}
}

func (m matrix) apply(x, y float64) (float64, float64) {
	return x*m[0] + y*m[2] + m[4], x*m[1] + y*m[3] + m[5]
}

func (m matrix) moved(x, y float64) matrix { return matrix{1, 0, 0, 1, x, y}.then(m) }

// A state is what the operators q and Q save and restore.
type state struct {
	matrix                                         matrix
	font                                           *font
	size, leading, letterSpace, wordSpace, stretch float64
}

// A painter follows a page's instructions, and notes what they would show.
type painter struct {
	file *File
	page Page
	state
	saved []state

	cursor, lineStart  matrix
	line, bold, italic strings.Builder
	// endX and endY are where the last glyph ended.
	endX, endY float64
	// outline is the bounding box of the path that is being built, or nil.
	outline *[4]float64
	// penX and penY are where that path has got to, and curved says whether it has left the level and the upright.
	penX, penY float64
	curved     bool
}

func (p *painter) run(source []byte, resources types.Dict, depth int) {
	if depth > maxDepth {
		panic(stop{limit.CannotGrade("the PDF's forms nest more than %d deep", maxDepth)})
	}
	for operator, operands := range p.file.instructions(source) {
		var n [6]float64
		name := ""
		for i, each := range operands[:min(len(operands), len(n))] {
			if n[i] = each.number; i == 0 {
				name = each.text
			}
		}
		switch operator {
		case "q":
			p.saved = append(p.saved, p.state)
		case "Q":
			if last := len(p.saved) - 1; last >= 0 {
				p.state, p.saved = p.saved[last], p.saved[:last]
			}
		case "cm":
			p.matrix = matrix(n).then(p.matrix)
		case "Do":
			p.draw(p.file.dict(resources["XObject"])[name], resources, depth)
		case "ID":
			p.page.Pictures = append(p.page.Pictures, Picture{Stored: []byte(name)})
		case "Tf":
			p.font, p.size = p.file.font(p.file.dict(resources["Font"])[name]), n[1]
		default:
			p.path(operator, n)
			p.typeset(operator, n, operands)
		}
	}
}

// draw paints a picture, or a form, which is a piece of a page with instructions of its own.
func (p *painter) draw(object types.Object, resources types.Dict, depth int) {
	entries := p.file.dict(object)
	if p.file.name(entries["Subtype"]) == "Image" {
		p.page.Pictures = append(p.page.Pictures, p.file.picture(object))
		return
	}
	before := p.state
	if m := p.file.numbers(entries["Matrix"]); len(m) == len(identity) {
		p.matrix = matrix(m).then(p.matrix)
	}
	if own := p.file.dict(entries["Resources"]); own != nil {
		resources = own
	}
	p.run(p.file.content(object), resources, depth+1)
	p.state = before
}

func (p *painter) path(operator string, n [6]float64) {
	switch operator {
	case "m":
		p.reach(n[0], n[1])
	case "l":
		const rounding = 0.05
		x, y := p.penX, p.penY
		p.reach(n[0], n[1])
		p.curved = p.curved || math.Abs(p.penX-x) > rounding && math.Abs(p.penY-y) > rounding
	case "v", "y":
		p.reach(n[2], n[3])
		p.curved = true
	case "c":
		p.reach(n[4], n[5])
		p.curved = true
	case "re":
		p.reach(n[0], n[1])
		p.reach(n[0]+n[2], n[1]+n[3])
	case "S", "s", "f", "F", "f*", "B", "B*", "b", "b*":
		if p.outline != nil {
			p.page.Shapes = append(p.page.Shapes, *p.outline)
		}
		if p.curved {
			p.page.Curves++
		}
		fallthrough
	case "n":
		p.outline, p.curved = nil, false
	}
}

func (p *painter) reach(x, y float64) {
	x, y = p.matrix.apply(x, y)
	p.penX, p.penY = x, y
	if p.outline == nil {
		p.outline = &[4]float64{x, y, x, y}
	}
	*p.outline = [4]float64{min(p.outline[0], x), min(p.outline[1], y), max(p.outline[2], x), max(p.outline[3], y)}
}

func (p *painter) typeset(operator string, n [6]float64, operands []operand) {
	startLine := func(at matrix) { p.cursor, p.lineStart = at, at }
	switch operator {
	case "BT":
		startLine(identity)
	case "Tm":
		startLine(n)
	case "TD":
		p.leading = -n[1]
		fallthrough
	case "Td":
		startLine(p.lineStart.moved(n[0], n[1]))
	case "T*":
		startLine(p.lineStart.moved(0, -p.leading))
	case "TL":
		p.leading = n[0]
	case "Tc":
		p.letterSpace = n[0]
	case "Tw":
		p.wordSpace = n[0]
	case "Tz":
		p.stretch = n[0] / 100
	case "'", `"`:
		startLine(p.lineStart.moved(0, -p.leading))
		p.show(operands[max(len(operands)-1, 0):])
	case "Tj", "TJ":
		p.show(operands)
	}
}

// show adds strings to the page's text. A number between two moves the cursor back, in thousandths of the font's size.
func (p *painter) show(operands []operand) {
	for _, each := range operands {
		if each.kind != '(' || p.font == nil {
			p.cursor = p.cursor.moved(-each.number/1000*p.size*p.stretch, 0)
			continue
		}
		p.separate()
		for text, width := range p.font.glyphs(each.text) {
			p.file.step()
			p.write(text)
			advance := width*p.size + p.letterSpace
			if text == " " {
				advance += p.wordSpace
			}
			p.cursor = p.cursor.moved(advance*p.stretch, 0)
		}
		p.endX, p.endY = p.cursor.then(p.matrix).apply(0, 0)
	}
}

// separate starts a line or a word where the cursor has jumped: many PDFs draw no spaces.
func (p *painter) separate() {
	const lineGap, wordGap = 0.5, 0.15 // of the font's size
	m := p.cursor.then(p.matrix)
	scale := math.Hypot(m[0], m[1])
	dx, dy, unit := m[4]-p.endX, m[5]-p.endY, scale*scale*math.Abs(p.size)
	along, across := (dx*m[0]+dy*m[1])/unit, (dy*m[0]-dx*m[1])/unit
	switch {
	case math.Abs(across) > lineGap:
		p.write(" ")
		p.endLine()
	case along > wordGap || along < -1:
		p.write(" ")
	}
}

func (p *painter) write(text string) {
	p.line.WriteString(text)
	for set, into := range [...]*strings.Builder{&p.bold, &p.italic} {
		if p.font.emphases[set] {
			into.WriteString(text)
		} else if into.Len() > 0 && !strings.HasSuffix(into.String(), " ") {
			into.WriteByte(' ')
		}
	}
}

// words leaves one space between words. NFKC turns a ligature such as "ﬁ" into its letters.
func words(text string) string { return strings.Join(strings.Fields(norm.NFKC.String(text)), " ") }

func (p *painter) endLine() {
	if line := words(p.line.String()); line != "" {
		p.page.Lines = append(p.page.Lines, line)
	}
	p.line.Reset()
}
