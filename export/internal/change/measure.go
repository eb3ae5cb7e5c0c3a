package change

import (
	"maps"
	"slices"

	"rea/internal/content"
	"rea/internal/files/memfs"
	"rea/internal/format"
)

// This file reads the three measured runs: the idle boot, the plain save and the replay.

// startFromPlain compares a written document with its plain save, not with the seed's,
// since an office suite spells much of a file anew when it first saves it.
func (a *Analysis) startFromPlain(file *File) {
	name := file.Origin()
	file.Measured = a.plain != nil && file.Class == Document && !format.SameBytes(a.Seed, a.plain, name)
	if !file.Measured || !file.Written() || file.Old == file.New {
		return
	}
	saved, _ := a.recall(a.plain, name)
	if file.Measured = saved != nil && saved.Format == file.New.Format; file.Measured {
		file.Old, file.Base = saved, a.plain
	}
}

// An outcome is what an edit did, and where, so that another run's edit can be seen to be the same.
type outcome struct {
	path       string
	old, value content.Digest
}

func outcomeOf(trail Trail) outcome {
	o := outcome{path: trail.Path()}
	for into, node := range map[*content.Digest]*content.Node{&o.old: trail.Last().Old, &o.value: trail.Last().New} {
		if node != nil {
			*into = node.Digest()
		}
	}
	return o
}

// measurements are what the other runs did to one file.
type measurements struct {
	// unasked holds the edits that were made with no one asking, by an idle boot or a plain save.
	unasked map[outcome]string
	// idle holds the paths that an idle boot changed.
	idle map[string]bool
	// replayed holds, by path, the texts that the replay left where it differs from the end.
	replayed map[string][]string
}

// measure also fills in the file's Varying.
func (a *Analysis) measure(file *File) measurements {
	m := measurements{unasked: map[outcome]string{}, idle: map[string]bool{}, replayed: map[string][]string{}}
	if file.Written() && !file.Is(content.Rich) {
		for _, edit := range a.against(file, file.Old, a.Seed, a.idle) {
			m.unasked[outcomeOf(edit.Trail)] = byIdleBoot
		}
		return m
	}
	varying, added := map[string]bool{}, 0
	if !file.Written() {
		for _, edit := range a.against(file, file.Old, a.Seed, a.plain) {
			m.unasked[outcomeOf(edit.Trail)] = ByPlainSave
		}
		for _, edit := range a.against(file, file.Old, a.Seed, a.idle) {
			path := edit.Trail.Path()
			m.unasked[outcomeOf(edit.Trail)], m.idle[path] = byIdleBoot, true
			varying[path] = edit.Kind == Edited && !Prose(edit.Trail.Last().New)
			if edit.Kind == Added {
				added++
			}
		}
		file.Grows = file.Class >= Settings && file.Old != nil && added > fewSettings
	}
	for _, edit := range a.against(file, file.New, a.End, a.replay) {
		node := edit.Trail.Last().Node()
		ended, replayed := edit.Trail.Last().Texts()
		file.Grows = file.Grows || file.Class >= Settings && edit.Kind == Added
		// Where a replay differs in what a person sees, it went astray, and that says nothing of noise.
		astray := file.Written() && facetOf(edit.Trail) != content.Rest || Prose(node) && node.Key == "" || a.spells(replayed, ended)
		if path := edit.Trail.Path(); edit.Kind == Edited && !astray {
			m.replayed[path], varying[path] = append(m.replayed[path], replayed), true
		}
	}
	maps.DeleteFunc(varying, func(_ string, varies bool) bool { return !varies })
	file.Varying = slices.Sorted(maps.Keys(varying))
	return m
}

const (
	byIdleBoot = "an idle boot does this too"
	// ByPlainSave is the reason for an edit that a save with no edit makes too.
	ByPlainSave = "a plain save does this too"
)

// varies reports whether an idle boot changed a field, or the replay gave it a third value.
// A replay that left it as it was may only have missed a step.
func (m measurements) varies(trail Trail) bool {
	if len(m.idle)+len(m.replayed) == 0 {
		return false
	}
	path := trail.Path()
	old, _ := trail.Last().Texts()
	return !Prose(trail.Last().Node()) && m.idle[path] || slices.ContainsFunc(m.replayed[path], func(text string) bool { return text != old })
}

// against lists how another home's copy of a file differs from the one that was read from home.
func (a *Analysis) against(file *File, read *content.File, home, other memfs.Files) []Edit {
	if other == nil || format.SameBytes(home, other, file.Name) {
		return nil
	}
	copied, _ := a.recall(other, file.Name)
	if copied == nil {
		return nil
	}
	return diff(copied.Nature, RootOf(read), copied.Root)
}

// ChangesUnasked reports whether an idle boot writes a file too.
func (a *Analysis) ChangesUnasked(file *File) bool {
	return a.idle != nil && !format.SameBytes(a.Seed, a.idle, file.Name)
}
