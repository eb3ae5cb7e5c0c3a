// Package prose gathers text that is stored in runs, and how it looks.
package prose

import (
	"strings"

	"rea/internal/content"
	"rea/internal/parse/xmltree"
)

// A Block gathers the runs of one text: a paragraph, a cell or a box.
type Block struct {
	Formatting bool
	Runs       []Run
	// Anchored holds what sits in the text without being a part of it, such as frames and notes.
	Anchored []*content.Node
}

// NewBlock returns an empty block.
func NewBlock(o content.Options) *Block {
	return &Block{Formatting: o.Reads(content.Basic | content.Look)}
}

// A Run is text with one look.
type Run struct {
	Text string
	look Look
}

func (b *Block) Write(text string, l Look) {
	if text != "" {
		b.Runs = append(b.Runs, Run{text, l})
	}
}

// BreakLine parts one paragraph of a cell or box from the one before.
func (b *Block) BreakLine() {
	if len(b.Runs) > 0 && b.Runs[len(b.Runs)-1].Text != "\n" {
		b.Write("\n", nil)
	}
}

// Text leaves out white space at the end, which nobody can see.
func (b *Block) Text() string { return strings.TrimRight(joinRuns(b.Runs), xmltree.Blanks) }

func joinRuns(runs []Run) string {
	if len(runs) == 1 {
		return runs[0].Text
	}
	var text strings.Builder
	for _, r := range runs {
		text.WriteString(r.Text)
	}
	return text.String()
}

func (b *Block) Node(name string, element *xmltree.Node) *content.Node {
	node := &content.Node{Name: name, Text: b.Text(), Traits: content.InRuns, Element: element}
	if b.Formatting && node.Text != "" {
		AddFormat(node, b.spans)
	}
	return node
}

// AddFormat gives a node its format, if it has any.
func AddFormat(node *content.Node, valueOf func(property string) string) {
	var fields []*content.Node
	for _, property := range Looks {
		if value := valueOf(property); value != "" {
			fields = append(fields, &content.Node{Name: property, Text: value, Traits: content.Formatting, Facet: content.Basic | content.Look})
		}
	}
	if fields != nil {
		node.Add(&content.Node{Name: "format", Children: fields, Traits: content.Formatting | content.Group, Facet: content.Basic | content.Look})
	}
}

// spans gives a property's value if the whole text has it, and else says which
// words have which: `yes: Monday; yes: 8am`. The look of white space is not seen.
func (b *Block) spans(property string) string {
	type span struct {
		value string
		start int
	}
	spans := make([]span, 0, 4)
	for i, r := range b.Runs {
		if value := r.look[property]; (len(spans) == 0 || spans[len(spans)-1].value != value) && !xmltree.Blank(r.Text) {
			spans = append(spans, span{value, i})
		}
	}
	if len(spans) == 1 {
		return spans[0].value
	}
	var words []string
	for i, s := range spans {
		end := len(b.Runs)
		if i+1 < len(spans) {
			end = spans[i+1].start
		}
		if s.value != "" {
			words = append(words, s.value+": "+xmltree.Collapse(joinRuns(b.Runs[s.start:end])))
		}
	}
	return strings.Join(words, "; ")
}

// AddParagraph adds a paragraph of a document's body, and beside it what is anchored in it.
func (b *Block) AddParagraph(body *content.Node, element *xmltree.Node) {
	if paragraph := b.Node("paragraph", element); paragraph.Text != "" {
		paragraph.Traits |= content.Ordered
		body.Add(paragraph)
	} else if b.Formatting && len(b.Anchored) == 0 {
		body.Add(&content.Node{Name: "blank", Traits: content.Ordered | content.Formatting, Facet: content.Basic | content.Look, Element: element})
	}
	body.Add(b.Anchored...)
}

// AddTo adds the block under a name if it has text, and beside it what is anchored in it.
func (b *Block) AddTo(parent *content.Node, name string, element *xmltree.Node) {
	if node := b.Node(name, element); node.Text != "" {
		parent.Add(node)
	}
	parent.Add(b.Anchored...)
}

// Anchor sets another block, such as a frame's, in this one.
func (b *Block) Anchor(inner *Block, name string, element *xmltree.Node) {
	holder := &content.Node{}
	inner.AddTo(holder, name, element)
	b.Anchored = append(b.Anchored, holder.Children...)
}

func (b *Block) Link(target string, element *xmltree.Node) {
	if target != "" {
		b.Anchored = append(b.Anchored, &content.Node{Name: "link", Text: target, Element: element})
	}
}

// Picture is known only by being there: saving may encode its bytes anew.
func Picture(element *xmltree.Node) *content.Node {
	return &content.Node{Name: "picture", Text: "a picture", Traits: content.Opaque, Element: element}
}

// Shape is a drawing with no text, known as a picture is.
func Shape(element *xmltree.Node) *content.Node {
	return &content.Node{Name: "shape", Text: "a shape", Traits: content.Opaque, Element: element}
}

// Margins remembers headers and footers, to keep each once however many page styles repeat it.
type Margins map[string]bool

func (seen Margins) Add(root *content.Node, b *Block, name string, element *xmltree.Node) {
	holder, knownBy := &content.Node{}, []string{name}
	b.AddTo(holder, name, element)
	for _, node := range holder.Children {
		knownBy = append(knownBy, node.Value())
	}
	if key := strings.Join(knownBy, "\xff"); !seen[key] {
		seen[key] = true
		root.Add(holder.Children...)
	}
}
