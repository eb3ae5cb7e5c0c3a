package check

import (
	"errors"

	"rea/evidence/view"
)

const readersNotRun = "the check needs a reader, and readers were not allowed to run"

func (g *grading) runReader(Reader) (view.File, error) {
	return view.File{}, errors.New(readersNotRun)
}
