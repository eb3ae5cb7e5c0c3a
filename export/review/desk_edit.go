package review

import (
	"cmp"
	"net/http"
	"strconv"

	"rea/export/runs"
	"rea/export/suite"
	"rea/internal/fault"
)

// asSeen returns the task that a form is about, unless it has changed since the page showed it.
func (d *desk) asSeen(r *http.Request) (*entry, error) {
	e, err := d.current(r.PathValue("id"))
	if err == nil && r.PostFormValue("seen") != e.Seen() {
		return nil, errOutdated
	}
	return e, err
}

// judge does what `rea task approve` and `rea task flag` do. It returns the index's row as it is then.
func (d *desk) judge(r *http.Request) ([]byte, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	e, err := d.asSeen(r)
	if err != nil {
		return nil, err
	}
	if err := e.folder.Judge(r.PostFormValue("verdict"), r.PostFormValue("note")); err != nil {
		return nil, err
	}
	row := cmp.Or(e.Parent, e)
	row.readRecords(row.family()...)
	d.arrange()
	return render("rows", &page{Served: true, Rows: []*entry{row}})
}

// teach does what `rea task accept --run` and `rea task reject --run` do.
func (d *desk) teach(r *http.Request) ([]byte, error) {
	d.mu.Lock()
	e, err := d.asSeen(r)
	d.mu.Unlock()
	if err != nil {
		return nil, err
	}
	number, _ := strconv.Atoi(r.PostFormValue("run")) // No run has the number 0.
	right, err := strconv.ParseBool(r.PostFormValue("right"))
	if err != nil {
		return nil, fault.Invalid("a run is right or it is not, and the form says %q", r.PostFormValue("right"))
	}
	editor, err := suite.Open(e.Dir, suite.Options{RunReaders: d.options.RunReaders, BuildSecrets: d.options.Secrets})
	if err != nil {
		return nil, err
	}
	defer editor.Close()
	task, err := editor.Bundle.Task(e.Name)
	if err != nil {
		return nil, err
	}
	home, err := runs.Of(editor.Bundle, task).FilesOfRun(number)
	if err != nil {
		return nil, err
	}
	if _, err := editor.Teach(d.life, task, suite.Example{Right: right, Home: home}); err != nil {
		return nil, err
	}
	return nil, editor.Save(d.life)
}
