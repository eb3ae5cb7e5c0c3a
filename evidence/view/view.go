// Package view reads a file as a typed view, a JSON value that a check can
// point into, and says how two views differ.
//
// The Python grader in a bundle gives the same view of every file.
// docs/views.md describes each format's.
package view

import (
	"errors"
	"io/fs"
	"strings"

	"rea/internal/parse/dconf"
	"rea/internal/parse/jsonfile"
	"rea/internal/parse/limit"
	"rea/internal/parse/packed"
	"rea/internal/parse/sniff"
	"rea/internal/parse/sqlitefile"
	"rea/internal/parse/textfile"
)

// File is the typed view of one file.
type File struct {
	// Format is sqlite, dconf, zip, binary, json, xml, keyfile or text.
	Format string `json:"format"`
	// Compression is "gzip" if the view is of the document inside a gzip file.
	Compression string `json:"compression,omitempty"`
	// View holds only the types that encoding/json decodes into an any.
	// Parts of it are shared, so it must not be changed.
	View any `json:"view"`
	// Truncated is set if the policy left out any part, however deep.
	Truncated bool `json:"truncated"`
	// Error says why there is no view. See [CannotGrade].
	Error string `json:"error,omitempty"`
}

type object = map[string]any

// CannotGrade tells the two kinds of [File.Error], or of a zip entry's
// view_error, apart. It is true if the file is past a limit or uses what we
// do not read, so that nothing is known of it, and false if it is damaged.
func CannotGrade(viewError string) bool {
	return strings.HasPrefix(viewError, limit.ErrCannotGrade.Error())
}

// Read returns the view of a file in fsys. The error is the file system's,
// such as [fs.ErrNotExist]; what is wrong with the bytes is in [File.Error].
func Read(fsys fs.FS, name string, policy Policy) (File, error) {
	file := File{Format: sniff.Binary}
	err := file.read(fsys, name, policy.Filled())
	if errors.Is(err, limit.ErrCannotGrade) || errors.Is(err, limit.ErrDamaged) {
		return File{Format: file.Format, Compression: file.Compression, Error: err.Error()}, nil
	}
	return file, err
}

func (f *File) read(fsys fs.FS, name string, policy Policy) error {
	data, err := limit.ReadFile(fsys, name, policy)
	if err != nil {
		return err
	}
	if packed.IsGzip(data) {
		f.Compression = "gzip"
		if data, err = packed.Gunzip(data, policy); err != nil {
			return err
		}
	}
	sniffed, err := sniff.Parse(name, data, policy)
	if f.Format = sniffed.Format; err != nil {
		return err
	}
	switch f.Format {
	case sniff.Zip:
		f.View, f.Truncated, err = zipView(data, policy)
	case sniff.SQLite:
		var wal []byte
		if wal, err = sqlitefile.ReadWAL(fsys, name, policy); err == nil {
			f.View, f.Truncated, err = sqliteView(data, wal, policy)
		}
	default:
		f.View, f.Truncated, err = plainView(sniffed, data, policy)
	}
	return err
}

// plainView is the view of a file that may also be an entry of a zip.
func plainView(file sniff.File, data []byte, policy Policy) (view any, truncated bool, err error) {
	switch file.Format {
	case sniff.Dconf:
		keys, err := dconf.Read(data)
		if err != nil {
			return nil, false, err
		}
		return object{"groups": groupsView(keys.Groups()), "other_groups": []any{}}, false, nil
	case sniff.JSON:
		if !jsonfile.Exact(file.JSON) {
			return nil, false, limit.CannotGrade("the JSON has a number that a double would alter")
		}
		return file.JSON, false, nil
	case sniff.XML:
		view, truncated = xmlView(file.XML, policy)
	case sniff.Keyfile:
		view = object{"groups": groupsView(file.Groups)}
	case sniff.Text:
		lines := textfile.Lines(file.Text)
		kept := lines[:min(len(lines), policy.TextLines)]
		truncated = len(kept) < len(lines)
		view = object{"lines": array(kept), "line_count": float64(len(lines)), "truncated": truncated}
	}
	return view, truncated, nil
}

func groupsView(groups map[string]map[string]string) object {
	view := make(object, len(groups))
	for name, keys := range groups {
		group := make(object, len(keys))
		for key, value := range keys {
			group[key] = value
		}
		view[name] = group
	}
	return view
}

func sqliteView(database, wal []byte, policy Policy) (view any, truncated bool, err error) {
	tables, cut, err := sqlitefile.Read(database, wal, policy)
	if err != nil {
		return nil, false, err
	}
	byName := make(object, len(tables))
	for _, table := range tables {
		truncated = truncated || table.Truncated
		byName[table.Name] = object{
			"columns": array(table.Columns), "primary_key": array(table.PrimaryKey),
			"rows": array(table.Rows), "truncated": table.Truncated,
		}
	}
	return object{"tables": byName, "tables_truncated": cut}, truncated || cut, nil
}

func array[T any](items []T) []any {
	members := make([]any, len(items))
	for i, item := range items {
		members[i] = item
	}
	return members
}
