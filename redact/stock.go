package redact

import (
	"regexp"
	"slices"
	"strings"
)

// An application fills its own folders with addresses that are nobody's
// business: the ids of its extensions, the credits of its plug-ins. This file
// tells them from the user's, so that a report stays short enough to be read.

// ownFolder finds the name of the hidden folder that an application keeps its files in.
var ownFolder = regexp.MustCompile(`(?:^|/)\.(?:config/|local/share/|local/state/|var/app/)?([^/]+)/`)

// applicationOf returns that name for a file in such a folder, in lower case, and "" for a document.
func applicationOf(file string) string {
	if m := ownFolder.FindStringSubmatch(file); m != nil {
		return strings.ToLower(m[1])
	}
	return ""
}

// withoutStock drops what an application's own file says of its makers.
func (s *search) withoutStock(personal []Finding) []Finding {
	// A file with so many addresses at the makers' domain and elsewhere is a list of credits.
	const fewestMakers, fewestOthers = 2, 10
	if s.application == "" {
		return personal
	}
	isMakers := func(f Finding) bool {
		labels := strings.Split(strings.ToLower(f.Value[strings.IndexByte(f.Value, '@')+1:]), ".")
		return f.Kind == kindEmail && len(labels) >= 2 && labels[len(labels)-2] == s.application
	}
	makers := len(personal) - len(slices.DeleteFunc(slices.Clone(personal), isMakers))
	credits := makers >= fewestMakers && len(personal)-makers >= fewestOthers
	return slices.DeleteFunc(personal, func(f Finding) bool {
		return (f.Kind == kindAuthor || f.Kind == kindEmail && (credits || isMakers(f))) && !s.namesUser(f.Value)
	})
}

// namesUser reports whether value holds the user's login, or a part of their name.
func (s *Scanner) namesUser(value string) bool {
	const shortestPart = 3
	for _, name := range s.names {
		for part := range strings.FieldsSeq(strings.ToLower(name.rule.old)) {
			if len(part) >= shortestPart && strings.Contains(strings.ToLower(value), part) {
				return true
			}
		}
	}
	return false
}
