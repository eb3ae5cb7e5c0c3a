package check

import (
	"fmt"

	"rea/export/internal/jsonsource"
	"rea/internal/fault"
	"rea/internal/parse/textfile"
)

// maxTaskBytes is twice what it takes to name every cell of a sheet of a million.
const maxTaskBytes = 64 << 20

// Parse reads and validates a task file, and names each check that has no id.
// The file may be UTF-16, and may hold comments and trailing commas. An error
// starts with the line at fault.
func Parse(data []byte) (Task, error) {
	document, err := parseJSON(data)
	if err != nil {
		return Task{}, err
	}
	if object, ok := document.Value.(map[string]any); ok {
		if _, isText := object["$schema"].(string); isText {
			delete(object, "$schema")
		}
	}
	var task Task
	if err = decode(document.Value, &task); err == nil {
		err = task.validate()
	}
	if err != nil {
		p := asProblem(err)
		return Task{}, p.fault(fmt.Sprintf("line %d", document.Line(p.path)))
	}
	return task.withIDs(), nil
}

func parseJSON(data []byte) (*jsonsource.Document, error) {
	if len(data) > maxTaskBytes {
		return nil, fault.Invalid("a task file can be at most %d MiB", maxTaskBytes>>20)
	}
	text, _, ok := textfile.Decode(data)
	if !ok {
		return nil, fault.Invalid("line %d: the text is neither UTF-8 nor UTF-16", jsonsource.FirstBadLine(data)).
			WithHint("save the task file as UTF-8")
	}
	document, err := jsonsource.Parse(text)
	if err != nil {
		return nil, fault.Invalid("%w", err).WithHint(`a task file is JSON: {"name": …, "prompt": …, "checks": […]}`)
	}
	return document, nil
}
