package edit_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"rea/export/audit/internal/edit"
	"rea/internal/content"
	"rea/internal/files/memfs"
	"rea/internal/format"
	"rea/internal/testkit/testenv"
)

func open(t *testing.T, home memfs.Files, name string) *edit.File {
	t.Helper()
	read, err := format.Read(home, name, content.Whole)
	if err != nil {
		t.Fatal(err)
	}
	return &edit.File{Home: home, Name: name, File: read}
}

// outline lists a tree's texts, without the formatting, ids and results that follow from an edit.
func outline(root *content.Node, texts map[*content.Node][]string) []string {
	var lines []string
	root.Walk(func(node *content.Node) bool {
		own, replaced := texts[node]
		if !replaced && node.Text != "" && !node.Is(content.Formatting) && !strings.HasPrefix(node.Text, content.Reference) {
			own = []string{node.Text}
		}
		for _, text := range own {
			lines = append(lines, node.Name+" = "+text)
		}
		return !node.Is(content.Formatting) && (!replaced || own != nil)
	})
	return lines
}

// someTexts leads to about a dozen of a file's texts, spread through it.
func someTexts(root *content.Node) []edit.Path {
	var all []edit.Path
	var visit func(edit.Path)
	visit = func(at edit.Path) {
		node := at.Last()
		if node.Is(content.Formatting|content.Opaque|content.Computed) || node.Name == "sqlite_schema" {
			return
		}
		if node.Text != "" && !strings.HasPrefix(node.Text, content.Reference) && !slices.Contains([]string{"@id", "@path", "id", "node_id", "name"}, node.Name) {
			all = append(all, at)
		}
		for _, c := range node.Children {
			visit(at.To(c))
		}
	}
	visit(edit.Path{root})
	var some []edit.Path
	for i := 0; i < len(all); i += 1 + len(all)/12 {
		some = append(some, all[i])
	}
	return some
}

func eachSample(t *testing.T, test func(*testing.T, *edit.File)) {
	for name, home := range samples(t) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, open(t, home, name))
		})
	}
}

func apply(t *testing.T, f *edit.File, ops ...edit.Op) *edit.File {
	t.Helper()
	home, err := f.Apply(ops...)
	if err != nil {
		t.Fatal(err)
	}
	edited := open(t, home, f.Name)
	if edited.Format != f.Format {
		t.Fatalf("the file became %s:\n%s", edited.Format, home[f.Name])
	}
	return edited
}

func expect(t *testing.T, what string, got *edit.File, want []string) {
	t.Helper()
	lines := outline(got.Root, nil)
	if slices.Equal(lines, want) {
		return
	}
	same := 0
	for same < min(len(lines), len(want)) && lines[same] == want[same] {
		same++
	}
	t.Errorf("%s: got %q, want %q", what, lines[same:min(len(lines), same+2)], want[same:min(len(want), same+2)])
}

func TestSetChangesOneTextAndNothingElse(t *testing.T) {
	eachSample(t, func(t *testing.T, f *edit.File) {
		for _, at := range someTexts(f.Root) {
			old := []rune(at.Last().Text)
			texts := []string{"Élan <&> \"a\"  b", string(old[:len(old)/2]) + "x" + string(old[len(old)/2:])}
			if f.Format == "dconf" {
				texts = []string{"'Élan'"}
			}
			for _, text := range texts {
				expect(t, "set "+string(old), apply(t, f, edit.Set(at, text)), outline(f.Root, map[*content.Node][]string{at.Last(): {text}}))
			}
		}
	})
}

// in finds in another reading of a file the node with the same place.
func in(other *edit.File, at edit.Path) edit.Path {
	found := edit.Path{other.Root}
	for depth := 1; depth < len(at); depth++ {
		siblings := found.Last().Children
		index := slices.Index(at[depth-1].Children, at[depth])
		if index >= len(siblings) || siblings[index].Name != at[depth].Name {
			return nil
		}
		found = found.To(siblings[index])
	}
	return found
}

// anchorsNote reports whether a paragraph has a note, which goes where it goes.
func anchorsNote(at edit.Path) bool {
	siblings := at.Parent().Last().Children
	next := slices.Index(siblings, at.Last()) + 1
	return next < len(siblings) && siblings[next].Name == "note"
}

func TestRestoreUndoesDelete(t *testing.T) {
	eachSample(t, func(t *testing.T, f *edit.File) {
		for _, at := range slices.DeleteFunc(someTexts(f.Root), anchorsNote) {
			without := apply(t, f, edit.Delete(at))
			expect(t, "delete "+at.Last().Text, without, outline(f.Root, map[*content.Node][]string{at.Last(): nil}))
			parent := in(without, at.Parent())
			if parent == nil || len(at.Parent().Last().Children) == 1 {
				continue
			}
			home, err := without.Apply(edit.Restore(parent, f, at))
			if errors.Is(err, edit.ErrUnsupported) && !at.Last().Is(content.Ordered) {
				continue // A header, say, has no neighbour to be put beside.
			}
			got, want := open(t, testenv.Must(home, err), f.Name), f.Root
			if !slices.Equal(slices.Sorted(slices.Values(outline(got.Root, nil))), slices.Sorted(slices.Values(outline(want, nil)))) || at.Last().Is(content.Ordered) {
				expect(t, "restore "+at.Last().Text, got, outline(want, nil))
			}
		}
	})
}

func TestCopyAndSwapKeepToTheirPlaces(t *testing.T) {
	eachSample(t, func(t *testing.T, f *edit.File) {
		for _, at := range slices.DeleteFunc(someTexts(f.Root), anchorsNote) {
			node, siblings := at.Last(), at.Parent().Last().Children
			next := slices.Index(siblings, node) + 1
			if !node.Is(content.Ordered) || next == len(siblings) || siblings[next].Name != node.Name || len(outline(node, nil))*len(outline(siblings[next], nil)) != 1 {
				continue
			}
			other := siblings[next]
			if anchorsNote(at.Parent().To(other)) {
				continue
			}
			expect(t, "copy", apply(t, f, edit.Copy(at)), outline(f.Root, map[*content.Node][]string{node: {node.Text, node.Text}}))
			expect(t, "swap", apply(t, f, edit.Swap(at, at.Parent().To(other))),
				outline(f.Root, map[*content.Node][]string{node: {other.Text}, other: {node.Text}}))
		}
	})
}

func TestDisguisesChangeTheBytesAndNotTheContent(t *testing.T) {
	eachSample(t, func(t *testing.T, f *edit.File) {
		disguises := map[string]func() (memfs.Files, error){
			"repack": f.Repack, "respell": f.Respell, "rename": func() (memfs.Files, error) { return f.Rename(true) },
		}
		for i, at := range someTexts(f.Root) {
			disguises[fmt.Sprint("split ", i)] = func() (memfs.Files, error) { return f.Apply(edit.Split(at)) }
		}
		same := content.Pruning{Facets: content.Whole.Facets, Ignore: []content.Glob{{"@", "id"}}}
		for name, disguise := range disguises {
			home, err := disguise()
			if errors.Is(err, edit.ErrUnsupported) {
				continue
			}
			read := open(t, testenv.Must(home, err), f.Name)
			if slices.Equal(home[f.Name], f.Home[f.Name]) && f.Format != "sqlite" {
				t.Errorf("%s changed no byte", name)
			}
			if differences := content.Differences(same.Prune(f.Root), same.Prune(read.Root)); differences != nil {
				t.Errorf("%s changed the content: %+v to %+v", name, differences[0].Old, differences[0].New)
			}
		}
	})
}

func TestACellIsSetWithinRepeatsAndPastTheEnd(t *testing.T) {
	for _, name := range []string{"sheet.fods", "Documents/choir-dues.xlsx"} {
		f := open(t, samples(t)[name], name)
		sheet := edit.Path{f.Root, f.Root.Children[0]}
		want := map[string]string{"B1": "8", "C1": "word", "H1": "2026-03-04", "B3": "3.5", "G90": "far", "A91": "on"}
		var ops []edit.Op
		for cell, text := range want {
			ops = append(ops, edit.Set(sheet.To(&content.Node{Name: cell}), text))
		}
		for _, cell := range sheet.Last().Children {
			if _, set := want[cell.Name]; !set {
				want[cell.Name] = cell.Text
			}
		}
		for _, cell := range apply(t, f, ops...).Root.Children[0].Children {
			if cell.Text != want[cell.Name] {
				t.Errorf("%s: %s is %q, want %q", name, cell.Name, cell.Text, want[cell.Name])
			}
			delete(want, cell.Name)
		}
		if len(want) > 0 {
			t.Errorf("%s lacks %v", name, want)
		}
	}
}

func TestRestyleBringsTheOldLookBack(t *testing.T) {
	const text = `<office:document xmlns:office="o" xmlns:text="t" xmlns:style="s" xmlns:fo="f"><office:automatic-styles>
		<style:style style:name="P1" style:family="paragraph"><style:text-properties fo:%s/></style:style></office:automatic-styles>
		<office:body><office:text><text:p text:style-name="P1">%s</text:p></office:text></office:body></office:document>`
	old := open(t, memfs.Files{"a": fmt.Appendf(nil, text, `font-style="italic"`, "Title")}, "a")
	f := open(t, memfs.Files{"a": fmt.Appendf(nil, text, `font-weight="bold"`, "New title")}, "a")
	got := apply(t, f, edit.Restyle(edit.Path{f.Root, f.Root.Children[0]}, old, edit.Path{old.Root, old.Root.Children[0]})).Root.Children[0]
	if format := got.Child("format"); got.Text != "New title" || format.Child("italic") == nil || format.Child("bold") != nil {
		t.Errorf("got %q with %+v", got.Text, format.Children[0])
	}
}

func TestRowsAreCopiedAndRestoredWithNoTriggerRun(t *testing.T) {
	f := open(t, samples(t)["tasks.db"], "tasks.db")
	row := edit.Path{f.Root, f.Root.Child("task"), f.Root.Child("task").Children[1]}
	if rows := apply(t, f, edit.Copy(row)).Root.Child("task").Children; len(rows) != 3 || rows[2].Child("title").Text != "Send invoice" {
		t.Errorf("a copy gave %d rows", len(rows))
	}
	without := apply(t, f, edit.Delete(row))
	expect(t, "restore", apply(t, without, edit.Restore(in(without, row.Parent()), f, row)), outline(f.Root, nil))
	if !strings.Contains(string(without.Home[f.Name]), "CREATE TRIGGER") {
		t.Error("the trigger is lost")
	}
}

func TestPackingKeepsWhatProgramsKnowAFileBy(t *testing.T) {
	all := samples(t)
	odt := open(t, all["Documents/notice.odt"], "Documents/notice.odt")
	for _, home := range []memfs.Files{testenv.Must(odt.Repack()), apply(t, odt, edit.Delete(someTexts(odt.Root)[0])).Home} {
		if start := string(home[odt.Name][30:77]); start != "mimetypeapplication/vnd.oasis.opendocument.text" {
			t.Errorf("the zip starts with %q", start)
		}
	}
	wide := open(t, all["wide.txt"], "wide.txt")
	if got := apply(t, wide, edit.Set(someTexts(wide.Root)[0], "c")).Home[wide.Name]; string(got) != "\xff\xfec\x00\r\x00\n\x00b\x00" {
		t.Errorf("UTF-16 with CRLF became %q", got)
	}
}
