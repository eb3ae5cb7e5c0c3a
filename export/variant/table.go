package variant

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"rea/internal/fault"
	"rea/internal/format/reading"
	"rea/internal/parse/textfile"
)

const (
	maxTableBytes = 16 << 20
	promptColumn  = "prompt"
)

// A Row is one variant that the user asks for. A parameter that it has no value for is drawn.
type Row struct {
	Line   int
	Values Values
	Prompt string
}

// ReadTable reads the user's own values from a CSV file, as a spreadsheet or an editor saves one.
// A column is headed by a parameter's name or by its value in the parent.
func (t *Template) ReadTable(data []byte) ([]Row, error) {
	if len(data) > maxTableBytes {
		return nil, fault.Invalid("it is over %d MiB", maxTableBytes>>20)
	}
	text, _, ok := textfile.Decode(data)
	if !ok {
		text, _, ok = textfile.Decode(reading.AsUTF8(data))
	}
	if !ok {
		return nil, fault.Invalid("it is not a text file").WithHint("save it as CSV in UTF-8")
	}
	// The separator is the one that gives the most known columns, and then the fewest cells beyond them.
	var best table
	for _, separator := range ",;\t|" {
		if read := t.split(text, separator); cmp.Or(read.known()-best.known(), best.overlong-read.overlong) > 0 {
			best = read
		}
	}
	var names []string
	for _, p := range t.Parameters {
		names = append(names, p.Name)
	}
	columns := fmt.Sprintf("the columns are %s, and optionally %s", strings.Join(names, ", "), promptColumn)
	if best.known() == 0 {
		return nil, fault.Invalid("no row of it names a column").WithHint("%s", columns)
	}
	for i, name := range best.columns {
		if heading := best.header[i]; name == "" && heading != "" {
			return nil, fault.Invalid("the task has no parameter %q", heading).WithHint("%s", strings.TrimSpace(fault.Suggest(heading, names)+" "+columns))
		}
		if name != "" && slices.Index(best.columns, name) < i {
			return nil, fault.Invalid("two columns are for %s", name)
		}
	}
	if len(best.rows) == 0 {
		return nil, fault.Invalid("it has no row under its header")
	}
	rows := make([]Row, len(best.rows))
	for i, cells := range best.rows {
		var err error
		if rows[i], err = t.row(best.columns, cells); err != nil {
			return nil, fault.Invalid("line %d: %w", best.lines[i], err)
		}
		rows[i].Line = best.lines[i]
	}
	return rows, nil
}

// A table is a file as one separator reads it.
type table struct {
	header   []string
	columns  []string // the name of each heading's parameter, or ""
	rows     [][]string
	lines    []int
	overlong int // how many rows have more cells than the header
}

func (t table) known() (n int) {
	for _, name := range t.columns {
		if name != "" {
			n++
		}
	}
	return n
}

// split passes over empty rows, and over a title above the header.
func (t *Template) split(text []byte, separator rune) (read table) {
	reader := csv.NewReader(strings.NewReader(strings.Join(textfile.Split(text), "\n")))
	reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes, reader.TrimLeadingSpace = separator, -1, true, separator != '\t'
	for {
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return read
		}
		for i := range cells {
			cells[i] = strings.TrimSpace(cells[i])
		}
		if !slices.ContainsFunc(cells, func(cell string) bool { return cell != "" }) {
			continue
		}
		if read.known() == 0 {
			read.header, read.columns = cells, make([]string, len(cells))
			for i, heading := range cells {
				read.columns[i] = t.column(heading)
			}
			continue
		}
		line, _ := reader.FieldPos(0)
		if read.rows, read.lines = append(read.rows, cells), append(read.lines, line); len(cells) > len(read.header) {
			read.overlong++
		}
	}
}

var headingSpelling = strings.NewReplacer("_", "", "-", "", " ", "", "{", "", "}", "", "#", "", "color", "colour")

func (t *Template) column(heading string) string {
	same := func(name string) bool {
		return name != "" && headingSpelling.Replace(strings.ToLower(name)) == headingSpelling.Replace(strings.ToLower(heading))
	}
	if same(promptColumn) {
		return promptColumn
	}
	for _, p := range t.Parameters {
		if same(p.Name) || same(p.Value) || same(p.Typed) {
			return p.Name
		}
	}
	return ""
}

func (t *Template) row(columns, cells []string) (Row, error) {
	row := Row{Values: Values{}}
	for i, cell := range cells {
		switch {
		case cell == "":
		case i >= len(columns) || columns[i] == "":
			return row, fmt.Errorf("%q stands under no heading; a value that holds the separator needs quotes", cell)
		case columns[i] == promptColumn:
			row.Prompt = cell
		default:
			p := t.Parameters[slices.IndexFunc(t.Parameters, func(p Parameter) bool { return p.Name == columns[i] })]
			value, err := p.read(cell)
			if err != nil {
				return row, err
			}
			row.Values[p.Name] = value
		}
	}
	return row, nil
}

// read gives a user's value the parent's spelling. Of a date that was typed in part, that part is enough.
func (p Parameter) read(value string) (string, error) {
	if p.kind.read == nil {
		return value, nil
	}
	before, after := p.fixed()
	read, err := p.kind.read(value, p.Value)
	if err != nil && p.Typed != "" {
		if completed, errCompleted := p.kind.read(before+value+after, p.Value); errCompleted == nil {
			read, err = completed, nil
		}
	}
	if err == nil && p.part(read) == "" {
		err = fmt.Errorf("%q cannot be typed by the demonstration, which types only the %q of %q", value, p.Typed, p.Value)
	}
	return read, err
}
