package check

import (
	"encoding/json"
	"slices"
	"strconv"

	"rea/internal/fault"
	"rea/internal/files/layout"
	"rea/internal/parse/jsonfile"
)

// Placeholder starts the prompt of a draft that nobody has worded yet.
const Placeholder = "REPLACE:"

// A Task is what an agent is asked to do, and how its work is graded.
type Task struct {
	Name   string `json:"name"`
	Prompt string `json:"prompt"`
	// Answers make the task a question, and Infeasible one that cannot be done. Either is graded by the agent's reply.
	Answers    Answers  `json:"answer,omitempty"`
	Infeasible bool     `json:"infeasible,omitempty"`
	Checks     []Check  `json:"checks,omitzero"`
	Readers    []Reader `json:"readers,omitempty"`
}

// A Check is one statement about one file of the home. Its Kind decides which
// of the other fields it takes; docs/checks.md lists them.
type Check struct {
	ID     string `json:"id,omitempty"`
	Kind   string `json:"kind"`
	File   string `json:"file,omitempty"`
	Reader string `json:"reader,omitempty"`
	// Part joins the goals that a person would count as one. They score together.
	Part string `json:"part,omitempty"`

	// Type, Target and Mode are what entry_is wants, as Min and Max are where it wants a range of modes.
	Type   layout.Type `json:"type,omitempty"`
	Target string      `json:"target,omitempty"`
	Mode   string      `json:"mode,omitempty"`

	Lines    []string `json:"lines,omitempty"`
	Exact    *string  `json:"exact,omitempty"`
	Contains *string  `json:"contains,omitempty"`

	Pointer  *string `json:"pointer,omitempty"`
	Matching *string `json:"matching,omitempty"`

	Named  string   `json:"named,omitempty"`
	In     *Place   `json:"in,omitempty"`
	At     string   `json:"at,omitempty"`
	Nth    int      `json:"nth,omitempty"`
	After  []string `json:"after,omitempty"`
	Before string   `json:"before,omitempty"`

	Table string                     `json:"table,omitempty"`
	Where map[string]json.RawMessage `json:"where,omitempty"`

	Value               json.RawMessage   `json:"value,omitempty"`
	AnyOf               []json.RawMessage `json:"any_of,omitempty"`
	Matches             string            `json:"matches,omitempty"`
	IgnoreCase          bool              `json:"ignore_case,omitempty"`
	Tolerance           *float64          `json:"tolerance,omitempty"`
	NormalizeWhitespace bool              `json:"normalize_whitespace,omitempty"`
	TextAttribute       string            `json:"text_attribute,omitempty"`

	Equals  *int `json:"equals,omitempty"`
	AtLeast *int `json:"at_least,omitempty"`
	AtMost  *int `json:"at_most,omitempty"`

	// The rest belongs to the kinds that read content; docs/content.md lists them.
	Min      string          `json:"min,omitempty"`
	Max      string          `json:"max,omitempty"`
	Facets   []string        `json:"facets,omitempty"`
	Rows     bool            `json:"rows,omitempty"`
	Fields   map[string]Text `json:"fields,omitempty"`
	Position int             `json:"position,omitempty"`
	Only     *[]string       `json:"only,omitempty"`

	From       string            `json:"from,omitempty"`
	MovedTo    string            `json:"moved_to,omitempty"`
	Except     []Place           `json:"except,omitempty"`
	Ignore     []string          `json:"ignore,omitempty"`
	Defaults   map[string]string `json:"defaults,omitempty"`
	Formatting bool              `json:"formatting,omitempty"`
	AnyOrder   bool              `json:"any_order,omitempty"`
	MayAdd     []string          `json:"may_add,omitempty"`
	// Looks is empty, and not nil, where it allows none.
	Looks map[string][]string `json:"looks,omitzero"`
}

// A Reader is a program that prints what a file holds, for a format that only
// its application can open.
type Reader struct {
	ID   string `json:"id,omitempty"`
	File string `json:"file"`
	// Argv and Stdin name the file as {file}, which becomes a private copy.
	Argv  []string `json:"argv"`
	Stdin string   `json:"stdin,omitempty"`
	// Output is "json" or "lines".
	Output string `json:"output"`
	// TimeoutSeconds is 60 when nil.
	TimeoutSeconds *float64 `json:"timeout_s,omitempty"`
	// Display gives the program an X display.
	Display bool `json:"display,omitempty"`
}

// Describe says in plain words what a valid check wants.
func (c Check) Describe() string {
	k, ok := kinds[c.Kind]
	if !ok {
		return "a check of the unknown kind " + quote(c.Kind)
	}
	return k.describe(c)
}

// Format returns the task as a file that [Parse] reads back.
func (t Task) Format() ([]byte, error) {
	data, err := jsonfile.Format(t, "  ")
	if len(data) > maxTaskBytes {
		return nil, fault.Invalid("task %q takes more than the %d MiB that a task file may", t.Name, maxTaskBytes>>20).
			WithHint("demonstrate it on a smaller file, or write a few checks by hand")
	}
	return data, err
}

// withIDs returns the task with each check that has no id named by its position.
func (t Task) withIDs() Task {
	t.Checks = slices.Clone(t.Checks)
	for i := range t.Checks {
		if t.Checks[i].ID == "" {
			t.Checks[i].ID = "check-" + strconv.Itoa(i+1)
		}
	}
	return t
}
