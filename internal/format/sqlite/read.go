// Package sqlite reads a database as TABLE/row[KEY]/COLUMN.
package sqlite

import (
	"bytes"
	"encoding/hex"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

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
				node.Add(rowNode(table, cells, s.Habits))
			}
			root.Add(node)
		}
	}
	if s.Habits == 0 {
		root.Add(schemaNode(tables, definitions))
	}
	return nil
}

func rowNode(table sqlitefile.Table, cells []any, habits content.Habits) *content.Node {
	row := &content.Node{Name: "row", Traits: content.Record}
	for i, cell := range cells {
		column := table.Columns[i]
		if text, ok := cell.(string); ok && len(table.PrimaryKey) == 1 && table.PrimaryKey[0] == column && !content.Serial(text) {
			row.Key = text
		}
		special, _ := cell.(map[string]any)
		switch {
		case special["blob_hex"] != nil:
			addBlob(row, column, reading.Scalar(special["blob_hex"]), habits)
		case special != nil:
			row.AddText(column, reading.Scalar(special["integer"])+reading.Scalar(special["bytes_hex"]))
		default:
			row.AddText(column, reading.Scalar(cell))
		}
	}
	return row
}

// addBlob reads a blob as a text if it is one, since many applications store a note or its markup so.
func addBlob(row *content.Node, column, digits string, habits content.Habits) {
	blob, _ := hex.DecodeString(digits)
	isControl := func(r rune) bool { return unicode.IsControl(r) && !unicode.IsSpace(r) }
	if habits == 0 && utf8.Valid(blob) && !bytes.ContainsFunc(blob, isControl) {
		row.AddText(column, string(blob))
		return
	}
	row.Add(&content.Node{Name: column, Text: content.BytesDigest([]byte(digits)), Traits: content.Opaque})
}
