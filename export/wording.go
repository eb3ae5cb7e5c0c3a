package export

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"rea/export/check"
	"rea/internal/fault"
	"rea/redact"
)

// respellTask applies --redact to a task, and refuses one that names the
// captured home or host: what it wants could not be so in another computer.
func (p *Plan) respellTask(task check.Task) (check.Task, error) {
	naming := redact.New(identity(p.capture))
	var err error
	if task.Prompt, err = respellField(p, naming, task.Name, "its prompt", task.Prompt); err != nil {
		return task, err
	}
	task.Checks, task.Readers = slices.Clone(task.Checks), slices.Clone(task.Readers)
	for i, c := range task.Checks {
		id, kind, file, reader := c.ID, c.Kind, c.File, c.Reader
		c.ID, c.Kind, c.File, c.Reader = "", "", "", ""
		if c, err = respellField(p, naming, task.Name, fmt.Sprintf("check %q", id), c); err != nil {
			return task, err
		}
		c.ID, c.Kind, c.File, c.Reader = id, kind, p.respeller.Path(file), reader
		task.Checks[i] = c
	}
	for i, r := range task.Readers {
		if task.Readers[i], err = respellField(p, naming, task.Name, fmt.Sprintf("reader %q", r.ID), r); err != nil {
			return task, err
		}
		task.Readers[i].ID, task.Readers[i].File = r.ID, p.respeller.Path(r.File)
	}
	return task, nil
}

// respellField respells every string in a value, by way of its JSON.
func respellField[T any](p *Plan, naming *redact.Respeller, task, what string, value T) (T, error) {
	data, err := json.Marshal([]T{value})
	if err != nil {
		return value, err
	}
	_, report, err := naming.Bytes("task.json", data)
	if err != nil {
		return value, err
	}
	if kinds := slices.Sorted(maps.Keys(report.Respelled)); len(kinds) > 0 {
		return value, fault.Invalid("task %q: %s names the captured %s", task, what, kinds[0]).
			WithHint("a bundle spells the home %s and the host %s; write those, or a path relative to the home", redact.Home, redact.Host)
	}
	if data, report, err = p.respeller.Bytes("task.json", data); err != nil || len(report.Respelled) == 0 {
		return value, err
	}
	var respelled [1]T
	err = json.Unmarshal(data, &respelled)
	return respelled[0], err
}
