package bundle

import "slices"

// A Variant says how a task was made from another of the same bundle.
type Variant struct {
	Parent string `json:"parent"`
	// Values holds the variant's value for each of the parent's parameters, by the parameter's name.
	Values map[string]string `json:"values"`
	// Seed drew the values. It is nil where they are the user's own.
	Seed *uint64 `json:"seed,omitempty"`
}

// Family is the name of the demonstrated task that this one is, or is a variant of.
func (t *Task) Family() string {
	if t.Variant != nil {
		return t.Variant.Parent
	}
	return t.Name
}

// Inherit gives a variant what no value changes: its parent's first screen, idle boot and plain save.
func (t *Task) Inherit(parent *Task) {
	t.Before, t.Idle, t.Plain = parent.Before, parent.Idle, parent.Plain
}

// parents finds the parent of each variant. One whose parent was removed has none, and stands alone.
func (b *Bundle) parents() map[*Task]*Task {
	byName, parents := map[string]*Task{}, map[*Task]*Task{}
	for _, task := range b.Tasks {
		if task.Variant == nil {
			byName[task.Name] = task
		}
	}
	for _, task := range b.Tasks {
		if parent := byName[task.Family()]; task.Variant != nil && parent != nil && parent.EvidenceID == task.EvidenceID {
			parents[task] = parent
		}
	}
	return parents
}

// inherit completes the variants of a bundle that has been read.
func (b *Bundle) inherit() {
	for task, parent := range b.parents() {
		task.Inherit(parent)
	}
}

// Stored returns the tasks as they are written: each variant without what it inherits.
func (b *Bundle) Stored() []*Task {
	parents, stored := b.parents(), make([]*Task, len(b.Tasks))
	for i, task := range b.Tasks {
		if stored[i] = task; parents[task] != nil {
			stored[i] = new(*task)
			stored[i].Inherit(&Task{})
		}
	}
	return stored
}

// Described lists the tasks that a bundle's README describes: a parent stands for its variants.
func (p *envPage) Described() []*Task {
	parents := (&Bundle{Tasks: p.Tasks}).parents()
	return slices.DeleteFunc(slices.Clone(p.Tasks), func(task *Task) bool { return parents[task] != nil })
}

// Variants counts a task's variants.
func (p *envPage) Variants(parent *Task) (n int) {
	for _, task := range p.Tasks {
		if task != parent && task.Family() == parent.Name {
			n++
		}
	}
	return n
}
