package redact

import (
	"fmt"
	"io/fs"
	"slices"

	"rea/redact/internal/nested"
)

// Report says what respelling did to one file. It holds no private value.
type Report struct {
	// File is the file's respelled name.
	File string `json:"file"`
	// Respelled counts the values that were rewritten.
	Respelled map[Kind]int `json:"respelled,omitempty"`
	// Repacked is set where an archive, a database or a PDF was written anew.
	Repacked bool `json:"repacked,omitempty"`
	// Leftovers are the places that may still hold a private value.
	Leftovers []Leftover `json:"leftovers,omitempty"`
}

// Leftover is a place that respelling could not make clean.
type Leftover struct {
	// Place is a zip entry or a table's column, or empty for the file itself.
	Place string `json:"place,omitempty"`
	// Kind is the value that was seen, or empty where the place is unreadable.
	Kind   Kind   `json:"kind,omitempty"`
	Reason string `json:"reason"`
}

// String says what is left, and why.
func (l Leftover) String() string {
	text := "not read: " + l.Reason
	if l.Kind != "" {
		text = fmt.Sprintf("holds the %s %s", l.Kind, l.Reason)
	}
	if l.Place != "" {
		return l.Place + ": " + text
	}
	return text
}

// File returns the respelled bytes of a file in fsys. A file that needs no
// change keeps its bytes. A SQLite database comes back with its write-ahead log
// applied, so its "-wal" and "-shm" files must not travel with the result.
func (r *Respeller) File(fsys fs.FS, name string) ([]byte, Report, error) {
	data, err := nested.ReadFile(fsys, name)
	if err != nil {
		return nil, Report{}, err
	}
	return r.Bytes(name, data)
}

// Bytes respells data, the content of a file called name.
func (r *Respeller) Bytes(name string, data []byte) ([]byte, Report, error) {
	e := editor{Respeller: r, report: Report{File: r.Path(name)}}
	if len(r.rules) == 0 {
		return data, e.report, nil
	}
	out, repacked, err := nested.Rewrite(data, &e)
	if err != nil {
		return nil, Report{}, fmt.Errorf("respell %s: %w", e.report.File, err)
	}
	e.report.Repacked = repacked
	return out, e.report, nil
}

// An editor respells the parts of one file and keeps its report.
type editor struct {
	*Respeller
	report Report
}

func (e *editor) count(edits []edit) {
	for _, each := range edits {
		if each.kind == "" {
			continue
		}
		if e.report.Respelled == nil {
			e.report.Respelled = map[Kind]int{}
		}
		e.report.Respelled[each.kind]++
	}
}

func (e *editor) leave(at nested.Place, kind Kind, reason string) {
	left := Leftover{Place: e.Path(at.String()), Kind: kind, Reason: reason}
	if !slices.ContainsFunc(e.report.Leftovers, func(l Leftover) bool { return l.Place == left.Place && l.Kind == kind }) {
		e.report.Leftovers = append(e.report.Leftovers, left)
	}
}

func (e *editor) Label(_ nested.Place, label string) string {
	edits := e.rules.withoutHost().find(label)
	e.count(edits)
	return apply(label, edits)
}

func (e *editor) Redacts() bool {
	return slices.ContainsFunc(e.rules, func(r rule) bool { return r.kind == KindValue })
}

func (*editor) Unseen(nested.Place, string) {}

func (e *editor) Unread(at nested.Place, reason string) { e.leave(at, "", reason) }
