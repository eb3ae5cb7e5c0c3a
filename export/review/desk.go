package review

import (
	"bytes"
	"context"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"rea/export/bundle"
)

const (
	// firstRows fill a screen. The page opens with them, however many tasks there are.
	firstRows = 15
	// keptViews bounds how many examined views, with their videos, stay in memory.
	keptViews = 32
)

// A desk is what a server knows of its bundles. It follows what other commands do to them.
type desk struct {
	*reviewer
	life context.Context

	mu      sync.Mutex // guards what follows, and what entries know of their records
	shelves []*shelf
	rows    []*entry
	tally   tally
	byID    map[string]*entry
	// changedAt has the time of change of each file that a shelf was read from.
	changedAt map[string]time.Time
	views     []*examination
}

// An examination is a view that has been asked for. Its work is done once, and outside the desk's lock.
type examination struct {
	id    string
	of    *shelf
	runs  [2]time.Time // when the task's witness and results were written
	media *linkedGallery
	view  func() (any, error)
}

func newDesk(ctx context.Context, bundles []*bundle.Bundle, options Options) *desk {
	d := &desk{reviewer: newReviewer(options, true), life: ctx, changedAt: map[string]time.Time{}, shelves: make([]*shelf, len(bundles))}
	for i, b := range bundles {
		d.place(i, b)
	}
	d.arrange()
	return d
}

func (d *desk) place(i int, b *bundle.Bundle) {
	s := d.shelve(b, i+1)
	for _, name := range s.sources(s.entries) {
		d.changedAt[name] = changeTime(name)
	}
	s.readRecords(s.entries...)
	d.shelves[i] = s
}

func (d *desk) arrange() {
	var all []*entry
	d.byID = map[string]*entry{}
	for _, s := range d.shelves {
		all = append(all, s.entries...)
	}
	for _, e := range all {
		d.byID[e.ID] = e
	}
	d.rows, d.tally = riskiestFirst(d.shelves), tallyOf(all)
}

// sources names the files that show whether a bundle, or one of some of its tasks, was edited.
func (s *shelf) sources(entries []*entry) []string {
	names := []string{filepath.Join(s.Dir, "rea.json")}
	for _, e := range entries {
		if e.shelf == s {
			names = append(names, filepath.Join(s.Dir, "witness", e.Name, "task.json"), filepath.Join(s.Dir, "witness", e.Name, "input.txt"))
		}
	}
	return names
}

func changeTime(name string) time.Time {
	info, err := os.Stat(name)
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

// follow opens again each bundle that has been edited, as far as some of its tasks show.
func (d *desk) follow(entries []*entry) error {
	for i, s := range d.shelves {
		if !slices.ContainsFunc(s.sources(entries), func(name string) bool { return !changeTime(name).Equal(d.changedAt[name]) }) {
			continue
		}
		b, err := bundle.Open(s.Dir)
		if err != nil {
			return err
		}
		d.place(i, b)
		d.arrange()
	}
	return nil
}

// current returns a task as it is on disk now, with its variants.
func (d *desk) current(id string) (*entry, error) {
	var family []*entry
	if e := d.byID[id]; e != nil {
		family = e.family()
	}
	if err := d.follow(family); err != nil {
		return nil, err
	}
	e := d.byID[id]
	if e == nil {
		return nil, errNoSuchView
	}
	e.readRecords(e.family()...)
	return e, nil
}

func (d *desk) firstScreen() ([]byte, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	first := func() []*entry { return d.rows[:min(len(d.rows), firstRows)] }
	if err := d.follow(first()); err != nil {
		return nil, err
	}
	for _, e := range first() {
		e.readRecords(e)
	}
	return render("page.html", &page{Served: true, Partial: true, Shelves: d.shelves, Rows: first(), Tally: d.tally})
}

func (d *desk) allRows() ([]byte, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for i := range d.shelves {
		if err := d.follow(d.shelves[i].entries); err != nil {
			return nil, err
		}
		d.shelves[i].readRecords(d.shelves[i].entries...)
	}
	d.arrange()
	return render("rows", &page{Served: true, Rows: d.rows})
}

// examination returns the work on a view, which may be under way or done.
func (d *desk) examination(id string) (*examination, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	x := &examination{id: id, media: &linkedGallery{id, map[string][]byte{}}}
	e, err := d.current(id)
	if at := slices.IndexFunc(d.shelves, func(s *shelf) bool { return s.BundleID == id }); at >= 0 {
		x.of = d.shelves[at]
		x.view = sync.OnceValues(func() (any, error) { return x.of.examineBundle(d.life, x.media) })
	} else if err != nil {
		return nil, err
	} else {
		x.of, x.runs = e.shelf, [2]time.Time{changeTime(e.folder.Path("witness.json")), changeTime(e.folder.Path("results.json"))}
		x.view = sync.OnceValues(func() (any, error) { return e.examine(d.life, x.media) })
	}
	for _, kept := range d.views {
		if kept.id == id && kept.of == x.of && kept.runs == x.runs {
			return kept, nil
		}
	}
	d.views = slices.Delete(append(d.views, x), 0, max(0, len(d.views)+1-keptViews))
	return x, nil
}

func (d *desk) show(id string) ([]byte, error) {
	x, err := d.examination(id)
	if err != nil {
		return nil, err
	}
	view, err := x.view()
	if err != nil {
		return nil, err
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if t, isTask := view.(*taskView); isTask {
		t.tried = t.outcome()
		return render("task.html", t)
	}
	return render("bundle.html", view)
}

func (d *desk) serveMedium(w http.ResponseWriter, r *http.Request) {
	x, err := d.examination(r.PathValue("id"))
	if err == nil {
		_, err = x.view()
	}
	if err != nil || x.media.files[r.PathValue("name")] == nil {
		http.NotFound(w, r)
		return
	}
	data := x.media.files[r.PathValue("name")]
	w.Header().Set("Content-Type", http.DetectContentType(data))
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(data))
}
