package export

import (
	"io/fs"
	"maps"
	"path"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"rea/evidence"
	"rea/export/bundle"
	"rea/internal/desktop/recovery"
	"rea/internal/fault"
	"rea/internal/files/memfs"
	"rea/internal/parse/dconf"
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
	parts, err := p.readParts(state)
	if err != nil {
		return nil, err
	}
	home := memfs.Files{}
	for _, part := range parts {
		for _, report := range part.reports {
			p.respelledAny = p.respelledAny || len(report.Respelled) > 0
			if folder == "" || !sameFile(p.seed, part.files, report.File) {
				NoteRespelling(&p.manifest().Privacy, path.Join(folder, report.File), report)
			}
		}
		for name, data := range part.files {
			if _, taken := home[name]; taken {
				return nil, fault.Invalid("--redact gives two files the name %q", name).At("--redact")
			}
			home[name] = data
		}
	}
	return home, nil
}

// readParts respells each version of a file once, however many states hold it.
func (p *Plan) readParts(state *evidence.State) ([]*respelled, error) {
	var parts []*respelled
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, name := range state.Names() {
		if !p.holds(name) || isCompanion(state, name) {
			continue
		}
		names, version := p.withCompanions(state, name)
		part := p.respelled[version]
		if part == nil {
			part = new(respelled)
			p.respelled[version] = part
			group.Go(func() error { return p.readFile(state, names, part) })
		}
		parts = append(parts, part)
	}
	if p.manifest().Owns(bundle.DconfFile) {
		part := new(respelled)
		parts = append(parts, part)
		group.Go(func() error { return p.readDconf(state, part) })
	}
	return parts, group.Wait()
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

// withCompanions returns a file and those that are read with it, and a key for their bytes.
func (p *Plan) withCompanions(state *evidence.State, name string) (names []string, version string) {
	for _, suffix := range slices.Concat([]string{""}, companions) {
		if kept, ok := state.Kept(name + suffix); ok && p.holds(name+suffix) {
			names, version = append(names, name+suffix), version+name+suffix+"\x00"+kept.SHA256.String()
		}
	}
	return names, version
}

func (p *Plan) readFile(state *evidence.State, names []string, into *respelled) (err error) {
	raw := memfs.Files{}
	for _, name := range names {
		data, err := state.ReadFile(name)
		if err != nil {
			return err
		}
		raw[name] = recovery.Without(name, data)
	}
	into.files, into.reports, err = p.respeller.Tree(raw)
	return err
}

func (p *Plan) readDconf(state fs.FS, into *respelled) error {
	keys, err := p.ownedKeys(state)
	if err != nil {
		return err
	}
	maps.DeleteFunc(keys, func(key, _ string) bool { return slices.Contains(p.withheldKeys, key) })
	database, err := dconf.Write(keys)
	if err != nil {
		return err
	}
	into.files, into.reports, err = p.respeller.Tree(memfs.Files{bundle.DconfFile: database})
	return err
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
