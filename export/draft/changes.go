package draft

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"

	"rea/export/internal/change"
	"rea/internal/content"
)

// A Change is one difference between two homes, as a person would see it.
type Change struct {
	File string `json:"file"`
	// Place is a path in the file's content. It is empty for the file itself.
	Place string `json:"place"`
	// Kind is added, removed, edited, moved or, for a file, renamed.
	Kind   string `json:"kind"`
	Before string `json:"before"`
	After  string `json:"after"`
	// Words says the change of an office document as a person would. One sentence may cover
	// a range of cells, and the other changes that it covers are then marked as Said.
	Words string `json:"words,omitempty"`
	Said  bool   `json:"-"`
	// Note is empty for a part of the task. Otherwise it says why the change is not graded.
	Note string `json:"note,omitempty"`
}

// Changes lists what differs between Seed and End, leaving out what the application changes of its own accord.
func Changes(ctx context.Context, in Input) ([]Change, error) {
	analysis, err := analyze(ctx, in, in.End, nil)
	if err != nil {
		return nil, err
	}
	var changes []Change
	for _, file := range analysis.Files {
		if file.Class < change.Bookkeeping || file.Goal {
			changes = append(changes, fileChanges(file, change.Plain)...)
		}
	}
	return append(changes, layoutChanges(analysis)...), nil
}

func changesOf(analysis *change.Analysis) []Change {
	var changes []Change
	for _, file := range analysis.Files {
		changes = append(changes, fileChanges(file, change.Noise)...)
	}
	return append(changes, layoutChanges(analysis)...)
}

// fileChanges lists a file's goals, and its other edits down to a standing.
func fileChanges(file *change.File, lowest change.Standing) []Change {
	var changes []Change
	if (file.Kind != change.Edited || !file.Readable()) && (file.Goal || lowest == change.Noise) {
		changes = append(changes, Change{File: file.Name, Kind: string(file.Kind), Before: file.From, Note: note(file, file.Goal, "")})
	}
	if file.Kind == change.Added && !file.Goal {
		return changes
	}
	var cells []content.Trail
	var ofCells []int
	for _, edit := range file.Edits {
		if !edit.Goal && edit.Standing > lowest {
			continue
		}
		c := Change{File: file.Name, Place: edit.Trail.Path(), Kind: string(edit.Kind), Note: note(file, edit.Goal, edit.Why)}
		if pair := edit.Trail.Last(); edit.Kind == change.Moved {
			c.After = summary(pair.New)
		} else {
			c.Before, c.After = summary(pair.Old), summary(pair.New)
		}
		if trail := inEither(edit.Trail); file.Is(content.Rich) && edit.Kind != change.Moved && len(trail) > 1 && len(file.Edits) < mostWorded {
			c.Words = content.Difference{Within: trail.Parent(), Old: edit.Trail.Last().Old, New: edit.Trail.Last().New}.Say()
			if edit.Goal && edit.Kind != change.Removed && isLook(edit.Trail) && edit.Trail.Owner().Last().Node().Is(content.Cell) {
				cells, ofCells = append(cells, trail), append(ofCells, len(changes))
			}
		}
		changes = append(changes, c)
	}
	sentences := content.SayAll(cells)
	for i, at := range ofCells {
		if changes[at].Said = i >= len(sentences); !changes[at].Said {
			changes[at].Words = sentences[i]
		}
	}
	return changes
}

// mostWorded bounds the changes of a file that are put into sentences.
const mostWorded = 5000

func inEither(trail change.Trail) (nodes content.Trail) {
	for _, pair := range trail {
		nodes = append(nodes, pair.Node())
	}
	return nodes
}

func note(file *change.File, goal bool, why string) string {
	switch {
	case goal:
		return ""
	case !file.Goal && file.Class != change.Document:
		return "the application's own file"
	}
	return cmp.Or(why, "the prompt does not ask for it")
}

// summary is a text itself, or a record's fields by name.
func summary(node *content.Node) string {
	if node == nil {
		return ""
	}
	if formula := node.Child("formula"); formula != nil && node.Is(content.Computed) {
		return node.Text + " (" + formula.Text + ")"
	}
	if node.Text != "" || len(node.Children) > 40 {
		return node.Value()
	}
	var fields []string
	for _, c := range node.Children {
		if value := c.Value(); value != "" && !c.Is(content.Formatting) {
			fields = append(fields, change.Label(c)+": "+value)
		}
	}
	return strings.Join(fields, ", ")
}

// String words the change within its file, on one line.
func (c Change) String() string {
	switch {
	case c.Words != "" && (c.Kind != string(change.Edited) || len(c.Before)+len(c.After) < 80):
		return c.Words
	case c.Place == "" && c.Kind == string(change.Renamed):
		return "renamed from " + c.Before
	case c.Place == "" && c.Before != "":
		return "made from " + c.Before
	case c.Place == "":
		return "the file was " + c.Kind
	case c.Kind == string(change.Edited):
		before, after := excerpts(c.Before, c.After)
		return fmt.Sprintf("%s: %s became %s", c.Place, before, after)
	}
	text, _ := excerpts(cmp.Or(c.After, c.Before), "")
	return fmt.Sprintf("%s %s: %s", c.Place, c.Kind, text)
}

// excerpts quotes two texts, cut to the part where they differ and some of what is around it.
func excerpts(before, after string) (string, string) {
	const around, longest = 30, 200
	a, b := []rune(before), []rune(after)
	start, end := 0, 0
	for start < min(len(a), len(b)) && a[start] == b[start] {
		start++
	}
	for end < min(len(a), len(b))-start && a[len(a)-1-end] == b[len(b)-1-end] {
		end++
	}
	cut := func(text []rune) string {
		from := max(0, start-around)
		to := min(len(text), len(text)-end+around, from+longest)
		return strconv.Quote(ellipsis(from > 0) + string(text[from:to]) + ellipsis(to < len(text)))
	}
	return cut(a), cut(b)
}

func ellipsis(cut bool) string {
	if cut {
		return "…"
	}
	return ""
}
