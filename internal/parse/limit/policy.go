package limit

import "cmp"

// These limits hold under every policy.
const (
	// Parts bounds a file's lines, its JSON values, and its XML elements, with an
	// attribute counted as half. A sheet of a million cells has about 3.7 million.
	Parts = 4_000_000
	// Cells bounds the cells and rows of a table in text.
	Cells = 10_000_000
	// XMLDepth bounds the nesting of elements, as libxml2 does.
	XMLDepth = 256
	// JSONDepth keeps a value within reach of Python's recursion limit.
	JSONDepth = 500
	// Members bounds the entries of a zip and the tables of a database.
	Members = 100_000
)

// Policy holds the limits that a user may set. A zero field takes its default.
type Policy struct {
	// Past one of these a view is truncated. By default none ever is.
	TextLines    int `json:"text_lines"`
	XMLNodes     int `json:"xml_nodes"`
	XMLDepth     int `json:"xml_depth"`
	SQLiteTables int `json:"sqlite_tables"`
	SQLiteRows   int `json:"sqlite_rows"`
	ZipEntries   int `json:"zip_entries"`

	// Past one of these a view is an error.
	FileBytes       int `json:"file_bytes"`
	ParsedBytes     int `json:"parsed_bytes"`
	JSONDepth       int `json:"json_depth"`
	ZipEntryBytes   int `json:"zip_entry_bytes"`
	ZipBytes        int `json:"zip_bytes"`
	ZipRatio        int `json:"zip_ratio"`
	SQLiteViewBytes int `json:"sqlite_view_bytes"`

	// ZipRatioFloor is the size up to which any ratio is allowed: a blank
	// bitmap packs as tightly as a bomb does.
	ZipRatioFloor int `json:"zip_ratio_floor"`
}

// Filled returns the policy with a default in each zero field.
func (p Policy) Filled() Policy {
	const mib = 1 << 20
	return Policy{
		TextLines:       cmp.Or(p.TextLines, Parts),
		XMLNodes:        cmp.Or(p.XMLNodes, 3*Parts),
		XMLDepth:        cmp.Or(p.XMLDepth, XMLDepth),
		SQLiteTables:    cmp.Or(p.SQLiteTables, Members),
		SQLiteRows:      cmp.Or(p.SQLiteRows, Parts),
		ZipEntries:      cmp.Or(p.ZipEntries, Members),
		FileBytes:       cmp.Or(p.FileBytes, 512*mib),
		ParsedBytes:     cmp.Or(p.ParsedBytes, 128*mib),
		JSONDepth:       min(cmp.Or(p.JSONDepth, JSONDepth), JSONDepth),
		ZipEntryBytes:   cmp.Or(p.ZipEntryBytes, 512*mib),
		ZipBytes:        cmp.Or(p.ZipBytes, 1024*mib),
		ZipRatio:        cmp.Or(p.ZipRatio, 500),
		SQLiteViewBytes: cmp.Or(p.SQLiteViewBytes, 256*mib),
		ZipRatioFloor:   cmp.Or(p.ZipRatioFloor, 16*mib),
	}
}
