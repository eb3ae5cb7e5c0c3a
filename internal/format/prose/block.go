// Package prose gathers text that is stored in runs, and how it looks.
package prose

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"rea/internal/content"
	"rea/internal/parse/xmltree"
)

// A Block gathers the runs of one text: a paragraph, a cell or a box.
type Block struct {
	// Formatting says whether looks are read.
	Formatting bool
	Runs       []Run
	// Frame is the look of what holds the text, such as a cell's fill.
	Frame Look
	// Fields sit in the text and are read as its children, such as a check box.
	Fields []*content.Node
	// Anchored holds what sits in the text without being a part of it, such as frames and notes.
	Anchored []*content.Node
	// BreakBefore and BreakAfter are "page" or "column" where the text starts or ends one.
	BreakBefore, BreakAfter string
}

// NewBlock returns an empty block.
func NewBlock(o content.Options) *Block { return &Block{Formatting: o.Facets != 0} }

// A Run is text with one look.
type Run struct {
	Text string
	Look Look
}

// Write adds a run.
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

// Break notes a break of page or column at the place that the text has reached.
func (b *Block) Break(kind string) {
	if len(b.Runs)+len(b.Anchored) == 0 {
		b.BreakBefore = cmp.Or(kind, b.BreakBefore)
	} else {
		b.BreakAfter = cmp.Or(kind, b.BreakAfter)
	}
}

// AddField notes something in the text that has no characters of its own.
func (b *Block) AddField(facet content.Facets, name, text string) {
	if b.Formatting && text != "" {
		b.Fields = append(b.Fields, content.Field(facet, name, text))
	}
}

// AddCheckBox notes a form's check box.
func (b *Block) AddCheckBox(ticked bool) {
	if ticked {
		b.AddField(content.Look, "check-box", "ticked")
	} else {
		b.AddField(content.Look, "check-box", "clear")
	}
}

// AddDeleted notes text whose deletion is tracked, however many pieces it is stored in.
func (b *Block) AddDeleted(text string) {
	if last := len(b.Fields) - 1; last >= 0 && b.Fields[last].Name == "deleted" {
		b.Fields[last].Text += text
	} else {
		b.AddField(content.Look, "deleted", text)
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

// Node returns the block as a node. One with no text is in the facets of its frame and its fields.
func (b *Block) Node(name string, element *xmltree.Node) *content.Node {
	node := &content.Node{Name: name, Text: b.Text(), Traits: content.InRuns, Element: element}
	switch {
	case !b.Formatting:
	case node.Text != "":
		l := b.Look()
		AddFormat(node, b.Frame.With(l).With(Look{"align": cmp.Or(l["align"], "left")}))
	default:
		AddFormat(node, b.Frame)
	}
	if node.Add(b.Fields...); node.Text == "" && len(node.Children) > 0 {
		node.Traits = content.Formatting
		for _, field := range node.Children {
			node.Facet |= field.Facet
		}
	}
	return node
}

// Look gives each property's value if the whole text has it, and else says which
// words have which: `yes: Monday; yes: 8am`. The look of white space is not seen.
func (b *Block) Look() Look {
	if len(b.Runs) == 1 {
		return b.Runs[0].Look
	}
	runs, l := slices.Clone(b.Runs), Look{}
	for i := range runs {
		runs[i].Look = runs[i].Look.withBorders()
	}
	for _, r := range runs {
		for property := range r.Look {
			if _, done := l[property]; !done && property[0] != '.' {
				l[property] = spans(runs, property)
			}
		}
	}
	return l
}

func spans(runs []Run, property string) string {
	type span struct {
		value string
		start int
	}
	spans := make([]span, 0, 4)
	for i, r := range runs {
		if value := r.Look[property]; (len(spans) == 0 || spans[len(spans)-1].value != value) && !xmltree.Blank(r.Text) {
			spans = append(spans, span{value, i})
		}
	}
	if len(spans) == 1 {
		return spans[0].value
	}
	var words []content.Span
	for i, s := range spans {
		end := len(runs)
		if i+1 < len(spans) {
			end = spans[i+1].start
		}
		if s.value != "" {
			words = append(words, content.Span{Value: s.value, Words: xmltree.Collapse(joinRuns(runs[s.start:end]))})
		}
	}
	return content.SpellSpans(words)
}

// AddParagraph adds a paragraph of a document's body, and beside it its breaks and what is anchored in it.
func (b *Block) AddParagraph(body *content.Node, element *xmltree.Node) {
	b.addBreak(body, b.BreakBefore)
	// Applications differ on whether the space before a paragraph is kept at the top of a page.
	if last := len(body.Children) - 1; last >= 0 && body.Children[last].Name == "break" {
		b.override(Look{"space-before": ""})
	}
	switch paragraph := b.Node("paragraph", element); {
	case paragraph.Text != "":
		paragraph.Traits |= content.Ordered
		body.Add(paragraph)
	case b.Formatting && (len(b.Anchored) == 0 && b.BreakBefore+b.BreakAfter == "" || paragraph.Facet&content.Seen != 0):
		blank := &content.Node{Name: "blank", Children: b.Fields, Traits: content.Ordered | content.Formatting, Facet: basic, Element: element}
		Locate(blank, lastText(body))
		body.Add(blank)
	}
	for _, node := range b.Anchored {
		if b.Formatting && node.Name != "link" {
			Locate(node, lastText(body))
		}
		body.Add(node)
	}
	b.addBreak(body, b.BreakAfter)
}

// addBreak adds one break where a paragraph that ends a page meets one that starts the next.
func (b *Block) addBreak(body *content.Node, kind string) {
	if last := len(body.Children) - 1; b.Formatting && kind != "" && last >= 0 && body.Children[last].Name != "break" {
		paragraph, node := lastText(body), body.AddIn(content.Layout, "break", kind)
		node.Traits |= content.Ordered
		Locate(node, paragraph)
	}
}

// AddTable adds a table to a document's body, with the paragraph that it follows if the layout is read.
func AddTable(body, table *content.Node, layout bool) {
	if layout {
		Locate(table, lastText(body))
	}
	table.Traits |= content.Ordered
	body.Add(table)
}

func lastText(body *content.Node) string {
	const near = 200
	for _, node := range slices.Backward(body.Children[max(0, len(body.Children)-near):]) {
		if node.Name == "paragraph" {
			return node.Text
		}
	}
	return ""
}

// Locate says in or after which paragraph a picture, a frame or a note is, by that paragraph's first words.
func Locate(node *content.Node, paragraph string) {
	const longestLabel = 40
	if paragraph != "" {
		node.AddIn(content.Layout, "anchor", content.Reference+content.Clip(paragraph, longestLabel)).Traits |= content.Refers
	}
}

// AddTo adds the block under a name unless it is empty, and beside it what is anchored in it.
func (b *Block) AddTo(parent *content.Node, name string, element *xmltree.Node) {
	if node := b.Node(name, element); !node.Empty() {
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

// Link notes a link's target once, however many runs repeat it. A link within the file is in the facet Look.
func (b *Block) Link(target string, element *xmltree.Node) {
	link := Link(target, element)
	if last := len(b.Anchored) - 1; target == "" || last >= 0 && b.Anchored[last].Name == "link" && b.Anchored[last].Text == link.Text {
		return
	}
	if target[0] == '#' {
		link.Traits, link.Facet = content.Formatting, content.Look
	}
	b.Anchored = append(b.Anchored, link)
}

// Link returns a link's node. https://example.com is spelled https://example.com/, which is the same address.
func Link(target string, element *xmltree.Node) *content.Node {
	if address, err := url.Parse(target); err == nil && address.Host != "" && address.Path == "" {
		address.Path = "/"
		target = address.String()
	}
	return &content.Node{Name: "link", Text: target, Element: element}
}

// Margins remembers headers and footers, to keep each once however many page styles repeat it.
type Margins map[string]bool

// Add adds a header or a footer, which is on some pages or, for "", on all the others.
func (seen Margins) Add(root *content.Node, b *Block, name, pages string, element *xmltree.Node) {
	holder, knownBy := &content.Node{}, []string{name}
	b.AddTo(holder, name, element)
	for _, node := range holder.Children {
		knownBy = append(knownBy, node.Value())
	}
	if key := strings.Join(knownBy, "\xff"); !seen[key] {
		seen[key] = true
		for _, node := range holder.Children {
			node.AddIn(content.Layout, "pages", pages)
		}
		root.Add(holder.Children...)
	}
}
