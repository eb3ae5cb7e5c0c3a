package change

import (
	"path"
	"slices"
	"strings"

	"rea/internal/files/layout"
	"rea/internal/files/memfs"
)

// layoutGoals returns the changes to folders, links and modes that are the task's.
func (a *Analysis) layoutGoals() []layout.Change {
	unasked := slices.Concat(a.layoutChanges(a.idle), a.layoutChanges(a.plain))
	return slices.DeleteFunc(a.layoutChanges(a.End), func(c layout.Change) bool {
		base := path.Base(c.Name)
		switch {
		case !c.MayBeTask(a.Prompt.Text) || slices.Contains(unasked, c):
			return true
		case c.New.Type == layout.Folder && c.Old.Type != layout.Folder: // An application makes folders for itself, too.
			return a.Prompt.Text != "" && !a.Prompt.Quotes(base) && len(a.Typed.Lacks(base)) > 0
		case c.Rewritten: // A save may give its file another mode, but makes it neither a program nor read-only.
			telling := c.New.Mode&^c.Old.Mode&0o100 | c.Old.Mode&^c.New.Mode&0o200
			return telling == 0 && !a.givesMode(c.New.Mode) && !exclusiveWords.Any(a.wordsOn(c.Name)...)
		}
		return false
	})
}

func (a *Analysis) layoutChanges(home memfs.Files) []layout.Change {
	if home[layout.File] == nil {
		return nil
	}
	return layout.Changes(a.Seed, a.SeedLayout, home, layout.Of(home, a.SeedLayout))
}

// givesMode reports whether the prompt has a mode's figure, or its letters.
func (a *Analysis) givesMode(mode layout.Mode) bool {
	return a.Prompt.Said.Any(mode.String(), "0"+mode.String()) || strings.Contains(a.Prompt.Text, mode.Letters())
}

// wordsOn returns the part of the prompt that is about a file: from its name up to that of the next.
// The first file that is named also gets what comes before it, and one that is not named gets all.
func (a *Analysis) wordsOn(name string) []string {
	text := a.Prompt.Text
	at := strings.Index(text, path.Base(name))
	start, end := 0, len(text)
	for other := range a.End {
		switch next := strings.Index(text, path.Base(other)); {
		case at < 0 || next < 0 || !inUsersFolder(other):
		case next < at:
			start = at
		case next >= at+len(path.Base(name)):
			end = min(end, next)
		}
	}
	return Words(text[start:end])
}

// ModeRange says which bits a goal on a mode wants, and which it allows. The bits that the
// demonstration changed are pinned. The others may stay or become stricter, but that the owner can still read.
func (a *Analysis) ModeRange(c layout.Change) (least, most layout.Mode) {
	if a.givesMode(c.New.Mode) {
		return c.New.Mode, c.New.Mode
	}
	gained, words := c.New.Mode&^c.Old.Mode, a.wordsOn(c.Name)
	least, most = gained|c.New.Mode&0o400, c.New.Mode
	if c.New.Type == layout.Folder {
		least |= c.New.Mode & 0o100
	}
	if exclusiveWords.Any(words...) { // What is for the owner alone must still be for the owner.
		least |= c.New.Mode & 0o700
	}
	if gained&0o100 != 0 && !exclusiveWords.Any(words...) {
		// Both `chmod +x` and `chmod u+x` make a file executable, unless the prompt says for whom.
		most |= most & 0o044 >> 2
		if runningWords.Any(words...) && !audienceWords.Any(words...) {
			least &^= 0o011
		}
	}
	return least, most
}

// UsersPaths returns the owned paths that are the user's own, and not the application's.
func (a *Analysis) UsersPaths() []string {
	paths := slices.Clone(a.owned)
	if paths == nil {
		for _, name := range a.Seed.Names() {
			top, _, _ := strings.Cut(name, "/")
			paths = append(paths, top)
		}
	}
	return slices.Compact(slices.DeleteFunc(paths, func(name string) bool { return !inUsersFolder(name) }))
}

// KeptEntries lists, for a task on folders, links or modes, the user's other entries whose like it must leave alone.
func (a *Analysis) KeptEntries() map[string]layout.Entry {
	if len(a.Layout) == 0 {
		return nil
	}
	const most = 200
	changesModes := slices.ContainsFunc(a.Layout, func(c layout.Change) bool { return c.Old.Type == c.New.Type && c.New.Type != layout.Link })
	before, after := a.SeedLayout.Entries(a.Seed.Names()), layout.Of(a.End, a.SeedLayout).Entries(a.End.Names())
	kept, paths := map[string]layout.Entry{}, a.UsersPaths()
	for _, name := range slices.Concat(a.SeedLayout.Names(), a.Seed.Names()) {
		entry := before[name]
		owned := slices.ContainsFunc(paths, func(path string) bool { return memfs.Under(name, path) })
		if owned && entry == after[name] && len(kept) < most && !slices.Contains(a.changed, name) && (changesModes || entry.Type != layout.Regular) {
			kept[name] = entry
		}
	}
	return kept
}
