package capture

import (
	"encoding/json"
	"maps"
	"path/filepath"
	"reflect"
	"slices"

	"rea/evidence"
	"rea/internal/files/atomicfs"
	"rea/internal/files/store"
	"rea/internal/parse/jsonfile"
)

// How many changes and kept files capture.json lists itself. Longer lists go
// into content objects, so that a checkpoint's cost does not grow with the last one's.
const (
	inlinePerCheckpoint = 100
	// inlineAtEnd holds for the whole of the last record, which is written only once.
	inlineAtEnd = 50_000
	perObject   = 10_000
)

// A journal keeps capture.json valid and up to date.
type journal struct {
	dir        string
	objects    *store.Writer
	parameters map[string]any
	links      []string
	// spilled says, by checkpoint, how much of its lists is in objects.
	spilled map[string]spill
}

type spill struct {
	changes, retained int
	objects           []evidence.ID
}

func (j journal) clone() journal {
	j.spilled = maps.Clone(j.spilled)
	return j
}

// write makes the objects durable, and then the record that names them.
func (j *journal) write(result evidence.Result, final bool) (evidence.Record, error) {
	var unused []evidence.ID
	room := inlineAtEnd
	result.Checkpoints = slices.Clone(result.Checkpoints)
	for i := range result.Checkpoints {
		cp := &result.Checkpoints[i]
		if size := len(cp.Changes) + len(cp.Retained); final && size <= room {
			room -= size
			unused = append(unused, j.spilled[cp.Name].objects...)
		} else if err := j.shorten(cp); err != nil {
			return evidence.Record{}, err
		}
	}
	if err := j.objects.Sync(); err != nil {
		return evidence.Record{}, err
	}
	record, err := j.replace(result)
	if err != nil {
		return record, err
	}
	for _, id := range unused {
		if !slices.ContainsFunc(result.Checkpoints, func(cp evidence.Checkpoint) bool { return slices.Contains(cp.Overflow, id) }) {
			j.objects.Remove(id)
		}
	}
	return record, nil
}

// shorten leaves a checkpoint with only the short end of its lists.
func (j *journal) shorten(cp *evidence.Checkpoint) error {
	s := j.spilled[cp.Name]
	changes, retained := cp.Changes[s.changes:], cp.Retained[s.retained:]
	for len(changes)+len(retained) > inlinePerCheckpoint {
		part := evidence.Delta{Changes: changes[:min(len(changes), perObject)], Retained: retained[:min(len(retained), perObject)]}
		changes, retained = changes[len(part.Changes):], retained[len(part.Retained):]
		withEmptyLists(reflect.ValueOf(&part).Elem())
		data, err := json.Marshal(part)
		if err != nil {
			return err
		}
		id, err := j.objects.Put(data)
		if err != nil {
			return err
		}
		s = spill{s.changes + len(part.Changes), s.retained + len(part.Retained), append(slices.Clip(s.objects), id)}
	}
	if j.spilled == nil {
		j.spilled = map[string]spill{}
	}
	j.spilled[cp.Name] = s
	cp.Changes, cp.Retained, cp.Overflow = changes, retained, s.objects
	return nil
}

func (j *journal) replace(result evidence.Result) (evidence.Record, error) {
	withEmptyLists(reflect.ValueOf(&result).Elem())
	record, err := evidence.NewRecord(evidence.CaptureOperation, j.parameters, result, j.links...)
	if err != nil {
		return record, err
	}
	text, err := jsonfile.Format(record, " ")
	if err != nil {
		return record, err
	}
	return record, atomicfs.WriteFile(filepath.Join(j.dir, evidence.RecordFile), text, 0o600)
}

// withEmptyLists replaces nil slices, so that a reader finds [] and never null where the format has a list.
func withEmptyLists(v reflect.Value) {
	switch {
	case v.Kind() == reflect.Struct:
		for _, field := range v.Fields() {
			if field.CanSet() {
				withEmptyLists(field)
			}
		}
	case v.Kind() != reflect.Slice:
	case v.IsNil():
		v.Set(reflect.MakeSlice(v.Type(), 0, 0))
	default:
		for i := range v.Len() {
			withEmptyLists(v.Index(i))
		}
	}
}
