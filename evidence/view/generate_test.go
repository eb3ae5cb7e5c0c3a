package view

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"fmt"
	"os"
	"slices"
	"strings"
	"unicode/utf16"

	"pgregory.net/rapid"

	"rea/internal/parse/dconf"
	"rea/internal/parse/sqlitefile"
	"rea/internal/testkit/testenv"
)

func pick[T any](t *rapid.T, choices ...T) T { return rapid.SampledFrom(choices).Draw(t, "pick") }

func upTo(t *rapid.T, most int) int { return rapid.IntRange(0, most).Draw(t, "n") }

func several(t *rapid.T, most int, separator string, one func() string) string {
	pieces := make([]string, upTo(t, most))
	for i := range pieces {
		pieces[i] = one()
	}
	return strings.Join(pieces, separator)
}

func anyXML(t *rapid.T) string {
	prolog := pick(t, "", `<?xml version="1.0"?>`, "<?xml version='1.1' encoding='UTF-8' standalone='no' ?>\r\n",
		`<?xml version="1.0" encoding="ISO-8859-1"?>`, `<?xml version="1.0" encoding="windows-1252"?>`, "\n")
	doctype := pick(t, "", "", "<!DOCTYPE r>", "<!DOCTYPE r SYSTEM 'a\r\nb'>", `<!DOCTYPE r PUBLIC " -//A  B" "c" >`, "<!-- c --><?p?>")
	return prolog + doctype + `<r xmlns:t="u">` + xmlContent(t, 3) + "</r>" + pick(t, "", "\n", "<!---->")
}

func xmlContent(t *rapid.T, depth int) string {
	return several(t, 5, "", func() string {
		if depth == 0 || upTo(t, 1) == 0 {
			return pick(t, " ", "\n  ", "a", "b", "é😀", "\r\n", "\r", "&amp;", "&#x20;", "&#233;", "]]", "\u00a0",
				"<![CDATA[<x>\r\n]]>", "<![CDATA[]]>", "<![CDATA[ ]]>", "<!--c-->", "<?p d?>")
		}
		name := pick(t, "p", "q", "t:p", "größe")
		tag := name + pick(t, "", ` a="1"`, " a = '\t&lt;\r\n&#10;'", ` t:b="é"`, ` xmlns:u="v" u:c=""`) +
			pick(t, "", "", ` xml:space="preserve"`, ` xml:space="default"`)
		if upTo(t, 3) == 3 {
			return "<" + tag + "/>"
		}
		return "<" + tag + ">" + xmlContent(t, depth-1) + "</" + name + ">"
	})
}

func anyJSON(t *rapid.T, depth int) string {
	member := func() string { return anyJSON(t, depth-1) }
	switch kind := upTo(t, 3); {
	case depth > 0 && kind == 0:
		return "[" + several(t, 4, ", ", member) + "]"
	case depth > 0 && kind == 1:
		return "{" + several(t, 4, ",\r\n", func() string { return pick(t, `"a":`, `"name":`, `"a/~":`, `"\ud800":`) + member() }) + "}"
	case upTo(t, 9) == 9:
		return rapid.StringMatching(`-?[1-9][0-9]{0,18}(\.[0-9]{1,3})?([eE][+-]?[0-9]{1,3})?`).Draw(t, "number")
	}
	return pick(t, "1", "1.0", "-0", "0e999", "2.5", "9007199254740992", "1e23", "5e-324", "true", "null",
		`"x"`, `"[N"`, `"é\n"`, `"\ud83d\ude00"`, `"\ude00\ud83d"`, `"\\ud83d"`)
}

func anyLines(t *rapid.T) string {
	return several(t, 8, pick(t, "\n", "\r\n"), func() string {
		return pick(t, "[G]", " [H] ", "k=v", "k = w ", "l=\té=", "", "# c", "; c", "\r", "[]", "=v", "prose", "\u2028\f")
	})
}

func anyText(t *rapid.T) []byte {
	text := pick(t, anyXML, anyLines, func(t *rapid.T) string { return "[" + anyJSON(t, 3) + "]" })(t)
	switch upTo(t, 7) {
	case 5:
		return []byte("\uFEFF" + text)
	case 6, 7:
		var data []byte
		shift := pick(t, 0, 8)
		for _, unit := range utf16.Encode([]rune(pick(t, "\uFEFF", "") + text)) {
			data = append(data, byte(unit>>shift), byte(unit>>(8-shift)))
		}
		return data
	}
	return []byte(text)
}

func gzipped(data []byte, header gzip.Header) []byte {
	var out bytes.Buffer
	w := testenv.Must(gzip.NewWriterLevel(&out, gzip.BestSpeed))
	w.Header = header
	testenv.Must(w.Write(data))
	testenv.Must(0, w.Close())
	return out.Bytes()
}

func anyGzip(t *rapid.T) []byte {
	header := pick(t, gzip.Header{}, gzip.Header{Name: "n", Comment: "c", Extra: []byte("x")})
	return append(gzipped(anyText(t), header), pick(t, nil, []byte{0, 0}, gzipped([]byte("\n"), header))...)
}

func anyZip(t *rapid.T) []byte {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for range 1 + upTo(t, 3) {
		header := &zip.FileHeader{Name: pick(t, "a", "b.xml", "c/é.json", "\xe9"), Method: pick(t, zip.Store, zip.Deflate)}
		testenv.Must(testenv.Must(w.CreateHeader(header)).Write(anyText(t)))
	}
	testenv.Must(0, w.Close())
	return out.Bytes()
}

func anyDconf(t *rapid.T) []byte {
	keys := dconf.Keys{}
	for range upTo(t, 4) {
		keys[pick(t, "/a", "/org/x/a", "/org/x/b", "/org/é/a")] = pick(t,
			"true", "-7", "byte 0x0a", "uint64 18446744073709551615", "0.1", "1e+100", "-inf", `"it's \u200b\n"`,
			`b'a\001"'`, "[byte 0x01, 0x02]", "@as []", "['a', 'bc']", "[(1, 'a', 2.0), (2, '', 0.5)]", "('a',)", "()",
			"{'a': <int16 -1>, 'b': <@ms nothing>}", "@mmi just nothing", "@ms 'x'", "{1, 'a'}", "[objectpath '/a', '/b']")
	}
	return testenv.Must(dconf.Write(keys))
}

func anyDatabase(t *rapid.T) []byte {
	var script strings.Builder
	script.WriteString("PRAGMA page_size = 512; PRAGMA encoding = " + pick(t, "'UTF-8'", "'UTF-16le'") + ";")
	for _, table := range []string{"t", `"é ""x"`}[:1+upTo(t, 1)] {
		script.WriteString("CREATE TABLE " + table + pick(t, "(a, b)", "(a PRIMARY KEY, b DATE)", "(a, b TEXT, PRIMARY KEY (a)) WITHOUT ROWID") + ";")
		script.WriteString(several(t, 6, "", func() string {
			return fmt.Sprintf("INSERT OR REPLACE INTO %s VALUES (%d, %s);", table, upTo(t, 5), pick(t,
				"NULL", "1", "1.0", "-0.0", "9e999", "9007199254740992", "1e300", "'é'", "'2020-01-01'", "x'00'", "''"))
		}))
	}
	private := testenv.Must(sqlitefile.Open(nil, nil))
	defer private.Close()
	testenv.Must(private.DB.Exec(script.String()))
	return testenv.Must(os.ReadFile(private.Path))
}

// damaged cuts data short, or changes a few places in it.
func damaged(t *rapid.T, data []byte) []byte {
	data = slices.Clone(data)
	for range 1 + upTo(t, 2) {
		if len(data) == 0 {
			break
		}
		// Rapid favours small numbers, which would keep hitting the magic bytes.
		at := int(uint32(upTo(t, 1<<20)+1) * 2654435761 % uint32(len(data)))
		switch upTo(t, 5) {
		case 0, 1, 2:
			data[at] ^= 1 << upTo(t, 7)
		case 3:
			data = slices.Delete(data, at, at+1)
		case 4:
			data = slices.Insert(data, at, pick(t, []byte("<>&\"'[]-?!:;=/ \\N\x00\xff")...))
		case 5:
			data = data[:at]
		}
	}
	return data
}

func anyPolicy(t *rapid.T) Policy {
	if upTo(t, 1) == 0 {
		return Policy{}
	}
	return Policy{
		TextLines: upTo(t, 4), XMLNodes: upTo(t, 12), XMLDepth: upTo(t, 3), JSONDepth: upTo(t, 3),
		SQLiteTables: upTo(t, 2), SQLiteRows: upTo(t, 3), SQLiteViewBytes: 100 * upTo(t, 2), ParsedBytes: 30 * upTo(t, 2),
		ZipEntries: upTo(t, 3), ZipEntryBytes: 60 * upTo(t, 2), ZipBytes: 200 * upTo(t, 1),
	}
}
