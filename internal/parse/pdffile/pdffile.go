// Package pdffile reads what a PDF's pages show, and rewrites the text that a
// PDF holds outside them. pdfcpu parses the file's objects; this package
// follows the drawing instructions of each page.
package pdffile

import (
	"bytes"
	"context"
	"errors"
	"fmt"

	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu"
	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/model"
	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/types"

	"rea/internal/parse/limit"
)

// maxDepth bounds the nesting of the page tree, of forms, and of arrays and dictionaries.
const maxDepth = 64

// ErrLocked is the error for a PDF that only opens with a password.
var ErrLocked = limit.CannotGrade("the PDF needs a password")

// Is reports whether data opens as a PDF does.
func Is(data []byte) bool { return bytes.HasPrefix(data, []byte("%PDF-")) }

// A File is an open PDF. It is not safe for concurrent use.
type File struct {
	table *model.XRefTable
	// bytesLeft and stepsLeft are what may still be unpacked and drawn.
	bytesLeft, stepsLeft int
	fonts                map[types.IndirectRef]*font
}

// Open parses a PDF's objects.
func Open(data []byte, policy limit.Policy) (file *File, err error) {
	defer contain(&err)
	policy = policy.Filled()
	// Any other configuration would write pdfcpu's settings into the user's home.
	config := model.NewStatelessConfiguration()
	config.Offline, config.Limits.MaxDecodeBytes = true, int64(policy.ParsedBytes)
	parsed, err := pdfcpu.Read(context.Background(), bytes.NewReader(data), config)
	switch {
	case errors.Is(err, pdfcpu.ErrWrongPassword):
		return nil, ErrLocked
	case err != nil || parsed.Root == nil:
		return nil, limit.Damaged("the PDF is cut short or corrupt")
	}
	return &File{table: parsed.XRefTable, bytesLeft: policy.ZipBytes, stepsLeft: limit.Parts, fonts: map[types.IndirectRef]*font{}}, nil
}

// A stop ends the reading of a file from any depth.
type stop struct{ error }

// contain turns a stop into its error, and a panic of the library's on a malformed file into damage.
func contain(err *error) {
	switch cause := recover().(type) {
	case nil:
	case stop:
		*err = cause.error
	default:
		*err = limit.Damaged(fmt.Sprint("the PDF is malformed: ", cause))
	}
}

// resolve follows a reference. As the standard says, a broken one is null.
func (f *File) resolve(object types.Object) types.Object {
	resolved, _ := f.table.Dereference(object)
	return resolved
}

func (f *File) dict(object types.Object) types.Dict {
	switch object := f.resolve(object).(type) {
	case types.Dict:
		return object
	case types.StreamDict:
		return object.Dict
	}
	return nil
}

func (f *File) array(object types.Object) types.Array {
	array, _ := f.resolve(object).(types.Array)
	return array
}

func (f *File) name(object types.Object) string {
	name, _ := f.resolve(object).(types.Name)
	return string(name)
}

func (f *File) number(object types.Object) float64 {
	switch number := f.resolve(object).(type) {
	case types.Integer:
		return float64(number)
	case types.Float:
		return float64(number)
	}
	return 0
}

func (f *File) numbers(object types.Object) (numbers []float64) {
	for _, item := range f.array(object) {
		numbers = append(numbers, f.number(item))
	}
	return numbers
}

// text decodes a string that is meant for people, and gives "" for any other object.
func (f *File) text(object types.Object) string {
	text, _ := model.Text(f.resolve(object))
	return text
}

// content returns a stream's unpacked bytes, or nil.
func (f *File) content(object types.Object) []byte {
	stream, ok := f.resolve(object).(types.StreamDict)
	if !ok || stream.DecodeWithLimit(int64(f.bytesLeft)) != nil {
		return nil
	}
	if f.bytesLeft -= len(stream.Content); f.bytesLeft <= 0 {
		panic(stop{limit.CannotGrade("the PDF's streams unpack to too many bytes")})
	}
	return stream.Content
}
