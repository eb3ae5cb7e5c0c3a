package ooxml

import (
	"cmp"
	"slices"
	"strings"

	"rea/internal/content"
	"rea/internal/format/drawing"
	"rea/internal/format/prose"
	"rea/internal/format/reading"
	"rea/internal/parse/xmltree"
)

var knownInSlide = reading.Names("cSld clrMapOvr transition timing extLst")

// A deck reads a presentation.
type deck struct {
	*reader
	main *part
	// master holds the drawings of the layouts and masters that some slide shows, each once.
	master *content.Node
	shown  map[*part]bool
}

func (r *reader) pptx() content.Format {
	d := deck{r, r.take("ppt/presentation.xml"), content.NewGroup(content.Drawing, "master"), map[*part]bool{}}
	// The list gives the order of the slides; the names of their parts do not.
	for _, entry := range d.main.Child("sldIdLst").All("sldId") {
		r.File.Root.Add(d.slide(entry, r.take(r.follow(d.main, entry))))
	}
	size := d.main.Child("sldSz")
	prose.Page{Width: emu(size.Get("cx")), Height: emu(size.Get("cy"))}.AddTo(r.File.Root)
	r.File.Root.Add(d.master)
	return "slides"
}

func (d deck) slide(entry *xmltree.Node, source *part) *content.Node {
	slide := &content.Node{Name: "slide", Traits: content.Ordered, Element: entry}
	c := d.canvas(source, d.palette(source))
	if d.detailed() {
		layout := d.shared(source.first("slideLayout"))
		master := d.shared(layout.first("slideMaster"))
		c.palette, c.inherits = d.palette(master), []*part{master, layout}
		c.textStyles, c.defaults = master.Child("txStyles"), d.main.Child("defaultTextStyle")
		if own := source.Child("clrMapOvr", "overrideClrMapping"); own.Exists() {
			c.mapping = own
		}
		d.addLook(slide, c)
		d.addMaster(c)
	}
	c.shapes(slide, source.Child("cSld", "spTree"), page)
	notes := d.take(source.first("notesSlide"))
	for _, box := range notes.Child("cSld", "spTree").All("sp") {
		if placeholderOf(box).Get("type") == "body" {
			b := d.canvas(notes, c.palette).text(box.Child("txBody"), func(int) prose.Look { return nil })
			b.KeepLooks("bold", "italic", "underline", "strike", "color")
			b.AddTo(slide, "notes", box)
		}
	}
	if d.Reads(content.Look) {
		for _, comment := range d.take(source.first("comments")).All("cm") {
			slide.AddIn(content.Look, "comment", strings.TrimSpace(comment.Child("text").WholeText()+comment.Child("txBody").WholeText())).Element = comment
		}
	}
	if isOff(source.Get("show")) {
		slide.AddIn(content.Basic|content.Look, "hidden", prose.Yes)
	}
	d.AddRest(slide, &xmltree.Node{Children: chosen(source.Node)}, knownInSlide)
	return slide
}

func (d deck) addLook(slide *content.Node, c *canvas) {
	l := prose.Look{}
	for _, p := range append(slices.Clone(c.inherits), c.part) {
		background := p.Child("cSld", "bg")
		if fill, ok := c.fill(background.Child("bgPr")); ok {
			l["background"] = cmp.Or(d.pixels(p, background.Find("blip")), fill)
		} else if background.Child("bgRef").Exists() {
			l["background"] = c.styledFill(background.Child("bgRef"))
		}
	}
	if l["background"] == "ffffff" {
		l["background"] = ""
	}
	for _, transition := range (&xmltree.Node{Children: chosen(c.part.Node)}).All("transition") {
		if effect := transition.First(); effect.Local() != "sndAc" {
			l["transition"] = cmp.Or(effect.Get("prst"), effect.Local())
		}
		if delay := transition.Get("advTm"); delay != "" {
			l["advance-after"] = content.SpellFloat(content.Figure(delay)/1000) + "s"
		}
	}
	var effects []string
	c.part.Child("timing").Each(func(e *xmltree.Node) {
		if class := e.Get("presetClass"); class != "" && class != "mediacall" {
			effects = append(effects, class+" "+e.Get("presetID"))
		}
	})
	l["animations"] = strings.Join(effects, ", ")
	prose.AddFormat(slide, l)
	slide.AddIn(content.Names, "slide-name", c.part.Child("cSld").Get("name")).Traits |= content.Chosen
	slide.AddIn(content.Names, "layout-name", c.inherits[1].Child("cSld").Get("name")).Traits |= content.Chosen
}

var masterFields = map[string]string{"sldNum": "page-number", "dt": "date-time", "ftr": "footer"}

// addMaster adds what a slide shows of its layout and its master, beside their placeholders.
func (d deck) addMaster(slide *canvas) {
	hidden := isOff(slide.part.Get("showMasterSp"))
	for _, p := range slices.Backward(slide.inherits) {
		if !hidden && !d.shown[p] && d.Reads(content.Drawing) {
			d.shown[p] = true
			c, holder := d.canvas(p, slide.palette), &content.Node{}
			c.defaults = slide.defaults
			own := slices.DeleteFunc(chosen(p.Child("cSld", "spTree")), func(shape *xmltree.Node) bool { return role(shape) != "" })
			c.shapes(holder, &xmltree.Node{Children: own}, page)
			drawing.AddOnce(d.master, holder.Children)
			for _, shape := range p.Child("cSld", "spTree").All("sp") {
				if name := masterFields[role(shape)]; name != "" && d.Reads(content.Names) {
					drawing.AddMasterField(d.master, name, c.text(shape.Child("txBody"), c.levels([]*xmltree.Node{shape})))
				}
			}
		}
		hidden = hidden || isOff(p.Get("showMasterSp"))
	}
}
