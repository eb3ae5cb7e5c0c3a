package xmltree

import (
	"strings"
	"unsafe"

	"rea/internal/parse/limit"
)

type parser struct {
	src string
	pos int
	// base is where src starts in its document.
	base    int
	folds   Folds
	foldEnd string
	// earlier is the text of the document whose elements may be shared.
	earlier string

	declared map[string]int  // how many open elements declare each prefix; nil within a folded element
	names    map[string]bool // whether each non-ASCII name met is valid

	pending []*Node // the children so far of every open element
	scratch []Attr  // the attributes so far of the current tag

	nodes    slab[Node]
	children slab[*Node]
	attrs    slab[Attr]
}

// slab hands out slices of larger blocks, which spares an allocation a node.
type slab[T any] struct {
	block, free []T
	used        int
}

// rewind hands out the last block again.
func (s *slab[T]) rewind() { s.free = s.block }

func (s *slab[T]) clone(items ...T) []T {
	n := len(items)
	if n == 0 {
		return nil
	}
	if n > len(s.free) {
		s.block = make([]T, max(n, min(s.used, 1024)))
		s.free = s.block
	}
	block := s.free[:n:n]
	s.free, s.used = s.free[n:], s.used+n
	copy(block, items)
	return block
}

// Parse reads a document in UTF-8, whatever encoding it declares. The error
// is a *SyntaxError, or wraps limit.ErrCannotGrade.
func Parse(text []byte) (*Document, error) { return ParseLike(text, nil) }

// ParseLike is Parse for a text that may be much like that of a document which Parse gave.
// It shares the elements that are spelled the same there, so their spans are that text's.
func ParseLike(text []byte, earlier *Document) (*Document, error) {
	return ParseFolded(text, earlier, Folds{})
}

// ParseFolded is ParseLike, and leaves some elements folded.
func ParseFolded(text []byte, earlier *Document, folds Folds) (*Document, error) {
	if len(text) > limit.Parts && Parts(text) > limit.Parts {
		return nil, limit.CannotGrade("the XML has more than %d tags and attributes", limit.Parts)
	}
	p := &parser{src: asString(text), declared: map[string]int{"xml": 1, "xmlns": 1}, names: map[string]bool{}}
	// An element that holds its own kind, a comment or CDATA may not end at the first end tag.
	p.folds, p.foldEnd = Folds{folds.Name, append([]string{"<" + folds.Name, "<!", "<?"}, folds.Unless...)}, "</"+folds.Name+">"
	var roots counterparts
	if earlier != nil {
		p.earlier, roots = asString(earlier.Text), counterparts{earlier.Root}
	}
	doctype, err := p.prolog()
	if err != nil {
		return nil, err
	}
	root, err := p.element(1, &roots)
	if err != nil {
		return nil, err
	}
	if err := p.skipMisc(); err != nil {
		return nil, err
	}
	if p.pos < len(p.src) {
		return nil, p.fail("text after the root element")
	}
	return &Document{Text: text, Doctype: doctype, Root: root}, nil
}

// asString spares a copy of what may be a hundred megabytes.
func asString(text []byte) string { return unsafe.String(unsafe.SliceData(text), len(text)) }

func (p *parser) element(depth int, others *counterparts) (*Node, error) {
	if same := p.reuse(others); same != nil {
		return same, nil
	}
	node := &p.nodes.clone(Node{Start: p.base + p.pos})[0]
	empty, err := p.startTag(node)
	if err != nil {
		return nil, err
	}
	if depth > limit.XMLDepth {
		return nil, limit.CannotGrade("the XML nests more than %d deep", limit.XMLDepth)
	}
	declares := p.declare(node.Attrs, +1)
	if err := p.checkPrefixes(node); err != nil {
		return nil, err
	}
	if !empty && !p.fold(node) {
		if err := p.content(node, depth, others.within(node)); err != nil {
			return nil, err
		}
	}
	if declares {
		p.declare(node.Attrs, -1)
	}
	node.End = p.base + p.pos
	return node, nil
}

func (p *parser) startTag(node *Node) (empty bool, err error) {
	if !p.accept("<") {
		return false, p.fail("expected an element")
	}
	if node.Name, err = p.name(); err != nil {
		return false, err
	}
	p.scratch = p.scratch[:0]
	for {
		spaced := p.skipSpace()
		if empty = p.accept("/>"); empty || p.accept(">") {
			break
		}
		if !spaced {
			return false, p.fail("malformed tag")
		}
		attr, err := p.attribute()
		if err != nil {
			return false, err
		}
		p.scratch = append(p.scratch, attr)
	}
	if hasRepeat(p.scratch) {
		return false, p.fail("repeated attribute")
	}
	node.Attrs = p.attrs.clone(p.scratch...)
	return empty, nil
}

func (p *parser) attribute() (Attr, error) {
	name, err := p.name()
	if err != nil {
		return Attr{}, err
	}
	if p.skipSpace(); !p.accept("=") {
		return Attr{}, p.fail("attribute without a value")
	}
	p.skipSpace()
	raw, err := p.quoted()
	if err != nil {
		return Attr{}, err
	}
	value, err := p.decode(raw, inAttribute)
	return Attr{name, value}, err
}

func hasRepeat(attrs []Attr) bool {
	if len(attrs) > 16 {
		seen := make(map[string]bool, len(attrs))
		for _, attr := range attrs {
			seen[attr.Name] = true
		}
		return len(seen) < len(attrs)
	}
	for i, attr := range attrs {
		for _, earlier := range attrs[:i] {
			if earlier.Name == attr.Name {
				return true
			}
		}
	}
	return false
}

// declare opens (+1) or closes (-1) the scope of the prefixes among attrs.
func (p *parser) declare(attrs []Attr, step int) (found bool) {
	for _, attr := range attrs {
		if prefix, ok := strings.CutPrefix(attr.Name, "xmlns:"); ok && p.declared != nil {
			p.declared[prefix] += step
			found = true
		}
	}
	return found
}

func (p *parser) checkPrefixes(node *Node) error {
	ok := p.bound(node.Name)
	for _, attr := range node.Attrs {
		ok = ok && p.bound(attr.Name)
	}
	if !ok {
		return p.fail("undeclared prefix")
	}
	return nil
}

func (p *parser) bound(name string) bool {
	colon := strings.IndexByte(name, ':')
	return colon < 0 || p.declared == nil || p.declared[name[:colon]] > 0
}

// content reads the children of an element, and its end tag.
func (p *parser) content(node *Node, depth int, others counterparts) error {
	first := len(p.pending)
	for !p.accept("</") {
		child, err := p.child(depth, &others)
		if err != nil {
			return err
		}
		if child != nil {
			p.pending = append(p.pending, child)
		}
	}
	matches := p.accept(node.Name)
	if p.skipSpace(); !matches || !p.accept(">") {
		return p.fail("expected </" + node.Name + ">")
	}
	node.Children = p.children.clone(p.pending[first:]...)
	p.pending = p.pending[:first]
	return nil
}

// child reads one thing inside an element. It is nil if it leaves no node.
func (p *parser) child(depth int, others *counterparts) (*Node, error) {
	start := p.pos
	switch {
	case !p.at("<"):
		length := strings.IndexByte(p.src[start:], '<')
		if length < 0 {
			return nil, p.fail("unclosed element")
		}
		p.pos += length
		return p.text(start, p.src[start:p.pos], inText)
	case !p.at("<!") && !p.at("<?"):
		return p.element(depth+1, others)
	case p.accept("<![CDATA["):
		raw, err := p.until("]]>")
		if err != nil || raw == "" {
			return nil, err
		}
		return p.text(start, raw, inCDATA)
	}
	return nil, p.skipRemark()
}

func (p *parser) text(start int, raw string, where place) (*Node, error) {
	text, err := p.decode(raw, where)
	if err != nil {
		return nil, err
	}
	return &p.nodes.clone(Node{Text: text, Start: p.base + start, End: p.base + p.pos})[0], nil
}
