package sqlitefile

import (
	"database/sql"
	"encoding/hex"
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"

	"rea/internal/parse/limit"
)

// Table is an ordinary table. Its rows are in the order of their rowid or,
// where there is none, of their primary key.
type Table struct {
	Name       string
	Columns    []string
	PrimaryKey []string
	Rows       [][]any // cells as JSON values; see docs/views.md
	Truncated  bool
}

const (
	listTables = `SELECT name FROM sqlite_master WHERE type = 'table' AND rootpage > 0
		AND name NOT LIKE 'sqlite\_%' ESCAPE '\' ORDER BY name`
	// Reading a virtual generated column (hidden = 2) would run the file's own SQL.
	listColumns = `SELECT name FROM pragma_table_xinfo(?) WHERE hidden != 2 ORDER BY cid`
	listKey     = `SELECT name FROM pragma_table_xinfo(?) WHERE pk > 0 ORDER BY pk`
	// Only a table WITHOUT ROWID is also an index.
	listOrder = `SELECT name FROM pragma_index_info(?) ORDER BY seqno`

	// cellBytes is what a cell counts toward SQLiteViewBytes, besides its text.
	cellBytes = 16
)

var errBadDatabase = limit.Damaged("the database is cut short or corrupt")

type reader struct {
	db     *sql.DB
	policy limit.Policy
	spent  int
}

// Read returns the tables of a database by name, with its write-ahead log
// applied, and whether the policy left any table out.
func Read(database, wal []byte, policy limit.Policy) (tables []Table, truncated bool, err error) {
	tables, _, truncated, err = ReadAll(database, wal, policy)
	return tables, truncated, err
}

// ReadAll is [Read], and also returns the definitions of the views, indexes and triggers.
func ReadAll(database, wal []byte, policy limit.Policy) (tables []Table, defined []Definition, truncated bool, err error) {
	private, err := Open(database, wal)
	if err != nil {
		return nil, nil, false, limit.CannotGrade("no room for a copy of the database: %v", err)
	}
	defer private.Close()
	r := reader{db: private.DB, policy: policy.Filled()}
	if tables, truncated, err = r.tables(); err == nil {
		defined, err = definitions(private.DB)
	}
	if err != nil && !errors.Is(err, limit.ErrCannotGrade) {
		err = errBadDatabase
	}
	return tables, defined, truncated, err
}

func (r *reader) tables() ([]Table, bool, error) {
	names, err := Names(r.db, listTables)
	if err != nil {
		return nil, false, err
	}
	tables := make([]Table, min(len(names), r.policy.SQLiteTables))
	for i := range tables {
		if tables[i], err = r.table(names[i]); err != nil {
			return nil, false, err
		}
	}
	return tables, len(tables) < len(names), nil
}

func (r *reader) table(name string) (Table, error) {
	columns, columnsErr := Names(r.db, listColumns, name)
	key, keyErr := Names(r.db, listKey, name)
	order, orderErr := Names(r.db, listOrder, name)
	if err := errors.Join(columnsErr, keyErr, orderErr); err != nil {
		return Table{}, err
	}
	if err := r.refuseLong(name, len(columns)); err != nil {
		return Table{}, err
	}
	// A unary plus hides the declared type, from which the driver would make dates.
	query := "SELECT " + quoteAll("+", columns) + " FROM " + Quote(name) + " NOT INDEXED"
	if len(order) > 0 {
		query += " ORDER BY " + quoteAll("", order)
	}
	table := Table{Name: name, Columns: columns, PrimaryKey: key}
	err := r.fill(&table, query)
	return table, err
}

// refuseLong counts rows, which takes no memory. Added columns take no room in the file.
func (r *reader) refuseLong(name string, columns int) error {
	fitting := (r.policy.SQLiteViewBytes - r.spent) / (cellBytes * max(1, columns))
	if fitting >= r.policy.SQLiteRows {
		return nil
	}
	more, err := Names(r.db, "SELECT '' FROM "+Quote(name)+" NOT INDEXED LIMIT 1 OFFSET ?", fitting)
	if len(more) > 0 {
		return r.tooLarge()
	}
	return err
}

func (r *reader) tooLarge() error {
	return limit.CannotGrade("the tables hold more than %d bytes", r.policy.SQLiteViewBytes)
}

func (r *reader) fill(table *Table, query string) error {
	rows, err := r.db.Query(query)
	if err != nil {
		return err
	}
	defer rows.Close()
	row, targets := make([]any, len(table.Columns)), make([]any, len(table.Columns))
	for i := range row {
		targets[i] = &row[i]
	}
	for rows.Next() {
		if table.Truncated = len(table.Rows) == r.policy.SQLiteRows; table.Truncated {
			break
		}
		if err := rows.Scan(targets...); err != nil {
			return err
		}
		for i, value := range row {
			if r.spent += cost(value); r.spent > r.policy.SQLiteViewBytes {
				return r.tooLarge()
			}
			row[i] = cell(value)
		}
		table.Rows = append(table.Rows, slices.Clone(row))
	}
	return rows.Err()
}

// Names runs a query that gives one name a row.
func Names(db *sql.DB, query string, args ...any) ([]string, error) {
	rows, err := db.Query(query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	names := []string{}
	for rows.Next() {
		var value any
		if err := rows.Scan(&value); err != nil {
			return nil, err
		}
		name, ok := value.(string)
		if !ok || !utf8.ValidString(name) {
			return nil, errBadDatabase
		}
		names = append(names, name)
	}
	return names, rows.Err()
}

// Quote spells a table's or a column's name for SQL.
func Quote(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

func quoteAll(prefix string, names []string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = prefix + Quote(name)
	}
	return strings.Join(quoted, ", ")
}

func cost(value any) int {
	switch value := value.(type) {
	case string:
		return cellBytes + len(value)
	case []byte:
		return cellBytes + len(value)
	}
	return cellBytes
}

// cell spells a value so that JSON loses nothing of it.
func cell(value any) any {
	const largestExact = 1<<53 - 1
	switch value := value.(type) {
	case int64:
		if value > largestExact || value < -largestExact {
			return map[string]any{"integer": strconv.FormatInt(value, 10)}
		}
		return float64(value)
	case float64:
		return realCell(value)
	case []byte:
		return map[string]any{"blob_hex": hex.EncodeToString(value)}
	case string:
		if !utf8.ValidString(value) {
			text, _ := unicode.UTF8.NewDecoder().String(value) // replaces bad bytes, and never fails
			return map[string]any{"text": text, "bytes_hex": hex.EncodeToString([]byte(value))}
		}
	}
	return value
}

func realCell(value float64) any {
	switch {
	case math.IsInf(value, 1):
		return "Infinity"
	case math.IsInf(value, -1):
		return "-Infinity"
	case value == 0 && math.Signbit(value):
		return "-0"
	}
	return value
}
