package export

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"rea/evidence"
	"rea/evidence/role"
	"rea/export/bundle"
	"rea/internal/desktop/recovery"
	"rea/internal/fault"
	"rea/internal/files/memfs"
)

const notCaptured = "the capture does not hold its bytes at the seed"

func (p *Plan) readSeed() error {
	entries, err := p.ownedEntries(p.selection.SeedCheckpoint)
	if err != nil {
		return err
	}
	if err := p.listUnseeded(entries); err != nil {
		return err
	}
	if p.seed, err = p.readState(p.capture, p.selection.SeedCheckpoint, ""); err != nil {
		return err
	}
	p.Bundle.Seed = p.seed
	p.listFolders(entries)
	p.listLinksAndModes(entries)
	return nil
}

// ownedEntries lists all that is under the owned paths at a checkpoint, kept or not.
func (p *Plan) ownedEntries(checkpoint string) (map[string]evidence.Entry, error) {
	state, err := p.capture.State(checkpoint)
	if err != nil {
		return nil, err
	}
	listing, err := state.Listing()
	entries := map[string]evidence.Entry{}
	for file, entry := range listing {
		if name, ok := p.capture.HomePath(file); ok && covers(p.owned, name) && name != bundle.DconfFile {
			if _, kept := state.Kept(name); !kept {
				entry.SHA256 = evidence.ID{}
			}
			entries[name] = entry
		}
	}
	return entries, err
}

// listUnseeded decides which owned files the seed does without.
func (p *Plan) listUnseeded(entries map[string]evidence.Entry) error {
	changed := map[string]bool{}
	for _, file := range p.files {
		changed[file.Name] = file.Changed
	}
	asked, _ := p.homeNames("--state-path", p.selection.StatePaths) // They were checked when they were owned.
	seed := &p.manifest().Seed
	untouched := map[string]int{}
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		reason := p.whyUnseeded(name, entries[name])
		if reason == "" {
			continue
		}
		p.unseeded[name] = reason
		switch {
		case reason == notCaptured && changed[name] && covers(asked, name):
			return fault.Invalid("--state-path cannot own %q: %s", name, reason).At("--state-path").
				WithHint("capture again with --state-path, which keeps the file from the start")
		case reason == notCaptured && !changed[name] && !p.capture.Host.Private:
			// These are the user's other files, and even their names are not ours to publish.
			at := slices.IndexFunc(p.owned, func(owned string) bool { return memfs.Under(name, owned) })
			untouched[p.owned[at]]++
		default:
			seed.Unseeded = append(seed.Unseeded, p.omission(name, reason))
		}
	}
	for _, owned := range slices.Sorted(maps.Keys(untouched)) {
		seed.Unseeded = append(seed.Unseeded, p.omission(owned, fmt.Sprintf("the capture did not keep %d of its files", untouched[owned])))
	}
	return nil
}

func (p *Plan) whyUnseeded(name string, entry evidence.Entry) string {
	switch {
	case entry.Type == evidence.TypeDirectory || p.withheld[name]:
		return ""
	case p.whyOmitted(name) != "":
		return p.whyOmitted(name)
	case p.seedsLink(name, entry):
		return ""
	case entry.Type != evidence.TypeFile:
		return "a link out of the home, or a special file"
	case entry.SHA256.IsZero():
		return notCaptured
	}
	return ""
}

// listFolders records the folders that no seeded file would bring with it.
func (p *Plan) listFolders(entries map[string]evidence.Entry) {
	occupied, implied := map[string]bool{}, map[string]bool{}
	imply := func(name string) {
		for folder := path.Dir(name); folder != "." && !implied[folder]; folder = path.Dir(folder) {
			implied[folder] = true
		}
	}
	for name, entry := range entries {
		occupied[path.Dir(name)] = true
		if entry.Type == evidence.TypeFile && p.holds(name) {
			imply(name)
		}
	}
	var folders []string
	for _, name := range slices.Backward(slices.Sorted(maps.Keys(entries))) {
		// A folder of the user's that holds only uncaptured files goes with them.
		wanted := strings.HasPrefix(name, ".") || slices.Contains(p.owned, name) || !occupied[name] && p.capture.Host.Private
		if entries[name].Type == evidence.TypeDirectory && wanted && !implied[name] && p.isPlainFolder(name) {
			folders = append(folders, p.respeller.Path(name))
			imply(name)
		}
	}
	slices.Reverse(folders)
	p.manifest().Seed.Folders = folders
}

func (p *Plan) isPlainFolder(name string) bool {
	return p.whyOmitted(name) == "" && !recovery.IsFile(name+"/") && role.Transient(name+"/") != "cache"
}
