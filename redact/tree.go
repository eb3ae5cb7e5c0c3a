package redact

import (
	"fmt"
	"io/fs"

	"rea/redact/internal/nested"
)

// Tree respells every regular file in fsys, and its name. It returns the files
// by their new names, with each SQLite database's log folded into it, and a
// report for each file that changed or has leftovers, in the order of the walk.
func (r *Respeller) Tree(fsys fs.FS) (map[string][]byte, []Report, error) {
	files := map[string][]byte{}
	var reports []Report
	err := nested.Walk(fsys, func(name string, data []byte) error {
		data, report, err := r.Bytes(name, data)
		if err != nil {
			return err
		}
		if _, taken := files[report.File]; taken || !fs.ValidPath(report.File) {
			return fmt.Errorf("respelling gives a file the name %q, which is taken or not a file name", report.File)
		}
		files[report.File] = data
		named := editor{Respeller: r, report: report}
		named.Label(nested.Place{}, name)
		if len(r.telling.find(report.File)) > 0 {
			named.leave(nested.Place{}, KindHost, "in its name")
		}
		if report = named.report; len(report.Respelled)+len(report.Leftovers) > 0 || report.Repacked {
			reports = append(reports, report)
		}
		return nil
	})
	return files, reports, err
}
