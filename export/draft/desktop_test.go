package draft_test

import (
	"archive/tar"
	"bytes"
	"cmp"
	"fmt"
	"image"
	"image/png"
	"os"
	"slices"
	"strings"
	"testing"

	"rea/export/check"
	"rea/export/draft"
	"rea/internal/files/memfs"
	"rea/internal/parse/packed"
	"rea/internal/testkit/samplepdf"
	"rea/internal/testkit/testenv"
)

func TestDesktopTasks(t *testing.T) {
	for _, app := range testenv.Apps("desktop") {
		t.Run(app.Name, func(t *testing.T) {
			in := inputOf(t, app)
			if app.Labels["replay"].Right {
				in.Idle, in.Replay = app.State(app.Seed(), "idle"), app.State(app.Seed(), "replay")
			}
			auditDraft(t, in, gradeAsLabelled(t, app, in))
		})
	}
}

// documents builds a home from pairs of a name under Documents and its bytes.
func documents(pairs ...any) memfs.Files {
	home := memfs.Files{}
	for pair := range slices.Chunk(pairs, 2) {
		home["Documents/"+pair[0].(string)] = fmt.Appendf(nil, "%s", pair[1])
	}
	return home
}

// greyPNG is a gradient that is brighter by some levels.
func greyPNG(brighter int) []byte {
	picture := image.NewGray(image.Rect(0, 0, 48, 48))
	for i := range picture.Pix {
		picture.Pix[i] = byte(brighter + 3*(i%48))
	}
	var out bytes.Buffer
	testenv.Must(0, png.Encode(&out, picture))
	return out.Bytes()
}

func tarOf(name, text string) []byte {
	var out bytes.Buffer
	archive := tar.NewWriter(&out)
	testenv.Must(0, archive.WriteHeader(&tar.Header{Name: name, Size: int64(len(text))}))
	testenv.Must(archive.Write([]byte(text)))
	testenv.Must(0, archive.Close())
	return out.Bytes()
}

func drawing(shapes ...string) string {
	return `<svg xmlns="http://www.w3.org/2000/svg" width="400" height="300">` + strings.Join(shapes, "") + `</svg>`
}

func TestTasksInDesktopFormats(t *testing.T) {
	const sky = `<rect width="400" height="300" fill="skyblue"/>`
	sun := func(x, r int, fill string) string {
		return fmt.Sprintf(`<circle cx="%d" cy="90" r="%d" fill="%s"/>`, x, r, fill)
	}
	box := func(width int) string {
		return fmt.Sprintf(`<rect x="9" y="9" width="%d" height="40" fill="red"/>`, width)
	}
	plot := func(line string) string {
		return drawing(strings.Repeat(sun(5, 1, "grey"), 11), `<polyline stroke="navy" points="`+line+`"/>`)
	}
	rules := func(drawn string) samplepdf.Page {
		return samplepdf.Page{Content: samplepdf.Text("Rules").Content + " " + drawn}
	}
	first, second := samplepdf.Scan([4]byte{0, 90, 180, 255}), samplepdf.Scan([4]byte{255, 90, 180, 0})
	turned := func(page samplepdf.Page, degrees string) samplepdf.Page {
		page.Entries = "/Rotate " + degrees
		return page
	}
	pdf := func(pages ...samplepdf.Page) []byte { return samplepdf.Build("", pages...) }
	song := testenv.Must(os.ReadFile(testenv.Path("internal/format/testdata/media/a.mp3")))
	titled := func(title string) []byte { return bytes.Replace(song, []byte("Kiln"), []byte(title), 1) }

	// Each case edits one file, or makes it beside an original. The first right version is the demonstration's.
	for _, c := range []struct {
		prompt, original, name string
		seed                   any
		right, wrong           []any
	}{
		{"Brighten a.png a little.", "", "a.png", greyPNG(0), []any{greyPNG(12), greyPNG(14)}, []any{greyPNG(5), greyPNG(60), ""}},
		{"Save a brighter copy of a.png as b.png.", "a.png", "b.png", greyPNG(0), []any{greyPNG(12)}, []any{greyPNG(0), greyPNG(5)}},
		{"Move the sun to the right.", "", "a.svg", drawing(sky, sun(60, 20, "gold")),
			[]any{drawing(sky, sun(200, 20, "gold")), drawing(sky, sun(260, 20, "gold"))},
			[]any{drawing(sky, sun(20, 20, "gold")), drawing(sky, sun(200, 40, "gold")), drawing(sun(200, 20, "gold"), sky)}},
		{"Make the box 200 px wide.", "", "a.svg", drawing(sky, box(90)), []any{drawing(sky, box(200))}, []any{drawing(sky, box(190))}},
		{"Draw a red circle on the sky.", "", "a.svg", drawing(sky),
			[]any{drawing(sky, sun(60, 20, "red")), drawing(sky, sun(200, 55, "#f00"))},
			[]any{drawing(sky, sun(60, 20, "blue")), drawing(sky, box(40)), drawing(sun(60, 20, "red"), sky)}},
		{"Group the sun and the box.", "", "a.svg", drawing(sky, sun(60, 20, "gold"), box(90)),
			[]any{drawing(sky, "<g>", sun(60, 20, "gold"), box(90), "</g>")},
			[]any{drawing(sky, "<g>", sun(99, 20, "gold"), box(90), "</g>"), drawing(sky, "<g>", sun(60, 20, "gold"), box(200), "</g>"), drawing(sky)}},
		{"Ungroup the sun and the box.", "", "a.svg", drawing(sky, "<g>", sun(60, 20, "gold"), box(90), "</g>"),
			[]any{drawing(sky, sun(60, 20, "gold"), box(90))}, []any{drawing(sky, sun(99, 20, "gold"), box(90)), drawing(sky)}},
		// With no plain save to tell, the layer that an application puts around a drawing is a part of the task.
		{"Delete the sun.", "", "a.svg", drawing(sky, box(90), sun(60, 20, "gold")), []any{drawing("<g>", sky, box(96), "</g>")},
			[]any{drawing("<g>", sky, box(96), sun(60, 20, "gold"), "</g>"), drawing("<g>", sky, `<rect x="70" y="9" width="96" height="40" fill="red"/></g>`)}},
		{"Raise the sun above the sky.", "", "a.svg", drawing(sun(60, 20, "gold"), sky), []any{drawing(sky, sun(60, 20, "gold"))}, []any{drawing(sun(60, 20, "gold"))}},
		{"Plot the rainfall, and export it as b.svg.", "a.txt", "b.svg", "rain\n", []any{plot("0,0 50,10 100,90")}, []any{plot("0,0 50,80 100,90"), plot("0,0 50,5 100,45")}},
		{"Delete the scanned page.", "", "a.pdf", pdf(rules("9 9 m 99 9 l S"), first),
			[]any{pdf(rules("9 9 m 99 9 l S")), pdf(rules("9 9 90 1 re f"))}, []any{pdf(rules("9 9 m 99 9 l S 9 9 m 50 70 l 80 20 l S"))}},
		{"Turn the second scanned page clockwise.", "", "a.pdf", pdf(first, second),
			[]any{pdf(first, turned(second, "90")), pdf(first, turned(second, "-270"))},
			[]any{pdf(turned(first, "90"), second), pdf(first, turned(second, "270")), pdf(turned(second, "90"), first)}},
		{"Put the two scanned pages in the other order.", "", "a.pdf", pdf(first, second), []any{pdf(second, first)}, []any{pdf(second), pdf(second, second)}},
		{"Save a.pdf with the other scan after it as b.pdf.", "a.pdf", "b.pdf", pdf(samplepdf.Text("Plot rules")),
			[]any{pdf(samplepdf.Text("Plot rules"), second)}, []any{pdf(second), pdf(samplepdf.Text("Plot rules"), first)}},
		{"Compress a copy of list.txt with gzip.", "list.txt", "list.txt.gz", "clay\n", []any{packed.Gzip([]byte("clay\n"))}, []any{"clay\n"}},
		{"Pack list.txt into a.tar.", "list.txt", "a.tar", "clay\nsand\nclay\n",
			[]any{tarOf("list.txt", "clay\nsand\nclay\n"), tarOf("./list.txt", "clay\nsand\nclay\n")}, []any{tarOf("list.txt", "sand\nclay\n")}},
		{"Give the song the title Clay.", "", "a.mp3", song, []any{titled("Clay")}, []any{titled("Clad"), titled("Clay")[:900]}},
	} {
		t.Run(c.prompt, func(t *testing.T) {
			seed := documents(cmp.Or(c.original, c.name), c.seed)
			in := draft.Input{Prompt: c.prompt, Seed: seed, End: seed.With(documents(c.name, c.right[0]))}
			d := testenv.Must(draft.Write(t.Context(), in))
			if t.Logf("%s", testenv.Must(d.Task.Format())); d.Refusal != nil {
				t.Fatal(d.Refusal)
			}
			auditDraft(t, in, d)
			grader := testenv.Must(check.NewGrader(t.Context(), d.Task, seed, check.Options{}))
			for i, version := range slices.Concat(c.right, c.wrong) {
				if verdict := testenv.Must(grader.Grade(t.Context(), seed.With(documents(c.name, version)))); verdict.Passed != (i < len(c.right)) {
					t.Errorf("misgraded version %d: %v", i, failed(verdict))
				}
			}
		})
	}
}

func TestWhatACopyWouldPassIsRefused(t *testing.T) {
	song := testenv.Must(os.ReadFile(testenv.Path("internal/format/testdata/media/a.mp3")))
	louder := slices.Concat(song[:len(song)-2], []byte{1, 2})
	for kind, versions := range map[string][2][]byte{"png": {greyPNG(0), greyPNG(3)}, "mp3": {song, louder}} {
		seed := documents("a."+kind, versions[0])
		d, err := draft.Write(t.Context(), draft.Input{Prompt: "Save a stronger a as b.", Seed: seed, End: seed.With(documents("b."+kind, versions[1]))})
		if err == nil {
			err = d.Refusal
		}
		if err == nil || !strings.Contains(err.Error(), "a copy would pass") {
			t.Errorf("%s: got %v", kind, err)
		}
	}
}

func TestUnpackingOneFileIsNotUnpackingAll(t *testing.T) {
	seed := documents("a.tar", tarOf("list.txt", "clay\n"))
	in := draft.Input{Prompt: "Extract only list.txt from a.tar.", Seed: seed, End: seed.With(documents("list.txt", "clay\n"))}
	grader := testenv.Must(check.NewGrader(t.Context(), testenv.Must(draft.Write(t.Context(), in)).Task, seed, check.Options{}))
	if !testenv.Must(grader.Grade(t.Context(), in.End)).Passed {
		t.Error("the demonstration fails")
	}
	if testenv.Must(grader.Grade(t.Context(), seed.With(documents("list.txt", "clay\n", "fees.txt", "9\n")))).Passed {
		t.Error("a further file passes")
	}
}
