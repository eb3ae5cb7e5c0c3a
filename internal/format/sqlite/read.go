// Package sqlite reads a database as TABLE/row[KEY]/COLUMN.
package sqlite

import (
	"slices"
	"strings"

	"rea/internal/content"
	"rea/internal/format/reading"
	"rea/internal/parse/limit"
	"rea/internal/parse/sniff"
	"rea/internal/parse/sqlitefile"
)

// Format is an SQLite database, with its write-ahead log.
var Format = reading.Format{
	Name:   "sqlite",
	Nature: content.Store | content.Revised,
	Detect: reading.SniffedAtTop(sniff.SQLite),
	Read:   func(s *reading.Source, root *content.Node) { s.Fail(readTables(s, root)) },
	Editor: content.Editor{
		Apply:   applySQL,
		Repack:  func(f *content.File) ([]byte, error) { return applySQL(f, nil) },
		Absorbs: []string{"-wal", "-shm", "-journal"},
	},
}

func readTables(s *reading.Source, root *content.Node) error {
	wal, err := sqlitefile.ReadWAL(s.Home, s.Name, s.Policy)
	if err != nil {
		return err
	}
	s.File.Log = wal
	tables, definitions, truncated, err := sqlitefile.ReadAll(s.Data, wal, s.Policy)
	if err != nil {
		return err
	}
	if truncated || slices.ContainsFunc(tables, func(t sqlitefile.Table) bool { return t.Truncated }) {
		return limit.CannotGrade("the database is too large to be read whole")
	}
	for _, table := range tables {
		if s.SpendText(strings.Join(table.Columns, ""), len(table.Rows)) {
			node := &content.Node{Name: table.Name}
			for _, cells := range table.Rows {
				node.Add(rowNode(table, cells))
			}
			root.Add(node)
		}
	}
	if s.Habits == 0 {
		root.Add(schemaNode(tables, definitions))
	}
	return nil
}

func rowNode(table sqlitefile.Table, cells []any) *content.Node {
	row := &content.Node{Name: "row", Traits: content.Record}
	for i, cell := range cells {
		column := table.Columns[i]
		if text, ok := cell.(string); ok && len(table.PrimaryKey) == 1 && table.PrimaryKey[0] == column && !content.Serial(text) {
			row.Key = text
		}
		special, _ := cell.(map[string]any)
		switch {
		case special["blob_hex"] != nil:
			row.Add(&content.Node{Name: column, Text: content.BytesDigest([]byte(reading.Scalar(special["blob_hex"]))), Traits: content.Opaque})
		case special != nil:
			row.AddText(column, reading.Scalar(special["integer"])+reading.Scalar(special["bytes_hex"]))
		default:
			row.AddText(column, reading.Scalar(cell))
		}
	}
	return row
}
