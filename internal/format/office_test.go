package format

import (
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"rea/internal/content"
	"rea/internal/files/memfs"
	"rea/internal/format/reading"
	"rea/internal/testkit/testenv"
)

// Each pair of files in testdata/office is one document that LibreOffice 7.4 saved in both formats.
var officeFiles = testenv.Must(memfs.Load(os.DirFS("testdata/office")))

func readWhole(home memfs.Files, name string) *content.File {
	return testenv.Must(Read(home, name, content.Whole))
}

// trailsFrom leads to each node of a tree.
func trailsFrom(from content.Trail) []content.Trail {
	all := []content.Trail{from}
	for _, child := range from.Last().Children {
		all = append(all, trailsFrom(from.To(child))...)
	}
	return all
}

func trailTo(t *testing.T, root *content.Node, path string) content.Trail {
	t.Helper()
	found, all := new(content.Finder).At(root, path), trailsFrom(content.Trail{root})
	if len(found) == 0 {
		t.Fatalf("nothing is at %s", path)
	}
	return all[slices.IndexFunc(all, func(trail content.Trail) bool { return trail.Last() == found[0] })]
}

func TestWhatAPersonSeesReadsAlikeInBothFormats(t *testing.T) {
	for _, name := range officeFiles.Names() {
		stem, extension, _ := strings.Cut(name, ".")
		if extension == "txt" {
			continue
		}
		things := slices.DeleteFunc(trailsFrom(content.Trail{readWhole(officeFiles, name).Root}), func(trail content.Trail) bool { return trail.Last().Is(content.Group) })
		said := content.SayAll(things[1:])
		for want := range strings.Lines(string(officeFiles[stem+".txt"])) {
			if !slices.Contains(said, strings.TrimSpace(want)) {
				t.Errorf("%s does not say: %s", name, want)
			}
		}
	}
}

func TestOnlyTheFacetsThatAreAskedForAreRead(t *testing.T) {
	for _, name := range officeFiles.Names() {
		for _, facets := range []content.Facets{0, content.Basic, content.Look, content.Layout, content.Drawing} {
			testenv.Must(Read(officeFiles, name, content.Options{Facets: facets})).Root.Walk(func(node *content.Node) bool {
				if !facets.Shows(node) {
					t.Errorf("%s with %v has %s", name, facets.Names(), node.Name)
				}
				return true
			})
		}
	}
}

func TestAFieldTakesAWrongValue(t *testing.T) {
	for stem, edits := range map[string]map[string]string{
		"handbook": {"picture/layout/width": "7cm", "page/width": "30cm", "table/row/A/format/fill": "123456", "picture/pixels": "other"},
		"orders":   {"sheet/A2/format/highlight": "123456", "sheet/chart/series/values": "Orders!B2:B5", "sheet/layout/frozen-rows": "3"},
		"orchard":  {"slide/format/background": "123456", "slide/shape/layout/x": "3cm", "slide/shape/format/fill": "123456", "slide/picture/pixels": "other"},
	} {
		for _, name := range officeFiles.Names() {
			for path, text := range edits {
				if !strings.HasPrefix(name, stem) || strings.HasSuffix(name, ".txt") {
					continue
				}
				file := readWhole(officeFiles, name)
				trail := trailTo(t, file.Root, path)
				if text == "other" {
					text = content.OtherPicture(trail.Last().Text)
				}
				data, err := file.Editor.Apply(file, []content.Op{{Verb: content.Set, At: trail, Text: text}})
				if err != nil {
					t.Errorf("%s, %s: %v", name, path, err)
				} else if got := trailTo(t, readWhole(memfs.Files{name: data}, name).Root, path).Last().Text; got != text {
					t.Errorf("%s, %s: got %.40q, want %.40q", name, path, got, text)
				}
			}
		}
	}
}

func TestAStyleIsAsGoodAsDirectFormatting(t *testing.T) {
	seen := content.Pruning{Facets: content.Seen}
	for _, name := range []string{"handbook.docx", "handbook.odt", "orders.ods"} {
		file := readWhole(officeFiles, name)
		styled := readWhole(memfs.Files{name: testenv.Must(file.Editor.ByStyle(file))}, name)
		for _, d := range content.Differences(seen.Prune(file.Root), seen.Prune(styled.Root)) {
			t.Errorf("%s: %s", name, d.Say())
		}
	}
}

func TestADifferenceIsSaidInPlainWords(t *testing.T) {
	file := readWhole(officeFiles, "orchard.pptx")
	for path, c := range map[string]struct{ text, want string }{
		"slide/format/background": {"ff0000", "slide 3 has a background of #FF0000, not #0000FF"},
		"slide/shape/layout/x":    {"3cm", "the shape of slide 3 is 3cm from the left, not 15cm"},
	} {
		data := testenv.Must(file.Editor.Apply(file, []content.Op{{Verb: content.Set, At: trailTo(t, file.Root, path), Text: c.text}}))
		if found := content.Differences(file.Root, readWhole(memfs.Files{"a": data}, "a").Root); len(found) != 1 || found[0].Say() != c.want {
			t.Errorf("%s: got %d differences, want only %q", path, len(found), c.want)
		}
	}
}

// An audit reads its states beside the end state, and takes the rows that they share from there.
func TestSharedRowsReadAsTheirOwnWould(t *testing.T) {
	for _, name := range []string{"orders.xlsx", "orders.ods"} {
		file := readWhole(officeFiles, name)
		edited := memfs.Files{name: testenv.Must(file.Editor.Apply(file, []content.Op{{Verb: content.Set, At: trailTo(t, file.Root, "sheet/C5"), Text: "Lamp"}}))}
		ctx, options := Remember(t.Context(), officeFiles), content.Options{Facets: content.Whole.Facets}
		got := testenv.Must(Recall(ctx, edited, name, options)).Root
		if outline(got) != outline(readWhole(edited, name).Root) {
			t.Errorf("%s reads otherwise beside another version", name)
		}
		if model := testenv.Must(Recall(ctx, officeFiles, name, content.Whole)).Root; trailTo(t, got, "sheet/C1").Last() != trailTo(t, model, "sheet/C1").Last() {
			t.Errorf("%s shares no cell", name)
		}
	}
}

var attributeValue = regexp.MustCompile(`="[^"]*"`)

func TestOddValuesInAnOfficeFileAreReadOrRefused(t *testing.T) {
	odd := []string{"", "0", "-1", "2", "999999999", "1e300", "x", "A1:", "'", "1in", "Normal", "rId1"}
	for _, name := range officeFiles.Names() {
		for seed := range uint64(9) {
			random := rand.New(rand.NewPCG(seed, 1))
			data, err := reading.Substitute(officeFiles[name], func(entry string) bool { return strings.HasSuffix(entry, ".xml") }, func(text []byte) []byte {
				return attributeValue.ReplaceAllFunc(text, func(value []byte) []byte {
					if random.IntN(5+20*int(seed%3)) > 0 {
						return value
					}
					return []byte(`="` + odd[random.IntN(len(odd))] + `"`)
				})
			})
			if err == nil {
				readsOrRefuses(t, name, data)
			}
		}
	}
}

// Bundles of format 1 have goals on these, which a save spells out although they are the default.
func TestFormattingStillNamesWhatIsAtItsDefault(t *testing.T) {
	for name, want := range map[string][2]string{"orders.xlsx": {"sheet/A1/format/size", "11"}, "handbook.docx": {"table/row/A/format/spacing", "240"}} {
		root := testenv.Must(Read(officeFiles, name, content.Options{Facets: content.Basic})).Root
		if field := trailTo(t, root, want[0]).Last(); field.Text != want[1] || !field.Is(content.Derived) {
			t.Errorf("%s: %s is %q, with the traits %b", name, want[0], field.Text, field.Traits)
		}
	}
}
