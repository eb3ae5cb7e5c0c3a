package evidence

// Checkpoint names with a meaning. A capture takes the first four by itself.
const (
	CheckpointBaseline  = "baseline"
	CheckpointStop      = "stop"
	CheckpointTimeLimit = "time-limit"
	CheckpointExit      = "exit"
	CheckpointSeed      = "seed"
	CheckpointEnd       = "end"
)

// History is the watched files over time.
type History struct {
	// Roots are the watched trees: the home, and any selected path outside it.
	Roots []string `json:"roots"`
	// ContentRoots are the paths whose bytes the baseline holds whole.
	ContentRoots []string `json:"content_roots"`
	// SelectedPaths are the --state-path flags and the arguments that name a file.
	SelectedPaths  []string     `json:"selected_paths"`
	Excluded       []string     `json:"excluded"`
	OmittedContent []Omission   `json:"omitted_content"`
	Checkpoints    []Checkpoint `json:"checkpoints"`
}

// Omission is a file whose bytes should have been kept, and were not.
type Omission struct {
	// Path has bytes that are not UTF-8 written as \xNN.
	Path       string `json:"path"`
	Checkpoint string `json:"checkpoint"`
	// Reason is file_too_large, content_budget, unreadable, unstable, name_not_utf8 or not_kept_before_change.
	Reason string `json:"reason"`
}

// Checkpoint is the watched files at one moment, as a difference from the checkpoint before.
type Checkpoint struct {
	Name string `json:"name"`
	// Trigger is baseline, requested, stop, time_limit or exit.
	Trigger string `json:"trigger"`
	AtMS    int64  `json:"at_ms"`
	// Entries counts the watched files and folders; Truncated is set if there were too many to list.
	Entries   int  `json:"entries"`
	Truncated bool `json:"truncated"`
	// Listing is the content object that lists every entry. Only the baseline has one.
	Listing ID `json:"listing,omitzero"`
	// Links gives the target of each link among the kept paths. Only the baseline has them.
	Links map[string]string `json:"links,omitempty"`
	Delta
	// Overflow names content objects that hold more of Delta, as JSON. Open merges them into it.
	Overflow []ID `json:"overflow,omitempty"`
	// Input is the content object with the actions since the checkpoint before.
	Input ID `json:"input,omitzero"`
	// LastInputMS is when the last of those actions ended, or 0 if there were none.
	LastInputMS int64 `json:"last_input_ms,omitzero"`
	// Screenshot is a content object in PNG format.
	Screenshot ID `json:"screenshot,omitzero"`
}

// Delta is what a checkpoint adds to those before it.
type Delta struct {
	Changes  []Change   `json:"changes"`
	Retained []Retained `json:"retained"`
}

// Retained says that the content object SHA256 holds a file's bytes.
type Retained struct {
	Path   string `json:"path"`
	SHA256 ID     `json:"sha256"`
	Size   int64  `json:"size"`
}

// The kinds of Change.
const (
	Created     = "created"
	Modified    = "modified"
	Deleted     = "deleted"
	TypeChanged = "type_changed"
)

// Change is the difference of one path between two checkpoints.
type Change struct {
	Path string `json:"path"`
	Kind string `json:"kind"`
	// Before is nil for a created path, and After for a deleted one.
	Before              *Entry `json:"before"`
	After               *Entry `json:"after"`
	InStateDirectory    bool   `json:"in_state_directory"`
	OpenedByApplication bool   `json:"opened_by_application"`
	// WrittenMS is when the file was last written or renamed into place, or 0 if it is gone.
	WrittenMS int64 `json:"written_ms,omitzero"`
}

// NewChange returns the change of a path from before to after, of which one may be nil.
func NewChange(path string, before, after *Entry) Change {
	c := Change{Path: path, Kind: Modified, Before: before, After: after}
	switch {
	case before == nil:
		c.Kind = Created
	case after == nil:
		c.Kind = Deleted
	case before.Type != after.Type:
		c.Kind = TypeChanged
	}
	return c
}

// OfFile reports whether the path was a regular file before the change, or is one after it.
func (c Change) OfFile() bool {
	return c.Before != nil && c.Before.Type == TypeFile || c.After != nil && c.After.Type == TypeFile
}

// The types of Entry. TypeOther is a FIFO, a socket or a device.
const (
	TypeFile      = "file"
	TypeDirectory = "directory"
	TypeSymlink   = "symlink"
	TypeOther     = "other"
)

// Entry is a path's metadata.
type Entry struct {
	Type string `json:"type"`
	Size int64  `json:"size"`
	// Mode holds the permission bits.
	Mode    uint32 `json:"mode"`
	MtimeNS int64  `json:"mtime_ns,string"`
	// SHA256 is zero unless the file's bytes were kept.
	SHA256 ID `json:"sha256"`
	// Target is what a link holds, where the capture recorded that.
	Target string `json:"target,omitempty"`
}
