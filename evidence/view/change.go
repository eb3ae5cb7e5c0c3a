package view

import (
	"encoding/json"

	"rea/internal/parse/sniff"
)

// Change is how a file differs from an earlier version of it.
type Change struct {
	// Kind is lines, values, keys or rows if the lists say what differs.
	// Otherwise it is created, deleted, content (of a binary file), format or unreadable.
	Kind string `json:"kind"`

	// Each list holds its first 100 items, and each count is of all.
	Added        []Item `json:"added"`
	Removed      []Item `json:"removed"`
	Changed      []Item `json:"changed"`
	AddedCount   int    `json:"added_count"`
	RemovedCount int    `json:"removed_count"`
	ChangedCount int    `json:"changed_count"`

	// Complete is set if the views can differ in no way that is not listed.
	Complete bool `json:"complete"`
}

// Item is one line, value, key or row that differs. A row is an object of cells by column.
type Item struct {
	// Pointer leads to the item in the later view or, if it was removed, in the earlier.
	Pointer string `json:"pointer"`
	Before  any    `json:"before"`
	After   any    `json:"after"`
}

const maxItems = 100

var kinds = map[string]string{
	sniff.Text: "lines", sniff.SQLite: "rows", sniff.Keyfile: "keys", sniff.Dconf: "keys",
	sniff.JSON: "values", sniff.XML: "values", sniff.Zip: "values",
}

// Diff compares two versions of a file. A version that does not exist is nil.
func Diff(before, after *File) Change {
	c := Change{Added: []Item{}, Removed: []Item{}, Changed: []Item{}}
	switch {
	case before == nil:
		c.Kind, c.Complete = "created", true
	case after == nil:
		c.Kind, c.Complete = "deleted", true
	case before.Error != "" || after.Error != "":
		c.Kind = "unreadable"
	case before.Format != after.Format:
		c.Kind = "format"
	case after.Format == sniff.Binary:
		c.Kind = "content"
	default:
		c.Kind, c.Complete = kinds[after.Format], !before.Truncated && !after.Truncated
		c.views(after.Format, side{value: before.View}, side{value: after.View})
	}
	return c
}

func (c *Change) add(after side) {
	c.list(&c.Added, &c.AddedCount, after, nil, after.value)
}

func (c *Change) remove(before side) {
	c.list(&c.Removed, &c.RemovedCount, before, before.value, nil)
}

func (c *Change) replace(before, after side) {
	c.list(&c.Changed, &c.ChangedCount, after, before.value, after.value)
}

func (c *Change) list(items *[]Item, count *int, at side, before, after any) {
	if *count++; *count > maxItems {
		c.Complete = false
		return
	}
	*items = append(*items, Item{Pointer: at.pointer(), Before: before, After: after})
}

// MarshalJSON writes the items of a change of lines as bare strings.
func (c Change) MarshalJSON() ([]byte, error) {
	type fields Change
	if c.Kind != "lines" {
		return json.Marshal(fields(c))
	}
	lines := struct {
		fields
		Added   []any `json:"added"`
		Removed []any `json:"removed"`
	}{fields(c), []any{}, []any{}}
	for _, item := range c.Added {
		lines.Added = append(lines.Added, item.After)
	}
	for _, item := range c.Removed {
		lines.Removed = append(lines.Removed, item.Before)
	}
	return json.Marshal(lines)
}
