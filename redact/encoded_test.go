package redact

import (
	"bytes"
	"compress/zlib"
	"encoding/base64"
	"image"
	"image/png"
	"os"
	"slices"
	"strings"
	"testing"

	_ "golang.org/x/image/tiff"
	"golang.org/x/text/encoding/charmap"

	"rea/internal/parse/compression"
	"rea/internal/parse/limit"
	"rea/internal/testkit/samplepdf"
	"rea/internal/testkit/testenv"
)

var zoe = Pair{"Zoë Lindqvist", "Chloé Doe"}

func encoded(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

// wrapped is base64 as mail holds it.
func wrapped(data []byte) string {
	lines := slices.Collect(slices.Chunk([]byte(encoded(string(data))), 76))
	return string(bytes.Join(lines, []byte("\r\n"))) + "\r\n"
}

func TestAValueIsFoundThroughItsEscapes(t *testing.T) {
	const quoted = "Content-Transfer-Encoding: quoted-printable\n\n"
	in1251 := func(s string) string { return testenv.Must(charmap.Windows1251.NewEncoder().String(s)) }
	r := New(Identity{}, zoe, Pair{"Иван", "Пётр"})
	for in, want := range map[string]string{
		`{\rtf1 By Zo\'eb Lindqvist\par}`:                    `{\rtf1 By Chlo\'e9 Doe{}\par}`,
		`{\rtf1 Zo\u235\'eb {\b Lind}` + "\n" + `qvist.}`:    `{\rtf1 Chlo\'e9 Doe{}{\b }` + "\n.}",
		`{\rtf1{\author Zo\'eb Lindqvist}{\operator Bo}}`:    `{\rtf1{\author Chlo\'e9 Doe{}}{\operator Bo}}`,
		`{\rtf1\ansicpg1251\b\'c8\'e2\'e0\'ed x}`:            `{\rtf1\ansicpg1251\b{\'cf\'b8\'f2\'f0}{}{}{} x}`,
		`owner=Zo\u00EB\ Lindqvist`:                          `owner=Chlo\u00e9 Doe`,
		`owner=Zo\xeb Lindqvist`:                             `owner=Chlo\xe9 Doe`,
		`(author "Zo\303\253 Lindqvist")`:                    `(author "Chlo\303\251 Doe")`,
		`By <b>Zo&euml; Lindqvist</b>.`:                      `By <b>Chloé Doe</b>.`,
		`{"inner": "[\"Zo\\u00eb Lindqvist\"]"}`:             `{"inner": "[\"Chlo\\u00e9 Doe\"]"}`,
		"Zoe\u0308 Lindqvist":                                "Chloe\u0301 Doe",
		in1251("Это Иван."):                                  in1251("Это Пётр."),
		quoted + "Zo=C3=AB Lind=\nqvist.":                    quoted + "Chlo=C3=A9 Doe=\n.",
		quoted + "Zo=EB Lindqvist.":                          quoted + "Chlo=E9 Doe.",
		"BEGIN:VCARD\r\nNOTE:Zoë Lind\r\n qvist\r\n":         "BEGIN:VCARD\r\nNOTE:Chloé Doe\r\n \r\n",
		"From: =?utf-8?q?Zo=C3=AB?=\n Lindqvist <z@a.test>":  "From: =?utf-8?b?Q2hsb8Op?= Doe <z@a.test>",
		"To: =?ISO-8859-15?Q?Zo=EB_Lindqvist?= <z@a.test>\n": "To: =?utf-8?b?Q2hsb8Op?= Doe <z@a.test>\n",
		"\n" + encoded("Yours, Zoë Lindqvist") + "\n--end":   "\n" + encoded("Yours, Chloé Doe") + "\n--end",
	} {
		if got, report := respell(t, r, []byte(in)); string(got) != want || report.Leftovers != nil {
			t.Errorf("%q:\n got %q\nwant %q; %s", in, got, want, leftovers(report))
		}
	}
}

func TestAnAttachmentIsRespelledAndScanned(t *testing.T) {
	const head, tail = "Content-Transfer-Encoding: base64\r\n\r\n", "--end--\r\n"
	got, _ := respell(t, New(ada), []byte(head+wrapped(zipped("a", "/home/ada/x"))+tail))
	body := strings.TrimSuffix(strings.TrimPrefix(string(got), head), tail)
	if text := unzipped(testenv.Must(base64.StdEncoding.DecodeString(body)), "a"); string(text) != "/home/user/x" {
		t.Errorf("the attachment holds %q", text)
	}
	if found := described(scan(NewScanner(ada), []byte(head+wrapped(zipped("id", privateKey()))+tail))); found != "secret|private-key|base64 > id > line 1|" {
		t.Errorf("found %q", found)
	}
}

func TestAShortValueIsNotTakenOutOfBase64(t *testing.T) {
	in := []byte(madeUp(1, 200) + "+vm/" + madeUp(2, 200) + "\n")
	if got, report := respell(t, New(Identity{Host: "vm"}), in); !bytes.Equal(got, in) || report.Leftovers != nil {
		t.Errorf("got %q; %s", got, leftovers(report))
	}
}

func TestEveryCompressionIsOpened(t *testing.T) {
	for _, method := range compression.Methods {
		in := testenv.Must(method.Pack(tarred("a", []byte("/home/ada/x\n"+token(1)))))
		got, report := respell(t, New(ada), in)
		if plain := testenv.Must(method.Unpack(got, limit.Policy{})); !bytes.Contains(plain, []byte("/home/user/x")) || report.Leftovers != nil {
			t.Errorf("%s was not respelled; %s", method.Name, leftovers(report))
		}
		if found := described(scan(NewScanner(Identity{}), in)); found != "secret|github-pat|a > line 2|" {
			t.Errorf("%s: found %q", method.Name, found)
		}
	}
}

func TestGitHistoryIsSearchedButNotRewritten(t *testing.T) {
	var object bytes.Buffer
	w := zlib.NewWriter(&object)
	testenv.Must(w.Write([]byte("blob 52\x00/home/ada/x " + token(1))))
	testenv.Must(0, w.Close())
	for _, in := range [][]byte{object.Bytes(), slices.Concat([]byte("PACK\x00\x00\x00\x02x"), object.Bytes())} {
		if got, report := respell(t, New(ada), in); !bytes.Equal(got, in) || !strings.Contains(leftovers(report), "holds the home") {
			t.Errorf("leftovers %q", leftovers(report))
		}
		if found := scan(NewScanner(Identity{}), in); len(found) != 1 || !found[0].Stops() {
			t.Errorf("found %q", described(found))
		}
	}
}

// The pictures name Zoë, and ada's home, in each place that their format has for text.
func TestThePicturesMetadataIsText(t *testing.T) {
	for name, places := range map[string]int{"signed.png": 7, "signed.jpg": 5, "signed.tif": 1} {
		in := testenv.Must(os.ReadFile("testdata/" + name))
		got, report := respell(t, New(ada, zoe), in)
		if report.Respelled[KindValue] != places || report.Respelled[KindHome] == 0 || report.Leftovers != nil || bytes.Contains(got, []byte("Lindqvist")) {
			t.Errorf("%s: %+v", name, report)
		}
		if picture, _, err := image.Decode(bytes.NewReader(got)); err != nil || picture.Bounds().Dx() != 8 {
			t.Errorf("%s no longer opens: %v", name, err)
		}
		if found := described(scan(NewScanner(Identity{}), got)); strings.Count(found, kindAuthor) != 1 || !strings.Contains(found, zoe.New) {
			t.Errorf("%s: found %q", name, found)
		}
		if same, _ := respell(t, New(Identity{Home: "/home/bo"}), in); !bytes.Equal(same, in) {
			t.Errorf("%s changed for no reason", name)
		}
	}
}

func TestAPDFsMetadataIsRespelledAndItsPagesAreRead(t *testing.T) {
	r := New(ada, zoe)
	got, report := respell(t, r, samplepdf.Build(`/Author (Zo\353 Lindqvist) /Title <2f686f6d652f6164612f78>`, samplepdf.Text("Clay")))
	if found := described(scan(NewScanner(Identity{}), got)); found != "personal data|document author|Author|Chloé Doe" ||
		report.Respelled[KindHome] != 1 || report.Leftovers != nil {
		t.Errorf("found %q; %+v", found, report)
	}
	for _, page := range []samplepdf.Page{samplepdf.Text(`By Zo\353 Lindqvist`), samplepdf.Text(`By Zo\353`, "Lindqvist")} {
		if _, report := respell(t, r, samplepdf.Build("", page)); !strings.HasPrefix(leftovers(report), "page 1: holds the redacted value") {
			t.Errorf("leftovers %q", leftovers(report))
		}
	}
	if found := described(scan(NewScanner(ada), samplepdf.Build("", samplepdf.Text(token(1))))); !strings.HasPrefix(found, "secret|github-pat|page 1") {
		t.Errorf("found %q", found)
	}
}

func TestThumbnailsAreBlanked(t *testing.T) {
	picture := testenv.Must(os.ReadFile("testdata/signed.png"))
	isBlank := func(data []byte) bool { return testenv.Must(png.Decode(bytes.NewReader(data))).Bounds().Dx() == 16 }
	r := New(Identity{}, Pair{"Clay", "Sand"})
	got, _ := respell(t, r, zipped("mimetype", "a", "content.xml", "<p>Clay</p>", "Thumbnails/thumbnail.png", string(picture), "Pictures/a.png", string(picture)))
	if !isBlank(unzipped(got, "Thumbnails/thumbnail.png")) || isBlank(unzipped(got, "Pictures/a.png")) {
		t.Error("a document's thumbnail was kept, or its picture was not")
	}
	// A list of recent documents shows them, and holds none of their words.
	const open, closing = `<prop name="Thumbnail"><value>`, "</value></prop>"
	got, _ = respell(t, r, []byte(open+encoded(string(picture))+closing))
	if !isBlank(testenv.Must(base64.StdEncoding.DecodeString(string(got[len(open) : len(got)-len(closing)])))) {
		t.Error("a recent document's thumbnail was kept")
	}
}
