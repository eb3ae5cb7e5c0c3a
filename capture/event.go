package capture

import (
	"fmt"
	"slices"
	"strings"

	"rea/evidence"
	"rea/internal/escape"
)

// The kinds of Event.
const (
	// EventWindowOpen says that the main window is up.
	EventWindowOpen = "window_open"
	EventCheckpoint = "checkpoint"
	// EventStep names slow work that has begun.
	EventStep    = "step"
	EventWarning = "warning"
)

// Event is something that the person capturing should hear of.
type Event struct {
	Kind    string `json:"kind"`
	Message string `json:"-"`
	// Summary is set for EventCheckpoint.
	*Summary
}

// Summary is what a checkpoint caught.
type Summary struct {
	Name          string `json:"name"`
	Trigger       string `json:"trigger"`
	AtMS          int64  `json:"at_ms"`
	Entries       int    `json:"entries"`
	Changes       int    `json:"changes"`
	RetainedFiles int    `json:"retained_files"`
	RetainedBytes int64  `json:"retained_bytes"`
	// ChangedFiles are the first ten, relative to the home, with hidden ones last.
	ChangedFiles     []string `json:"changed_files"`
	MoreChangedFiles int      `json:"more_changed_files"`
}

const shownFiles = 10

func (s *Session) summarise(cp evidence.Checkpoint) Summary {
	sum := Summary{
		Name: cp.Name, Trigger: cp.Trigger, AtMS: cp.AtMS, Entries: cp.Entries,
		Changes: len(cp.Changes), RetainedFiles: len(cp.Retained),
	}
	for _, file := range cp.Retained {
		sum.RetainedBytes += file.Size
	}
	var visible, hidden, passing []string
	for _, change := range cp.Changes {
		switch name := s.short(change.Path); {
		case !change.OfFile():
		case !s.isLasting(change.Path):
			passing = append(passing, name)
		case isHidden(name):
			hidden = append(hidden, name)
		default:
			visible = append(visible, name)
		}
	}
	all := slices.Concat(visible, hidden, passing)
	sum.ChangedFiles = append([]string{}, all[:min(len(all), shownFiles)]...)
	sum.MoreChangedFiles = len(all) - len(sum.ChangedFiles)
	return sum
}

// String describes the checkpoint in a line.
func (s Summary) String() string {
	changed := len(s.ChangedFiles) + s.MoreChangedFiles
	switch {
	case s.Name == evidence.CheckpointBaseline:
		return fmt.Sprintf("checkpoint %s: %d watched, %s kept", s.Name, s.Entries, escape.Count(s.RetainedFiles, "file"))
	case changed == 0:
		return fmt.Sprintf("checkpoint %s: no file changed", s.Name)
	}
	return fmt.Sprintf("checkpoint %s: %s changed: %s", s.Name, escape.Count(changed, "file"), some(s.ChangedFiles, changed))
}

// some lists the first few of total names. One that could upset a terminal is quoted.
func some(names []string, total int) string {
	const shown = 3
	names = slices.Clone(names[:min(len(names), shown)])
	for i, name := range names {
		if quoted := fmt.Sprintf("%q", name); quoted != `"`+name+`"` {
			names[i] = quoted
		}
	}
	if total > len(names) {
		return fmt.Sprintf("%s and %d more", strings.Join(names, ", "), total-len(names))
	}
	return strings.Join(names, ", ")
}

// short returns a path relative to the home, if it is inside.
func (s *Session) short(path string) string {
	return strings.TrimPrefix(s.host.Usual(path), s.host.Home+"/")
}

func isHidden(name string) bool { return strings.HasPrefix(name, ".") || strings.Contains(name, "/.") }

func (s *Session) step(message string) { s.opts.Report(Event{Kind: EventStep, Message: message}) }

func (s *Session) warn(format string, args ...any) {
	s.opts.Report(Event{Kind: EventWarning, Message: fmt.Sprintf(format, args...)})
}

// limit warns, once, of something that the capture cannot show, and puts that on record.
func (s *Session) limit(format string, args ...any) {
	if message := fmt.Sprintf(format, args...); s.log.addLimitation(message) {
		s.warn("%s", message)
	}
}
