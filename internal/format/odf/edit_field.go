package odf

import (
	"strings"

	"rea/internal/content"
	"rea/internal/format/markup"
)

var numberStores = map[string]string{"frozen-rows": "VerticalSplitPosition", "frozen-columns": "HorizontalSplitPosition"}

// store returns the value that gives a field a new text, or "" if the field is not kept there.
func store(s markup.Store, field *content.Node, text string) string {
	switch field.Type {
	case content.Colour:
		return s.Colour(field, text)
	case content.Length:
		if wanted, ok := s.Length(cm(s.Value), field, text); ok {
			return content.LengthValue(wanted)
		}
	case content.Number:
		if name := numberStores[field.Name]; name != "" && s.Attribute == "" && s.Element.Get("name") == name {
			return text
		}
	default:
		if strings.HasSuffix(s.Attribute, "address") && strings.Join(ranges(s.Value), ",") == field.Text {
			sheet := strings.TrimSuffix(text, "!"+cellsOf(text)) + "."
			return sheet + strings.Replace(cellsOf(text), ":", ":"+sheet, 1)
		} else if s.Value == field.Text {
			return text
		}
	}
	return ""
}

// byStyle makes named styles of the automatic ones that hold direct formatting of words, cells and shapes.
func byStyle(f *content.File) ([]byte, error) {
	from, to := f.Parts["content.xml"], f.Parts["styles.xml"]
	if from == nil || to == nil || !to.Root.Child("styles").Exists() {
		return nil, content.ErrUnsupported
	}
	x := markup.NewEditor(f, &dialect)
	var moved strings.Builder
	for _, style := range automaticStyles(from.Root) {
		if family := style.Attr("style:family"); family == "text" || family == "table-cell" && style.Get("data-style-name") == "" {
			moved.Write(from.Text[style.Start:style.End])
			x.Add(markup.Spot{Entry: "content.xml"}, markup.Splice{From: style.Start, To: style.End})
		}
	}
	if moved.Len() == 0 {
		return nil, content.ErrUnsupported
	}
	x.Add(markup.Spot{Entry: "styles.xml"}, markup.AppendTo(to.Text, to.Root.Child("styles"), moved.String()))
	return x.Apply(nil)
}
