package passage

import (
	"html"
	"strconv"
	"strings"
)

// readXML calls visit for each text, attribute value and comment in source, not
// in file order. It reads tags without matching them, so it also reads XML
// that is damaged or cut short.
func readXML(source string, visit func(*Passage)) {
	r := xmlReader{source: source, visit: visit}
	for r.at < len(source) {
		start := r.at
		r.at += indexOrEnd(source[start:], "<")
		r.text.addEscaped(source, start, r.at, '&', decodeXML, encodeXML)
		if r.at < len(source) {
			r.markup()
		}
	}
	r.flush("")
}

type xmlReader struct {
	source     string
	at         int
	visit      func(*Passage)
	text       Passage // the text gathered so far
	other      Passage // an attribute or comment met on the way
	paragraphs int     // how many are open
}

func indexOrEnd(s, part string) int {
	if i := strings.Index(s, part); i >= 0 {
		return i
	}
	return len(s)
}

// flush ends the gathered text, and starts that of the element next.
func (r *xmlReader) flush(next string) {
	if len(r.text.pieces) > 0 {
		r.visit(&r.text)
	}
	r.text.reset(Text, next)
}

func (r *xmlReader) markup() {
	switch rest := r.source[r.at:]; {
	case strings.HasPrefix(rest, "<![CDATA["):
		r.text.add(r.section("<![CDATA[", "]]>", encodeCDATA))
	case strings.HasPrefix(rest, "<!--"):
		r.comment(r.section("<!--", "-->", encodeComment))
	case strings.HasPrefix(rest, "<?"):
		r.comment(r.section("<?", "?>", encodeXML))
	default:
		r.tag()
	}
}

// section reads text that has no escapes.
func (r *xmlReader) section(open, closing string, encode func(string) string) piece {
	start := r.at + len(open)
	end := start + indexOrEnd(r.source[start:], closing)
	r.at = min(end+len(closing), len(r.source))
	return piece{text: r.source[start:end], start: start, end: end, encode: encode}
}

func (r *xmlReader) comment(text piece) {
	r.other.reset(Comment, "")
	r.other.add(text)
	r.visit(&r.other)
}

func (r *xmlReader) tag() {
	start := r.at
	for r.at++; r.at < len(r.source) && !endsName(r.source[r.at]); {
		r.at++
	}
	name := r.source[start+1 : r.at]
	r.attributes()
	empty := strings.HasSuffix(r.source[start:r.at], "/>")
	name, closes := strings.CutPrefix(strings.TrimSuffix(name, "/"), "/")
	local := name[strings.IndexByte(name, ':')+1:]

	switch {
	case r.paragraphs > 0 && empty:
		r.text.add(piece{text: blank(local, r.source[start:r.at]), start: start, end: r.at, escaped: true, encode: encodeXML})
	case r.paragraphs > 0 && isRun(local):
	case closes:
		r.flush("")
		if isParagraph(local) {
			r.paragraphs = max(r.paragraphs-1, 0)
		}
	default:
		r.flush(name)
		if isParagraph(local) && !empty {
			r.paragraphs++
		}
	}
}

func endsName(c byte) bool { return c <= ' ' || c == '>' || c == '<' }

// attributes visits each quoted value up to the end of the tag.
func (r *xmlReader) attributes() {
	for from := r.at; r.at < len(r.source); r.at++ {
		switch c := r.source[r.at]; c {
		case '<':
			return
		case '>':
			r.at++
			return
		case '"', '\'':
			name, named := strings.CutSuffix(strings.TrimSpace(r.source[from:r.at]), "=")
			role := Attribute
			if !named || strings.HasPrefix(name, "xmlns") {
				role = Key
			}
			start := r.at + 1
			end := start + indexOrEnd(r.source[start:], string(c))
			r.other.reset(role, name)
			r.other.addEscaped(r.source, start, end, '&', decodeXML, encodeXML)
			r.visit(&r.other)
			r.at, from = min(end, len(r.source)-1), end+1
		}
	}
}

// isParagraph holds for the paragraphs and shared strings of ODF, OOXML and HTML.
func isParagraph(local string) bool {
	return local == "p" || local == "h" || local == "si" || local == "is"
}

// isRun holds for elements that only format a part of a paragraph.
func isRun(local string) bool {
	switch local {
	case "span", "a", "r", "t", "rPr", "ins", "hyperlink", "smartTag", "c", "b", "i", "u", "em", "strong", "font":
		return true
	}
	return false
}

// blank returns the white space that an empty element in a paragraph stands for.
func blank(local, tag string) string {
	const widest = 64
	switch local {
	case "s":
		_, count, _ := strings.Cut(tag, `:c="`)
		n, _ := strconv.Atoi(count[:indexOrEnd(count, `"`)]) // one space, if it has no count
		return strings.Repeat(" ", min(max(n, 1), widest))
	case "tab":
		return "\t"
	case "br", "cr", "line-break":
		return "\n"
	}
	return ""
}

func decodeXML(s string) (text string, size int) {
	const longest = len("&#x0010FFFF;")
	end := strings.IndexByte(s[:min(len(s), longest)], ';')
	if end < 0 {
		return "&", 1
	}
	if text = html.UnescapeString(s[:end+1]); len(text) > len("\U0010FFFF") {
		return "&", 1
	}
	return text, end + 1
}

var (
	encodeXML     = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;", "'", "&apos;").Replace
	encodeCDATA   = strings.NewReplacer("]]>", "]]]]><![CDATA[>").Replace
	encodeComment = strings.NewReplacer("--", "- ").Replace
)
