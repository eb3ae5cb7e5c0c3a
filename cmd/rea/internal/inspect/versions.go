package inspect

import (
	"bytes"
	"encoding/json"
	"maps"
	"path"
	"slices"

	"rea/evidence"
	"rea/evidence/view"
	"rea/internal/files/memfs"
)

// Version is a file from one checkpoint until its next version.
type Version struct {
	CheckpointIndex int         `json:"checkpoint_index"`
	Checkpoint      string      `json:"checkpoint"`
	Present         bool        `json:"present"`
	SHA256          evidence.ID `json:"sha256"` // zero if its bytes were not kept
	Format          *string     `json:"format"`
	Compression     string      `json:"compression,omitempty"`
	View            any         `json:"view"`
	ViewError       *string     `json:"view_error"`

	wal evidence.ID
}

// Change is the difference between two successive versions.
type Change struct {
	span
	Diff view.Change
}

type span struct {
	From      string `json:"from"`
	To        string `json:"to"`
	FromIndex int    `json:"from_index"`
	ToIndex   int    `json:"to_index"`
}

// MarshalJSON writes the checkpoints and the difference as one object.
func (c Change) MarshalJSON() ([]byte, error) {
	checkpoints, err := json.Marshal(c.span)
	if err != nil {
		return nil, err
	}
	diff, err := json.Marshal(c.Diff)
	if err != nil {
		return nil, err
	}
	return slices.Concat(bytes.TrimSuffix(checkpoints, []byte("}")), []byte(","), diff[1:]), nil
}

// sighting is what one checkpoint says of a file.
type sighting struct {
	present bool
	content evidence.ID
}

// history holds each path's sightings by the index of their checkpoint.
type history struct {
	checkpoints []evidence.Checkpoint
	sightings   map[string]map[int]sighting
}

func historyOf(capture *evidence.Capture) history {
	h := history{capture.Checkpoints, map[string]map[int]sighting{}}
	note := func(path string, index int, seen sighting) {
		if h.sightings[path] == nil {
			h.sightings[path] = map[int]sighting{}
		}
		h.sightings[path][index] = seen
	}
	isFile := func(entry *evidence.Entry) bool { return entry != nil && entry.Type == evidence.TypeFile }
	for i, checkpoint := range capture.Checkpoints {
		for _, change := range checkpoint.Changes {
			if h.sightings[change.Path] == nil {
				note(change.Path, 0, sighting{present: isFile(change.Before)})
			}
			note(change.Path, i, sighting{present: isFile(change.After)})
		}
		for _, kept := range checkpoint.Retained {
			note(kept.Path, i, sighting{true, kept.SHA256})
		}
	}
	return h
}

// versions lists a file's versions, not yet read. A database also has a new
// one when only its write-ahead log changes.
func (h history) versions(path string) []Version {
	own, logs := h.sightings[path], h.sightings[path+"-wal"]
	indexes := slices.AppendSeq(slices.Collect(maps.Keys(own)), maps.Keys(logs))
	slices.Sort(indexes)
	versions := []Version{}
	var last, now Version
	for _, i := range slices.Compact(indexes) {
		if log, logged := logs[i]; logged {
			now.wal = log.content
		}
		seen, sighted := own[i]
		if sighted {
			now.Present, now.SHA256 = seen.present, seen.content
		}
		differs := now.Present != last.Present || now.SHA256 != last.SHA256 ||
			now.Present && (now.wal != last.wal || sighted && now.SHA256.IsZero())
		if len(versions) == 0 && sighted || differs && len(versions) > 0 {
			now.CheckpointIndex, now.Checkpoint = i, h.checkpoints[i].Name
			versions, last = append(versions, now), now
		}
	}
	return versions
}

// read fills in each version's view, and the changes between them.
func (p *Path) read(capture *evidence.Capture, policy view.Policy) error {
	var earlier *view.File
	for i := range p.Versions {
		version := &p.Versions[i]
		file, err := version.read(capture, path.Base(p.Path), policy)
		if err != nil {
			return err
		}
		if version.Format != nil {
			p.Format = version.Format
		}
		if i > 0 {
			from := p.Versions[i-1]
			between := span{from.Checkpoint, version.Checkpoint, from.CheckpointIndex, version.CheckpointIndex}
			p.Changes = append(p.Changes, Change{between, view.Diff(earlier, file)})
		}
		earlier = file
	}
	return nil
}

// read returns nil for a version that is not present.
func (v *Version) read(capture *evidence.Capture, name string, policy view.Policy) (*view.File, error) {
	if !v.Present {
		return nil, nil
	}
	if v.SHA256.IsZero() {
		v.ViewError = new("the capture did not keep its bytes")
		return &view.File{Error: *v.ViewError}, nil
	}
	files := memfs.Files{}
	for name, id := range map[string]evidence.ID{name: v.SHA256, name + "-wal": v.wal} {
		if id.IsZero() {
			continue
		}
		var err error
		if files[name], err = capture.Content(id); err != nil {
			return nil, err
		}
	}
	file, err := view.Read(files, name, policy)
	v.Format, v.Compression, v.View = &file.Format, file.Compression, file.View
	if file.Error != "" {
		v.ViewError = &file.Error
	}
	return &file, err
}
