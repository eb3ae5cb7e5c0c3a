package export

import (
	"maps"
	"path"
	"slices"
	"strings"

	"rea/export/bundle"
	"rea/internal/fault"
	"rea/redact"
)

// An Allowance is what the user lets a bundle hold, although it would be stopped.
type Allowance struct {
	// Secrets are the ids of findings.
	Secrets []string
	// Unread are files or folders, relative to the home, that may be left as they are.
	Unread []string
	// Earlier are files, as [bundle.Privacy] names them, that the bundle held
	// before the edit that is being screened. They do not stop that edit.
	Earlier []string
}

// Unread returns the files of b that are known to hold a private spelling, and
// those among findings that could not be opened, by their names in the home. It
// leaves out what the bundle or allow permits.
func Unread(b *bundle.Bundle, findings []redact.Finding, allow Allowance) []bundle.Omission {
	privacy := b.Manifest.Privacy
	left := slices.Clone(privacy.Unscrubbed)
	for _, f := range findings {
		if f.Class == redact.ClassUnread {
			left = append(left, bundle.Omission{File: f.File, Reason: redact.Leftover{Place: f.Place, Reason: f.Kind}.String()})
		}
	}
	allowed := slices.Concat(privacy.AllowedUnread, homePaths(allow.Unread))
	var stopping []bundle.Omission
	seen := map[string]bool{}
	for _, o := range left {
		name := nameInHome(b, o.File)
		if !seen[name] && !covers(allowed, name) && !slices.Contains(allow.Earlier, o.File) {
			seen[name] = true
			stopping = append(stopping, bundle.Omission{File: name, Reason: o.Reason})
		}
	}
	return stopping
}

// RefuseUnread is the error for what Unread returned. holder is "bundle" or "dataset".
func RefuseUnread(holder string, files []bundle.Omission) *fault.Error {
	var lines []string
	for _, o := range files {
		lines = append(lines, o.File+": "+o.Reason)
	}
	return fault.Invalid("the %s would hold a file that rea cannot make safe to share:%s", holder, indented(lines))
}

func homePaths(given []string) (names []string) {
	for _, name := range given {
		names = append(names, path.Clean(strings.TrimPrefix(name, "~/")))
	}
	return names
}

// nameInHome drops the folder of a task's state from a file's name in the bundle.
func nameInHome(b *bundle.Bundle, file string) string {
	for _, task := range b.Tasks {
		for state := range task.States() {
			if name, inside := strings.CutPrefix(file, path.Join("witness", task.Name, state)+"/"); inside {
				return name
			}
		}
	}
	return file
}

// NoteRespelling records in a manifest what respelling did to a file of the bundle.
func NoteRespelling(privacy *bundle.Privacy, file string, report redact.Report) {
	for _, kind := range slices.Sorted(maps.Keys(report.Respelled)) {
		privacy.Respelled = append(privacy.Respelled,
			bundle.Respelling{File: file, Kind: string(kind), Count: report.Respelled[kind], Repacked: report.Repacked})
	}
	for _, leftover := range report.Leftovers {
		privacy.Unscrubbed = append(privacy.Unscrubbed, bundle.Omission{File: file, Reason: leftover.String()})
	}
}
