package content

import "strings"

// A Finder follows paths. It remembers the children of wide nodes by name, so
// that a thousand cells are not each sought in a whole sheet. Its zero value is
// ready to use, but not concurrently.
type Finder struct {
	paths  map[string]Path
	visits map[*Node]int
	byName map[*Node]map[string][]*Node
}

// TypeStep is the step that reads a node's [Type], as in B2/#type.
const TypeStep = "#type"

const (
	wideNode          = 64
	visitsBeforeIndex = 16
)

// At returns the nodes at a path, in the file's order. A malformed path leads to none.
func (f *Finder) At(from *Node, path string) []*Node {
	if path != "." && !strings.ContainsAny(path, `/[*\`) {
		return f.children(nil, from, Step{Name: Glob{path}})
	}
	steps, known := f.paths[path]
	if !known {
		var err error
		if steps, err = ParsePath(path); err != nil {
			return nil
		}
		if f.paths == nil {
			f.paths = map[string]Path{}
		}
		f.paths[path] = steps
	}
	found := []*Node{from}
	for _, step := range steps {
		var next []*Node
		for _, parent := range found {
			next = f.children(next, parent, step)
		}
		found = next
	}
	return found
}

// Texts returns the value of each node at a path. Where there is none, it is one empty text.
func (f *Finder) Texts(from *Node, path string) []string {
	if found := f.At(from, path); len(found) > 0 {
		return Values(found)
	}
	return []string{""}
}

// children appends those that a step picks.
func (f *Finder) children(found []*Node, parent *Node, step Step) []*Node {
	if step.Name[0] == TypeStep && parent.Child(TypeStep) == nil {
		return append(found, &Node{Name: TypeStep, Text: parent.Type.String()})
	}
	for _, c := range f.candidates(parent, step.Name) {
		if step.Name.Matches(c.Name) && (step.Key == nil || step.Key.Matches(c.Key)) {
			found = append(found, c)
		}
	}
	return found
}

func (f *Finder) candidates(parent *Node, name Glob) []*Node {
	if len(parent.Children) < wideNode || len(name) > 1 {
		return parent.Children
	}
	if f.visits == nil {
		f.visits, f.byName = map[*Node]int{}, map[*Node]map[string][]*Node{}
	}
	if f.byName[parent] == nil {
		if f.visits[parent]++; f.visits[parent] < visitsBeforeIndex {
			return parent.Children
		}
		f.byName[parent] = byName(parent.Children)
	}
	return f.byName[parent][name[0]]
}
