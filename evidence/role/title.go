package role

import (
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"rea/evidence"
)

// titles returns each distinct title that the application's windows had.
func titles(c *evidence.Capture) []string {
	var all []string
	for _, window := range c.Session.Windows {
		for _, title := range window.Titles {
			all = append(all, title.Title)
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// namedInTitle reports whether a title holds the file's name as a whole token,
// alone or at the end of a path.
func namedInTitle(titles []string, file string) bool {
	name := path.Base(file)
	return slices.ContainsFunc(titles, func(title string) bool {
		for from := 0; ; {
			at := strings.Index(title[from:], name)
			if at < 0 {
				return false
			}
			at += from
			before, _ := utf8.DecodeLastRuneInString(title[:at])
			after, _ := utf8.DecodeRuneInString(title[at+len(name):])
			if !continuesName(before) && !continuesName(after) && after != '/' {
				return true
			}
			from = at + 1
		}
	})
}

func continuesName(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("._-~", r)
}
