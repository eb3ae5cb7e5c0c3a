package check

import (
	"maps"
	"reflect"
	"slices"

	"rea/evidence/view"
	"rea/internal/escape"
)

func init() {
	kinds["row_present"] = kind{
		fields:   []string{"table", "where"},
		python:   "check_rows",
		validate: validateRowSearch,
		describe: func(c Check) string { return c.describeRows("a row") },
		evaluate: onRows(func(_ Check, n int) bool { return n > 0 }),
	}
	kinds["row_absent"] = kind{
		fields:   []string{"table", "where"},
		python:   "check_rows",
		validate: validateRowSearch,
		describe: func(c Check) string { return c.describeRows("no row") },
		evaluate: onRows(func(_ Check, n int) bool { return n == 0 }),
	}
	kinds["row_count"] = kind{
		fields:   append([]string{"table", "where"}, countFields...),
		python:   "check_rows",
		validate: func(c Check) error { return firstOf(c.validateTable(), c.validateCount()) },
		describe: func(c Check) string { return c.describeRows(c.describeCount("row")) },
		evaluate: onRows(Check.countHolds),
	}
}

func (c Check) validateTable() error {
	if c.Table == "" {
		return invalid("table", "is missing").hint("`rea inspect CAPTURE` shows a database's tables")
	}
	return nil
}

func validateRowSearch(c Check) error {
	if len(c.Where) == 0 {
		return invalid("where", "must name at least one column").hint(`for example {"name": "Ana"}`)
	}
	return c.validateTable()
}

func (c Check) describeRows(howMany string) string {
	wording := "table " + quote(c.Table) + " of " + c.File + " has " + howMany
	var conditions []string
	for _, column := range slices.Sorted(maps.Keys(c.Where)) {
		conditions = append(conditions, column+" is "+show(valueOf(c.Where[column])))
	}
	if conditions == nil {
		return wording
	}
	return wording + " where " + listed(conditions)
}

func onRows(holds func(Check, int) bool) func(*grading, Check) outcome {
	ifAbsent := func(c Check) bool { return holds(c, 0) }
	return onView(ifAbsent, func(c Check, file view.File) outcome {
		if file.Format != "sqlite" {
			return wrongFormat(file, "a SQLite database")
		}
		table := field(field(file.View, "tables"), c.Table)
		switch {
		case table == nil && field(file.View, "tables_truncated") == true:
			return cutShort()
		case table == nil:
			return decide(holds(c, 0), "no such table")
		}
		columns, rows := members[string](field(table, "columns")), members[[]any](field(table, "rows"))
		n, unknown := c.countRows(columns, rows)
		switch {
		case field(table, "truncated") == true && (n == 0 || c.Kind == "row_count"):
			return cutShort()
		case unknown != nil:
			return decide(holds(c, 0), "no column %s", quote(unknown[0]))
		}
		return decide(holds(c, n), "%s among %d", escape.Count(n, "such row"), len(rows))
	})
}

// countRows also returns the columns of Where that the table lacks.
func (c Check) countRows(columns []string, rows [][]any) (n int, unknown []string) {
	for _, column := range slices.Sorted(maps.Keys(c.Where)) {
		at, wanted := slices.Index(columns, column), valueOf(c.Where[column])
		if at < 0 {
			return 0, []string{column}
		}
		rows = slices.DeleteFunc(rows, func(row []any) bool { return !reflect.DeepEqual(row[at], wanted) })
	}
	return len(rows), nil
}
