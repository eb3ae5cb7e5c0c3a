package sqlitefile

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"regexp"
	"slices"
	"strings"

	"modernc.org/sqlite"
)

// A Definition is a view, an index or a trigger.
type Definition struct{ Kind, Name, SQL string }

// definitions lists those that a person or an application made, by name.
func definitions(db *sql.DB) (all []Definition, err error) {
	rows, err := db.Query(`SELECT type, name, sql FROM sqlite_schema WHERE type != 'table' AND sql IS NOT NULL ORDER BY name`)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var d Definition
		if err := rows.Scan(&d.Kind, &d.Name, &d.SQL); err != nil {
			return nil, err
		}
		all = append(all, d)
	}
	return all, rows.Err()
}

var collate = regexp.MustCompile(`(?i)\bCOLLATE\s+["'\x60\[]?(\w+)`)

// mostCollations bounds those that one file may name.
const mostCollations = 16

// ownCollations lists the collations that a database names, and that only its application has.
func ownCollations(db *sql.DB) (names []string) {
	statements, _ := Names(db, "SELECT sql FROM sqlite_schema WHERE sql LIKE '%COLLATE%'") // Damage shows at the first real query.
	for _, match := range collate.FindAllStringSubmatch(strings.Join(statements, "\n"), -1) {
		if name := strings.ToLower(match[1]); !slices.Contains(append([]string{"binary", "nocase", "rtrim"}, names...), name) && len(names) < mostCollations {
			names = append(names, name)
		}
	}
	return names
}

// A connector opens a database with a stand-in for each of some collations. Nearly
// all such collations ignore case, and reading a table does not depend on the order.
type connector struct {
	driver *sqlite.Driver
	source string
}

func withCollations(source string, names []string) (*sql.DB, error) {
	c := connector{new(sqlite.Driver), source}
	for _, name := range names {
		err := c.driver.RegisterCollationUtf8(name, func(a, b string) int { return strings.Compare(strings.ToLower(a), strings.ToLower(b)) })
		if err != nil {
			return nil, err
		}
	}
	return sql.OpenDB(c), nil
}

func (c connector) Connect(context.Context) (driver.Conn, error) { return c.driver.Open(c.source) }
func (c connector) Driver() driver.Driver                        { return c.driver }
