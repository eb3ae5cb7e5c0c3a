package export

import (
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"rea/evidence"
	"rea/export/bundle"
	"rea/internal/dconf"
	"rea/internal/fault"
	"rea/internal/memfs"
	"rea/internal/recovery"
	"rea/redact"
)

// companions are the suffixes of the files that SQLite keeps beside a database.
var companions = []string{"-wal", "-journal"}

// respelled is one file as the bundle holds it: a database has its log folded in.
type respelled struct {
	files   memfs.Files
	reports []redact.Report
}

// readState returns the owned files of a capture at a checkpoint, respelled.
// The manifest gets what was done to them, under folder, their place in the bundle.
func (p *Plan) readState(c *evidence.Capture, checkpoint, folder string) (memfs.Files, error) {
	state, err := c.State(checkpoint)
	if err != nil {
		return nil, err
	}
	home := memfs.Files{}
	add := func(part respelled, err error) error {
		for _, report := range part.reports {
			if folder == "" || !sameFile(p.seed, part.files, report.File) {
				p.report(path.Join(folder, report.File), report)
			}
		}
		for name, data := range part.files {
			if _, taken := home[name]; taken {
				return fault.Invalid("--redact gives two files the name %q", name).At("--redact")
			}
			home[name] = data
		}
		return err
	}
	for _, name := range state.Names() {
		if p.holds(name) && !isCompanion(state, name) {
			if err := add(p.readFile(state, name)); err != nil {
				return nil, err
			}
		}
	}
	if p.manifest().Owns(bundle.DconfFile) {
		return home, add(p.readDconf(state))
	}
	return home, nil
}

// holds reports whether the bundle's states hold the file wherever the capture does.
func (p *Plan) holds(name string) bool {
	return covers(p.owned, name) && name != bundle.DconfFile && !p.withheld[name] && p.unseeded[name] == "" && p.whyOmitted(name) == ""
}

func isCompanion(state *evidence.State, name string) bool {
	return slices.ContainsFunc(companions, func(suffix string) bool {
		database, ok := strings.CutSuffix(name, suffix)
		_, kept := state.Kept(database)
		return ok && kept
	})
}

// readFile respells each version of a file once, however many states hold it.
func (p *Plan) readFile(state *evidence.State, name string) (respelled, error) {
	var names []string
	version := name
	for _, suffix := range slices.Concat([]string{""}, companions) {
		if kept, ok := state.Kept(name + suffix); ok {
			names, version = append(names, name+suffix), version+"\x00"+suffix+kept.SHA256.String()
		}
	}
	if known, ok := p.respelled[version]; ok {
		return known, nil
	}
	raw := memfs.Files{}
	for _, name := range names {
		data, err := state.ReadFile(name)
		if err != nil {
			return respelled{}, err
		}
		raw[name] = recovery.Without(name, data)
	}
	files, reports, err := p.respeller.Tree(raw)
	p.respelled[version] = respelled{files, reports}
	return p.respelled[version], err
}

func (p *Plan) readDconf(state fs.FS) (respelled, error) {
	keys, err := p.ownedKeys(state)
	if err != nil {
		return respelled{}, err
	}
	maps.DeleteFunc(keys, func(key, _ string) bool { return slices.Contains(p.withheldKeys, key) })
	database, err := dconf.Write(keys)
	if err != nil {
		return respelled{}, err
	}
	files, reports, err := p.respeller.Tree(memfs.Files{bundle.DconfFile: database})
	return respelled{files, reports}, err
}

func (p *Plan) ownedKeys(state fs.FS) (dconf.Keys, error) {
	owned, err := (&bundle.Manifest{DconfGroups: p.manifest().DconfGroups}).Owned(state)
	if err != nil {
		return nil, err
	}
	database, err := fs.ReadFile(owned, bundle.DconfFile)
	if err != nil {
		return nil, err
	}
	keys, err := dconf.Read(database)
	if err != nil {
		return nil, fault.Invalid("the captured dconf database: %w", err).WithHint("leave it out with --omit-path %s", bundle.DconfFile)
	}
	return keys, nil
}

func sameFile(a, b memfs.Files, name string) bool {
	data, ok := a[name]
	return ok && string(data) == string(b[name])
}

func (p *Plan) report(file string, report redact.Report) {
	privacy := &p.manifest().Privacy
	for _, kind := range slices.Sorted(maps.Keys(report.Respelled)) {
		privacy.Respelled = append(privacy.Respelled,
			bundle.Respelling{File: file, Kind: string(kind), Count: report.Respelled[kind], Repacked: report.Repacked})
	}
	for _, leftover := range report.Leftovers {
		privacy.Unscrubbed = append(privacy.Unscrubbed, bundle.Omission{File: file, Reason: leftover.String()})
	}
}
