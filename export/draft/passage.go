package draft

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"rea/export/check"
	"rea/export/internal/change"
	"rea/internal/content"
)

// isPassage reports whether a thing is best known by its neighbours. A line that sets a key is known by the key.
func (w *writer) isPassage(trail change.Trail) bool {
	node := trail.Last().Node()
	keyed := node.Key != "" && w.file.Class != change.Document && !w.census.IsRecord(trail)
	return change.Prose(node) && !keyed
}

// listed cuts a trail after the first record on it that has a position, such as a row or a slide, or gives nil.
func (w *writer) listed(trail change.Trail) change.Trail {
	for i := 2; i <= len(trail); i++ {
		node := trail[i-1].Node()
		if node.Is(content.Ordered) && !node.Is(content.Formatting) && !change.Prose(node) && node.Name != "table" && node.Key == "" {
			return trail[:i]
		}
	}
	return nil
}

// twinnedLists finds the lists in which a record of the task has a twin, or moves and yet keeps
// its number. Neither fields nor numbers tell such a change, so the list is checked as a text is.
func (w *writer) twinnedLists() map[*scope]bool {
	twinned := map[*scope]bool{}
	for _, edit := range w.file.Edits {
		listed := w.listed(edit.Trail)
		if !edit.Goal || listed == nil || isLook(edit.Trail) {
			continue
		}
		// It is all one which of two like rows of a sheet is deleted.
		if w.file.Rows && (edit.Kind != change.Added || len(listed) < len(edit.Trail)) && listed.Last().Node().Value() != "" {
			continue
		}
		s := w.scope(listed)
		sameNumber := edit.Kind == change.Moved && s[0].Position(listed.Last().Old) == w.position(listed)
		twinned[s] = twinned[s] || sameNumber || w.place(listed).Nth > 0
	}
	return twinned
}

// passages writes a check for each stretch of paragraphs or lines that changed.
func (w *writer) passages(edits []change.Edit) []goal {
	asked := map[*content.Node]bool{}
	var lists []change.Trail
	for _, edit := range edits {
		asked[edit.Trail.Last().Old], asked[edit.Trail.Last().New] = true, true
		// The list is all that has this name, whatever its key.
		list := edit.Trail[:len(edit.Trail)-1].To(nil, &content.Node{Name: edit.Trail.Last().Node().Name, Traits: content.Ordered})
		if !slices.ContainsFunc(lists, func(other change.Trail) bool { return w.scope(other) == w.scope(list) }) {
			lists = append(lists, list)
		}
	}
	var goals []goal
	for _, list := range lists {
		sides := w.scope(list)
		t := text{content.Values(sides[0].Nodes), content.Values(sides[1].Nodes)}
		var hunks []anchoredHunk
		for _, a := range t.anchored(change.Hunks(sides[0].Nodes, sides[1].Nodes)) {
			nodes := slices.Concat(sides[0].Nodes[a.OldStart:a.OldEnd], sides[1].Nodes[a.NewStart:a.NewEnd])
			if !w.onlyNoise(nodes, asked) {
				w.covered = append(w.covered, nodes...)
				goals, hunks = append(goals, w.passage(list, t, a)), append(hunks, a)
			}
		}
		if len(hunks) > 0 {
			w.keepMoved(list, t, hunks, goals[len(goals)-len(hunks):])
		}
	}
	return goals
}

// onlyNoise reports whether a stretch holds an edit that is no goal, and none that is.
func (w *writer) onlyNoise(nodes []*content.Node, asked map[*content.Node]bool) bool {
	edited := func(node *content.Node) bool {
		_, ok := w.noise()[node]
		return ok
	}
	return !slices.ContainsFunc(nodes, func(node *content.Node) bool { return asked[node] }) && slices.ContainsFunc(nodes, edited)
}

func (w *writer) passage(list change.Trail, t text, a anchoredHunk) goal {
	place := w.placeWithin(list)
	old, current := t.old[a.OldStart:a.OldEnd], t.current[a.NewStart:a.NewEnd]
	g := w.goal("passage_equals", place)
	g.Check = g.WithWanted(w.wantedPassage(strings.Join(old, "\n"), w.scope(list)[1].Nodes[a.NewStart:a.NewEnd]))
	g.After = t.old[a.OldStart-a.after : a.OldStart]
	if a.after == 0 {
		g.After = nil
	}
	if a.OldEnd < len(t.old) {
		g.Before = t.old[a.OldEnd]
	}
	all := union(slices.Clone(old), current[:min(len(current), maxSpellings)])
	g.spare[0].Where = map[string]check.Text{".": {AnyOf: all[:min(len(all), maxSpellings)]}}
	return g
}

// mostKeptTexts bounds the guards on texts that passages hold.
const mostKeptTexts = 20

// keepMoved guards each text that lies in a passage before and after the task, as a moved paragraph does. The
// file's guard leaves passages to their goals, and losing the text must still earn nothing. The two ends of a move are one part.
func (w *writer) keepMoved(list change.Trail, t text, hunks []anchoredHunk, goals []goal) {
	from, kept := map[string]int{}, []string{}
	for i, h := range hunks {
		for _, text := range t.old[h.OldStart:h.OldEnd] {
			from[text] = i + 1
		}
	}
	for i, h := range hunks {
		for _, text := range t.current[h.NewStart:h.NewEnd] {
			if origin := from[text] - 1; origin >= 0 && text != "" {
				goals[origin].part = cmp.Or(goals[origin].part, "move of "+text)
				goals[i].part, from[text], kept = goals[origin].part, 0, append(kept, text)
			}
		}
	}
	if nodes := slices.Concat(w.scope(list)[0].Nodes, w.scope(list)[1].Nodes); len(kept) > mostKeptTexts || !slices.ContainsFunc(nodes, change.Prose) {
		goals[0].holdsKept = true
		return
	}
	for _, text := range kept {
		place := w.placeWithin(list)
		place.Where = map[string]check.Text{".": {Value: text}}
		guard := w.goal("content_present", place).Check
		if guard.AtLeast = new(min(w.scope(list).count(0, place.Where), w.scope(list).count(1, place.Where))); w.file.From == "" {
			w.kept = append(w.kept, guard)
		}
	}
}

var firstWord = regexp.MustCompile(`^[^\pL\pN]*[\pL_-]*`)

// longestPattern keeps a passage's pattern within what the checks can compile.
const longestPattern = 800

// wantedPassage asks for some texts as they are, but for the stamps and ids among them.
func (w *writer) wantedPassage(old string, nodes []*content.Node) check.Text {
	patterns, stamped := make([]string, len(nodes)), false
	for i, node := range nodes {
		patterns[i] = regexp.QuoteMeta(node.Value())
		if w.noise()[node] {
			patterns[i], stamped = regexp.QuoteMeta(firstWord.FindString(node.Text))+".*", true
		}
	}
	if pattern := strings.Join(patterns, `\n`); stamped && len(pattern) <= longestPattern {
		return check.Text{Matches: pattern}
	}
	return w.looselyTyped(wantedText(old, strings.Join(content.Values(nodes), "\n")), old)
}

// noise holds each thing that was edited, and says whether it would differ in another run.
func (w *writer) noise() map[*content.Node]bool {
	if w.noisy == nil {
		w.noisy = map[*content.Node]bool{}
		for _, edit := range w.file.Edits {
			w.noisy[edit.Trail.Last().Node()] = edit.Standing == change.Noise
		}
	}
	return w.noisy
}

// looksOfNewProse lists the formatting that the task gives a new paragraph.
func looksOfNewProse(edit change.Edit) []change.Edit {
	return slices.DeleteFunc(slices.Clone(edit.Fields), func(field change.Edit) bool {
		return edit.Kind != change.Added || !field.Goal || !isLook(field.Trail)
	})
}

// A text is a list of paragraphs or lines, before and after.
type text struct{ old, current []string }

// An anchoredHunk follows a run of `after` texts, and ends at the next text.
type anchoredHunk struct {
	change.Hunk
	after int
}

// anchored widens and joins hunks until the texts around each are enough to find it.
func (t text) anchored(hunks []change.Hunk) []anchoredHunk {
	var done []anchoredHunk
	for len(hunks) > 0 {
		h := hunks[0]
		for hunks = hunks[1:]; !t.ends(h) || len(hunks) > 0 && hunks[0].OldStart == h.OldEnd; {
			if len(hunks) > 0 && hunks[0].OldStart == h.OldEnd {
				h.OldEnd, h.NewEnd, hunks = hunks[0].OldEnd, hunks[0].NewEnd, hunks[1:]
			} else {
				h.OldEnd, h.NewEnd = h.OldEnd+1, h.NewEnd+1
			}
		}
		floor := 0
		if len(done) > 0 {
			floor = done[len(done)-1].OldEnd
		}
		if after, ok := t.lead(h, floor); ok {
			done = append(done, anchoredHunk{h, after})
			continue
		}
		previous := done[len(done)-1]
		h.OldStart, h.NewStart, done = previous.OldStart, previous.NewStart, done[:len(done)-1]
		hunks = slices.Insert(hunks, 0, h)
	}
	return done
}

// ends reports whether the text that follows a hunk can mark its end.
func (t text) ends(h change.Hunk) bool {
	if h.OldEnd == len(t.old) {
		return true
	}
	next, current := t.old[h.OldEnd], t.current[h.NewStart:h.NewEnd]
	loneBlank := len(current) == 1 && current[0] == ""
	return next != "" && !loneBlank && !slices.Contains(t.old[h.OldStart:h.OldEnd], next) && !slices.Contains(current, next)
}

// lead finds the shortest run before a hunk, and after floor, that occurs nowhere earlier.
func (t text) lead(h change.Hunk, floor int) (int, bool) {
	for length := 1; length <= h.OldStart-floor; length++ {
		run := t.old[h.OldStart-length : h.OldStart]
		if run[0] != "" && firstRun(t.old, run) == h.OldStart-length && firstRun(t.current, run) == h.NewStart-length {
			return length, true
		}
	}
	// From the start of the file, the whole lead is its own first occurrence.
	return h.OldStart, floor == 0 && h.OldStart == h.NewStart && slices.Equal(t.old[:h.OldStart], t.current[:h.NewStart])
}

func firstRun(texts, run []string) int {
	for i := 0; i+len(run) <= len(texts); i++ {
		if slices.Equal(texts[i:i+len(run)], run) {
			return i
		}
	}
	return -1
}
