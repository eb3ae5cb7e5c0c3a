package xmltree

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"rea/internal/testkit/gradertest"
	"rea/internal/testkit/testenv"
)

const sample = "<?xml version='1.0'?><!DOCTYPE r SYSTEM 'r.dtd'>\n<r xmlns:t='u'>\n <t:p a='&lt;'>x&amp;<![CDATA[y]]></t:p><e/></r>"

func walk(node *Node, visit func(*Node)) {
	visit(node)
	for _, child := range node.Children {
		walk(child, visit)
	}
}

func TestAllTextIsKeptWithItsSpan(t *testing.T) {
	var got []string
	walk(testenv.Must(Parse([]byte(sample))).Root, func(n *Node) {
		got = append(got, fmt.Sprintf("%s%s%s from %.12s", n.Name, n.Attr("a"), n.Text, sample[n.Start:n.End]))
	})
	want := "r from <r xmlns:t='|\n  from \n |t:p< from <t:p a='&lt;|x& from x&amp;|y from <![CDATA[y]]|e from <e/>"
	if strings.Join(got, "|") != want {
		t.Errorf("got %q", got)
	}
}

func TestAnErrorNamesItsLine(t *testing.T) {
	_, err := Parse([]byte("<a>\n<b>\n</a>"))
	if syntax, ok := errors.AsType[*SyntaxError](err); !ok || syntax.Error() != "XML line 3: expected </b>" {
		t.Errorf("got %v", err)
	}
}

const expatNames = `
from xml.parsers import expat
def accepts(text):
    try:
        return expat.ParserCreate().Parse(text.encode(errors="replace"), True)
    except expat.ExpatError:
        return 0
print("".join(f"{accepts(f'<{chr(c)}/>')}{accepts(f'<a{chr(c)}b/>')}" for c in range(0x80, 0x10100)))`

func TestNameCharactersAreExpats(t *testing.T) {
	verdicts := testenv.Must(gradertest.Python("-c", expatNames).Output())
	for r := rune(0x80); r < 0x10100; r++ {
		for i, form := range []string{"<%c/>", "<a%cb/>"} {
			_, err := Parse(fmt.Appendf(nil, form, r))
			if utf8.ValidRune(r) && (err == nil) != (verdicts[2*int(r-0x80)+i] == '1') {
				t.Errorf("%U in %s: %v, unlike expat", r, form, err)
			}
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(sample))
	f.Add([]byte("<!DOCTYPE a PUBLIC 'b' \"c\"><?p q?><!--c--><a b='&#x41;\r\n'>]]&#66;é</a >"))
	f.Fuzz(func(t *testing.T, text []byte) {
		doc, err := Parse(text)
		if utf8.Valid(text) {
			if expat := gradertest.Try("xmltree.parse_xml", new(any), string(text)); (expat == nil) != (err == nil) {
				t.Fatalf("Go: %v\nPython: %v", err, expat)
			}
		}
		if err != nil {
			return
		}
		walk(doc.Root, func(n *Node) {
			if spelled := string(text[n.Start:n.End]); n.Name != "" && !strings.HasPrefix(spelled, "<"+n.Name) || n.Name+n.Text == "" {
				t.Errorf("%+v spans %q", n, spelled)
			}
		})
	})
}

func BenchmarkSheetOf100000Cells(b *testing.B) {
	cell := `<t:table-cell o:value-type="float" o:value="12345" c:value-type="float"><x:p>12345</x:p></t:table-cell>`
	row := "<t:table-row>" + strings.Repeat(cell, 10) + "</t:table-row>"
	text := []byte(`<r xmlns:t="t" xmlns:o="o" xmlns:c="c" xmlns:x="x">` + strings.Repeat(row, 10_000) + "</r>")
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		testenv.Must(Parse(text))
	}
}
