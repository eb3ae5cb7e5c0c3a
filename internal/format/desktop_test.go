package format

import (
	"archive/tar"
	"bytes"
	"errors"
	"image"
	"image/color"
	"image/gif"
	"image/jpeg"
	"image/png"
	"os"
	"slices"
	"strings"
	"testing"

	"golang.org/x/image/bmp"
	"golang.org/x/image/tiff"

	"rea/internal/content"
	"rea/internal/files/memfs"
	"rea/internal/parse/compression"
	"rea/internal/parse/limit"
	"rea/internal/parse/sqlitefile"
	"rea/internal/testkit/samplepdf"
	"rea/internal/testkit/testenv"
)

func readAs(name, data string, habits content.Habits) (*content.File, error) {
	options := content.Whole
	options.Habits = habits
	return Read(memfs.Files{name: []byte(data)}, name, options)
}

// seen returns what a guard would compare of a file.
func seen(t *testing.T, name, data string) *content.Node {
	t.Helper()
	file, err := readAs(name, data, 0)
	if err != nil {
		t.Fatalf("%s: %v in %.200q", name, err, data)
	}
	return new(content.Pruning).Prune(file.Root)
}

func oneLine(root *content.Node) string { return strings.Join(strings.Fields(outline(root)), " ") }

func svgOf(body string) string {
	return `<svg xmlns="http://www.w3.org/2000/svg" xmlns:ed="urn:editor" width="400" height="300">` + body + `</svg>`
}

func eventOf(lines ...string) string {
	return "BEGIN:VCALENDAR\r\nBEGIN:VEVENT\r\n" + strings.Join(lines, "\r\n") + "\r\nEND:VEVENT\r\nEND:VCALENDAR\r\n"
}

func cardOf(lines ...string) string {
	return "BEGIN:VCARD\r\n" + strings.Join(lines, "\r\n") + "\r\nEND:VCARD\r\n"
}

// tarOf packs names and texts in turn. A name that ends in a slash is a folder.
func tarOf(entries ...string) string {
	var out bytes.Buffer
	archive := tar.NewWriter(&out)
	for pair := range slices.Chunk(entries, 2) {
		testenv.Must(0, archive.WriteHeader(&tar.Header{Name: pair[0], Size: int64(len(pair[1]))}))
		testenv.Must(archive.Write([]byte(pair[1])))
	}
	testenv.Must(0, archive.Close())
	return out.String()
}

func packedAs(name, data string) string {
	return string(testenv.Must(compression.Promised(name).Pack([]byte(data))))
}

func databaseOf(script string) string {
	private := testenv.Must(sqlitefile.Open(nil, nil))
	defer private.Close()
	testenv.Must(private.DB.Exec(script))
	return string(testenv.Must(os.ReadFile(private.Path)))
}

// scene is a sky with a sun, which may be elsewhere.
func scene(sunX int, sky color.Color) *image.NRGBA {
	picture := image.NewNRGBA(image.Rect(0, 0, 96, 64))
	for y := range 64 {
		for x := range 96 {
			if picture.Set(x, y, sky); (x-sunX)*(x-sunX)+(y-20)*(y-20) < 100 {
				picture.Set(x, y, color.RGBA{250, 220, 60, 255})
			}
		}
	}
	return picture
}

func encodedAs(kind string, picture image.Image, quality int) string {
	var out bytes.Buffer
	testenv.Must(0, map[string]func() error{
		"png": func() error {
			return (&png.Encoder{CompressionLevel: png.CompressionLevel(-quality % 2)}).Encode(&out, picture)
		},
		"jpeg": func() error { return jpeg.Encode(&out, picture, &jpeg.Options{Quality: quality}) },
		"gif":  func() error { return gif.Encode(&out, picture, nil) },
		"bmp":  func() error { return bmp.Encode(&out, picture) },
		"tiff": func() error {
			return tiff.Encode(&out, picture, &tiff.Options{Compression: tiff.CompressionType(quality % 2)})
		},
	}[kind]())
	return out.String()
}

func pdfOf(pages ...samplepdf.Page) string { return string(samplepdf.Build("", pages...)) }

// A family is a file, others that mean the same, and others that do not.
type family struct {
	name, file   string
	same, others []string
}

func families() []family {
	blue, one, two := color.RGBA{90, 140, 220, 255}, samplepdf.Text("Plot rules", "No fires."), samplepdf.Text("Calendar")
	const (
		sky, sun = `<rect width="400" height="300" fill="#88ccff"/>`, `<circle cx="50" cy="60" r="20" fill="red"/>`
		stock    = "CREATE TABLE stock(item, shelf); INSERT INTO stock VALUES ('cups', 'A');"
	)
	turned := two
	turned.Entries = "/Rotate 90"
	all := []family{
		{"list.txt", "Orléans\nLyon\n", []string{"Orle\u0301ans\r\nLyon", "Orl\xe9ans\rLyon\r", "\xff\xfeO\x00r\x00l\x00\xe9\x00a\x00n\x00s\x00\n\x00L\x00y\x00o\x00n\x00"}, []string{"Orleans\nLyon\n"}},
		{"notes.txt", "# Call the bank\n[today]\nmilk = 2\n", nil, []string{"[today]\nmilk = 2\n"}},
		{"dues.csv", "name,city\nZoë,Liège\n", []string{"name;city\r\nZo\xeb;Li\xe8ge\r\n", "sep=;\nname;city\n  \nZoë;Liège", "name\tcity\rZoe\u0308\tLiège\r"}, []string{"name,city\nZoe,Liège\n"}},
		{"app.ini", "[a]\nload=x\nload=y\nport=80\n", []string{"# Ours\n[a] # the first\nport = 80\nload = x\nload = y\n"}, []string{"[a]\nload=y\nport=80\n", "[a]\nload=y\nload=x\nport=80\n"}},
		{"app.conf", "port=80\nhost=kiln\n", []string{"; Ours\nhost = kiln\nport = 80"}, []string{"port=81\nhost=kiln\n"}},
		{"a.yaml", "title: Kiln\nports:\n  - 80\n  - {tls: true}\n", []string{"---\nports: [0x50, {tls: True}] # Ours\ntitle: 'Kiln'\n"}, []string{"title: Kiln\nports: ['80', {tls: true}]\n", "title: Kiln\nports: [{tls: true}, 80]\n"}},
		{"a.toml", "title = \"Kiln\"\n[[server]]\nport = 80\n[[server]]\nport = 81\n", []string{"server = [{port = 80}, {port = 81}]\ntitle = 'Kiln'\n"}, []string{"title = \"Kiln\"\n[[server]]\nport = 81\n"}},
		{"prefs.js", "user_pref(\"a.b\", 1);\nuser_pref(\"a.c\", \"x\");\n", []string{"// Ours\nuser_pref(\"a.b\", 2);\nuser_pref( \"a.c\",\"x\" );\nuser_pref(\"a.b\", 1);"}, []string{"user_pref(\"a.b\", \"1\");\nuser_pref(\"a.c\", \"x\");\n"}},
		{"paintrc", "(levels 5)\n(tool \"pen\" (size 2) (hard yes))\n", []string{"# Ours\n(tool \"pen\"\n (hard yes) (size 2.000000))(levels 5)"}, []string{"(levels 5)\n(tool \"ink\" (size 2) (hard yes))\n"}},
		{"de.po", "msgid \"\"\nmsgstr \"PO-Revision-Date: 1\\n\"\n\nmsgid \"Start firing\"\nmsgstr \"Brand starten\"\n",
			[]string{"#: main.c:9\nmsgid \"\"\n\"Start \"\n\"firing\"\nmsgstr \"Brand starten\"\n\n#~ msgid \"Old\"\n#~ msgstr \"Alt\"\n"},
			[]string{"#, fuzzy\nmsgid \"Start firing\"\nmsgstr \"Brand starten\"\n", "msgctxt \"menu\"\nmsgid \"Start firing\"\nmsgstr \"Brand starten\"\n"}},
		{"once.ics", eventOf("SUMMARY:Glaze", "DTSTART;TZID=Europe/Oslo:20260305T140000", "DURATION:PT1H"),
			[]string{eventOf("summary:Gla", " ze", "DTSTAMP:20260101T000000Z", "DTSTART:20260305T130000Z", `DTEND;TZID="/example.org/Tzfile/Europe/London":20260305T140000`)},
			[]string{eventOf("SUMMARY:Glaze", "DTSTART;TZID=Europe/London:20260305T140000", "DURATION:PT1H")}},
		{"weekly.ics", eventOf("DTSTART;TZID=Europe/Oslo:20260303T100000", "RRULE:FREQ=WEEKLY;BYDAY=TU,TH", "EXDATE:20260310T090000Z,20260317T090000Z"),
			[]string{eventOf("DTSTART;TZID=Europe/Oslo:20260303T100000", "RRULE:BYDAY=TH,TU;INTERVAL=1;FREQ=WEEKLY", "EXDATE:20260317T090000Z", "EXDATE;TZID=Europe/Oslo:20260310T100000")},
			[]string{eventOf("DTSTART:20260303T090000Z", "RRULE:FREQ=WEEKLY;BYDAY=TU,TH", "EXDATE:20260310T090000Z,20260317T090000Z")}},
		{"tuesdays.ics", eventOf("DTSTART:20260303", "RRULE:FREQ=WEEKLY"), []string{eventOf("DTSTART;VALUE=DATE:20260303", "RRULE:FREQ=WEEKLY;BYDAY=TU")},
			[]string{eventOf("DTSTART:20260303", "RRULE:FREQ=WEEKLY;BYDAY=WE")}},
		{"zoe.vcf", cardOf("VERSION:3.0", "N:Ek;Zoë;;;", "TEL;TYPE=home,voice:555"),
			[]string{cardOf("VERSION:2.1", "N;CHARSET=UTF-8;ENCODING=QUOTED-PRINTABLE:Ek;Zo=", "=C3=AB", "item1.TEL;HOME:555")}, []string{cardOf("N:Ek;Zoë", "TEL;TYPE=work:555")}},
		{"sign.svg", svgOf(sky + sun), []string{
			svgOf(`<defs/><ed:view zoom="2"/><style>.hot{fill:rgb(255,0,0)}</style><rect id="r9" style="fill:#8cf;fill-opacity:1;stroke-width:3" width="400px" height="300"/>` +
				`<ellipse class="hot" fill="blue" transform="translate(50 60) scale(2)" rx="10" ry="10"/>`),
		}, []string{svgOf(sun + sky), svgOf(sky + strings.Replace(sun, "50", "54", 1)), svgOf(sky + strings.Replace(sun, "red", "maroon", 1)), svgOf(sky + strings.Replace(sun, "/>", ` display="none"/>`, 1))}},
		{"arrow.svg", svgOf(`<g fill="teal"><path d="M10 10 L30 10 L30 50 Z"/><text x="5" y="9" font-weight="700">Open</text></g>`),
			[]string{svgOf(`<g transform="translate(10,10)"><path fill="#008080" d="m0,0h20v40L0 0z"/><text fill="teal"><tspan x="-5" y="-1" style="font-weight:bold">Open</tspan></text></g>`)},
			[]string{svgOf(`<g fill="teal"><path d="M10 10 L10 50 L30 50 Z"/><text x="5" y="9" font-weight="700">Open</text></g>`), svgOf(`<g fill="teal"><path d="M10 10 L30 10 L30 50 Z"/><text x="5" y="9">Open</text></g>`)}},
		{"book.pdf", pdfOf(one, two), []string{string(samplepdf.Build("/Title (Book)", one, samplepdf.Page{Content: "BT /F 9 Tf [(Cal) 9 (endar)] TJ ET"}))},
			[]string{pdfOf(two, one), pdfOf(one), pdfOf(one, turned), pdfOf(one, samplepdf.Page{})}},
		{"scan.pdf", pdfOf(samplepdf.Scan([4]byte{0, 90, 180, 255})), []string{pdfOf(samplepdf.Scan([4]byte{2, 90, 178, 255}))}, []string{pdfOf(samplepdf.Scan([4]byte{90, 0, 180, 255}))}},
		{"stock.db", databaseOf(stock + "CREATE VIEW low AS SELECT item FROM stock WHERE shelf='A'"),
			[]string{databaseOf(stock + `create view "low" as select [item] from stock /* the top */ where shelf = 'A'; VACUUM`)},
			[]string{databaseOf(stock), databaseOf(stock + "CREATE VIEW low AS SELECT item FROM stock WHERE shelf='a'")}},
		{"cut-out.png", encodedAs("png", scene(20, color.Transparent), 0), nil, []string{encodedAs("png", scene(20, color.White), 0)}},
	}
	for _, kind := range []string{"png", "jpeg", "gif", "bmp", "tiff"} {
		blank := image.NewGray(image.Rect(0, 0, 96, 64))
		all = append(all, family{"sun." + kind, encodedAs(kind, scene(20, blue), 90), []string{encodedAs(kind, scene(20, blue), 61)},
			[]string{encodedAs(kind, scene(28, blue), 90), encodedAs(kind, blank, 90), encodedAs(kind, scene(20, blue).SubImage(image.Rect(0, 0, 95, 64)), 90)}})
	}
	for _, name := range []string{"m.tgz", "m.tar.xz", "m.tar.bz2", "m.tar.zst"} {
		all = append(all, family{name, packedAs(name, tarOf("m/", "", "m/a.txt", "Clay\n", "m/b.json", `{"n": 1}`)),
			[]string{packedAs(name, tarOf("./m/b.json", `{"n":1.0}`, "./m/a.txt", "Clay\r\n"))},
			[]string{packedAs(name, tarOf("a.txt", "Clay\n", "b.json", `{"n": 1}`)), packedAs(name, tarOf("m/a.txt", "Clay\n"))}})
	}
	return all
}

func TestSpellingDoesNotCountAndContentDoes(t *testing.T) {
	for _, f := range families() {
		root := seen(t, f.name, f.file)
		for i, data := range slices.Concat(f.same, f.others) {
			if other := seen(t, f.name, data); (len(content.Differences(root, other)) == 0) != (i < len(f.same)) {
				t.Errorf("%s, version %d:\n%.400s\nagainst\n%.400s", f.name, i, oneLine(other), oneLine(root))
			}
		}
	}
}

func TestDesktopTrees(t *testing.T) {
	want := map[string]string{
		"app.ini":  `a load "x\ny" port "80"`,
		"prefs.js": `a b "1" c "x"`,
		"paintrc":  `levels "5" tool[pen] "pen" size "2" hard "yes"`,
		"de.po":    `message[Start firing] source "Start firing" translation "Brand starten"`,
		"once.ics": `VCALENDAR VEVENT SUMMARY "Glaze" DTSTART "20260305T130000Z" DTEND "20260305T140000Z"`,
		"sign.svg": `width "10.58cm" height "7.94cm" shape kind "rect" x "0cm" y "0cm" width "10.58cm" height "7.94cm" fill "88ccff" ` +
			`shape kind "circle" x "0.79cm" y "1.06cm" width "1.06cm" height "1.06cm" fill "ff0000"`,
		"book.pdf": `page heading "Plot rules" text "Plot rules No fires." size "21.59cm x 27.94cm" page heading "Calendar" text "Calendar" size "21.59cm x 27.94cm"`,
		"m.tar.xz": `entry[m/a.txt] @path "m/a.txt" line "Clay" entry[m/b.json] @path "m/b.json" n "1"`,
		"stock.db": `stock row item "cups" shelf "A" sqlite_schema table[stock] "stock (item, shelf)" view[low] "create view low as select item from stock where shelf = 'A'"`,
	}
	for _, f := range families() {
		if got := oneLine(seen(t, f.name, f.file)); want[f.name] != "" && got != want[f.name] {
			t.Errorf("%s\n got %s\nwant %s", f.name, got, want[f.name])
		}
	}
}

// FFmpeg made each file: a second and a half, with a title and an artist.
func TestRecordings(t *testing.T) {
	const tags = ` tags title "Kiln" artist "Ada"`
	for name, want := range map[string]string{
		"a.wav":  `kind "wav" seconds "1.5" audio codec "pcm" channels "1" rate "1000" tags artist "Ada" title "Kiln"`,
		"a.mp3":  `kind "mp3" seconds "1.5" audio codec "mp3" channels "1" rate "8000"` + tags,
		"a.flac": `kind "flac" seconds "1.5" audio codec "flac" channels "1" rate "8000"` + tags,
		"a.ogg":  `kind "ogg" seconds "1.5" audio codec "vorbis" channels "1" rate "8000"` + tags,
		"a.opus": `kind "ogg" seconds "1.5" audio codec "opus" channels "1" rate "48000"` + tags,
		"a.mp4":  `kind "mp4" seconds "1.5" video codec "mp4v" width "32" height "16" audio codec "mp4a" channels "1" rate "8000"` + tags,
		"a.webm": `kind "webm" seconds "1.5" video codec "vp9" width "32" height "16" audio codec "opus" channels "1" rate "8000"` + tags,
		"a.avi":  `kind "avi" seconds "1.5" video codec "fmp4" width "32" height "16" tags artist "Ada" title "Kiln"`,
	} {
		root := seen(t, name, string(testenv.Must(os.ReadFile("testdata/media/"+name))))
		root.Children = slices.DeleteFunc(slices.Clone(root.Children), func(c *content.Node) bool { return c.Name == "loudness" })
		if got := oneLine(root); got != want {
			t.Errorf("%s\n got %s\nwant %s", name, got, want)
		}
	}
	sound := testenv.Must(os.ReadFile("testdata/media/a.wav"))
	faded := slices.Concat(sound[:len(sound)-100], bytes.Repeat([]byte{128}, 100))
	if content.Differences(seen(t, "a.wav", string(sound)), seen(t, "a.wav", string(faded))) == nil {
		t.Error("silence at the end of a WAV file is not seen")
	}
}

func TestOldPathsKeepTheirTrees(t *testing.T) {
	for _, f := range families() {
		for name, want := range map[string]struct {
			path, start string
		}{
			"a.yaml": {"line", `line[title] "title: Kiln"`}, "a.toml": {"title", `title "\"Kiln\""`}, "app.ini": {"a/load", `a load "y"`},
			"sign.svg": {"rect/@fill", `@width "400"`}, "sun.png": {"bytes", `bytes "`}, "book.pdf": {"bytes", `bytes "`}, "notes.txt": {"today/milk", `today milk "2"`},
			"once.ics": {"VCALENDAR", `VCALENDAR VEVENT SUMMARY "Glaze" DTSTART[TZID=Europe/Oslo] "20260305T140000"`},
		} {
			if name != f.name {
				continue
			}
			if got := oneLine(testenv.Must(readAs(name, f.file, content.HabitsOf(want.path))).Root); !strings.HasPrefix(got, want.start) {
				t.Errorf("%s reads as %.200s", name, got)
			}
		}
	}
}

func TestACommentedOutDefaultIsADefault(t *testing.T) {
	file := testenv.Must(readAs("playerrc", "[ui] # Interface\n# Start small (boolean)\n#small=0\n#a=1\n#b=\n#c=2\n#set=3\nset=4\n", 0))
	if got := oneLine(file.Root); got != `ui set "4"` || len(file.Defaults) != 4 || file.Defaults["ui/small"] != "0" {
		t.Errorf("read %s, with the defaults %q", got, file.Defaults)
	}
}

func TestATableWithItsApplicationsCollationIsReadAndEdited(t *testing.T) {
	data := databaseOf("CREATE TABLE tag(name TEXT PRIMARY KEY COLLATE nocase , n) WITHOUT ROWID; INSERT INTO tag VALUES ('Clay', 1)")
	file := testenv.Must(readAs("a.db", strings.Replace(data, "nocase ", "unicase", 1), 0))
	at := content.Trail{file.Root}.To(file.Root.Child("tag"))
	at = at.To(at.Last().Child("row"))
	edited := testenv.Must(file.Editor.Apply(file, []content.Op{{Verb: content.Set, At: at.To(at.Last().Child("n")), Text: "2"}}))
	if got := oneLine(seen(t, "a.db", string(edited)).Child("tag")); got != `row[Clay] name "Clay" n "2"` {
		t.Errorf("got %s", got)
	}
}

func TestWhatIsPastALimitIsRefused(t *testing.T) {
	huge := []byte(encodedAs("bmp", scene(0, color.White), 0))
	copy(huge[18:], "\xff\xff\x00\x00\xff\xff\x00\x00")
	clones := []string{`<defs><g id="a0"><rect/></g>`}
	for i := range 9 {
		clones = append(clones, `<g id="a`+string(rune('1'+i))+`">`+strings.Repeat(`<use href="#a`+string(rune('0'+i))+`"/>`, 10)+`</g>`)
	}
	for name, data := range map[string]string{
		"huge.bmp":   string(huge),
		"deep.yaml":  "a: " + strings.Repeat("[", 600) + strings.Repeat("]", 600),
		"deep.toml":  "a = " + strings.Repeat("[", 100_000),
		"deeprc":     strings.Repeat("(a ", 300),
		"clones.svg": svgOf(strings.Join(clones, "") + `</defs><use href="#a9"/>`),
		"bomb.zst":   packedAs("bomb.zst", strings.Repeat("\x00", 17<<20)),
	} {
		if _, err := readAs(name, data, 0); !errors.Is(err, limit.ErrCannotGrade) {
			t.Errorf("%s: got %v", name, err)
		}
	}
	if _, err := readAs("renamed.tar.gz", tarOf("a", "b"), 0); !errors.Is(err, limit.ErrDamaged) {
		t.Errorf("a tar file that is only named as gzip: got %v", err)
	}
}
