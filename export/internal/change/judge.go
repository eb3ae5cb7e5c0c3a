package change

import (
	"cmp"
	"slices"
	"strings"

	"rea/internal/content"
)

// A Standing is how likely an edit is to be what the task asks for, the likeliest first.
type Standing int

// The standings.
const (
	Asked      Standing = iota // the prompt gives its value or names its field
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

var (
	spelled  = Judgement{Asked, "the prompt or the typing has its words"}
	isStamp  = Judgement{Noise, "a stamp or an id"}
	varied   = Judgement{Noise, "it was measured to vary"}
	otherDay = Judgement{Noise, "a day that the prompt does not give"}
)

// A judge weighs the edits of one file.
type judge struct {
	*Analysis
	measurements
	file *File
	// renamed holds the old texts of edited things. A reference that repeats one changes along with it.
	renamed []string
	// unsettled holds each thing within which something was added, removed or retyped.
	unsettled map[Pair]bool
	// taken holds the things that were removed, by each of their places and sizes.
	taken map[takenField][]*content.Node
	// generated is set for a new drawing that the application drew, such as a plot. Where its shapes lie is its content.
	generated bool
}

func (a *Analysis) judge(file *File) *judge {
	return &judge{Analysis: a, measurements: a.measure(file), file: file, generated: isGenerated(file)}
}

func (j *judge) weighAll() {
	for _, edit := range j.file.Edits {
		if node := edit.Trail.Last().Old; edit.Kind == Edited && !j.file.Written() && !node.Is(content.Refers) && Wordy(node.Text) {
			j.renamed = append(j.renamed, node.Text)
		}
	}
	for i := range j.file.Edits {
		j.weigh(&j.file.Edits[i])
	}
	j.freeBlanks()
	if j.file.Is(content.Store) {
		j.freePointers()
	}
}

func (j *judge) weigh(edit *Edit) {
	node := edit.Trail.Last().Node()
	switch {
	case edit.Kind == Moved:
		edit.Judgement = j.move(edit.Trail)
	case edit.Kind == Edited || len(node.Children) == 0:
		edit.Judgement = j.text(edit.Trail, len(edit.Trail)-1)
	default:
		j.record(edit)
	}
	if len(j.unasked) > 0 && edit.Kind != Moved && !j.Insists(j.file.Name, edit.Trail) {
		if why, ok := j.unasked[outcomeOf(edit.Trail)]; ok {
			edit.Judgement = Judgement{Noise, why}
		}
	}
}

func (j *judge) move(trail Trail) Judgement {
	if own, ok := j.bookkeeping(trail); ok {
		return own
	}
	if trail.Last().New.Is(content.Ordered) {
		return Judgement{Standing: Plain}
	}
	return Judgement{Incidental, "the order of storage"}
}

// record weighs an added or removed thing by the likeliest of its fields.
func (j *judge) record(edit *Edit) {
	var visit func(trail Trail)
	visit = func(trail Trail) {
		node := trail.Last().Node()
		if node.Text != "" {
			edit.Fields = append(edit.Fields, Edit{Kind: edit.Kind, Trail: trail, Judgement: j.text(trail, len(edit.Trail)-1)})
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
	if edit.Kind == Added && len(j.file.Edits) <= manyEdits {
		j.freeLooks(edit)
	}
	parent, node := edit.Trail[len(edit.Trail)-2], edit.Trail.Last().Node()
	edit.Judgement = Judgement{Incidental, "it is empty"}
	if len(edit.Fields) > 0 {
		edit.Judgement = slices.MinFunc(edit.Fields, func(a, b Edit) int { return cmp.Compare(a.Standing, b.Standing) }).Judgement
	}
	if j.file.Written() && !node.Is(content.Derived) && facetOf(edit.Trail)&(content.Names|content.View|content.Rest) == 0 {
		if edit.Standing > Plain && !Prose(node) && (j.file.Old != nil || !node.Is(content.Formatting)) {
			edit.Judgement = Judgement{Standing: Plain} // An empty slide is still something that a person added.
		}
		return
	}
	// Some applications add an empty twin of a thing at each save, such as a second layer named "Background".
	hollow := node.Text == "" && !slices.ContainsFunc(node.Children, func(c *content.Node) bool { return !c.Is(content.Attribute) })
	if edit.Kind == Added && edit.Standing == Plain && hollow && node.Key != "" &&
		slices.ContainsFunc(parent.Old.Children, func(c *content.Node) bool { return stepOf(c) == stepOf(node) }) {
		edit.Judgement = Judgement{Own, "an empty copy of what was there"}
	}
}

// text weighs a change to one text. The steps of its trail from the index whole on came or went together.
func (j *judge) text(trail Trail, whole int) Judgement {
	node := trail.Last().Node()
	switch {
	case j.Insists(j.file.Name, trail):
		return Judgement{Asked, "a rejected example differs in it"}
	case j.file.SpellsDefault(trail):
		return Judgement{Noise, "it only spells out its default"}
	case trail.has(content.Derived):
		return Judgement{Noise, "it follows from other things"}
	case trail[whole].Old == nil && trail[whole+1:].has(content.Chosen|content.Naming):
		if j.Prompt.Gives(node) {
			return spelled
		}
		if j.wasRegrouped(trail, whole) {
			return regrouped
		}
		if j.generated {
			return Judgement{Standing: Plain}
		}
		return chosen
	case trail.has(content.Formatting):
		return j.look(trail)
	case j.file.Written():
		return j.written(trail)
	}
	return j.field(trail)
}

// field weighs a change to a text in a file that holds the application's own notes as well.
func (j *judge) field(trail Trail) Judgement {
	node := trail.Last().Node()
	old, current := trail.Last().Texts()
	if own, ok := j.bookkeeping(trail); ok {
		return own
	}
	_, isDay := dayOf(node.Text)
	date, isPartOfDate := dateAround(trail)
	switch {
	case j.Prompt.GivesDay(current) || isPartOfDate && j.Prompt.GivesDay(date):
		return Judgement{Asked, "the prompt gives this day"}
	case isPartOfDate && old == "" && j.Prompt.Text != "" && !chosenValues.Any(namingWords(trail)...):
		return otherDay
	case stamped(node) && (!seconds.MatchString(node.Text) || !j.spells("", node.Text)): // A phone number looks like a count of seconds.
		return isStamp
	case isDay && old == "" && j.Prompt.Text != "" && !j.spells(old, current) && !chosenValues.Any(namingWords(trail)...):
		return otherDay
	case trail.Last().Old != nil && trail.Last().Old.Is(content.Refers) && current != "" && j.follows(old):
		return Judgement{Incidental, "it refers to what was edited"}
	case j.file.Class != Document && location.MatchString(node.Text) && !j.Prompt.names(trail) && !j.Prompt.Gives(node):
		return Judgement{Own, "the place of a file"}
	case slices.ContainsFunc(trail[1:], func(pair Pair) bool { return isStyle(pair.Node()) }) && !j.Prompt.Gives(node) && !j.Prompt.names(trail):
		return Judgement{Incidental, "a style or a size, which may follow from the edit"}
	case j.spells(old, current) && (numeric.MatchString(node.Text) || !measures.MatchString(node.Text)):
		return spelled
	case j.varies(trail):
		return varied
	case j.Prompt.names(trail):
		return Judgement{Asked, namedByPrompt}
	}
	return byShape(trail, old, current)
}

const namedByPrompt = "the prompt names it"

// spells reports whether the prompt or the typing has the words of an edit.
func (a *Analysis) spells(old, current string) bool {
	return a.Prompt.spells(old, current) || len(a.Typed) > 0 && a.Typed.spells(old, current)
}

func byShape(trail Trail, old, current string) Judgement {
	node := trail.Last().Node()
	words := namingWords(trail)
	counted := numeric.MatchString(node.Text) || content.Serial(node.Text)
	switch {
	case Prose(node) && clock.MatchString(node.Text) && !chosenValues.Any(words...) && (current == "" || old == "" || sameButDigits(old, current)):
		return isStamp
	case measures.MatchString(node.Text) || counted && sizeNames.Any(words...):
		return Judgement{Incidental, "a size or a position"}
	case counted && counterNames.Any(words...):
		return Judgement{Own, "a counter"}
	case node.Is(content.Opaque) || encoded.MatchString(node.Text):
		return Judgement{Own, Unreadable}
	}
	return Judgement{Standing: Plain}
}

// Unreadable is the reason for an edit to bytes that stand within a readable file.
const Unreadable = "it cannot be read"

// written weighs a change to what a person writes: paragraphs, cells, slides and lines.
func (j *judge) written(trail Trail) Judgement {
	node := trail.Last().Node()
	old, current := trail.Last().Texts()
	switch {
	case len(j.file.Edits) > manyEdits:
	case node.Type == content.Length:
		if j.Prompt.Gives(node) {
			return spelled
		}
	case j.spells(old, current):
		return spelled
	case Prose(node) && !j.file.Is(content.Rich) && (sameButDigits(old, current) || old == "" && j.stampsLine(current)):
		return isStamp
	}
	return Judgement{Standing: Plain}
}

// manyEdits is how many edits of a written document are all taken for the task, without a look at each.
const manyEdits = 20_000

// stampsLine reports whether a new line holds a time or a year that nobody typed or asked for.
func (j *judge) stampsLine(line string) bool {
	givenNumber := func(word string) bool { return numeric.MatchString(word) && (j.Prompt.Said[word] || j.Typed[word]) }
	dated := year.MatchString(line) && j.Prompt.Text != "" && !slices.ContainsFunc(Words(line), givenNumber)
	return (dated || clock.MatchString(line)) && !chosenValues.Any(Words(line)[:1]...)
}

func sameButDigits(a, b string) bool {
	drop := func(text string) string {
		return strings.Join(slices.DeleteFunc(Words(text), func(w string) bool { return len(w) <= 3 || numeric.MatchString(w) }), " ")
	}
	return clock.MatchString(a) && clock.MatchString(b) && drop(a) == drop(b)
}

// bookkeeping finds a step of the trail that marks it as the application's own, unless the prompt is about that.
func (j *judge) bookkeeping(trail Trail) (Judgement, bool) {
	if j.file.Written() {
		return Judgement{}, false
	}
	for _, pair := range trail[1:] {
		word := viewWord(pair.Node(), j.file.Class)
		if word == "" {
			continue
		}
		// "The tab width" and "the theme to dark" are about those keys, while "the window" is not about its size.
		_, value := trail.Last().Texts()
		isSwitch := pair != trail.Last() && flags[strings.ToLower(value)] // such as ui/toolbar
		about := j.Prompt.words.HasStem(word) || Wordy(value) && j.Prompt.Quotes(value) ||
			(len(namingWords(trail)) > 1 || isSwitch) && j.file.Class != Document
		if !about || !j.Prompt.names(trail) {
			return Judgement{Own, "the application's own " + content.Spell(Label(pair.Node()), "")}, true
		}
	}
	return Judgement{}, false
}

// follows reports whether a reference repeats the old text of a thing that was edited.
func (j *judge) follows(reference string) bool {
	label := strings.TrimPrefix(reference, content.Reference)
	return slices.ContainsFunc(j.renamed, func(old string) bool { return strings.Contains(label, old) || strings.HasPrefix(old, label) })
}
