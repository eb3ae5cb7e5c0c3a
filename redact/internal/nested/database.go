package nested

import (
	"database/sql"
	"errors"
	"fmt"
	"os"
	"slices"

	"rea/internal/parse/sqlitefile"
)

// journalMode spans the header's bytes that say whether a database uses a log.
const journalModeStart, journalModeEnd = 18, 20

func isDatabase(data []byte) bool {
	return len(data) > journalModeEnd && sqlitefile.Is(data)
}

// database edits each text and blob cell in a private copy.
func (w *walker) database(at Place, data []byte) ([]byte, error) {
	private, err := sqlitefile.Open(data, nil)
	if err != nil {
		w.err = err
		return data, nil
	}
	defer private.Close()
	out, err := w.editDatabase(at, private, data)
	if err != nil {
		return nil, fmt.Errorf("the database cannot be opened or rewritten: %w", err)
	}
	w.editor.Residue(at, out)
	return out, nil
}

func (w *walker) editDatabase(at Place, private *sqlitefile.Copy, data []byte) ([]byte, error) {
	db := private.DB
	updates, err := w.cellUpdates(at, db)
	if err != nil {
		return nil, err
	}
	mentions := w.editor.Mentions(data)
	if len(updates) == 0 && mentions == 0 {
		return data, nil
	}
	if len(updates) > 0 {
		if err := private.WithoutTriggers(func() error { return applyUpdates(db, updates) }); err != nil {
			return nil, err
		}
	}
	out, err := compact(db, private.Path+".compact")
	if err != nil {
		return nil, err
	}
	if len(updates) == 0 && w.editor.Mentions(out) >= mentions {
		return data, nil
	}
	copy(out[journalModeStart:journalModeEnd], data[journalModeStart:])
	w.repacked = true
	return out, nil
}

// compact writes the database into fresh pages, which hold no old bytes. Unlike
// a plain VACUUM, it keeps every rowid.
func compact(db *sql.DB, path string) ([]byte, error) {
	if _, err := db.Exec("VACUUM INTO ?", path); err != nil {
		return nil, err
	}
	out, err := os.ReadFile(path)
	if err == nil && !isDatabase(out) {
		err = errors.New("it has no pages")
	}
	return out, err
}

// An update is one statement that changes one cell.
type update struct {
	statement string
	args      []any
}

// applyUpdates makes the updates, and then rebuilds the full-text indexes.
func applyUpdates(db *sql.DB, updates []update) error {
	indexes, err := queryTexts(db, `SELECT name FROM sqlite_schema WHERE sql LIKE 'CREATE VIRTUAL TABLE % USING fts5%'`)
	if err != nil {
		return err
	}
	for _, u := range slices.Concat([]update{{statement: "BEGIN"}}, updates, []update{{statement: "COMMIT"}}) {
		if _, err := db.Exec(u.statement, u.args...); err != nil {
			return err
		}
	}
	for _, index := range indexes {
		// An index that keeps no text cannot be rebuilt, and shows as a leftover.
		_, _ = db.Exec(fmt.Sprintf("INSERT INTO %[1]s(%[1]s) VALUES('rebuild')", sqlitefile.Quote(index[0])))
	}
	return nil
}

// eachRow calls visit with each row's values.
func eachRow[T any](db *sql.DB, query string, args []any, visit func([]T)) error {
	rows, err := db.Query(query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	columns, err := rows.Columns()
	if err != nil {
		return err
	}
	for rows.Next() {
		values, targets := make([]T, len(columns)), make([]any, len(columns))
		for i := range values {
			targets[i] = &values[i]
		}
		if err := rows.Scan(targets...); err != nil {
			return err
		}
		visit(values)
	}
	return rows.Err()
}

func queryTexts(db *sql.DB, query string, args ...any) (rows [][]string, err error) {
	err = eachRow(db, query, args, func(row []string) { rows = append(rows, row) })
	return rows, err
}
