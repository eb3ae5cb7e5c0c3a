package content

import (
	"strings"

	"rea/internal/parse/xmltree"
)

// A block gathers the runs of one text: a paragraph, a cell or a box.
type block struct {
	formatting bool
	runs       []run
	// anchored holds what sits in the text without being a part of it, such as frames and notes.
	anchored []*Node
}

type run struct {
	text string
	look look
}

func (b *block) write(text string, l look) {
	if text != "" {
		b.runs = append(b.runs, run{text, l})
	}
}

// breakLine parts one paragraph of a cell or box from the one before.
func (b *block) breakLine() {
	if len(b.runs) > 0 && b.runs[len(b.runs)-1].text != "\n" {
		b.write("\n", nil)
	}
}

// text leaves out white space at the end, which nobody can see.
func (b *block) text() string { return strings.TrimRight(joinRuns(b.runs), xmltree.Blanks) }

func joinRuns(runs []run) string {
	if len(runs) == 1 {
		return runs[0].text
	}
	var text strings.Builder
	for _, r := range runs {
		text.WriteString(r.text)
	}
	return text.String()
}

func (b *block) node(name string, element *xmltree.Node) *Node {
	node := &Node{Name: name, Text: b.text(), Element: element}
	if b.formatting && node.Text != "" {
		addFormat(node, b.spans)
	}
	return node
}

// addFormat gives a node its format, if it has any.
func addFormat(node *Node, valueOf func(property string) string) {
	var fields []*Node
	for _, property := range Looks {
		if value := valueOf(property); value != "" {
			fields = append(fields, &Node{Name: property, Text: value, Traits: Formatting})
		}
	}
	if fields != nil {
		node.add(&Node{Name: "format", Children: fields, Traits: Formatting})
	}
}

// spans gives a property's value if the whole text has it, and else says which
// words have which: `yes: Monday; yes: 8am`. The look of white space is not seen.
func (b *block) spans(property string) string {
	type span struct {
		value string
		start int
	}
	spans := make([]span, 0, 4)
	for i, r := range b.runs {
		if value := r.look[property]; (len(spans) == 0 || spans[len(spans)-1].value != value) && !blank(r.text) {
			spans = append(spans, span{value, i})
		}
	}
	if len(spans) == 1 {
		return spans[0].value
	}
	var words []string
	for i, s := range spans {
		end := len(b.runs)
		if i+1 < len(spans) {
			end = spans[i+1].start
		}
		if s.value != "" {
			words = append(words, s.value+": "+xmltree.Collapse(joinRuns(b.runs[s.start:end])))
		}
	}
	return strings.Join(words, "; ")
}

// addParagraph adds a paragraph of a document's body, and beside it what is anchored in it.
func (b *block) addParagraph(body *Node, element *xmltree.Node) {
	if paragraph := b.node("paragraph", element); paragraph.Text != "" {
		paragraph.Traits = Ordered
		body.add(paragraph)
	} else if b.formatting && len(b.anchored) == 0 {
		body.add(&Node{Name: "blank", Traits: Ordered | Formatting, Element: element})
	}
	body.add(b.anchored...)
}

// addTo adds the block under a name if it has text, and beside it what is anchored in it.
func (b *block) addTo(parent *Node, name string, element *xmltree.Node) {
	if node := b.node(name, element); node.Text != "" {
		parent.add(node)
	}
	parent.add(b.anchored...)
}

// anchor sets another block, such as a frame's, in this one.
func (b *block) anchor(inner *block, name string, element *xmltree.Node) {
	holder := &Node{}
	inner.addTo(holder, name, element)
	b.anchored = append(b.anchored, holder.Children...)
}

func (b *block) link(target string, element *xmltree.Node) {
	if target != "" {
		b.anchored = append(b.anchored, &Node{Name: "link", Text: target, Element: element})
	}
}

// picture is known only by being there: saving may encode its bytes anew.
func picture(element *xmltree.Node) *Node {
	return &Node{Name: "picture", Text: "a picture", Traits: Opaque, Element: element}
}

// shape is a drawing with no text, known as a picture is.
func shape(element *xmltree.Node) *Node {
	return &Node{Name: "shape", Text: "a shape", Traits: Opaque, Element: element}
}

// margins remembers headers and footers, to keep each once however many page styles repeat it.
type margins map[string]bool

func (seen margins) add(root *Node, b *block, name string, element *xmltree.Node) {
	holder, knownBy := &Node{}, []string{name}
	b.addTo(holder, name, element)
	for _, node := range holder.Children {
		knownBy = append(knownBy, node.Value())
	}
	if key := strings.Join(knownBy, "\xff"); !seen[key] {
		seen[key] = true
		root.add(holder.Children...)
	}
}
