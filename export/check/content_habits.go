package check

import (
	"slices"

	"rea/internal/content"
	"rea/internal/files/memfs"
)

// TextFacet stands among a check's facets to ask for today's readers and for nothing more.
const TextFacet = "text"

// Habits says which trees the checks on a file expect. Paths that were written before a
// format had a reader of its own keep their meaning, until some check on the file names a facet.
func (t Task) Habits(file string) (habits content.Habits) {
	for _, c := range t.Checks {
		if !memfs.Under(file, c.File) && file != c.From && file != c.MovedTo {
			continue
		}
		if len(c.Facets) > 0 {
			return 0
		}
		own := c.Place()
		own.Fields = sortedKeys(c.Fields)
		for _, place := range append(slices.Clip(c.Except), own) {
			habits |= place.habits()
		}
	}
	return habits
}

func (p Place) habits() (habits content.Habits) {
	if p.At == "" {
		return 0
	}
	if p.In != nil {
		habits = p.In.habits()
	}
	for _, path := range slices.Concat([]string{p.At}, p.Fields, sortedKeys(p.Where)) {
		habits |= content.HabitsOf(path)
	}
	return habits
}
