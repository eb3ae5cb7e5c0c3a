package content

import (
	"maps"
	"slices"
	"strings"

	"rea/internal/xmltree"
)

// Looks are the properties that a format node may have.
var Looks = []string{
	"style", "bold", "italic", "underline", "strike", "position", "size", "font", "color", "highlight",
	"align", "indent", "spacing", "list", "number",
}

const yes = "yes"

// A look holds formatting properties. An empty value switches an inherited one off.
type look map[string]string

// plainLooks are the values by which formats say that a property is off.
var plainLooks = []string{
	"", "0", "false", "off", "none", "normal", "auto", "transparent", "left", "start", "l", "baseline",
	"nostrike", "400", "0%", "0% 100%", "0in", "0cm", "0pt", "100%", "general",
}

// set stores a property in the spelling that all formats share.
func (l look) set(property, value string) {
	lower := strings.ToLower(value)
	switch {
	case slices.Contains(plainLooks, lower):
		l[property] = ""
	case property == "bold" || property == "italic" || property == "underline" || property == "strike":
		l[property] = yes
	case property == "color" || property == "highlight":
		l[property] = strings.TrimPrefix(lower, "#")
	case property == "align" && alignments[lower] != "":
		l[property] = alignments[lower]
	default:
		l[property] = value
	}
	if property == "color" && l[property] == "000000" {
		l[property] = ""
	}
}

var alignments = map[string]string{"ctr": "center", "r": "right", "end": "right", "both": "justify", "just": "justify"}

// take sets a property if the file gives it a value.
func (l look) take(property, value string) {
	if value != "" {
		l.set(property, value)
	}
}

func (l look) flag(property string, on bool) {
	l[property] = ""
	if on {
		l[property] = yes
	}
}

// with returns the look under another that overrides it.
func (l look) with(inner look) look {
	if len(inner) == 0 {
		return l
	}
	both := make(look, len(l)+len(inner))
	maps.Copy(both, l)
	maps.Copy(both, inner)
	return both
}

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
func (b *block) text() string {
	if len(b.runs) == 1 {
		return strings.TrimRight(b.runs[0].text, blanks)
	}
	var text strings.Builder
	for _, r := range b.runs {
		text.WriteString(r.text)
	}
	return strings.TrimRight(text.String(), blanks)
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
	var values, texts []string
	for _, r := range b.runs {
		last := len(values) - 1
		switch {
		case last >= 0 && (blank(r.text) || values[last] == r.look[property]):
			texts[last] += r.text
		case !blank(r.text):
			values, texts = append(values, r.look[property]), append(texts, r.text)
		}
	}
	if len(values) == 1 {
		return values[0]
	}
	var spans []string
	for i, value := range values {
		if value != "" {
			spans = append(spans, value+": "+collapse(texts[i]))
		}
	}
	return strings.Join(spans, "; ")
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

// addMargin adds a header or footer once, however many page styles repeat it.
func addMargin(root *Node, b *block, name string, element *xmltree.Node) {
	text := b.text()
	for _, anchored := range b.anchored {
		text += anchored.Text
	}
	repeated := slices.ContainsFunc(root.Children, func(n *Node) bool { return n.Name == name && n.Text == b.text() })
	if text != "" && !repeated {
		b.addTo(root, name, element)
	}
}
