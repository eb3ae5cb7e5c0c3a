package xmltree

import (
	"regexp"
	"strings"
)

const (
	space  = `[ \t\r\n]`
	equals = space + `*=` + space + `*`
)

var (
	declaration = regexp.MustCompile(`^<\?xml` +
		space + `+version` + equals + `("[\w.-]+"|'[\w.-]+')` +
		`(` + space + `+encoding` + equals + `("[\w.-]+"|'[\w.-]+'))?` +
		`(` + space + `+standalone` + equals + `("yes"|"no"|'yes'|'no'))?` +
		space + `*\?>`)
	publicID = regexp.MustCompile(`^[-a-zA-Z0-9 \r\n'()+,./:=?;!*#@$_%]*$`)
)

// prolog reads all that comes before the root element.
func (p *parser) prolog() (*Doctype, error) {
	p.accept("\uFEFF")
	p.pos += len(declaration.FindString(p.src[p.pos:]))
	if err := p.skipMisc(); err != nil || !p.accept("<!DOCTYPE") {
		return nil, err
	}
	doctype, ok := p.doctype()
	if !ok {
		return nil, p.fail("malformed DOCTYPE, or one with an internal subset")
	}
	return doctype, p.skipMisc()
}

func (p *parser) doctype() (*Doctype, bool) {
	spaced := p.skipSpace()
	name, err := p.name()
	if !spaced || err != nil {
		return nil, false
	}
	doctype := &Doctype{Name: name}
	p.skipSpace()
	public := p.accept("PUBLIC")
	if public {
		id := p.identifier()
		if id == nil || !publicID.MatchString(*id) {
			return nil, false
		}
		doctype.PublicID = new(strings.Join(strings.Fields(*id), " "))
	}
	if public || p.accept("SYSTEM") {
		if doctype.SystemID = p.identifier(); doctype.SystemID == nil {
			return nil, false
		}
	}
	p.skipSpace()
	return doctype, p.accept(">")
}

func (p *parser) identifier() *string {
	spaced := p.skipSpace()
	id, err := p.quoted()
	if !spaced || err != nil || !allChars(id) {
		return nil
	}
	return &id
}

// skipMisc skips what may stand outside the root element.
func (p *parser) skipMisc() error {
	for p.skipSpace(); p.at("<!--") || p.at("<?"); p.skipSpace() {
		if err := p.skipRemark(); err != nil {
			return err
		}
	}
	return nil
}

// skipRemark skips a comment or a processing instruction.
func (p *parser) skipRemark() error {
	if p.accept("<!--") {
		body, err := p.until("--")
		if err != nil || !p.accept(">") || !allChars(body) {
			return p.fail("malformed comment")
		}
		return nil
	}
	if !p.accept("<?") {
		return p.fail("unknown markup")
	}
	target, err := p.name()
	if err != nil || strings.EqualFold(target, "xml") || !p.at("?>") && !p.skipSpace() {
		return p.fail("malformed declaration or processing instruction")
	}
	if body, err := p.until("?>"); err != nil || !allChars(body) {
		return p.fail("malformed processing instruction")
	}
	return nil
}
