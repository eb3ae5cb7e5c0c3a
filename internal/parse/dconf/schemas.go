package dconf

import (
	"bytes"
	"strings"
)

// SchemaFile is where, under a data folder such as /usr/share, GSettings keeps its compiled schemas.
const SchemaFile = "glib-2.0/schemas/gschemas.compiled"

// Defaults returns the value that each key of compiled schemas has while it is
// unset. It passes over what it cannot read, and schemas that have no path.
func Defaults(compiled []byte) Keys {
	defaults := Keys{}
	schemas, _ := rootItems(compiled)
	eachItem(compiled, schemas, 'H', func(_ string, table []byte) {
		items, _ := tableItems(table)
		path, values := "", Keys{}
		eachItem(compiled, items, 'v', func(name string, variant []byte) {
			if name == ".path" {
				text, _, _ := bytes.Cut(variant, []byte{0})
				path = string(text)
			} else if text, ok := printFirstMember(variant); ok && !strings.HasPrefix(name, ".") {
				values[name] = text
			}
		})
		for name, text := range values {
			if validKey(path + name) {
				defaults[path+name] = text
			}
		}
	})
	return defaults
}

// eachItem visits a table's items of one type. In schemas, an item's own piece is its whole name.
func eachItem(gvdb, items []byte, kind byte, visit func(name string, value []byte)) {
	for ; len(items) >= itemSize; items = items[itemSize:] {
		name, nameOK := span(gvdb, u32(items, 8), u32(items, 8)+int(le.Uint16(items[12:])))
		if value, ok := pointed(gvdb, items[16:]); ok && nameOK && items[14] == kind {
			visit(string(name), value)
		}
	}
}

// printFirstMember prints a key's default, which a schema keeps ahead of its range and translations.
func printFirstMember(variant []byte) (string, bool) {
	nul := bytes.LastIndexByte(variant, 0)
	t := parseType(string(variant[nul+1:]))
	if nul < 0 || t == nil || t.kind() != '(' || len(t.members) == 0 || t.size > 0 && nul != t.size {
		return "", false
	}
	members, ok := splitTuple(t, variant[:nul])
	if !ok {
		return "", false
	}
	return printValue(t.members[0], members[0], true, 0)
}
