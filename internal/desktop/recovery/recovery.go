// Package recovery knows what applications keep in order to recover a session. Left in a home, it
// makes them offer to at their next start, or holds old settings in a form that we cannot respell.
package recovery

import "regexp"

var table = []struct {
	file *regexp.Regexp
	// part is what to cut from the file; without one, the whole file is recovery data.
	part *regexp.Regexp
}{
	{
		file: regexp.MustCompile(`/registrymodifications\.xcu$`),
		part: regexp.MustCompile(`(?s)<item oor:path="/org\.openoffice\.Office\.Recovery/Recovery(?:List|Info)\b.*?</item>\n?`),
	},
	{file: regexp.MustCompile(`^\.config/libreoffice/\d+/user/(pack|backup)/`)},
}

// IsFile reports whether a home-relative file holds nothing but recovery data.
func IsFile(name string) bool {
	for _, row := range table {
		if row.part == nil && row.file.MatchString(name) {
			return true
		}
	}
	return false
}

// Without returns a file's bytes less any recovery data among them.
func Without(name string, data []byte) []byte {
	for _, row := range table {
		if row.part != nil && row.file.MatchString(name) {
			data = row.part.ReplaceAll(data, nil)
		}
	}
	return data
}
