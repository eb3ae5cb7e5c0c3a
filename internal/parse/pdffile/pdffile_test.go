package pdffile

import (
	"bytes"
	"errors"
	"image/color"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"rea/internal/parse/limit"
	"rea/internal/testkit/samplepdf"
	"rea/internal/testkit/testenv"
)

func TestMain(m *testing.M) {
	testenv.SeedProperties()
	m.Run()
}

func pagesOf(data []byte) ([]Page, error) {
	file, err := Open(data, limit.Policy{})
	if err != nil {
		return nil, err
	}
	return file.Pages()
}

func TestTheTextOfARealExportSurvivesARewrite(t *testing.T) {
	data := testenv.Must(os.ReadFile("testdata/notice.pdf"))
	lines := testenv.Must(pagesOf(data))[0].Lines
	if !strings.Contains(strings.Join(lines, "\n"), "Friday 21 November") {
		t.Errorf("read %q", lines)
	}
	out, changed, err := testenv.Must(Open(data, limit.Policy{})).Rewrite(Edits{
		Text:   func(_, text string) string { return strings.ReplaceAll(text, "Writer", "Zoë") },
		Stream: func(_ string, data []byte) []byte { return data },
	})
	if err != nil || !changed || !slices.Equal(testenv.Must(pagesOf(out))[0].Lines, lines) {
		t.Errorf("changed %v, error %v", changed, err)
	}
}

func TestWordsAndLinesFollowTheCursor(t *testing.T) {
	page := samplepdf.Page{Entries: "/Rotate -90 /Annots [<</Subtype /Widget /T (name) /V (Ada)>>]", Content: `
		BT /F 10 Tf [(W) 80 (et) -300 (cl) 5 <6179>] TJ 0 -12 Td (caf\351 \(open\)) Tj ET 10 20 30 40 re f`}
	got := testenv.Must(pagesOf(samplepdf.Build("", page)))[0]
	if !slices.Equal(got.Lines, []string{"Wet clay", "café (open)"}) || got.Rotation != 270 || got.Width != 612 ||
		!slices.Equal(got.Shapes, [][4]float64{{10, 20, 40, 60}}) || !slices.Equal(got.Annotations, []Annotation{{Kind: "Widget", Name: "name", Text: "Ada"}}) {
		t.Errorf("got %+v", got)
	}
}

func TestAScannedPageGivesItsPixels(t *testing.T) {
	page := testenv.Must(pagesOf(samplepdf.Build("", samplepdf.Scan([4]byte{0, 50, 100, 150}))))[0]
	if got := testenv.Must(page.Pictures[0].Decode()).At(0, 1); got != (color.Gray{100}) {
		t.Errorf("got %v", got)
	}
}

func TestAPageTreeThatHoldsItselfIsRefused(t *testing.T) {
	data := bytes.Replace(samplepdf.Build("", samplepdf.Text("a")), []byte("[5 0 R"), []byte("[2 0 R"), 1)
	if _, err := pagesOf(data); !errors.Is(err, limit.ErrCannotGrade) {
		t.Errorf("got %v", err)
	}
}

func TestAnyInstructionsAreReadWithoutAFault(t *testing.T) {
	words := strings.Fields(`q Q cm BT Tf Tm Td TJ Tj ' " Do ID EI re f /F /P / 1 -2.5 ( ) \ < > << [ ] % ab`)
	rapid.Check(t, func(t *rapid.T) {
		content := strings.Join(rapid.SliceOf(rapid.SampledFrom(words)).Draw(t, "words"), " ")
		if pages, err := pagesOf(samplepdf.Build("", samplepdf.Page{Content: content})); err != nil || len(pages) != 1 {
			t.Fatalf("%d pages, %v", len(pages), err)
		}
	})
}
