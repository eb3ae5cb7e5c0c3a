package sqlite

import (
	"database/sql"
	"regexp"
	"strings"

	"rea/internal/content"
	"rea/internal/parse/sqlitefile"
)

// schemaName is the node that holds the definitions. SQLite keeps the name for itself, so no table has it.
const schemaName = "sqlite_schema"

// schemaNode lists each table's columns, and the definition of each view, index and trigger.
func schemaNode(tables []sqlitefile.Table, definitions []sqlitefile.Definition) *content.Node {
	schema := &content.Node{Name: schemaName, Traits: content.Group}
	for _, table := range tables {
		schema.Add(&content.Node{Name: "table", Key: table.Name, Text: table.Name + " (" + strings.Join(table.Columns, ", ") + ")"})
	}
	for _, d := range definitions {
		schema.Add(&content.Node{Name: d.Kind, Key: d.Name, Text: canonical(d.SQL)})
	}
	return schema
}

var sqlToken = regexp.MustCompile("(?s)'(?:[^']|'')*'|\"(?:[^\"]|\"\")*\"|`[^`]*`|\\[[^\\]]*\\]|--[^\n]*|/\\*.*?\\*/|[\\pL\\pN_.$]+|[<>=!|]+|\\S")

// canonical spells SQL without comments or quotes around names, with one space between tokens, and in lower case but for its strings.
func canonical(statement string) string {
	var tokens []string
	for _, token := range sqlToken.FindAllString(statement, -1) {
		switch {
		case strings.HasPrefix(token, "--") || strings.HasPrefix(token, "/*") || token == ";":
		case token[0] == '\'':
			tokens = append(tokens, token)
		default:
			tokens = append(tokens, strings.ToLower(strings.Trim(token, "\"`[]")))
		}
	}
	return strings.NewReplacer(" . ", ".", " .", ".", ". ", ".", " ,", ",", "( ", "(", " )", ")", " asc", "").Replace(strings.Join(tokens, " "))
}

// schemaStatement drops a view or an index, or makes it again as another version of the file has it.
func schemaStatement(op content.Op) (statement, error) {
	subject := op.Subject()
	node := subject.Last()
	switch {
	case len(subject) != 3 || node.Name != "view" && node.Name != "index":
	case op.Verb == content.Remove:
		return statement{sql: "DROP " + node.Name + " " + sqlitefile.Quote(node.Key)}, nil
	case op.Verb == content.Restore:
		source, err := sqlitefile.Open(op.From.Data, op.From.Log)
		if err != nil {
			return statement{}, err
		}
		defer source.Close()
		return definitionIn(source.DB, node.Key)
	}
	return statement{}, content.ErrUnsupported
}

func definitionIn(db *sql.DB, name string) (s statement, err error) {
	// A schema's text could go on with statements of its own.
	if err = db.QueryRow("SELECT sql FROM sqlite_schema WHERE name = ?", name).Scan(&s.sql); strings.Contains(s.sql, ";") {
		err = content.ErrUnsupported
	}
	return s, err
}
