package contenttest

import (
	"math/rand/v2"
	"regexp"
	"strings"
)

// grammar gives each symbol's spellings, parted by ¦. «x» is one x, and «x*» is up to three.
var grammar = map[string]string{
	"word":   "a¦b¦A¦Élan¦İ😀¦7¦007¦1.50¦-0¦1e15¦1e999¦0.30000000000000004¦a b¦ a ¦\n  a\n¦x/y[z]*¦¦" + strings.Repeat("long é ", 31),
	"n":      "1¦2¦3¦0¦¦x",
	"id":     "O1¦O7¦7¦main¦",
	"value":  "bold¦normal¦#FF0000¦#000000¦end¦0¦12pt¦İ",
	"json":   `{"a":«json»,"b":«json»}¦[«json»,«scalar»,«scalar»]¦{"a/b":«json»}¦«scalar»¦«scalar»`,
	"scalar": `"a"¦"b"¦null¦true¦1.0¦1e22¦0.1¦9007199254740993¦[]`,
	"line":   "«word»\n¦a = «word»\r\n¦set b «word»\n¦\\zoom 1\n¦x «n»\n¦\n",
	"key":    "a=«n»\n¦b = «id»\n¦[«id»g]\n¦# a\n",
	"csv":    `«word»¦,¦,¦;¦"¦""¦"a,b"¦` + "\t¦\n¦\r\n",
	"card":   "BEGIN:VEVENT\n¦END:VEVENT\r\n¦a:«word»\n¦b;x=\"p:q\";y:«word»\\,\\n\\\\n\n¦ more\n¦b;\"\n",
	"xml":    `<a«attr»>«xml*»</a>¦<b«attr»>«word»</b>¦<b«attr»>«word»</b>¦<p«attr»>«markup*»</p>¦<true/>¦<a«attr»>«markup*»</a>`,
	"attr":   `¦¦ id="«id»"¦ name="«word»" to="#«id»"¦ style="color:«value»; font-weight : «value»;text-decoration:underline"¦ class="«id»"`,
	"markup": `«word»¦«word»¦<b>«markup*»</b>¦<c«attr»>«word»</c>¦<br/>¦<img/>¦<![CDATA[«word»]]>`,

	"odf": `«p»¦«p»¦«p»¦<text:list text:style-name="«id»"><text:list-item>«odf*»</text:list-item></text:list>¦«table»¦«draw»`,
	"p":   `<text:p text:style-name="«id»">«span*»</text:p>`,
	"span": `«word»¦«word»¦«word»¦<text:span text:style-name="«id»">«span*»</text:span>¦<text:s text:c="«n»"/>¦<text:tab/>¦<text:line-break/>¦` +
		`<text:date>1</text:date>¦<text:a xlink:href="«id»">«word»</text:a>¦<text:note>«p»</text:note>¦«draw»`,
	"draw": `<draw:frame presentation:class="title" draw:style-name="«id»"><draw:text-box>«p»</draw:text-box></draw:frame>¦<draw:rect/>¦` +
		`<draw:rect>«p»</draw:rect>¦<draw:g>«draw*»</draw:g>¦<draw:frame><draw:image/></draw:frame>¦<office:annotation>«p»</office:annotation>`,
	"table": `<table:table table:name="«id»"><table:table-column table:default-cell-style-name="«id»"/>«row*»</table:table>`,
	"row":   `<table:table-row table:number-rows-repeated="«n»">«cell*»</table:table-row>`,
	"cell":  `<table:table-cell table:number-columns-repeated="«n»" table:style-name="«id»"«typed»>«p»</table:table-cell>¦<table:table-cell«typed»/>`,
	"typed": `¦ office:value-type="float" office:value="«word»"¦ office:value-type="boolean" office:boolean-value="true"¦` +
		` office:value-type="date" office:date-value="2025-11-24T00:00:00"¦ table:formula="of:=F([.A1:.B«n»];[$'a b'.A1];[$S.B2:.C3];[;&quot;;&quot;)"`,
	"page": `<draw:page draw:style-name="«id»">«draw*»</draw:page>`,
	"style": `<style:style style:name="«id»" style:family="«family»" style:parent-style-name="«id»" style:data-style-name="«id»">` +
		`<style:text-properties fo:font-weight="«value»" fo:color="«value»" fo:text-align="«value»"/></style:style>¦` +
		`<text:list-style style:name="«id»"/>¦<number:number-style style:name="«id»"><number:number number:decimal-places="«n»"/></number:number-style>`,
	"family": "paragraph¦text¦table-cell¦graphic",
	"styles": `<office:styles>«style*»«style*»</office:styles><office:automatic-styles>«style*»«style*»</office:automatic-styles>` +
		`<office:master-styles><style:master-page><style:header>«p*»</style:header><style:header-left>«p*»</style:header-left></style:master-page></office:master-styles>`,

	"docx": `«wp»¦«wp»¦<w:sdt>«wp»</w:sdt>¦<w:tbl><w:tr><w:tc><w:tcPr><w:gridSpan w:val="«n»"/></w:tcPr>«wp*»</w:tc><w:tc>«wp»</w:tc></w:tr></w:tbl>`,
	"wp":   `<w:p><w:pPr><w:pStyle w:val="«id»"/><w:jc w:val="«value»"/><w:numPr><w:numId w:val="«n»"/></w:numPr></w:pPr>«wr*»</w:p>`,
	"wr": `<w:r>«rPr»<w:t>«word»</w:t></w:r>¦<w:r><w:t>«word»</w:t><w:tab/></w:r>¦<w:del>«wr»</w:del>¦<w:hyperlink r:id="h.xml">«wr»</w:hyperlink>¦` +
		`<w:instrText> PAGE </w:instrText>¦<w:fldChar w:fldCharType="end"/>¦<w:fldSimple w:instr="DATE">«wr»</w:fldSimple>¦<w:txbxContent>«wp»</w:txbxContent>`,
	"rPr":    `<w:rPr><w:rStyle w:val="«id»"/><w:b w:val="«n»"/><w:sz w:val="«n»1"/><w:color w:val="«value»"/></w:rPr>`,
	"wstyle": `<w:style w:styleId="«id»" w:default="«n»"><w:name w:val="heading «n»"/><w:basedOn w:val="«id»"/>«rPr»</w:style>`,
	"note":   `<w:footnote>«wp*»</w:footnote>`,

	"xrow": `<row r="«n»">«xc*»</row>`,
	"xc": `<c r="B«n»" s="«n»"><v>«word»</v></c>¦<c t="s"><v>«n»</v></c>¦<c t="b"><f>TRUE()</f><v>«n»</v></c>¦<c t="inlineStr"><is>«rich»</is></c>¦` +
		`<c><f t="shared" si="0">A1+$B$2+LOG10(C$3)&amp;"A1"</f></c>¦<c><f t="shared" si="0"/><v>«n»</v></c>`,
	"rich": `<t>«word»</t>¦<r><t>«word»</t></r><r><t>«word»</t></r>`,
	"si":   `<si>«rich»</si>`,
	"xf":   `<xf fontId="«n»" numFmtId="«n»"><alignment horizontal="«value»"/></xf>`,

	"sp": `<sp><nvSpPr><nvPr><ph type="title"/></nvPr></nvSpPr>«tx»</sp>¦<sp>«tx»</sp>¦<pic/>¦<grpSp>«sp*»</grpSp>¦` +
		`<graphicFrame><graphic><graphicData><tbl><tr><tc>«tx»</tc></tr></tbl></graphicData></graphic></graphicFrame>`,
	"tx": `<txBody><p><pPr algn="«value»"/>«ar*»</p><p>«ar*»</p></txBody>`,
	"ar": `<r><rPr b="«n»" sz="«n»50"/><t>«word»</t></r>¦<r><t>«word»</t></r>¦<br/>¦<fld/>`,
}

// Names are the files that [Random] can make, one for each format.
var Names = []string{"a.odt", "a.ods", "a.odp", "a.docx", "a.xlsx", "a.pptx", "a.xml", "a.json", "a.ini", "a.csv", "a.ics", "a.txt", "a.zip"}

// Random makes one of [Names] from a seed. Each edit above 0 gives a file that differs from the seed's in a few words.
func Random(name string, seed, edit uint64) []byte {
	g := generator{rand.New(rand.NewPCG(seed, 0)), rand.New(rand.NewPCG(seed, edit)), edit > 0}
	return g.file(name)
}

type generator struct {
	shape, edits *rand.Rand
	edited       bool
}

func (g generator) file(name string) []byte {
	x := g.expand
	switch name {
	case "a.odt":
		return ODF("text", x("«p»«odf*»«odf*»"), x("«styles»"))
	case "a.ods":
		return ODF("spreadsheet", x("«table»«table*»"), x("«styles»"))
	case "a.odp":
		return ODF("presentation", x("«page»«page*»"), x("«styles»"))
	case "a.docx":
		return DOCX(x("«wp»«docx*»«docx*»"),
			"word/_rels/document.xml.rels", Relations("styles", "s.xml", "header", "h.xml", "footer", "/word/h.xml", "footnotes", "n.xml"),
			"word/s.xml", Root("w:styles", x("«wstyle*»")), "word/h.xml", Root("w:hdr", x("«wp*»")), "word/n.xml", Root("w:footnotes", x("«note*»")))
	case "a.xlsx":
		return XLSX(x("«xrow*»«xrow*»"), x("«si*»"), x(`<fonts><font/><font><b/><color rgb="FF00FF00"/></font></fonts><cellXfs>«xf*»</cellXfs>`))
	case "a.pptx":
		return PPTX([]int{1, 1 + g.shape.IntN(4), 2}, x("«sp*»"), x("«sp*»"), x("«sp*»"))
	case "a.zip":
		return Zip("a.xml", string(g.file("a.xml")), "a.csv", string(g.file("a.csv")), "b", "\x00"+x("«word»"))
	}
	return []byte(x(map[string]string{
		"a.xml": "<top>«xml*»«xml*»</top>", "a.json": `{"a":«json»,"b":«json»}`, "a.ini": "«key*»[a]\n«key*»«key*»",
		"a.csv": "«csv*»«csv*»«csv*»«csv*»", "a.ics": "BEGIN:VCALENDAR\n«card*»«card*»«card*»", "a.txt": "«line*»«line*»«line*»",
	}[name]))
}

var symbol = regexp.MustCompile(`«\w+\*?»`)

func (g generator) expand(text string) string {
	return symbol.ReplaceAllStringFunc(text, func(mark string) string {
		name, several := strings.CutSuffix(strings.Trim(mark, "«»"), "*")
		if several {
			return g.expand(strings.Repeat("«"+name+"»", g.shape.IntN(4)))
		}
		spellings := strings.Split(grammar[name], "¦")
		at := g.shape.IntN(len(spellings))
		if g.edited && !strings.Contains(grammar[name], "«") && g.edits.IntN(10) == 0 {
			at = g.edits.IntN(len(spellings))
		}
		return g.expand(spellings[at])
	})
}
