package export

import (
	"slices"

	"rea/evidence"
	"rea/export/bundle"
	"rea/internal/fault"
)

// planInstall writes the recipe by which a computer gets the application.
func (p *Plan) planInstall(options Options) error {
	pkg := p.capture.Application.Package
	switch {
	case pkg.Kind == evidence.KindSnap || pkg.Kind == evidence.KindFlatpak:
		return fault.Invalid("the application is a %s, which a bundle's computer cannot install", pkg.Kind).
			WithHint("install its Debian package, and capture that")
	case pkg.Kind == evidence.KindPackageFile && pkg.File == nil:
		// A container with no package lists gives this for every package.
		p.limit("No repository was known to offer %s at capture; the computer looks for it in its own archive.", pkg.Name)
	case pkg.Kind != evidence.KindArchive:
		return fault.Invalid("the application does not come from the distribution's archive (it is of the kind %q)", pkg.Kind).
			WithHint("install the distribution's package, and capture that")
	}
	packages := []string{pkg.Name}
	for _, extra := range options.ExtraPackages {
		if !slices.Contains(packages, extra) {
			packages = append(packages, extra)
		}
	}
	p.manifest().Install = bundle.Install{Packages: packages}
	return nil
}
