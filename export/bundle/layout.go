package bundle

import (
	"io/fs"
	"maps"
	"path"
	"strings"
)

// formatVersion is the version of rea.json and witness/ that we write.
const formatVersion = 2

const (
	manifestFile = "rea.json"
	runsFolder   = "runs"

	// These are under a task's witness folder.
	taskFile   = "task.json"
	inputFile  = "input.txt"
	beforeFile = "before.png"
	afterFile  = "after.png"
)

// index is rea.json.
type index struct {
	Version int `json:"format_version"`
	Manifest
	Tasks []indexedTask `json:"tasks"`
}

type indexedTask struct {
	Name string `json:"name"`
	TaskRecord
	// States has an entry for each state's folder under witness/NAME/.
	States map[string]indexedState `json:"states"`
}

// A state's folder holds the files that differ from the seed's; indexedState has the rest.
type indexedState struct {
	Deleted []string `json:"deleted,omitempty"`
}

func envFolder(name string) string     { return path.Join("envs", name) }
func seedFolder(name string) string    { return path.Join("envs", name, "seed") }
func witnessFolder(task string) string { return path.Join("witness", task) }

// States returns each state that the task has, by its folder under witness/NAME/:
// end, near, idle, plain, replay, right/EXAMPLE and wrong/EXAMPLE.
func (t *Task) States() map[string]fs.FS {
	states := map[string]fs.FS{"end": t.End, "near": t.Near, "idle": t.Idle, "plain": t.Plain, "replay": t.Replay}
	maps.DeleteFunc(states, func(_ string, state fs.FS) bool { return state == nil })
	for name, state := range t.Right {
		states["right/"+name] = state
	}
	for name, state := range t.Wrong {
		states["wrong/"+name] = state
	}
	return states
}

// setState is the inverse of States. It reports whether a state can have that folder.
func (t *Task) setState(folder string, state fs.FS) bool {
	if field, ok := map[string]*fs.FS{"end": &t.End, "near": &t.Near, "idle": &t.Idle, "plain": &t.Plain, "replay": &t.Replay}[folder]; ok {
		*field = state
		return true
	}
	kind, name, _ := strings.Cut(folder, "/")
	examples, ok := map[string]*map[string]fs.FS{"right": &t.Right, "wrong": &t.Wrong}[kind]
	if !ok || !slug.MatchString(name) {
		return false
	}
	if *examples == nil {
		*examples = map[string]fs.FS{}
	}
	(*examples)[name] = state
	return true
}
