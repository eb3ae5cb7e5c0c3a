package nested

import (
	"bytes"
	"database/sql"
	"fmt"
	"slices"
	"strings"

	"rea/internal/parse/sqlitefile"
)

// A table is what is needed to read and address a table's cells.
type table struct {
	name    string
	key     []string // quoted
	columns []string
}

// listTables reaches a virtual table through the ordinary tables that store it.
// It leaves out a full-text index that will be rebuilt from its own text.
const listTables = `SELECT name, wr FROM pragma_table_list
	WHERE schema = 'main' AND type IN ('table', 'shadow') AND name NOT GLOB 'sqlite_*'
	AND NOT (type = 'shadow' AND name GLOB '*_data'
		AND substr(name, 1, length(name) - 4) || 'content' IN (SELECT name FROM sqlite_schema))
	ORDER BY name`

// cellUpdates shows every text and blob cell to the editor.
func (w *walker) cellUpdates(at Place, db *sql.DB) ([]update, error) {
	names, err := queryTexts(db, listTables)
	if err != nil {
		return nil, err
	}
	var updates []update
	for _, name := range names {
		t, err := describeTable(db, name[0], name[1] == "1")
		if err != nil {
			return nil, err
		}
		more, err := w.tableUpdates(at, db, t)
		if err != nil {
			return nil, err
		}
		updates = append(updates, more...)
	}
	return updates, nil
}

func describeTable(db *sql.DB, name string, withoutRowid bool) (table, error) {
	t := table{name: name}
	// This leaves out generated columns, which would run the file's own SQL.
	columns, err := queryTexts(db, "SELECT name, pk FROM pragma_table_info(?)", name)
	for _, column := range columns {
		t.columns = append(t.columns, column[0])
		if withoutRowid && column[1] != "0" {
			t.key = append(t.key, sqlitefile.Quote(column[0]))
		}
	}
	if !withoutRowid {
		t.key = []string{"_rowid_"}
	}
	return t, err
}

func (w *walker) tableUpdates(at Place, db *sql.DB, t table) ([]update, error) {
	// The unary plus hides a column's declared type, from which the driver would
	// turn text into dates.
	selected := slices.Clone(t.key)
	places := make([]Place, len(t.columns))
	for i, column := range t.columns {
		selected = append(selected, sqlitefile.Quote(column))
		places[i] = at.into(t.name + "." + column)
		places[i].Field = column
	}
	query := fmt.Sprintf("SELECT +%s FROM %s NOT INDEXED", strings.Join(selected, ", +"), sqlitefile.Quote(t.name))
	var updates []update
	err := eachRow(db, query, nil, func(row []any) {
		var set []string
		var args []any
		for i, cell := range row[len(t.key):] {
			if edited, changed := w.cell(places[i], cell); changed {
				set, args = append(set, sqlitefile.Quote(t.columns[i])+" = ?"), append(args, edited)
			}
		}
		if len(set) > 0 {
			statement := fmt.Sprintf("UPDATE OR ABORT %s SET %s WHERE %s = ?", sqlitefile.Quote(t.name), strings.Join(set, ", "), strings.Join(t.key, " = ? AND "))
			updates = append(updates, update{statement, append(args, row[:len(t.key)]...)})
		}
	})
	return updates, err
}

func (w *walker) cell(at Place, value any) (edited any, changed bool) {
	switch value := value.(type) {
	case string:
		text := w.text(at, value)
		return text, text != value
	case []byte:
		blob := append([]byte{}, w.part(at, value)...) // never nil, which would be NULL
		return blob, !bytes.Equal(blob, value)
	}
	return value, false
}
