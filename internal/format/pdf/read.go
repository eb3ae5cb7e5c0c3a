// Package pdf reads a PDF as its pages: their order, size, rotation, text and pictures.
package pdf

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"rea/internal/content"
	"rea/internal/format/picture"
	"rea/internal/format/reading"
	"rea/internal/parse/limit"
	"rea/internal/parse/pdffile"
	"rea/internal/parse/pixels"
)

// Format is a PDF.
var Format = reading.Format{
	Name:   "pdf",
	Nature: content.Written,
	Unless: content.AsBytes | content.AsLines,
	Detect: func(s *reading.Source) bool { return pdffile.Is(s.Data) },
	Read:   func(s *reading.Source, root *content.Node) { s.Fail(read(s, root)) },
	Editor: content.Editor{Apply: apply, Respell: func(f *content.File) ([]byte, error) { return apply(f, nil) }},
}

const (
	longestHeading = 60
	// mostPixels bounds the pictures of one file together.
	mostPixels = 8 * pixels.Most
)

type reader struct {
	// pictures holds the value of each picture by its first stored byte, since many pages may show one.
	pictures map[*byte]string
	pixels   int
}

func read(s *reading.Source, root *content.Node) error {
	file, err := pdffile.Open(s.Data, s.Policy)
	if err != nil {
		return err
	}
	pages, err := file.Pages()
	r := reader{pictures: map[*byte]string{}}
	for _, page := range pages {
		node := pageNode(page)
		for _, each := range page.Pictures {
			if err == nil && s.Spend(len(page.Pictures)) {
				err = r.addPicture(node, each)
			}
		}
		root.Add(node)
	}
	// Each program writes these in its own way, so they count only where a prompt gives them.
	for _, key := range []string{"Title", "Author", "Subject", "Keywords"} {
		root.AddIn(content.Names, strings.ToLower(key), file.Info(key))
	}
	return err
}

func centimetres(points float64) string { return content.LengthValue(points * 2.54 / 72) }

func pageNode(page pdffile.Page) *content.Node {
	node := &content.Node{Name: "page", Traits: content.Ordered | content.Record}
	if len(page.Lines) > 0 {
		reading.AddFact(node, "heading", content.Clip(page.Lines[0], longestHeading), 0)
	}
	// Where lines break follows from the fonts at hand.
	node.AddText("text", strings.Join(page.Lines, " "))
	reading.AddFact(node, "bold", page.Bold, 0)
	reading.AddFact(node, "italic", page.Italic, 0)
	node.Add(&content.Node{Name: "size", Text: centimetres(page.Width) + " x " + centimetres(page.Height), Type: content.Length})
	if page.Rotation != 0 {
		reading.AddFact(node, "rotation", strconv.Itoa(page.Rotation), 0)
	}
	// Beside text, one program draws a rule as a line and another as a box, so only the other shapes count there.
	if len(page.Lines)+len(page.Pictures) == 0 && len(page.Shapes) > 0 {
		reading.AddFact(node, "drawing", drawing(page.Shapes), 0)
	} else if page.Curves > 0 {
		reading.AddFact(node, "curves", strconv.Itoa(page.Curves), 0)
	}
	for _, a := range page.Annotations {
		addAnnotation(node, a)
	}
	return node
}

// drawing counts a page's shapes, and digests where they are.
func drawing(shapes [][4]float64) string {
	var places []byte
	for _, box := range shapes {
		for _, edge := range box {
			places = fmt.Append(places, math.Floor(edge/2+0.377), " ") // Few edges lie near such an odd boundary.
		}
	}
	return fmt.Sprintf("%d shapes, %s", len(shapes), content.BytesDigest(places))
}

func addAnnotation(page *content.Node, a pdffile.Annotation) {
	switch {
	case a.Kind == "Widget" && a.Text != "":
		if !slices.ContainsFunc(page.Children, func(c *content.Node) bool { return c.Name == "field" && c.Key == a.Name }) {
			page.Add(&content.Node{Name: "field", Key: a.Name, Text: a.Text})
		}
	case a.Kind == "Link":
		page.AddText("link", a.Text)
	case a.Kind != "Widget":
		note := &content.Node{Name: "note", Traits: content.Record}
		reading.AddFact(note, "kind", strings.ToLower(a.Kind), 0)
		note.AddText("text", a.Text)
		// A mark on words is known by its line, in whole centimetres from the page's foot.
		if slices.Contains([]string{"Highlight", "Underline", "StrikeOut", "Squiggly"}, a.Kind) {
			reading.AddFact(note, "height", fmt.Sprint(math.Round((a.Box[1]+a.Box[3])/2*2.54/72)), 0)
		}
		page.Add(note)
	}
}

func (r *reader) addPicture(page *content.Node, each pdffile.Picture) error {
	if len(each.Stored) == 0 {
		return nil
	}
	id := &each.Stored[0]
	if r.pictures[id] == "" {
		decoded, err := each.Decode()
		if err != nil {
			return err
		}
		if decoded != nil {
			if r.pixels += decoded.Bounds().Dx() * decoded.Bounds().Dy(); r.pixels > mostPixels {
				return limit.CannotGrade("the PDF's pictures have more than %d pixels", mostPixels)
			}
			r.pictures[id] = picture.Value(decoded, false)
		}
		r.pictures[id] = cmp.Or(r.pictures[id], content.BytesDigest(each.Stored))
	}
	node := &content.Node{Name: "picture", Text: r.pictures[id]}
	if content.IsPicture(node.Text) {
		node.Type = content.Picture
	}
	page.Add(node)
	return nil
}
