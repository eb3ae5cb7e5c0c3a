package evidence

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"rea/internal/fault"
)

const (
	maxInput      = 64 << 20
	maxScreenshot = 64 << 20
)

// Index returns the position of a checkpoint in Checkpoints.
func (h *History) Index(checkpoint string) (int, error) {
	names := make([]string, len(h.Checkpoints))
	for i, cp := range h.Checkpoints {
		if cp.Name == checkpoint {
			return i, nil
		}
		names[i] = cp.Name
	}
	return 0, fault.Invalid("the capture has no checkpoint %q", checkpoint).
		WithHint("its checkpoints are %s", strings.Join(names, ", "))
}

// Has reports whether there is a checkpoint of that name.
func (h *History) Has(checkpoint string) bool {
	return slices.ContainsFunc(h.Checkpoints, func(cp Checkpoint) bool { return cp.Name == checkpoint })
}

// Seed names the checkpoint where a task starts by default: "seed", or else the first.
func (h *History) Seed() string {
	if h.Has(CheckpointSeed) {
		return CheckpointSeed
	}
	return h.Checkpoints[0].Name
}

// End names the checkpoint where a task ends by default: "end", or else the last.
func (h *History) End() string {
	if h.Has(CheckpointEnd) {
		return CheckpointEnd
	}
	return h.Checkpoints[len(h.Checkpoints)-1].Name
}

// IsEnd reports whether a checkpoint's name marks a task as done: "end", or "end-TASK".
func IsEnd(checkpoint string) bool {
	return checkpoint == CheckpointEnd || strings.HasPrefix(checkpoint, CheckpointEnd+"-")
}

// between returns the checkpoints after from, up to and including to.
func (h *History) between(from, to string) ([]Checkpoint, error) {
	first, err := h.Index(from)
	if err != nil {
		return nil, err
	}
	last, err := h.Index(to)
	if err != nil {
		return nil, err
	}
	if last < first {
		return nil, fault.Invalid("checkpoint %q comes before %q", to, from).
			WithHint("the end must not be earlier than the seed")
	}
	return h.Checkpoints[first+1 : last+1], nil
}

// Changes returns the net changes from one checkpoint to a later one, in order of path.
// A path that came and went, or that got its old bytes and mode back, is not among them.
func (h *History) Changes(from, to string) ([]Change, error) {
	span, err := h.between(from, to)
	if err != nil {
		return nil, err
	}
	net := map[string]Change{}
	for _, cp := range span {
		for _, change := range cp.Changes {
			if first, ok := net[change.Path]; ok {
				change.Before = first.Before
				change.Kind = NewChange(change.Path, first.Before, change.After).Kind
			}
			net[change.Path] = change
		}
	}
	changes := slices.SortedFunc(maps.Values(net), func(a, b Change) int { return strings.Compare(a.Path, b.Path) })
	return slices.DeleteFunc(changes, Change.undone), nil
}

func (c Change) undone() bool {
	if c.Before == nil || c.After == nil {
		return c.Before == c.After
	}
	if c.Before.Mode != c.After.Mode {
		return false
	}
	if c.Before.Type == TypeDirectory {
		return c.After.Type == TypeDirectory
	}
	return !c.Before.SHA256.IsZero() && c.Before.SHA256 == c.After.SHA256
}

// SaveDelay returns how long after the last input before a checkpoint the last of
// the given home-relative files was written. It is 0 if they were all written
// before that input ended, or if no input was recorded.
func (r *Result) SaveDelay(checkpoint string, names ...string) (time.Duration, error) {
	span, err := r.between(r.Checkpoints[0].Name, checkpoint)
	var input, written int64
	for _, cp := range span {
		input = max(input, cp.LastInputMS)
		for _, change := range cp.Changes {
			if name, ok := r.HomePath(change.Path); ok && slices.Contains(names, name) {
				written = max(written, change.WrittenMS)
			}
		}
	}
	if input == 0 {
		return 0, err
	}
	return time.Duration(max(written-input, 0)) * time.Millisecond, nil
}

// HomePath returns an absolute path's name relative to the captured home, if it is inside.
func (r *Result) HomePath(path string) (name string, ok bool) {
	return strings.CutPrefix(path, r.Host.Home+"/")
}

// Input returns the actions recorded between two checkpoints.
func (c *Capture) Input(from, to string) ([]Action, error) {
	span, err := c.between(from, to)
	if err != nil {
		return nil, err
	}
	var all []Action
	for _, cp := range span {
		if cp.Input.IsZero() {
			continue
		}
		data, err := c.objects.Read(cp.Input, maxInput)
		if err != nil {
			return nil, err
		}
		var actions []Action
		if err := json.Unmarshal(data, &actions); err != nil {
			return nil, fmt.Errorf("the input at checkpoint %q: %w", cp.Name, err)
		}
		all = append(all, actions...)
	}
	return all, nil
}

// Screenshot returns the screen at a checkpoint as a PNG, or nil if none was taken.
func (c *Capture) Screenshot(checkpoint string) ([]byte, error) {
	i, err := c.Index(checkpoint)
	if err != nil || c.Checkpoints[i].Screenshot.IsZero() {
		return nil, err
	}
	return c.objects.Read(c.Checkpoints[i].Screenshot, maxScreenshot)
}
