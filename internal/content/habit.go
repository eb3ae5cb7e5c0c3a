package content

// Habits say that the checks on a file were written for the trees of rea's first release,
// which read fewer formats. Each keeps the readers that would give their paths another meaning from being used.
type Habits uint8

const (
	// ByPaths is set for any path. TOML, INI, SVG and calendars then read as they are spelled.
	ByPaths Habits = 1 << iota
	// AsLines is set for a path to a "line". YAML, PO and other settings then read as text.
	AsLines
	// AsBytes is set for a path to "bytes". Pictures, PDF, tar and sound then read as a digest.
	AsBytes
)

// HabitsOf returns the habits that a path shows.
func HabitsOf(path string) (habits Habits) {
	steps, _ := ParsePath(path) // A malformed path leads nowhere under any reader.
	for _, step := range steps {
		habits |= ByPaths | map[string]Habits{"line": AsLines, "bytes": AsBytes}[step.Name[0]]
	}
	return habits
}

// ReadsOtherwise reports whether an editable file that was read under no habits might have another tree under some.
func (f *File) ReadsOtherwise(habits Habits) bool {
	// An archive may hold any format, and JSON may have comments.
	return f.Is(Revised) || f.Entries != nil || !f.Is(Written) && habits&AsLines != 0
}
