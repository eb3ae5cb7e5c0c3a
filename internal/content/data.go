package content

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"rea/internal/parse/dconf"
	"rea/internal/parse/keyfile"
	"rea/internal/parse/limit"
	"rea/internal/parse/sqlitefile"
)

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }

func readJSON(node *Node, value any) {
	switch value := value.(type) {
	case map[string]any:
		for _, key := range sortedKeys(value) {
			member := &Node{Name: key}
			readJSON(member, value[key])
			node.add(member)
		}
	case []any:
		for _, each := range value {
			item := &Node{Name: "item", Traits: Ordered}
			readJSON(item, each)
			node.add(item)
		}
	default:
		node.Text = scalar(value)
	}
}

// scalar spells a value of JSON or a cell of SQLite. Null is as good as absent.
func scalar(value any) string {
	switch value := value.(type) {
	case string:
		return value
	case json.Number:
		return value.String()
	case bool:
		return strconv.FormatBool(value)
	case float64:
		if value == float64(int64(value)) && -1<<53 <= value && value <= 1<<53 {
			return strconv.FormatInt(int64(value), 10)
		}
		return spellFloat(value, 15)
	}
	return ""
}

func readKeyfile(root *Node, groups keyfile.Groups) {
	for _, name := range sortedKeys(groups) {
		group := root
		if name != "" {
			group = &Node{Name: name}
			root.add(group)
		}
		for _, key := range sortedKeys(groups[name]) {
			group.addText(key, groups[name][key])
		}
	}
}

func readDconf(root *Node, data []byte) error {
	keys, err := dconf.Read(data)
	for _, key := range sortedKeys(keys) {
		steps := strings.Split(strings.TrimPrefix(key, "/"), "/")
		folder := root
		for _, step := range steps[:len(steps)-1] {
			folder = folder.within(step)
		}
		folder.addText(steps[len(steps)-1], keys[key])
	}
	return err
}

func (r *reader) tables(database, wal []byte) error {
	tables, truncated, err := sqlitefile.Read(database, wal, r.Policy)
	if err != nil {
		return err
	}
	if truncated || slices.ContainsFunc(tables, func(t sqlitefile.Table) bool { return t.Truncated }) {
		return limit.CannotGrade("the database is too large to be read whole")
	}
	for _, table := range tables {
		if r.spendText(strings.Join(table.Columns, ""), len(table.Rows)) {
			node := &Node{Name: table.Name}
			for _, cells := range table.Rows {
				node.add(readRow(table, cells))
			}
			r.file.Root.add(node)
		}
	}
	return nil
}

func readRow(table sqlitefile.Table, cells []any) *Node {
	row := &Node{Name: "row"}
	for i, cell := range cells {
		column := table.Columns[i]
		if text, ok := cell.(string); ok && len(table.PrimaryKey) == 1 && table.PrimaryKey[0] == column && !Serial(text) {
			row.Key = text
		}
		special, _ := cell.(map[string]any)
		switch {
		case special["blob_hex"] != nil:
			row.add(&Node{Name: column, Text: bytesDigest([]byte(scalar(special["blob_hex"]))), Traits: Opaque})
		case special != nil:
			row.addText(column, scalar(special["integer"])+scalar(special["bytes_hex"]))
		default:
			row.addText(column, scalar(cell))
		}
	}
	return row
}
