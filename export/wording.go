package export

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"rea/export/check"
	"rea/internal/desktop/guest"
	"rea/internal/fault"
	"rea/redact"
)

// respellTask applies --redact to a task, and refuses one that names the
// captured home or host: what it wants could not be so in another computer.
func (p *Plan) respellTask(task check.Task) (check.Task, error) {
	w := &wording{naming: redact.New(identity(p.capture)), respeller: p.respeller, part: "its prompt"}
	task.Prompt = reword(w, task.Prompt)
	w.part = "its answer"
	task.Answers = reword(w, []string(task.Answers))
	task.Checks, task.Readers = slices.Clone(task.Checks), slices.Clone(task.Readers)
	for i, c := range task.Checks {
		w.part = fmt.Sprintf("check %q", c.ID)
		task.Checks[i] = w.check(c)
	}
	for i, r := range task.Readers {
		w.part = fmt.Sprintf("reader %q", r.ID)
		r.File, r.Argv, r.Stdin = p.respeller.Path(r.File), reword(w, r.Argv), reword(w, r.Stdin)
		task.Readers[i] = r
	}
	if w.err != nil {
		return task, fmt.Errorf("task %q: %w", task.Name, w.err)
	}
	return task, nil
}

// A wording respells the parts of one task, and keeps the first error.
type wording struct {
	naming, respeller *redact.Respeller
	part              string
	err               error
}

// check leaves the words of the check language alone: root's home is /root, and so is an XML pointer's start.
func (w *wording) check(given check.Check) check.Check {
	c := given
	c.ID, c.Kind, c.File, c.From, c.MovedTo, c.Reader, c.Pointer = "", "", "", "", "", "", nil
	c = reword(w, c)
	c.ID, c.Kind, c.Reader = given.ID, given.Kind, given.Reader
	c.File, c.From, c.MovedTo = w.respeller.Path(given.File), w.respeller.Path(given.From), w.respeller.Path(given.MovedTo)
	if given.Pointer != nil {
		c.Pointer = new(selectorValue.ReplaceAllStringFunc(*given.Pointer, func(value string) string {
			text := fromPointer.Replace(value[1:])
			if respelled := reword(w, text); respelled != text {
				return "=" + toPointer.Replace(respelled)
			}
			return value
		}))
	}
	return c
}

var (
	selectorValue = regexp.MustCompile(`=[^\]/]*`)
	fromPointer   = strings.NewReplacer("~1", "/", "~0", "~")
	toPointer     = strings.NewReplacer("/", "~1", "~", "~0")
)

// reword respells every string in a value, by way of its JSON.
func reword[T any](w *wording, value T) T {
	if w.err != nil {
		return value
	}
	var data []byte
	if data, w.err = json.Marshal([]T{value}); w.err != nil {
		return value
	}
	var report redact.Report
	if _, report, w.err = w.naming.Bytes("task.json", data); len(report.Respelled) > 0 {
		w.err = fault.Invalid("%s names the captured %s", w.part, slices.Sorted(maps.Keys(report.Respelled))[0]).
			WithHint("a bundle spells the home %s and the host %s; write those, or a path relative to the home", guest.Home, guest.Host)
	}
	if w.err != nil {
		return value
	}
	if data, report, w.err = w.respeller.Bytes("task.json", data); len(report.Respelled) == 0 {
		return value
	}
	var respelled [1]T
	w.err = json.Unmarshal(data, &respelled)
	return respelled[0]
}
