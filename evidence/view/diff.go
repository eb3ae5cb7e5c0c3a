package view

import (
	"slices"
	"strings"

	"rea/internal/parse/sniff"
)

func (c *Change) views(format string, before, after side) {
	switch format {
	case sniff.Text:
		c.align(before.field("lines").members(), after.field("lines").members(), digest)
	case sniff.Keyfile, sniff.Dconf:
		before, after := before.field("groups"), after.field("groups")
		for _, name := range keysOf(before, after) {
			c.group(before.field(name), after.field(name))
		}
	case sniff.SQLite:
		before, after := before.field("tables"), after.field("tables")
		for _, name := range keysOf(before, after) {
			c.table(before.field(name), after.field(name))
		}
	case sniff.Zip:
		c.match(before.field("entries").members(), after.field("entries").members(), digestName, c.entry)
	case sniff.XML:
		c.field(before, after, "doctype")
		c.field(before, after, "root")
	default:
		c.values(before, after)
	}
}

func (c *Change) values(before, after side) {
	switch {
	case recut(before, after):
		c.replace(before, after)
	case before.object() != nil && after.object() != nil:
		for _, key := range keysOf(before, after) {
			c.field(before, after, key)
		}
	case before.array() != nil && after.array() != nil:
		c.align(before.members(), after.members(), digest, digestShallow, digestName)
	case digest(before.value) != digest(after.value):
		c.replace(before, after)
	}
}

// recut reports whether two elements are a paragraph whose text was cut into
// runs anew. Piece by piece, such a change would be unreadable.
func recut(before, after side) bool {
	const mostRuns = 32
	was, is := before.field("children").array(), after.field("children").array()
	prose := func(children []any) bool {
		return len(children) <= mostRuns && slices.ContainsFunc(children, func(child any) bool {
			text, _ := child.(string)
			return strings.TrimSpace(text) != ""
		})
	}
	return len(was) != len(is) && before.field("attributes").object() != nil && prose(was) && prose(is)
}

func (c *Change) field(before, after side, key string) {
	_, was := before.object()[key]
	_, is := after.object()[key]
	switch {
	case was && is:
		c.values(before.field(key), after.field(key))
	case was:
		c.remove(before.field(key))
	case is:
		c.add(after.field(key))
	}
}

// group lists keys one by one, also where their whole group came or went.
func (c *Change) group(before, after side) {
	keys := keysOf(before, after)
	for _, key := range keys {
		c.field(before, after, key)
	}
	if len(keys) == 0 {
		c.field(*before.parent, *after.parent, after.key)
	}
}

func (c *Change) entry(before, after side) {
	was, is := before.object(), after.object()
	format, _ := is["format"].(string)
	switch {
	case was["sha256"] == is["sha256"] && is["sha256"] != nil:
	case was["view_error"] != nil || is["view_error"] != nil:
		c.Complete = false
		c.field(before, after, "sha256")
	case was["format"] != format || format == sniff.Binary:
		c.field(before, after, "sha256")
	default:
		c.views(format, before.field("view"), after.field("view"))
	}
}

// table knows a row by its primary key or, where there is none, by all its cells.
func (c *Change) table(before, after side) {
	for _, key := range []string{"columns", "primary_key"} {
		c.field(before, after, key)
	}
	key := after.field("primary_key").array()
	identity := digest
	if len(key) > 0 && digest(key) == digest(before.field("primary_key").value) {
		identity = func(row any) uint64 {
			cells := make([]any, len(key))
			for i, column := range key {
				cells[i] = row.(object)[column.(string)]
			}
			return digest(cells)
		}
	}
	c.match(namedRows(before), namedRows(after), identity, func(before, after side) {
		if digest(before.value) != digest(after.value) {
			c.replace(before, after)
		}
	})
}

func namedRows(table side) []side {
	columns, rows := table.field("columns").array(), table.field("rows").members()
	for i, row := range rows {
		cells := make(object, len(columns))
		for j, cell := range row.array() {
			cells[columns[j].(string)] = cell
		}
		rows[i].value = cells
	}
	return rows
}

// match pairs members whose order means nothing.
func (c *Change) match(before, after []side, identity func(any) uint64, compare func(before, after side)) {
	waiting, paired := map[uint64][]int{}, make([]bool, len(before))
	for i, member := range before {
		id := identity(member.value)
		waiting[id] = append(waiting[id], i)
	}
	for _, member := range after {
		id := identity(member.value)
		if queue := waiting[id]; len(queue) > 0 {
			waiting[id], paired[queue[0]] = queue[1:], true
			compare(before[queue[0]], member)
		} else {
			c.add(member)
		}
	}
	for i, member := range before {
		if !paired[i] {
			c.remove(member)
		}
	}
}
