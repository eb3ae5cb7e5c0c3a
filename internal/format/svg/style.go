package svg

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/image/colornames"

	"rea/internal/content"
	"rea/internal/parse/xmltree"
)

// A style holds the declared value of each property.
type style map[string]string

var (
	paintProperties = strings.Fields(`fill fill-opacity stroke stroke-width stroke-opacity stroke-dasharray stroke-linecap stroke-linejoin
		marker-start marker-mid marker-end visibility`)
	textProperties = strings.Fields("font-family font-size font-weight font-style text-anchor text-decoration letter-spacing")
	// ownProperties apply to an element as a whole, and are not inherited.
	ownProperties = strings.Fields("opacity display filter clip-path mask mix-blend-mode stop-color stop-opacity")

	// initial holds the values that are as good as none.
	initial = map[string]string{
		"fill-opacity": "1", "stroke-opacity": "1", "opacity": "1", "stroke-linecap": "butt", "stroke-linejoin": "miter", "visibility": "visible",
		"display": "inline", "font-weight": "400", "text-anchor": "start", "letter-spacing": "0",
	}
)

// styleOf applies, over what an element inherits, its attributes, the style sheets' rules and its own style.
func (r *reader) styleOf(element *xmltree.Node, outer setting) style {
	s := style{}
	maps.Copy(s, outer.style)
	for _, name := range ownProperties {
		delete(s, name)
	}
	declare := func(name, value string) {
		if value = strings.TrimSpace(strings.TrimSuffix(strings.TrimSpace(value), "!important")); value != "inherit" {
			s[strings.TrimSpace(name)] = value
		}
	}
	declareAll := func(declarations string) {
		for each := range strings.SplitSeq(declarations, ";") {
			if name, value, ok := strings.Cut(each, ":"); ok {
				declare(name, value)
			}
		}
	}
	for _, a := range element.Attrs {
		if a.Name == "color" || slices.Contains(paintProperties, a.Name) || slices.Contains(textProperties, a.Name) || slices.Contains(ownProperties, a.Name) {
			declare(a.Name, a.Value)
		}
	}
	for _, each := range r.rules {
		if each.matches(element, outer.above) {
			declareAll(each.declarations)
		}
	}
	declareAll(element.Attr("style"))
	return s
}

func (r *reader) addStyle(node *content.Node, names []string, s style, m matrix) {
	for _, name := range names {
		addProperty(node, name, r.effective(s, name, m))
	}
}

func addProperty(node *content.Node, name, value string) {
	if value == "" {
		return
	}
	field := &content.Node{Name: name, Text: value}
	if name == "fill" || name == "stroke" {
		field.Type = content.Colour
	} else {
		field.Type, field.Traits = content.Loose, content.Chosen // A new shape gets these from the last one that was drawn.
	}
	node.Add(field)
}

// effective spells what a property does, or gives "" if it does nothing.
func (r *reader) effective(s style, name string, m matrix) string {
	value := s[name]
	if paint, _, ofPaint := strings.Cut(name, "-"); ofPaint && (paint == "fill" || paint == "stroke") && r.effective(s, paint, m) == "" {
		return ""
	}
	switch name {
	case "fill":
		value = r.paint(cmp.Or(value, "black"), s)
	case "stroke":
		value = r.paint(value, s)
	case "stroke-width":
		value = rounded(length(cmp.Or(value, "1")) * m.scale())
	case "font-size":
		value = rounded(cmp.Or(length(value), 16) * m.scale())
	case "letter-spacing":
		value = rounded(length(value) * m.scale())
	case "opacity", "fill-opacity", "stroke-opacity":
		value = rounded(fraction(value, 1))
	case "font-weight":
		value = cmp.Or(map[string]string{"700": "bold"}[value], value)
	case "font-family":
		value, _, _ = strings.Cut(strings.ToLower(value), ",")
		value = strings.Trim(value, `'" `)
	case "stroke-dasharray":
		if slices.ContainsFunc(numbers(value), func(dash float64) bool { return dash > 0 }) {
			return "dashed"
		}
		return ""
	default:
		if target := r.referred(value); target != nil {
			value = describe(target)
		}
	}
	if value == "none" && name != "display" || value == "normal" || value == initial[name] {
		return ""
	}
	return value
}

// rounded keeps two significant digits of a small number, and the whole of a larger one.
func rounded(value float64) string {
	if math.Abs(value) >= 10 {
		return content.SpellFloat(math.Round(value*2) / 2)
	}
	return strconv.FormatFloat(value, 'g', 2, 64)
}

func fraction(text string, otherwise float64) float64 {
	values := numbers(text)
	if len(values) == 0 {
		return otherwise
	}
	if strings.HasSuffix(text, "%") {
		return values[0] / 100
	}
	return values[0]
}

var reference = regexp.MustCompile(`^url\(\s*["']?#([^"')]+)`)

func (r *reader) referred(value string) *xmltree.Node {
	if match := reference.FindStringSubmatch(value); match != nil {
		return r.ids[match[1]]
	}
	return nil
}

// paint spells a colour, or a gradient as its colours.
func (r *reader) paint(value string, s style) string {
	server := r.referred(value)
	if server == nil {
		return colour(value, s)
	}
	// A gradient may take its stops from another.
	holder := server
	for hops := 0; hops < 8 && holder != nil && holder.All("stop") == nil; hops++ {
		holder = r.ids[strings.TrimPrefix(holder.Get("href"), "#")]
	}
	if holder == nil || !r.Spend(len(holder.Children)) {
		return describe(server)
	}
	spelled := []byte(server.Local())
	for _, stop := range holder.All("stop") {
		own := r.styleOf(stop, setting{})
		spelled = fmt.Appendf(spelled, ", %s at %s", colour(cmp.Or(own["stop-color"], "black"), own), rounded(fraction(stop.Attr("offset"), 0)))
		if opacity := fraction(own["stop-opacity"], 1); opacity != 1 {
			spelled = append(spelled, " opacity "+rounded(opacity)...)
		}
	}
	return string(spelled)
}

func colour(value string, s style) string {
	if value = strings.ToLower(value); value == "currentcolor" {
		value = strings.ToLower(cmp.Or(s["color"], "black"))
	}
	if named, ok := colornames.Map[value]; ok {
		return fmt.Sprintf("%02x%02x%02x", named.R, named.G, named.B)
	}
	if levels := numbers(value); strings.HasPrefix(value, "rgb") && len(levels) >= 3 {
		scale := 1.0
		if strings.Contains(value, "%") {
			scale = 2.55
		}
		level := func(i int) uint8 { return uint8(min(max(math.Round(levels[i]*scale), 0), 255)) }
		return fmt.Sprintf("%02x%02x%02x", level(0), level(1), level(2))
	}
	digits := strings.TrimPrefix(value, "#")
	if len(value) == len("#abc") && value[0] == '#' {
		return string([]byte{digits[0], digits[0], digits[1], digits[1], digits[2], digits[2]})
	}
	return digits
}

// describe spells a filter, a marker or a clip by the elements that it is made of. Its measures follow the shape, and are left out.
func describe(definition *xmltree.Node) string {
	const most = 8
	names := []string{definition.Local()}
	for _, child := range definition.Children[:min(len(definition.Children), 2*most)] {
		if child.Name != "" {
			names = append(names, child.Local())
		}
	}
	return strings.Join(names, " ")
}
