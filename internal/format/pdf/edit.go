package pdf

import (
	"slices"
	"strconv"

	"rea/internal/content"
	"rea/internal/format/reading"
	"rea/internal/parse/limit"
	"rea/internal/parse/pdffile"
)

// apply writes a new PDF from the pages of this version and of others.
func apply(f *content.File, ops []content.Op) ([]byte, error) {
	own, err := pagesOf(f)
	if err != nil {
		return nil, err
	}
	pages := reading.NewList(own)
	for _, op := range ops {
		op = op.AsSet(3)
		switch {
		case op.Verb == content.Set && len(op.At) == 3:
			err = set(pages.Item(op.At[:2].Index()), op.At.Last().Name, op.Text)
		case len(op.Subject()) != 2 || op.Subject().Last().Name != "page":
			err = content.ErrUnsupported
		case op.Verb == content.Restore:
			var others []pdffile.Page
			if others, err = pagesOf(op.From); err == nil {
				err = pages.Rearrange(op, func(*content.Node) pdffile.Page { return others[op.Other.Index()] })
			}
		default:
			err = pages.Rearrange(op, nil)
		}
		if err != nil {
			return nil, err
		}
	}
	return pdffile.Join(slices.Concat(pages...))
}

func pagesOf(f *content.File) ([]pdffile.Page, error) {
	file, err := pdffile.Open(f.Data, limit.Policy{})
	if err != nil {
		return nil, err
	}
	return file.Pages()
}

func set(page *pdffile.Page, field, text string) error {
	switch {
	case page != nil && field == "rotation":
		page.Rotation, _ = strconv.Atoi(text) // No text is no rotation.
		page.Rotation -= page.Rotation % 90
	case page != nil && slices.Contains([]string{"heading", "text", "picture"}, field):
		page.Retype(text)
	default:
		return content.ErrUnsupported
	}
	return nil
}
