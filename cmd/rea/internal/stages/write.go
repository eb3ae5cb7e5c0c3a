package stages

import (
	"encoding/json"
	"os"
	"path/filepath"

	"rea/evidence"
	"rea/export/runs"
	"rea/internal/files/atomicfs"
	"rea/internal/files/memfs"
)

const (
	formatVersion = 1
	recordFile    = "witness.json"
	recordingFile = "recording/0000.mp4"
)

// record is the result in witness.json.
type record struct {
	Version        int         `json:"format_version"`
	Verdict        string      `json:"verdict"`
	FailedStage    *string     `json:"failed_stage"`
	Reason         string      `json:"reason,omitempty"`
	Task           runs.Stamp  `json:"task"`
	Stages         []stage     `json:"stages"`
	Actions        []runs.Step `json:"actions"`
	ActionsDropped int         `json:"actions_dropped"`
	// Recording lists the video's files. It is empty if a secret was typed.
	Recording []string `json:"recording"`
}

type stage struct {
	Name string `json:"stage"`
	AtMS int64  `json:"at_ms"`
	Grade
}

// write makes the witness's folder, whole or not at all, and returns the paths of its files.
func (w *Witness) write() (paths []string, err error) {
	defer w.Abandon()
	files := memfs.Files{}
	if w.film != nil {
		if files[recordingFile], err = w.film.Stop(); err != nil {
			return nil, err
		}
	}
	w.record.Recording = append([]string{}, files.Names()...)
	envelope, err := evidence.NewRecord("witness", map[string]string{"task": w.record.Task.Name}, w.record)
	if err != nil {
		return nil, err
	}
	if files[recordFile], err = json.MarshalIndent(envelope, "", "  "); err != nil {
		return nil, err
	}
	for _, name := range files.Names() {
		paths = append(paths, filepath.Join(w.directory, name))
	}
	return paths, atomicfs.CreateDir(w.directory, func(root *os.Root) error { return atomicfs.WriteTree(root, ".", files) })
}
