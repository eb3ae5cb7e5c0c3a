// Package sniff decides the format of a file, and parses it if it is text.
package sniff

import (
	"bytes"
	"errors"
	"regexp"

	"rea/internal/parse/dconf"
	"rea/internal/parse/jsonfile"
	"rea/internal/parse/keyfile"
	"rea/internal/parse/limit"
	"rea/internal/parse/packed"
	"rea/internal/parse/sqlitefile"
	"rea/internal/parse/textfile"
	"rea/internal/parse/xmltree"
)

// The formats, in the order in which they are tried.
const (
	SQLite  = "sqlite"
	Dconf   = "dconf"
	Zip     = "zip"
	Binary  = "binary"
	JSON    = "json"
	XML     = "xml"
	Keyfile = "keyfile"
	Text    = "text"
)

// File is a format, and whatever had to be parsed to be sure of it.
type File struct {
	Format   string
	Text     []byte // UTF-8, for JSON, XML, Keyfile and Text
	Encoding textfile.Encoding

	JSON   any
	XML    *xmltree.Document
	Groups keyfile.Groups
}

var (
	jsonName    = regexp.MustCompile(`(?i)\.json(\.gz)?$`)
	xmlName     = regexp.MustCompile(`(?i)\.(xml|xbel|plist|svg|ui)(\.gz)?$`)
	jsonOpening = regexp.MustCompile(`^[ \t\r\n]*[{\[]`)
	xmlOpening  = regexp.MustCompile(`^[ \t\r\n]*<(\?xml|!DOCTYPE|[A-Za-z_:]|[^\x00-\x7f])`)
)

// Parse sniffs a file whose gzip layer, if any, is already off. Its only
// errors are limits, and Format is set even then.
func Parse(name string, data []byte, policy limit.Policy) (File, error) {
	return ParseLike(name, data, policy, nil)
}

// ParseLike is Parse, and hands an earlier document to [xmltree.ParseLike].
func ParseLike(name string, data []byte, policy limit.Policy, earlier *xmltree.Document) (File, error) {
	switch {
	case sqlitefile.Is(data):
		return File{Format: SQLite}, nil
	case dconf.Is(data):
		return File{Format: Dconf}, nil
	case packed.IsZip(data):
		return File{Format: Zip}, nil
	}
	text, encoding, ok := textfile.Decode(data)
	if !ok {
		return File{Format: Binary}, nil
	}
	file := File{Text: text, Encoding: encoding}
	err := file.parse(name, policy.Filled(), earlier)
	return file, err
}

func (f *File) parse(name string, policy limit.Policy, earlier *xmltree.Document) (err error) {
	f.Format = Text
	if bytes.Count(f.Text, []byte("\n")) >= limit.Parts {
		return limit.CannotGrade("the text has %d lines or more", limit.Parts)
	}
	if jsonName.MatchString(name) || jsonOpening.Match(f.Text) {
		if err := f.parseJSON(policy); !errors.Is(err, jsonfile.ErrSyntax) {
			f.Format = JSON
			return err
		}
	}
	if xmlName.MatchString(name) || xmlOpening.Match(f.Text) {
		f.XML, err = xmltree.ParseLike(f.Text, earlier)
		if _, illFormed := errors.AsType[*xmltree.SyntaxError](err); illFormed {
			return nil
		}
		f.Format = XML
		return err
	}
	if groups, ok := keyfile.Parse(f.Text); ok {
		f.Format, f.Groups = Keyfile, groups
		return checkSize(f.Text, policy)
	}
	return nil
}

func (f *File) parseJSON(policy limit.Policy) (err error) {
	if len(f.Text) > limit.Parts && jsonParts(f.Text) > limit.Parts {
		return limit.CannotGrade("the JSON has more than %d values", limit.Parts)
	}
	if f.JSON, err = jsonfile.Parse(f.Text, policy); err != nil {
		return err
	}
	return checkSize(f.Text, policy)
}

func checkSize(text []byte, policy limit.Policy) error {
	if len(text) > policy.ParsedBytes {
		return limit.CannotGrade("the text is larger than %d bytes", policy.ParsedBytes)
	}
	return nil
}

func jsonParts(text []byte) int {
	return bytes.Count(text, []byte(",")) + bytes.Count(text, []byte("[")) + bytes.Count(text, []byte("{"))
}

// Parts estimates, without parsing, how many values a view of text may hold.
func Parts(text []byte) int {
	return max(bytes.Count(text, []byte("\n")), xmltree.Parts(text), jsonParts(text))
}
