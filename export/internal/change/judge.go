package change

import (
	"slices"
	"strings"

	"rea/internal/content"
)

// A Standing is how likely an edit is to be what the task asks for, the likeliest first.
type Standing int

// The standings.
const (
	Asked      Standing = iota // the prompt, or the typing, names it
	Plain                      // nothing speaks for or against it
	Incidental                 // it may well follow from another edit
	Own                        // the application's own bookkeeping
	Noise                      // it differs between two right saves
)

// A Judgement is a standing and its reason.
type Judgement struct {
	Standing Standing
	Why      string
}

// A judge weighs the edits of one file.
type judge struct {
	*reading
	file *File
	// measured holds the paths that were seen to vary, and for each the texts that the replay gave it.
	measured map[string][]string
	idle     map[string]bool
	// retold holds the old texts of edited things, which references to them repeat.
	retold []string
	// displaced holds every text that an edit took from its place.
	displaced map[string]bool
}

func (j *judge) weighAll() {
	j.displaced = map[string]bool{}
	for _, edit := range j.file.Edits {
		old, _ := edit.Trail.Last().Texts()
		if j.displaced[old] = old != ""; edit.Kind == Edited && Wordy(old) && !strings.HasPrefix(old, content.Reference) {
			j.retold = append(j.retold, old)
		}
	}
	for i := range j.file.Edits {
		j.weigh(&j.file.Edits[i])
	}
}

func (j *judge) weigh(edit *Edit) {
	node := edit.Trail.Last().Node()
	switch {
	case edit.Kind == Moved:
		edit.Judgement = j.move(edit.Trail)
	case edit.Kind == Edited || len(node.Children) == 0:
		edit.Judgement = j.text(edit.Trail)
	default:
		j.record(edit)
	}
}

func (j *judge) move(trail Trail) Judgement {
	if own, ok := j.bookkeeping(trail); ok {
		return own
	}
	asked := j.prompt.Any("move", "order", "reorder", "sort", "swap", "front", "back", "put", "place", "rearrange")
	switch ordered := trail.Last().New.Is(content.Ordered); {
	case ordered && asked:
		return Judgement{Asked, "the prompt asks for a move"}
	case ordered:
		return Judgement{Standing: Plain}
	case asked:
		return Judgement{Incidental, "the order of storage"}
	}
	return Judgement{Own, "the order of storage"}
}

// record weighs an added or removed thing by the best of its fields.
func (j *judge) record(edit *Edit) {
	var visit func(trail Trail)
	visit = func(trail Trail) {
		node := trail.Last().Node()
		if node.Text != "" {
			edit.Fields = append(edit.Fields, Edit{Kind: edit.Kind, Trail: trail, Judgement: j.text(trail)})
		}
		for _, c := range node.Children {
			if edit.Kind == Added {
				visit(trail.To(nil, c))
			} else {
				visit(trail.To(c, nil))
			}
		}
	}
	visit(edit.Trail)
	edit.Judgement = Judgement{Incidental, "it is empty"}
	if len(edit.Fields) > 0 {
		edit.Judgement = slices.MinFunc(edit.Fields, func(a, b Edit) int { return int(a.Standing - b.Standing) }).Judgement
	}
	// A copy of a sibling that holds nothing of its own is a slip of the application's.
	parent, node := edit.Trail[len(edit.Trail)-2], edit.Trail.Last().Node()
	hollow := node.Text == "" && !slices.ContainsFunc(node.Children, func(c *content.Node) bool { return !strings.HasPrefix(c.Name, "@") })
	repeats := node.Key != "" && slices.ContainsFunc(parent.Old.Children, func(c *content.Node) bool { return stepOf(c) == stepOf(node) })
	if edit.Kind == Added && edit.Standing == Plain && hollow && repeats {
		edit.Judgement = Judgement{Incidental, "an empty copy of what was there"}
	}
}

// text weighs a change to one text.
func (j *judge) text(trail Trail) Judgement {
	node := trail.Last().Node()
	old, current := trail.Last().Texts()
	if j.insisted[j.file.Name+":"+trail.Path()] {
		return Judgement{Asked, "a rejected example differs in it"}
	}
	switch {
	case j.file.SpellsDefault(trail):
		return Judgement{Noise, "it only spells out its default"}
	case node.Is(content.Formatting):
		return j.look(node)
	case j.file.written() && j.file.Class == Document:
		return j.written(node, old, current)
	}
	if own, ok := j.bookkeeping(trail); ok {
		return own
	}
	switch {
	case j.prompt.GivesDay(current) && !madeTimes.Any(nameWords(Label(node))...):
		return Judgement{Asked, "the prompt gives this day"}
	case stamped(node) && !j.givesLongNumber(node.Text):
		return Judgement{Noise, "a stamp or an id"}
	case isDay(node.Text) && len(j.prompt) > 0 && !j.prompt.speaksOfDays():
		return Judgement{Noise, "a day that the prompt does not give"}
	case strings.HasPrefix(old, content.Reference) && current != "" && j.follows(old):
		return Judgement{Incidental, "it refers to what was edited"}
	case j.file.Class != Document && location.MatchString(node.Text) && !j.names(trail):
		return Judgement{Own, "the place of a file"}
	case !j.asksForLooks() && slices.ContainsFunc(trail[1:], func(pair Pair) bool { return isStyle(pair.Node()) }):
		return Judgement{Incidental, unaskedLook}
	case j.spells(old, current) && (numeric.MatchString(node.Text) || !measures.MatchString(node.Text)):
		return Judgement{Asked, "the prompt or the typing has its words"}
	case j.varies(trail, old):
		return Judgement{Noise, "it was measured to vary"}
	case j.names(trail):
		return Judgement{Asked, "the prompt names it"}
	}
	return byShape(trail, old, current)
}

func byShape(trail Trail, old, current string) Judgement {
	node := trail.Last().Node()
	words := nameWords(Label(named(trail)))
	counted := numeric.MatchString(node.Text) || content.Serial(node.Text)
	switch {
	case Prose(node) && clock.MatchString(node.Text) && !chosenTimes.Any(words...) && (current == "" || old == "" || sameButDigits(old, current)):
		return Judgement{Noise, "a stamp or an id"}
	case measures.MatchString(node.Text) || counted && sizeNames.Any(words...):
		return Judgement{Incidental, "a size or a position"}
	case counted && counterNames.Any(words...):
		return Judgement{Incidental, "a counter"}
	case node.Is(content.Opaque) || encoded.MatchString(node.Text):
		return Judgement{Incidental, "it cannot be read"}
	}
	return Judgement{Standing: Plain}
}

// written weighs a change to what a person writes: paragraphs, cells, slides and lines.
func (j *judge) written(node *content.Node, old, current string) Judgement {
	switch {
	case j.spells(old, current):
		return Judgement{Asked, "the prompt or the typing has its words"}
	case current == "" && !node.Is(content.Opaque) && j.prompt.Any("delete", "remove", "clear", "drop", "cut", "erase"):
		return Judgement{Asked, "the prompt asks for a removal"}
	case j.file.Format == content.Sheets && j.displaced[current]:
		return Judgement{Asked, "it moved with its row or column"}
	case node.Is(content.Opaque) && !j.prompt.Any("picture", "image", "photo", "logo", "chart", "shape", "arrow", "line", "rectangle"):
		return Judgement{Incidental, "saving may turn one kind of drawing into another"}
	case node.Name == "line" && (sameButDigits(old, current) || old == "" && j.stampsLine(current)):
		return Judgement{Noise, "a stamp or an id"}
	}
	return Judgement{Standing: Plain}
}

// stampsLine reports whether a new line holds a time or a day that nobody typed or asked for.
func (j *judge) stampsLine(line string) bool {
	day := dated.MatchString(line) && len(j.prompt) > 0 && !j.prompt.speaksOfDays()
	return (day || clock.MatchString(line)) && !chosenTimes.Any(Words(line)[:1]...)
}

func sameButDigits(a, b string) bool {
	drop := func(text string) string {
		return strings.Join(slices.DeleteFunc(Words(text), func(w string) bool { return len(w) <= 3 || numeric.MatchString(w) }), " ")
	}
	return clock.MatchString(a) && clock.MatchString(b) && drop(a) == drop(b)
}

// bookkeeping finds a step of the trail that marks it as the application's own, unless the prompt is about that.
func (j *judge) bookkeeping(trail Trail) (Judgement, bool) {
	for _, pair := range trail[1:] {
		word := viewWord(pair.Node(), j.file.Class)
		if word == "" || j.file.written() && j.file.Class == Document {
			continue
		}
		// A prompt that says "tab width" is about that key, and one that says "the window" is not about its size.
		own := telling(nameWords(Label(named(trail))))
		if !j.names(trail) || !j.prompt.hasStem(word) && (len(own) == 1 || j.file.Class == Document) {
			return Judgement{Own, "the application's own " + content.Spell(Label(pair.Node()), "")}, true
		}
	}
	return Judgement{}, false
}

func (j *judge) follows(reference string) bool {
	label := strings.TrimPrefix(reference, content.Reference)
	return slices.ContainsFunc(j.retold, func(old string) bool { return strings.Contains(label, old) || strings.HasPrefix(old, label) })
}

// varies reports whether an idle boot changed a field, or the replay gave it a third value.
// A replay that left it as it was may only have missed a step.
func (j *judge) varies(trail Trail, old string) bool {
	path := trail.Path()
	return !Prose(trail.Last().Node()) && j.idle[path] || slices.ContainsFunc(j.measured[path], func(text string) bool { return text != old })
}
