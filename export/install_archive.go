package export

import (
	"bytes"
	"cmp"
	"slices"

	"rea/evidence"
	"rea/export/bundle"
	"rea/internal/fault"
)

// archived returns the captured packages that come from the distribution and that the computer is to install.
func (p *Plan) archived() []evidence.Package {
	app := p.capture.Application
	return slices.DeleteFunc(append([]evidence.Package{app.Package}, app.OtherPackages...), func(pkg evidence.Package) bool {
		return pkg.Kind != evidence.KindArchive || !slices.ContainsFunc(p.manifest().Install.Packages, func(name string) bool { return bareName(name) == pkg.Name })
	})
}

// addComponents records the parts of Debian's archive, beside main, that the applications come from.
func (p *Plan) addComponents() {
	install := &p.manifest().Install
	for _, pkg := range p.archived() {
		sources := slices.DeleteFunc(slices.Clone(pkg.Sources), func(from evidence.Source) bool { return from.Origin != "Debian" || len(from.Components) == 0 })
		if len(sources) == 0 || slices.ContainsFunc(sources, func(from evidence.Source) bool { return slices.Contains(from.Components, "main") }) {
			continue
		}
		// What is in contrib is there because it needs something from non-free.
		install.Components = append(install.Components, "non-free")
		install.Components = slices.Compact(slices.Sorted(slices.Values(append(install.Components, sources[0].Components...))))
	}
}

// avoidSnaps has agentenv's computer take from Debian, as the captured machine did, what Ubuntu has only as a snap.
func (p *Plan) avoidSnaps() error {
	install := &p.manifest().Install
	for _, pkg := range p.archived() {
		if !bundle.IsSnapOnUbuntu(pkg.Name) || install.Repository.Offers(pkg.Name) {
			continue
		}
		debian, err := p.debianRepository(pkg)
		if err != nil {
			return err
		}
		if debian == nil || install.Repository != nil && install.Repository.URI != debian.URI {
			return fault.Invalid("agentenv's computer is %s, which has %s only as a snap or not at all, and cannot be given Debian's",
				bundle.ComputerRelease, pkg.Name).
				WithHint("export with --target harbor, name a repository that has it with --download-install, " +
					"or run `apt-get update` and capture again, so that the capture holds the key of Debian's archive")
		}
		install.Repository = cmp.Or(install.Repository, debian)
		install.Repository.Packages = append(install.Repository.Packages, pkg.Name)
		p.limit("%s has %s only as a snap or not at all, so agentenv's computer takes it from Debian's archive.", bundle.ComputerRelease, pkg.Name)
	}
	return nil
}

// debianRepository returns the part of Debian's archive that has a package's newest version, or nil if the capture has no key of it.
// A browser will not open a profile that a later version has written, so its security updates are needed.
func (p *Plan) debianRepository(pkg evidence.Package) (*bundle.Repository, error) {
	codename := p.capture.Host.Release.Codename
	release := bundle.AptSource{URI: bundle.DebianArchive, Suite: codename}
	r := &bundle.Repository{URI: bundle.DebianArchive + "-security", Suite: codename + "-security", Components: []string{"main"}, Base: &release}
	if !slices.ContainsFunc(pkg.Sources, func(from evidence.Source) bool { return from.Suite == r.Suite || from.Suite == "" }) {
		r.URI, r.Suite, r.Base = release.URI, release.Suite, nil
	}
	for _, from := range pkg.Sources {
		if from.Origin != "Debian" || from.Key.IsZero() {
			continue
		}
		key, err := p.capture.Content(from.Key)
		if err != nil {
			return nil, err
		}
		if !bytes.Contains(r.Key, key) {
			r.Key = append(r.Key, key...)
		}
	}
	if r.Key == nil || codename == "" {
		return nil, nil //nolint:nilnil // The caller has the better words for it.
	}
	return r, nil
}
