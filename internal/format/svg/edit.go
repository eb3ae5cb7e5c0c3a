package svg

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"rea/internal/content"
	"rea/internal/format/markup"
	"rea/internal/parse/xmltree"
)

var dialect = markup.Dialect{
	Characters: func(*xmltree.Node) string { return "" },
	RunBreak:   func(markup.Spot, []*xmltree.Node) (string, string) { return "<tspan>", "</tspan>" },
}

// apply leaves whole shapes to the editor of XML, and words a change to a field as one to an attribute.
func apply(f *content.File, ops []content.Op) ([]byte, error) {
	editor := markup.NewEditor(f, &dialect)
	var whole []content.Op
	// added holds what is appended to each element's attribute, since the last declaration wins.
	styles, transforms := map[*xmltree.Node]string{}, map[*xmltree.Node]string{}
	for _, op := range ops {
		if op.Subject().Last().Element != nil {
			whole = append(whole, op)
			continue
		}
		if op = op.AsSet(len(op.Subject())); op.Verb != content.Set || len(op.At) < 3 {
			return nil, content.ErrUnsupported
		}
		shape, field := op.At.Parent().Last(), op.At.Last()
		switch {
		case field.Name == "words":
			text := &content.Node{Name: shape.Name, Text: shape.Element.WholeText(), Element: shape.Element}
			whole = append(whole, content.Op{Verb: content.Set, At: op.At[:len(op.At)-2].To(text), Text: op.Text})
		case field.Is(content.Position):
			transforms[shape.Element] += moveTo(field, op.Text, f.Kept.(map[*xmltree.Node]matrix)[shape.Element])
		case field.Type == content.Colour:
			styles[shape.Element] += ";" + field.Name + ":" + strings.Replace("#"+cmp.Or(op.Text, "none"), "#none", "none", 1)
		case slices.Contains(slices.Concat(paintProperties, textProperties, ownProperties), field.Name):
			styles[shape.Element] += ";" + field.Name + ":" + cmp.Or(op.Text, initial[field.Name], "normal")
		default:
			return nil, content.ErrUnsupported
		}
	}
	for element, declarations := range styles {
		editor.SetAttr(element, "style", strings.TrimPrefix(element.Attr("style")+declarations, ";"))
	}
	for element, moves := range transforms {
		editor.SetAttr(element, "transform", moves+element.Attr("transform"))
	}
	return editor.Apply(whole)
}

// moveTo spells the translation that takes a shape to another x or y, in the units of its parent.
func moveTo(field *content.Node, place string, placing matrix) string {
	from, _ := content.Centimetres(field.Text)
	to, _ := content.Centimetres(place)
	distance := (to - from) * pixelsPerCM / cmp.Or(placing.scale(), 1)
	if field.Name == "x" {
		return fmt.Sprintf("translate(%g,0) ", distance)
	}
	return fmt.Sprintf("translate(0,%g) ", distance)
}
