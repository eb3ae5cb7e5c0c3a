package sqlite

import (
	"database/sql"
	"fmt"
	"os"
	"slices"
	"strings"

	"rea/internal/content"
	"rea/internal/parse/sqlitefile"
)

// A statement is SQL and its arguments.
type statement struct {
	sql  string
	args []any
}

// applySQL edits a private copy, and returns it with its write-ahead log folded in.
func applySQL(f *content.File, ops []content.Op) ([]byte, error) {
	private, err := sqlitefile.Open(f.Data, f.Log)
	if err != nil {
		return nil, err
	}
	defer private.Close()
	// Rows are known by their places, so all are found before any changes.
	var statements []statement
	for _, op := range ops {
		s, err := statementFor(private.DB, op.AsSet(4))
		if err != nil {
			return nil, err
		}
		statements = append(statements, s)
	}
	err = private.WithoutTriggers(func() error {
		for _, s := range statements {
			if _, err := private.DB.Exec(s.sql, s.args...); err != nil {
				return fmt.Errorf("the database refuses it: %w", err)
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	// Unlike a plain VACUUM, this keeps every rowid.
	if _, err := private.DB.Exec("VACUUM INTO ?", private.Path+".out"); err != nil {
		return nil, err
	}
	return os.ReadFile(private.Path + ".out")
}

func statementFor(db *sql.DB, op content.Op) (statement, error) {
	if subject := op.Subject(); len(subject) > 1 && subject[1].Name == schemaName {
		return schemaStatement(op)
	}
	if op.Verb == content.Restore && len(op.Other) == 3 {
		source, err := sqlitefile.Open(op.From.Data, op.From.Log)
		if err != nil {
			return statement{}, err
		}
		defer source.Close()
		r, err := readRow(source.DB, op.Other)
		return r.insert(), err
	}
	if len(op.At) != 3 && (len(op.At) != 4 || op.Verb != content.Set) {
		return statement{}, content.ErrUnsupported
	}
	r, err := readRow(db, op.At[:3])
	switch {
	case err != nil:
		return statement{}, err
	case len(op.At) == 4:
		return r.update(sqlitefile.Quote(op.At.Last().Name), op.Text)
	case op.Verb == content.Remove:
		return statement{"DELETE FROM " + r.table + r.where, r.identity}, nil
	case op.Verb == content.Duplicate:
		return r.withFreshKey().insert(), nil
	}
	return statement{}, content.ErrUnsupported
}

// A row is a table's row. Its names are quoted.
type row struct {
	table        string
	columns, key []string
	values       []any
	// where picks the row, given its identity.
	where    string
	identity []any
}

// readRow finds a row in the order in which content lists them.
func readRow(db *sql.DB, at content.Trail) (row, error) {
	r := row{table: sqlitefile.Quote(at[1].Name)}
	var order []string
	for query, into := range map[string]*[]string{
		"SELECT name FROM pragma_table_info(?) ORDER BY cid":             &r.columns,
		"SELECT name FROM pragma_table_info(?) WHERE pk > 0 ORDER BY pk": &r.key,
		"SELECT name FROM pragma_index_info(?) ORDER BY seqno":           &order, // Only a table WITHOUT ROWID is an index.
	} {
		names, err := sqlitefile.Names(db, query, at[1].Name)
		if err != nil {
			return r, err
		}
		for _, name := range names {
			*into = append(*into, sqlitefile.Quote(name))
		}
	}
	if order == nil {
		order = []string{"_rowid_"}
	}
	cells := make([]any, len(order)+len(r.columns))
	targets := make([]any, len(cells))
	for i := range cells {
		targets[i] = &cells[i]
	}
	// A unary plus hides the declared type, from which the driver would make dates.
	query := "SELECT +" + strings.Join(slices.Concat(order, r.columns), ", +") + " FROM " + r.table + " ORDER BY " + strings.Join(order, ", ")
	err := db.QueryRow(query+" LIMIT 1 OFFSET ?", at.Index()).Scan(targets...)
	r.where, r.identity, r.values = " WHERE "+strings.Join(order, " = ? AND ")+" = ?", cells[:len(order)], cells[len(order):]
	return r, err
}

func (r row) update(column, text string) (statement, error) {
	at := slices.Index(r.columns, column)
	if at < 0 {
		return statement{}, content.ErrUnsupported // It is generated from others.
	}
	var value any = text
	if _, isText := r.values[at].(string); !isText && text == "" {
		value = nil
	}
	return statement{"UPDATE " + r.table + " SET " + column + " = ?" + r.where, append([]any{value}, r.identity...)}, nil
}

func (r row) insert() statement {
	marks := strings.TrimSuffix(strings.Repeat("?,", len(r.columns)), ",")
	return statement{"INSERT INTO " + r.table + " (" + strings.Join(r.columns, ", ") + ") VALUES (" + marks + ")", r.values}
}

// withFreshKey gives the row ids of its own. In a table with no key, the first column is taken for one.
func (r row) withFreshKey() row {
	const far = 900_000
	for i, column := range r.columns {
		if !slices.Contains(r.key, column) && !slices.Contains([]string{`"id"`, `"uuid"`, `"guid"`}, strings.ToLower(column)) && (r.key != nil || i > 0) {
			continue
		}
		switch value := r.values[i].(type) {
		case int64:
			r.values[i] = value + far
		case string:
			if content.Serial(value) {
				r.values[i] = content.FreshID(value)
			}
		}
	}
	return r
}
