package pdffile

import (
	"bytes"
	"maps"
	"math"

	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/types"

	"rea/internal/parse/limit"
)

// A Page is what one page shows.
type Page struct {
	// Width and Height are in points, before the page is turned clockwise by Rotation degrees.
	Width, Height float64
	Rotation      int
	// Lines are the page's text, in the order in which it is drawn.
	Lines []string
	// Bold and Italic are the words that are set so.
	Bold, Italic string
	Pictures     []Picture
	// Shapes has the bounding box of each path that is painted, in points from the page's lower left corner.
	Shapes [][4]float64
	// Curves counts the shapes that are more than rules and boxes.
	Curves      int
	Annotations []Annotation

	file    *File
	entries types.Dict
	retyped []byte
}

// An Annotation is a note, a mark, a link or a form's field.
type Annotation struct {
	// Kind is the PDF's own word, such as "Highlight" or "Widget".
	Kind string
	// Name is a field's name. Text is a note's text, a link's address or a field's value.
	Name, Text string
	Box        [4]float64
}

// Pages reads every page.
func (f *File) Pages() (pages []Page, err error) {
	defer contain(&err)
	var visit func(node, inherited types.Dict, depth int)
	visit = func(node, inherited types.Dict, depth int) {
		if f.step(); depth > maxDepth || len(pages) >= limit.Members {
			panic(stop{limit.CannotGrade("the PDF has more than %d pages, or they nest more than %d deep", limit.Members, maxDepth)})
		}
		all := maps.Clone(inherited)
		maps.Copy(all, node)
		if node["Kids"] == nil {
			pages = append(pages, f.page(all))
		}
		for _, kid := range f.array(node["Kids"]) {
			visit(f.dict(kid), all, depth+1)
		}
	}
	root := f.dict(f.dict(*f.table.Root)["Pages"])
	if root["Kids"] == nil {
		return nil, limit.Damaged("the PDF has no list of pages")
	}
	visit(root, types.Dict{}, 0)
	return pages, nil
}

// Info returns an entry of the file's metadata, such as "Title".
func (f *File) Info(key string) string {
	if f.table.Info == nil {
		return ""
	}
	return f.text(f.dict(*f.table.Info)[key])
}

func (f *File) step() {
	if f.stepsLeft--; f.stepsLeft < 0 {
		panic(stop{limit.CannotGrade("the PDF has more than %d parts", limit.Parts)})
	}
}

func (f *File) page(entries types.Dict) Page {
	box := f.box(entries["CropBox"])
	if box == ([4]float64{}) {
		box = f.box(entries["MediaBox"])
	}
	p := painter{file: f, state: state{matrix: matrix{1, 0, 0, 1, -box[0], -box[1]}, stretch: 1}}
	p.page.Width, p.page.Height = box[2]-box[0], box[3]-box[1]
	p.page.Rotation = (int(f.number(entries["Rotate"]))%360 + 360) % 360
	streams := [][]byte{f.content(entries["Contents"])}
	for _, part := range f.array(entries["Contents"]) {
		streams = append(streams, f.content(part))
	}
	p.run(bytes.Join(streams, []byte("\n")), f.dict(entries["Resources"]), 0)
	p.endLine()
	p.page.Bold, p.page.Italic = words(p.bold.String()), words(p.italic.String())
	p.page.file, p.page.entries = f, entries
	for _, annotation := range f.array(entries["Annots"]) {
		// A popup is only the window in which another annotation's text is shown.
		if a := f.annotation(f.dict(annotation)); a.Kind != "Popup" {
			p.page.Annotations = append(p.page.Annotations, a)
		}
	}
	return p.page
}

// box reads a rectangle as left, bottom, right and top.
func (f *File) box(object types.Object) [4]float64 {
	n := f.numbers(object)
	if len(n) != 4 {
		return [4]float64{}
	}
	return [4]float64{math.Min(n[0], n[2]), math.Min(n[1], n[3]), math.Max(n[0], n[2]), math.Max(n[1], n[3])}
}

func (f *File) annotation(entries types.Dict) Annotation {
	f.step()
	a := Annotation{Kind: f.name(entries["Subtype"]), Text: f.text(entries["Contents"]), Box: f.box(entries["Rect"])}
	switch a.Kind {
	case "Link":
		a.Text = f.text(f.dict(entries["A"])["URI"])
	case "Widget":
		// The buttons of one group share the name and the value of their parent.
		if entries["T"] == nil {
			entries = f.dict(entries["Parent"])
		}
		if a.Name, a.Text = f.text(entries["T"]), f.text(entries["V"])+f.name(entries["V"]); a.Text == "Off" {
			a.Text = ""
		}
	}
	return a
}
