package pdffile

import (
	"cmp"
	"iter"
	"strconv"
	"strings"

	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/types"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

// A font says which text each code of a string stands for, and how wide it is.
type font struct {
	// wide is set where a code has two bytes.
	wide bool
	// emphases says whether it is bold, and whether it is italic.
	emphases [2]bool
	base     *charmap.Charmap
	texts    map[int]string
	// Widths are in thousandths of the font's size.
	widths     map[int]float64
	usualWidth float64
}

const (
	lastCode = 0xffff
	// privateUse is where codes of no known meaning are put, so that two such texts still differ.
	privateUse = 0xf0000
)

func (f *font) glyphs(codes string) iter.Seq2[string, float64] {
	return func(yield func(string, float64) bool) {
		for i := 0; i < len(codes); i++ {
			code := int(codes[i])
			text := string(f.base.DecodeByte(codes[i]))
			if f.wide && i+1 < len(codes) {
				i++
				code = code<<8 | int(codes[i])
				text = string(rune(privateUse + code))
			}
			width, known := f.widths[code]
			if !known {
				width = f.usualWidth
			}
			if !yield(cmp.Or(f.texts[code], text), width/1000) {
				return
			}
		}
	}
}

func (f *File) font(object types.Object) *font {
	reference, shared := object.(types.IndirectRef)
	if known := f.fonts[reference]; shared && known != nil {
		return known
	}
	entries := f.dict(object)
	read := &font{base: charmap.Windows1252, texts: map[int]string{}, widths: map[int]float64{}, usualWidth: 500}
	name := strings.ToLower(f.name(entries["BaseFont"]))
	read.emphases = [2]bool{strings.Contains(name, "bold"), strings.Contains(name, "italic") || strings.Contains(name, "oblique")}
	if descendants := f.array(entries["DescendantFonts"]); len(descendants) > 0 {
		f.readWide(read, f.dict(descendants[0]))
	} else {
		f.readSimple(read, entries)
	}
	f.readToUnicode(read, f.content(entries["ToUnicode"]))
	f.fonts[reference] = read
	return read
}

func (f *File) readSimple(into *font, entries types.Dict) {
	scale := 1.0
	if m := f.numbers(entries["FontMatrix"]); len(m) > 0 {
		scale = m[0] * 1000
	}
	for i, width := range f.numbers(entries["Widths"]) {
		f.step()
		into.widths[int(f.number(entries["FirstChar"]))+i] = width * scale
	}
	encoding := f.dict(entries["Encoding"])
	if f.name(entries["Encoding"])+f.name(encoding["BaseEncoding"]) == "MacRomanEncoding" {
		into.base = charmap.Macintosh
	}
	code := 0
	for _, item := range f.array(encoding["Differences"]) {
		if f.step(); f.name(item) == "" {
			code = int(f.number(item))
			continue
		}
		into.texts[code] = glyphText(f.name(item))
		code++
	}
}

// readWide reads the widths of a composite font: "first [w1 w2 …]" or "first last w".
func (f *File) readWide(into *font, entries types.Dict) {
	into.wide, into.usualWidth = true, cmp.Or(f.number(entries["DW"]), 1000)
	for list := f.array(entries["W"]); len(list) >= 2; {
		first := max(int(f.number(list[0])), 0)
		if f.array(list[1]) != nil || len(list) == 2 {
			for i, width := range f.numbers(list[1]) {
				f.step()
				into.widths[first+i] = width
			}
			list = list[2:]
			continue
		}
		for code := first; code <= min(int(f.number(list[1])), lastCode); code++ {
			f.step()
			into.widths[code] = f.number(list[2])
		}
		list = list[3:]
	}
}

// readToUnicode reads the map from codes to text that most embedded fonts bring.
func (f *File) readToUnicode(into *font, source []byte) {
	for operator, operands := range f.instructions(source) {
		for operator == "endbfchar" && len(operands) >= 2 {
			into.texts[codeOf(operands[0])], operands = fromUTF16(operands[1].text), operands[2:]
		}
		for operator == "endbfrange" && len(operands) >= 3 {
			first, last, start := codeOf(operands[0]), codeOf(operands[1]), operands[2]
			operands = operands[3:]
			if start.kind == '[' {
				for code := first; len(operands) > 0 && operands[0].kind != ']'; code++ {
					into.texts[code], operands = fromUTF16(operands[0].text), operands[1:]
				}
				operands = operands[min(1, len(operands)):]
			}
			for text := []rune(fromUTF16(start.text)); len(text) > 0 && first <= last; first++ {
				f.step()
				into.texts[first] = string(text)
				text[len(text)-1]++
			}
		}
	}
}

func codeOf(o operand) (code int) {
	for _, c := range []byte(o.text) {
		code = (code<<8 | int(c)) & lastCode
	}
	return code
}

func fromUTF16(text string) string {
	decoded, _ := unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM).NewDecoder().String(text)
	return decoded
}

// glyphNames are the names of glyphs that a font's own encoding commonly moves.
var glyphNames = map[string]string{
	"space": " ", "hyphen": "-", "period": ".", "comma": ",", "slash": "/", "at": "@", "endash": "–", "emdash": "—", "bullet": "•",
	"quoteleft": "‘", "quoteright": "’", "quotedblleft": "“", "quotedblright": "”", "germandbls": "ß", "oslash": "ø",
	"ff": "ff", "fi": "fi", "fl": "fl", "ffi": "ffi", "ffl": "ffl",
	"zero": "0", "one": "1", "two": "2", "three": "3", "four": "4", "five": "5", "six": "6", "seven": "7", "eight": "8", "nine": "9",
}

// accents are the endings of names such as "eacute".
var accents = map[string]string{
	"": "", "grave": "\u0300", "acute": "\u0301", "circumflex": "\u0302", "tilde": "\u0303", "dieresis": "\u0308",
	"ring": "\u030a", "caron": "\u030c", "cedilla": "\u0327",
}

// glyphText returns the text that a glyph's name stands for, or "".
func glyphText(name string) string {
	if digits, ok := strings.CutPrefix(name, "uni"); ok {
		if code, err := strconv.ParseUint(digits, 16, 16); err == nil {
			return string(rune(code))
		}
	}
	if accent, ok := accents[name[1:]]; ok {
		return name[:1] + accent
	}
	return glyphNames[name]
}
