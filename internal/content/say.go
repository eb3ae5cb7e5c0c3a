package content

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// longestQuote is how many characters of a text are quoted to say which it is.
const longestQuote = 48

func quote(text string) string {
	if clipped := Clip(text, longestQuote); clipped != text {
		text = strings.TrimSpace(clipped) + "…"
	}
	return strconv.Quote(text)
}

// isGrouping reports whether a node is no thing of its own, as a format is not.
func isGrouping(node *Node) bool { return node.Is(Group) && node.Is(Formatting) && node.Name != "page" }

// Name words the thing that a trail leads to: "Orders!A1", "the title of slide 3".
func Name(trail Trail) string {
	for len(trail) > 1 && isGrouping(trail.Last()) {
		trail = trail.Parent()
	}
	if len(trail) < 2 {
		return "the file"
	}
	node, parent := trail.Last(), trail.Parent()
	name := "the " + strings.ReplaceAll(node.Name, "-", " ")
	switch {
	case node.Is(Cell):
		return parent.Last().Key + "!" + node.Name
	case node.Key != "":
		name = node.Name + " " + quote(node.Key)
	case node.Is(InRuns) && node.Name != "title" && parent.Last().Name != "row":
		name += " " + quote(node.Text)
	case parent.Last().Name == "row" && parent.Last().Is(Ordered):
		name = "column " + node.Name
	case node.Is(Ordered) || slices.ContainsFunc(parent.Last().Children, func(c *Node) bool { return c != node && c.Name == node.Name }):
		name = node.Name + " " + strconv.Itoa(trail.Index()+1)
	}
	if holder := Name(parent); holder != "the file" {
		return name + " of " + holder
	}
	return name
}

// predicates words the fields that are not well said as "has the NAME VALUE". A %s stands for the value.
var predicates = map[string]string{
	"bold": "is bold", "italic": "is in italics", "underline": "is underlined", "strike": "is struck through", "hidden": "is hidden",
	"wrap": "wraps its text", "shrink": "shrinks its text", "protected": "is protected", "grouped": "is in a group",
	"font": "is in %s", "size": "is in size %s", "color": "has text in %s", "highlight": "is filled with %s", "fill": "is filled with %s",
	"line": "is outlined in %s", "background": "has a background of %s", "align": "is aligned %s", "vertical-align": "is aligned to the %s",
	"shown-as": "is shown as %s", "line-spacing": "has a line spacing of %s", "marker": "is a list item marked %s", "heading": "is a heading of level %s",
	"x": "is %s from the left", "y": "is %s from the top", "width": "is %s wide", "height": "is %s high", "rotation": "is turned by %s degrees",
	"above": "lies above the %s", "anchor": "is at the paragraph that starts with %q", "cell": "is at %s", "merged": "is merged, %s",
	"orientation": "is in %s", "frozen-rows": "is frozen below row %s", "frozen-columns": "has its first %s columns frozen",
	"hidden-rows": "hides rows %s", "hidden-columns": "hides columns %s", "check-box": "has a check box that is %s",
	"pixels": "shows %s", "kind": "is a %s chart", "formula": "has the formula %s", "name": "is named %q", "style": "has the style %s",
}

// predicate words a field of a thing: "is bold", "is bold in "Monday"".
func predicate(trail Trail) string {
	node, within := trail.Last(), trail.Parent().Last()
	switch within.Name {
	case "column-widths":
		return "has column " + node.Name + " " + node.Text + " wide"
	case "row-heights":
		return "has row " + node.Name + " " + node.Text + " high"
	}
	spans := []Span{{Value: node.Text}}
	if within.Name == "format" && node.Type != Picture {
		spans = Spans(node.Text)
	}
	var said []string
	for _, span := range spans {
		words, known := predicates[node.Name]
		switch plain := strings.ReplaceAll(node.Name, "-", " "); {
		case span.Value == "none" || span.Value == "":
			words = "has no " + plain
		case !known && span.Value == "yes":
			words = "has " + plain
		case !known || node.Name == "wrap" && span.Value != "yes":
			words = "has the " + plain + " " + sayValue(node.Type, span.Value)
		case strings.Contains(words, "%"):
			words = fmt.Sprintf(words, sayValue(node.Type, span.Value))
		}
		if span.Words != "" {
			words += " at " + quote(span.Words)
		}
		said = append(said, words)
	}
	return strings.Join(said, " and ")
}

// SayField words a field of a group such as format, given only their names: "is bold".
func SayField(group, name, value string) string {
	return predicate(Trail{{Name: group}, {Name: name, Text: value}})
}

func sayValue(t Type, value string) string {
	switch {
	case IsPicture(value):
		size, _, _ := strings.Cut(strings.TrimPrefix(value, "pixels:"), ":")
		return "a picture of " + size + " pixels"
	case t == Colour:
		return colour.ReplaceAllStringFunc(value, func(digits string) string { return "#" + strings.ToUpper(digits) })
	}
	return Clip(strings.TrimPrefix(value, Reference), 2*longestQuote)
}

// isField reports whether a trail leads to what is said of a thing, and not to a thing.
func isField(trail Trail) bool {
	node := trail.Last()
	_, known := predicates[node.Name]
	return len(trail) > 1 && len(node.Children) == 0 && !node.Is(Cell|Ordered) && (known || node.Is(Formatting) || trail.Parent().Last().Name == "series")
}

// claim splits a statement into the thing that it is about and what it says.
func claim(trail Trail) (subject Trail, said string) {
	switch node := trail.Last(); {
	case isGrouping(node):
		var all []string
		for _, field := range node.Children {
			_, said := claim(trail.To(field))
			all = append(all, said)
		}
		subject, said = trail.Parent(), strings.Join(all, ", ")
	case isField(trail):
		subject, said = trail.Parent(), predicate(trail)
	default:
		subject, said = trail, "is "+Describe(node)
	}
	for len(subject) > 1 && isGrouping(subject.Last()) {
		subject = subject.Parent()
	}
	return subject, said
}

// Say states what a trail leads to: "Orders!A1 is bold", "the title of slide 3 is "Harvest"".
func Say(trail Trail) string {
	subject, said := claim(trail)
	return Name(subject) + " " + said
}

// SayAll states many things. Cells of which the same is said are named as ranges: "Orders!A1:E1 is bold".
func SayAll(trails []Trail) []string {
	type statement struct {
		sheet *Node
		said  string
	}
	var statements []statement
	cells := map[statement][]Area{}
	for _, trail := range trails {
		subject, said := claim(trail)
		column, row, _ := Address(subject.Last().Name)
		if !subject.Last().Is(Cell) {
			statements = append(statements, statement{said: Name(subject) + " " + said})
			continue
		}
		s := statement{subject.Parent().Last(), said}
		if cells[s] == nil {
			statements = append(statements, s)
		}
		cells[s] = append(cells[s], Area{column, row, column, row})
	}
	all := make([]string, len(statements))
	for i, s := range statements {
		if all[i] = s.said; s.sheet != nil {
			slices.SortFunc(cells[s], func(a, b Area) int { return cmp.Or(a.Row-b.Row, a.Column-b.Column) })
			all[i] = s.sheet.Key + "!" + strings.Join(SpellAreas(cells[s]), ", ") + " " + s.said
		}
	}
	return all
}

// Describe words what a thing is: "a column chart of Weeks!B2:B9", or its text in quotes.
func Describe(node *Node) string {
	field := func(name string) string { return cmp.Or(node.Child(name), &Node{}).Text }
	switch {
	case node.Child("series") != nil && field("kind") != "":
		var values []string
		for _, series := range node.Children {
			if data := series.Child("values"); data != nil {
				values = append(values, data.Text)
			}
		}
		return "a " + field("kind") + " chart of " + Clip(strings.Join(values, " and "), 2*longestQuote)
	case node.Name == "pivot" && node.Is(Formatting):
		return "a pivot table of " + field("source") + ": " + field("values") + " by " + strings.Trim(field("rows")+", "+field("columns"), ", ")
	case field("test") != "" && node.Is(Formatting):
		return "a " + node.Name + " on " + field("range") + ": " + field("test")
	case IsPicture(field("pixels")):
		return sayValue(Picture, field("pixels"))
	case IsPicture(node.Text):
		return sayValue(Picture, node.Text)
	case node.Name == "shape" && field("geometry") != "":
		return "a shape (" + field("geometry") + ")"
	case node.Is(Computed) && field("formula") != "":
		return field("formula")
	case node.Type == Number || node.Type == Date || node.Type == Boolean || node.Is(Opaque):
		return node.Text
	}
	return quote(node.Value())
}

// Say words a difference by what the earlier tree had, and what the later has.
func (d Difference) Say() string {
	within := Trail(d.Within)
	switch {
	case d.Old == nil && d.New == nil:
		return "the order within " + Name(within) + " has changed"
	case d.Old == nil && (isGrouping(d.New) || isField(within.To(d.New)) || d.New.Is(Cell)):
		subject, said := claim(within.To(d.New))
		return Name(subject) + " " + withAdverb("now", said)
	case d.Old == nil:
		return Name(within) + " has a new " + d.New.Name + ", " + Describe(d.New)
	case d.New == nil && (isGrouping(d.Old) || isField(within.To(d.Old))):
		subject, said := claim(within.To(d.Old))
		return Name(subject) + " " + withAdverb("no longer", said)
	case d.New == nil:
		return Name(within.To(d.Old)) + " is gone"
	case d.Old.Text == d.New.Text:
		return Name(within.To(d.Old)) + " is of the type " + d.New.Type.String() + ", not " + d.Old.Type.String()
	}
	subject, _ := claim(within.To(d.Old))
	_, said := claim(within.To(d.New))
	switch {
	case !isField(within.To(d.Old)):
	case d.Old.Type == Picture:
		return Name(subject) + " shows something else"
	case strings.Contains(d.Old.Text+d.New.Text, ": "):
		return Name(subject) + " " + withAdverb("now", said)
	default:
		return Name(subject) + " " + said + ", not " + sayValue(d.Old.Type, d.Old.Text)
	}
	return Name(subject) + " " + said + ", not " + Describe(d.Old)
}

func withAdverb(adverb, said string) string {
	if rest, ok := strings.CutPrefix(said, "is "); ok {
		return "is " + adverb + " " + rest
	}
	return adverb + " " + said
}
