package odf

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"rea/internal/content"
	"rea/internal/format/drawing"
	"rea/internal/format/prose"
	"rea/internal/format/reading"
	"rea/internal/parse/xmltree"
)

func (o *reader) deck(root *content.Node, element *xmltree.Node) {
	masters, shown := map[string]*xmltree.Node{}, content.NewGroup(content.Drawing, "master")
	for _, master := range o.masters.All("master-page") {
		masters[master.Get("name")] = master
	}
	done := map[*xmltree.Node]bool{xmltree.Nothing: true}
	for _, page := range element.All("page") {
		master := cmp.Or(masters[page.Get("master-page-name")], xmltree.Nothing)
		root.Add(o.slide(page, master))
		if !done[master] && o.detailed() {
			done[master] = true
			paper := o.page(master)
			prose.Page{Width: paper.Width, Height: paper.Height}.AddTo(root)
			b := o.block()
			for _, c := range master.Children {
				if class := c.Attr("presentation:class"); isDrawing(c) && class == "" {
					o.drawing(b, c, "box")
				} else if fieldOfClass[class] != "" || class == "footer" {
					drawing.AddMasterField(shown, class, o.paragraphs(o.block(), c.Child("text-box"), func(in list) prose.Look { return o.drawnText(c, in) }, list{}))
				}
			}
			drawing.AddOnce(shown, b.Anchored)
		}
	}
	root.Add(shown)
}

var (
	fieldOfClass = map[string]string{"page-number": "page number", "date-time": "date"}
	knownInSlide = reading.Names("forms par seq animations title desc layer-set")
)

func (o *reader) slide(page, master *xmltree.Node) *content.Node {
	slide, b := &content.Node{Name: "slide", Traits: content.Ordered, Element: page}, o.block()
	o.stack = &drawing.Stack{}
	for _, c := range page.Children {
		switch class := c.Attr("presentation:class"); {
		case c.Local() == "notes":
			o.notes(b, c)
		case c.Local() == "annotation":
			o.comment(b, c)
		case class == "title":
			o.drawing(b, c, "title")
		case fieldOfClass[class] != "":
			slide.AddIn(content.Look, "field", fieldOfClass[class])
		case isDrawing(c):
			o.drawing(b, c, "box")
		default:
			o.AddRest(slide, &xmltree.Node{Children: []*xmltree.Node{c}}, knownInSlide)
		}
	}
	slide.Add(b.Anchored...)
	if o.detailed() {
		o.addSlideLook(slide, master)
	}
	return slide
}

func (o *reader) notes(b *prose.Block, page *xmltree.Node) {
	for _, frame := range page.All("frame") {
		if frame.Get("class") == "notes" {
			inner := o.paragraphs(o.block(), frame.Child("text-box"), nil, list{})
			inner.KeepLooks("bold", "italic", "underline", "strike", "color")
			b.Anchor(inner, "notes", frame)
		}
	}
}

func (o *reader) addSlideLook(slide *content.Node, master *xmltree.Node) {
	own := o.chain("drawing-page", slide.Element.Attr("draw:style-name"))
	l, get := prose.Look{}, func(attribute string) string { return own.get("drawing-page", attribute) }
	if style := slices.Concat(own, o.chain("drawing-page", master.Attr("draw:style-name"))); style.get("drawing-page", "fill") != "" {
		l["background"] = strings.TrimPrefix(o.fill(style, "drawing-page"), "ffffff")
	}
	l["transition"] = xmltree.Collapse(get("type") + " " + get("subtype"))
	if get("transition-type") == "automatic" {
		l["advance-after"] = content.SpellFloat(seconds(get("duration"))) + "s"
	}
	var effects []string
	slide.Element.Child("par").Each(func(e *xmltree.Node) {
		if preset := e.Get("preset-id"); preset != "" {
			effects = append(effects, strings.TrimPrefix(preset, "ooo-"))
		}
	})
	l["animations"] = strings.Join(effects, ", ")
	l.Flag("master-hidden", get("background-objects-visible") == "false")
	prose.AddFormat(slide, l)
	for _, class := range []string{"page-number", "date-time"} {
		if get("display-"+class) == "true" {
			slide.AddIn(content.Look, "field", fieldOfClass[class])
		}
	}
	for _, footer := range o.document.Child("body", "presentation").All("footer-decl") {
		if get("display-footer") == "true" && footer.Get("name") == slide.Element.Get("use-footer-name") {
			slide.AddIn(content.Look, "footer", footer.WholeText())
		}
	}
	if get("visibility") == "hidden" {
		slide.AddIn(content.Basic|content.Look, "hidden", prose.Yes)
	}
	if name := slide.Element.Attr("draw:name"); !strings.HasPrefix(name, "page") { // The others are numbered anew at each save.
		slide.AddIn(content.Names, "slide-name", name).Traits |= content.Chosen
	}
	slide.AddIn(content.Names, "layout-name", cmp.Or(master.Get("display-name"), master.Get("name"))).Traits |= content.Chosen
}

var duration = regexp.MustCompile(`^P(?:(\d+)D)?T?(?:(\d+)H)?(?:(\d+)M)?(?:([\d.]+)S)?$`)

// seconds reads a duration such as PT14H30M00S.
func seconds(stored string) (total float64) {
	for i, part := range duration.FindStringSubmatch(stored) {
		total += content.Figure(part) * []float64{0, 86400, 3600, 60, 1}[i]
	}
	return total
}
