package check

import (
	"context"
	"io/fs"

	"rea/evidence/view"
	"rea/internal/sniff"
)

// Key is the name under which a computer's data/get gives the reader's view.
func (r Reader) Key() string { return r.key() }

// View runs the reader on its file in the sandbox, as a computer does for a bundle's verify.py.
// A reader that fails gives a view with an error.
func (r Reader) View(ctx context.Context, files fs.FS, policy view.Policy) view.File {
	g := &grading{ctx: ctx, options: Options{RunReaders: true, Policy: policy}, state: &state{files: files}}
	file, err := g.runReader(r)
	if err != nil {
		return view.File{Format: sniff.Binary, Error: err.Error()}
	}
	return file
}
