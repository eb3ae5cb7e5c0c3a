package check

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"strings"
	"testing"

	"rea/internal/content"
	"rea/internal/content/contenttest"
	"rea/internal/files/memfs"
	"rea/internal/format"
	"rea/internal/testkit/testenv"
)

func TestAResavedDocumentIsUnchanged(t *testing.T) {
	part := func(style string) string {
		return contenttest.Root("office:document-content", `<office:automatic-styles><style:style style:name="`+style+`" style:family="paragraph">`+
			`<style:text-properties fo:font-weight="bold"/></style:style></office:automatic-styles>`+
			`<office:body><office:text><text:p text:style-name="`+style+`">Hello</text:p></office:text></office:body>`)
	}
	seed := contenttest.Zip("mimetype", "odt", "content.xml", part("P1"), "meta.xml", "<date>2025</date>", "settings.xml", "<zoom>100</zoom>")
	saved := contenttest.Zip("settings.xml", "<zoom>80</zoom>", "meta.xml", "<date>2026</date>", "content.xml", part("P7"), "mimetype", "odt")
	task := taskOf(t, `{"kind": "unchanged", "file": "f", "formatting": true}`)
	if verdict := gradeBoth(t, task, memfs.Files{"f": seed}, memfs.Files{"f": saved}); !verdict.Passed {
		t.Errorf("%+v", verdict)
	}
}

func TestAnEditIsNamedOnceWhereverItIs(t *testing.T) {
	memo := func(edit *strings.Replacer) memfs.Files {
		page := `<style:master-page><style:header><text:p>top</text:p></style:header></style:master-page>`
		return memfs.Files{"f": contenttest.ODF("text", edit.Replace(`<text:p>first</text:p><text:p>second</text:p>`+
			`<text:p>third<draw:frame><draw:text-box><text:p>boxed</text:p></draw:text-box></draw:frame></text:p>`+
			`<table:table><table:table-row><table:table-cell><text:p>kilos</text:p></table:table-cell></table:table-row></table:table>`),
			edit.Replace(`<office:master-styles>`+page+page+`</office:master-styles>`))}
	}
	task := taskOf(t, `{"kind": "unchanged", "file": "f"}, {"kind": "content_present", "file": "f", "at": "paragraph", "where": {".": "1st"}},
		{"kind": "content_absent", "file": "f", "at": "paragraph", "where": {".": "first"}}`)
	for _, c := range [][3]string{
		{"", "", "no other change"},
		{"boxed", "x", `frame is "x", not "boxed"`},
		{"top", "x", `header is "x", not "top"`},
		{"kilos", "x", `table/row/A is "x", not "kilos"`},
		{"<text:p>second</text:p>", "", `paragraph "second" is gone`},
	} {
		verdict := gradeBoth(t, task, memo(strings.NewReplacer()), memo(strings.NewReplacer("first", "1st", c[0], c[1])))
		if verdict.Results[0].Found != c[2] || verdict.Passed != (c[0] == "") {
			t.Errorf("%s: %+v", c[0], verdict)
		}
	}
}

func TestTheNearestRecordIsNamedUnlessThereAreTooManyToCompare(t *testing.T) {
	const sought = `{"kind": "content_present", "file": "f.csv", "at": "row", "where": {"A": "a", "B": "c"}}`
	home := memfs.Files{"f.csv": []byte(strings.Repeat("a,b\n", 2000))}
	for checks, want := range map[int]string{1: `none; in the nearest, B is "b"`, mostCompared/2000 + 1: "none"} {
		task := taskOf(t, strings.Repeat(sought+",", checks-1)+sought)
		if found := gradeBoth(t, task, home, home).Results[0].Found; found != want {
			t.Errorf("with %d checks, found %s", checks, found)
		}
	}
}

func TestEachFileOfAFolderIsCompared(t *testing.T) {
	seed := memfs.Files{"d/z": nil}
	for i := range 100 {
		seed[fmt.Sprintf("d/%03d", i)] = []byte(strings.Repeat("a line of the note\n", 50))
	}
	task := taskOf(t, `{"kind": "unchanged", "file": "d"}`)
	for want, state := range map[bool]memfs.Files{
		true:  seed.With(memfs.Files{"d/099": []byte(strings.Repeat("a line of the note\r\n", 50))}, "d/z"),
		false: seed.With(memfs.Files{"d/099": []byte("a line of the note")}),
	} {
		if verdict := gradeBoth(t, task, seed, state); verdict.Passed != want {
			t.Errorf("%+v", verdict)
		}
	}
}

func TestTheDeepestFileIsGraded(t *testing.T) {
	nested := func(value string) memfs.Files {
		return memfs.Files{"f": []byte(strings.Repeat("[", 500) + value + strings.Repeat("]", 500))}
	}
	task := taskOf(t, `{"kind": "unchanged", "file": "f"}, {"kind": "content_equals", "file": "f", "at": "item", "value": "1"}`)
	if verdict := gradeBoth(t, task, nested("1"), nested("2")); verdict.Results[0].Result || verdict.Undecided() != nil {
		t.Errorf("%+v", verdict)
	}
}

// contentCheck makes a check that mostly points at something in a tree.
func (g generator) contentCheck(file string, root *content.Node) Check {
	place, node := g.contentPlace(root)
	c := Check{Kind: pick(g, "content_equals", "content_present", "content_absent", "passage_equals", "unchanged"), File: file}
	wanted := pick(g, Text{Value: node.Value()}, Text{Value: node.Value(), IgnoreCase: true}, Text{Matches: "a.*"}, Text{})
	if c.Kind == "content_equals" {
		wanted = pick(g, wanted, wanted, Text{Value: "2", Tolerance: 1}, Text{Min: "1", Max: "50"})
	}
	switch c.Kind {
	case "content_equals":
		c = c.WithPlace(place).WithWanted(wanted)
		c.Fields, c.Position = g.contentFields(node), pick(g, 0, 0, 0, 1, 2)
	case "content_present":
		c = c.WithPlace(place)
		c.Equals, c.Only, c.Position = pick(g, nil, new(0), new(1)), pick(g, nil, &[]string{}, &[]string{"a", "@*"}), pick(g, 0, 0, 1)
	case "content_absent":
		c = c.WithPlace(place)
	case "passage_equals":
		c = c.WithWanted(wanted)
		c.In, c.At, c.After, c.Before = place.In, place.At, pick(g, nil, []string{node.Value()}), pick(g, "", "", node.Value())
	default:
		place.Fields = sortedKeys(g.contentFields(node))
		c.Except, c.At, c.Ignore = pick(g, nil, []Place{place}), pick(g, "", "", place.At), pick(g, nil, []string{"A*", "b"})
		c.Facets = pick(g, nil, nil, content.Seen.Names())
		c.Formatting, c.AnyOrder = g.IntN(3) == 0, g.IntN(3) == 0
	}
	return c
}

func (g generator) contentPlace(node *content.Node) (Place, *content.Node) {
	place := Place{At: "*"}
	for depth := 0; len(node.Children) > 0 && (depth == 0 || g.IntN(3) > 0); depth++ {
		node = pick(g, node.Children...)
		switch step := pick(g, content.Spell(node.Name, node.Key), content.Spell(node.Name, ""), "*"); {
		case depth == 0:
			place.At = step
		case g.IntN(2) == 0:
			place.At += "/" + step
		default:
			place = Place{In: new(place), At: step}
		}
	}
	place.Where, place.Nth = g.contentFields(node), pick(g, 0, 0, 1, 2)
	return place, node
}

func (g generator) contentFields(node *content.Node) map[string]Text {
	fields := map[string]Text{}
	for _, field := range several(g, 2, func() *content.Node { return pick(g, append([]*content.Node{node}, node.Children...)...) }) {
		fields[pick(g, content.Spell(field.Name, ""), content.Spell(field.Name, field.Key), ".")] = Text{Value: field.Value()}
	}
	if g.IntN(8) == 0 {
		fields[content.TypeStep] = Text{Value: pick(g, node.Type, content.Number).String()}
	}
	return fields
}

func TestGoAndPythonAgreeOnGeneratedContentChecks(t *testing.T) {
	seen := map[string]bool{}
	for seed := range uint64(390) {
		g, name := generator{rand.New(rand.NewPCG(seed, 1)), t}, contenttest.Names[int(seed)%len(contenttest.Names)]
		start, end := memfs.Files{name: contenttest.Random(name, seed, 0)}, memfs.Files{name: contenttest.Random(name, seed, 1)}
		root := testenv.Must(format.Read(pick(g, start, end), name, content.Options{Facets: pick(g, 0, content.Basic, content.Seen)})).Root
		task := Task{Name: "a", Prompt: "p", Checks: []Check{{Kind: "unchanged", File: name}}}
		for range 1 + g.IntN(8) {
			task.Checks = append(task.Checks, g.contentCheck(name, root))
		}
		cut := memfs.Files{name: end[name][:len(end[name])/2]}
		options := Options{Plain: pick[fs.FS](g, nil, nil, cut, memfs.Files{name: contenttest.Random(name, seed, 2)})}
		verdict := gradeBothWith(t, task, pick(g, start, start, start, start, start, cut, memfs.Files{}), pick(g, end, end, end, end, end, cut, memfs.Files{}), options)
		for i, result := range verdict.Results {
			seen[task.Checks[i].Kind+" "+result.answer()] = true
		}
	}
	for name, k := range kinds {
		if strings.HasPrefix(k.python, "content_") && (!seen[name+" pass"] || !seen[name+" fail"]) {
			t.Errorf("the generated %s checks did not both pass and fail", name)
		}
	}
}
