package export

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"rea/evidence"
	"rea/evidence/role"
	"rea/export/bundle"
	"rea/internal/fault"
	"rea/internal/files/memfs"
	"rea/redact"
)

// A Plan is what a capture gives a bundle, under one selection.
type Plan struct {
	// Bundle has the manifest and the seed, and no task yet. Its Install is not filled in.
	Bundle *bundle.Bundle

	capture   *evidence.Capture
	selection Selection
	respeller *redact.Respeller
	files     []role.File

	// These are names as the capture spells them.
	owned, omitted []string
	withheld       map[string]bool
	withheldKeys   []string
	// unseeded gives the reason for each owned file that no state holds.
	unseeded map[string]string
	// omissions holds the answers of whyOmitted.
	omissions map[string]string

	warned []string

	seed      memfs.Files
	respelled map[string]*respelled
	// respelledAny is set once a private spelling was found in some state.
	respelledAny bool
	// undisclosed are the files that were left out, and that the bundle does not even name.
	undisclosed []bundle.Omission
}

// NewPlan decides what the bundle owns, and reads its seed.
func NewPlan(c *evidence.Capture, selection Selection) (*Plan, error) {
	selection.SeedCheckpoint = cmp.Or(selection.SeedCheckpoint, c.Seed())
	p := &Plan{
		capture:   c,
		selection: selection,
		respeller: redact.New(identity(c), selection.Redact...).And(selection.Exporter),
		files:     role.Of(c),
		withheld:  map[string]bool{},
		unseeded:  map[string]string{},
		omissions: map[string]string{},
		respelled: map[string]*respelled{},
		Bundle: &bundle.Bundle{Manifest: bundle.Manifest{
			Name:        cmp.Or(selection.Name, environmentName(c.Application)),
			EvidenceID:  c.Record.ID,
			Application: application(c),
			ViewPolicy:  selection.ViewPolicy,
			Seed:        bundle.SeedRecord{Checkpoint: selection.SeedCheckpoint},
		}},
	}
	if _, err := c.Index(selection.SeedCheckpoint); err != nil {
		return nil, fault.Invalid("%w", err).At("--seed-checkpoint")
	}
	if _, err := c.Changes(selection.SeedCheckpoint, cmp.Or(selection.EndCheckpoint, selection.SeedCheckpoint)); err != nil {
		return nil, fault.Invalid("%w", err).At("--end-checkpoint")
	}
	for _, step := range []func() error{p.own, p.withhold, p.readSeed, p.planLaunch} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	p.listUnowned()
	p.concealNames()
	return p, nil
}

func identity(c *evidence.Capture) redact.Identity {
	return redact.Identity{User: c.Host.User, FullName: c.Host.FullName, Host: c.Host.Hostname, Home: c.Host.Home, Folders: c.Host.Folders}
}

func (p *Plan) manifest() *bundle.Manifest { return &p.Bundle.Manifest }

func (p *Plan) limit(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(p.manifest().Limitations, text) {
		p.manifest().Limitations = append(p.manifest().Limitations, text)
	}
}

func (p *Plan) own() error {
	more, err := p.homeNames("--state-path", p.selection.StatePaths)
	if err != nil {
		return err
	}
	if p.omitted, err = p.homeNames("--omit-path", p.selection.OmitPaths); err != nil {
		return err
	}
	var groups []string
	for _, group := range p.selection.DconfGroups {
		groups = append(groups, path.Join("/", group)+"/")
	}
	withKeys := *p.capture
	if covers(more, bundle.DconfFile) {
		// The database is the whole desktop's, so asking for it means the groups that changed.
		withKeys.SelectedPaths = []string{path.Join(p.capture.Host.Home, bundle.DconfFile)}
		more = slices.DeleteFunc(more, func(name string) bool { return memfs.Under(name, path.Dir(bundle.DconfFile)) })
	}
	places, err := p.startingPlaces()
	if err != nil {
		return err
	}
	m := p.manifest()
	p.owned = role.Owned(p.capture, p.files, append(more, places...)...)
	m.Paths = []string{}
	for _, name := range p.owned {
		m.Paths = append(m.Paths, p.respeller.Path(name))
	}
	if !covers(p.omitted, bundle.DconfFile) {
		m.DconfGroups = role.DconfGroups(&withKeys, groups...)
		m.DconfDefaults = maps.Clone(p.capture.Session.DconfDefaults)
		maps.DeleteFunc(m.DconfDefaults, func(key, _ string) bool {
			return !slices.ContainsFunc(m.DconfGroups, func(group string) bool { return strings.HasPrefix(key, group) })
		})
	}
	return nil
}

// startingPlaces returns the folder that the launch runs in, and all that a private capture
// was given: its empty folders and its links too, which are no files and so have no role.
func (p *Plan) startingPlaces() (places []string, err error) {
	c := p.capture
	if name, ok := c.HomePath(c.Application.WorkingDirectory); ok {
		places = append(places, name)
	}
	if !c.Host.Private {
		return places, nil
	}
	state, err := c.State(c.Checkpoints[0].Name)
	if err != nil {
		return nil, err
	}
	listing, err := state.Listing()
	for file, entry := range listing {
		if name, ok := c.HomePath(file); ok && entry.Type != evidence.TypeFile && role.Place(name) != "" {
			places = append(places, role.Place(name))
		}
	}
	return places, err
}

// homeNames spells a flag's paths relative to the captured home. Each must be in the capture.
func (p *Plan) homeNames(flag string, paths []string) ([]string, error) {
	var names []string
	for _, given := range paths {
		name := path.Clean(strings.TrimPrefix(given, "~/"))
		if inside, ok := p.capture.HomePath(name); ok {
			name = inside
		}
		if path.IsAbs(name) || name == "." || name == "~" || memfs.Under(name, "..") {
			return nil, fault.Invalid("%s %q is not inside the captured home", flag, given).At(flag).
				WithHint("name a file or folder under it, such as Documents or '~/.config/editor'")
		}
		known, err := p.captured(name)
		if err != nil {
			return nil, err
		}
		if !known {
			return nil, fault.Invalid("%s %q is not in the capture", flag, given).At(flag).
				WithHint("`rea inspect CAPTURE` lists its files")
		}
		names = append(names, name)
	}
	return names, nil
}

func (p *Plan) captured(name string) (bool, error) {
	if slices.ContainsFunc(p.files, func(f role.File) bool { return memfs.Under(f.Name, name) }) {
		return true, nil
	}
	state, err := p.capture.State(p.selection.SeedCheckpoint)
	if err != nil {
		return false, err
	}
	listing, err := state.Listing()
	_, listed := listing[path.Join(p.capture.Host.Home, name)]
	return listed, err
}

// covers reports whether name is at or under one of paths.
func covers(paths []string, name string) bool {
	return slices.ContainsFunc(paths, func(path string) bool { return memfs.Under(name, path) })
}
