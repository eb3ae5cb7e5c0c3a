package change

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"rea/internal/content"
)

// maxOrigins bounds how many of the seed's documents are read in search of a new one's original.
const maxOrigins = 50

// findOrigins tells, of each new document, whether it is one of the seed's under another name.
func (a *Analysis) findOrigins() {
	gone := map[string]bool{}
	for _, file := range a.Files {
		gone[file.Name] = file.Kind == Removed
	}
	// A file that went is the likelier original, so it is tried first.
	names := slices.DeleteFunc(a.Seed.Names(), func(name string) bool { return a.classify(name, nil) == Bookkeeping })
	slices.SortStableFunc(names, func(x, y string) int { return rank(gone[x]) - rank(gone[y]) })
	for _, file := range a.Files {
		if file.Kind != Added || file.Class > Records || len(a.End[file.Name]) == 0 {
			continue
		}
		if a.findOrigin(file, names, gone); gone[file.From] {
			file.Kind, gone[file.From] = Renamed, false
		}
	}
	a.Files = slices.DeleteFunc(a.Files, func(file *File) bool { return file.Kind == Removed && !gone[file.Name] })
}

func rank(first bool) int {
	if first {
		return 0
	}
	return 1
}

func (a *Analysis) findOrigin(file *File, names []string, gone map[string]bool) {
	names = slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return !gone[name] && (file.Class != Document || a.classify(name, nil) != Document)
	})
	if at := slices.IndexFunc(names, func(name string) bool { return bytes.Equal(a.Seed[name], a.End[file.Name]) }); at >= 0 {
		file.From, file.Old = names[at], file.New
		return
	}
	if !file.Readable() {
		return
	}
	own, best := textsOf(file.New.Root), 0.5
	for _, name := range names[:min(len(names), maxOrigins)] {
		if old, _ := a.recall(a.Seed, name); old != nil && old.Format == file.New.Format {
			if share := likeness(own, file.New.Root, old.Root); share > best {
				file.From, file.Old, best = name, old, share
			}
		}
	}
}

// textsOf gathers what a file says, leaving out the attributes that all files of its kind share.
func textsOf(root *content.Node) map[string]bool {
	texts := map[string]bool{}
	root.Walk(func(node *content.Node) bool {
		if node.Is(content.Formatting) || node.Is(content.Attribute) {
			return false
		}
		if node.Text != "" {
			texts[node.Text] = true
		}
		return true
	})
	return texts
}

// pattern stars the part of a new file's name that looks made up, or that the replay spelled otherwise.
func (a *Analysis) pattern(name string) string {
	base := path.Base(name)
	if len(a.Prompt.Said.Lacks(strings.TrimSuffix(base, path.Ext(base)))) == 0 || strings.ContainsAny(base, `*\`) {
		return ""
	}
	if randomName.MatchString(base) {
		return randomName.ReplaceAllString(base, "*")
	}
	if _, repeated := a.replay[name]; repeated {
		return ""
	}
	pattern := base[:strings.LastIndexAny(strings.TrimSuffix(base, path.Ext(base)), "-_. ")+1] + "*" + path.Ext(base)
	for other := range a.replay {
		_, seeded := a.Seed[other]
		if !seeded && path.Dir(other) == path.Dir(name) && content.ParseGlob(pattern).Matches(path.Base(other)) {
			return pattern
		}
	}
	return ""
}

// likeness says from 0 to 1 how much two files of one format have in common. A picture
// shares no text with the one that it was made from, so the nearest of its size counts as that.
func likeness(texts map[string]bool, current, old *content.Node) float64 {
	if a, b := current.Child("kind"), old.Child("kind"); a != nil && b != nil && a.Type == content.Loose && a.Text != b.Text {
		return 0 // A conversion keeps little of the original but what is heard or seen.
	}
	if a, b := current.Child("pixels"), old.Child("pixels"); a != nil && b != nil {
		return max(1-content.Distance(content.Picture, a.Text, b.Text)/512, 0)
	}
	return overlap(texts, textsOf(old))
}
