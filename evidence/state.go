package evidence

import (
	"bytes"
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"

	"rea/internal/files/store"
)

// State is the captured home at one checkpoint. As an [fs.FS] it holds the
// regular files whose bytes were kept, under home-relative names.
type State struct {
	capture *Capture
	upTo    []Checkpoint
	// kept is by absolute path, since a selected path may lie outside the home.
	kept  map[string]Retained
	names []string
}

// State returns the home at a checkpoint. Each file is its latest version up to there.
func (c *Capture) State(checkpoint string) (*State, error) {
	i, err := c.Index(checkpoint)
	if err != nil {
		return nil, err
	}
	s := &State{capture: c, upTo: c.Checkpoints[:i+1], kept: map[string]Retained{}}
	for _, cp := range s.upTo {
		cp.apply(s.kept)
	}
	for path := range s.kept {
		if name, ok := c.HomePath(path); ok {
			s.names = append(s.names, name)
		}
	}
	slices.Sort(s.names)
	return s, nil
}

// apply turns the kept files of the checkpoint before into this one's.
func (d Delta) apply(kept map[string]Retained) {
	// A version that was too large to keep must not read as the one before it.
	for _, change := range d.Changes {
		delete(kept, change.Path)
	}
	for _, file := range d.Retained {
		kept[file.Path] = file
	}
}

// Names returns the kept files of the home, in order.
func (s *State) Names() []string { return slices.Clone(s.names) }

// Kept returns the kept version of a file. A name is home-relative, or absolute if it starts with a slash.
func (s *State) Kept(name string) (Retained, bool) {
	if !strings.HasPrefix(name, "/") {
		name = s.capture.Host.Home + "/" + name
	}
	file, ok := s.kept[name]
	return file, ok
}

// ReadFile implements [fs.ReadFileFS].
func (s *State) ReadFile(name string) ([]byte, error) {
	if !fs.ValidPath(name) {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrInvalid}
	}
	file, ok := s.Kept(name)
	if !ok {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	}
	return s.capture.objects.Read(file.SHA256, file.Size)
}

// Listing returns every watched entry by absolute path: folders, links, and
// files whether or not their bytes were kept.
func (s *State) Listing() (map[string]Entry, error) {
	entries, err := s.capture.baselineListing()
	if err != nil {
		return nil, err
	}
	for _, cp := range s.upTo {
		for _, change := range cp.Changes {
			if delete(entries, change.Path); change.After != nil {
				entries[change.Path] = *change.After
			}
		}
	}
	for path, file := range s.kept {
		if entry, ok := entries[path]; ok {
			entry.SHA256 = file.SHA256
			entries[path] = entry
		}
	}
	return entries, nil
}

func (c *Capture) baselineListing() (map[string]Entry, error) {
	id := c.Checkpoints[0].Listing
	data, err := c.objects.Read(id, store.MaxObject)
	if err != nil {
		return nil, err
	}
	entries := map[string]Entry{}
	for line := range bytes.SplitSeq(data, []byte{0}) {
		if len(line) == 0 {
			continue
		}
		path, entry, ok := parseListed(string(line))
		if !ok {
			return nil, fmt.Errorf("listing %s has a bad entry %.100q", id, line)
		}
		entry.Target = c.Checkpoints[0].Links[path]
		if path, ok = c.moves.apply(path); ok {
			entries[path] = entry
		}
	}
	return entries, nil
}

// parseListed reads "TYPE MODE SIZE MTIME PATH".
func parseListed(line string) (path string, entry Entry, ok bool) {
	fields := strings.SplitN(line, " ", 5)
	if len(fields) != 5 {
		return "", Entry{}, false
	}
	mode, badMode := strconv.ParseUint(fields[1], 8, 32)
	size, badSize := strconv.ParseInt(fields[2], 10, 64)
	mtime, badTime := strconv.ParseInt(fields[3], 10, 64)
	ok = badMode == nil && badSize == nil && badTime == nil && isCleanAbsolute(fields[4])
	return fields[4], Entry{Type: fields[0], Mode: uint32(mode), Size: size, MtimeNS: mtime}, ok
}
