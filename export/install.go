package export

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"rea/evidence"
	"rea/export/bundle"
	"rea/internal/fault"
	"rea/internal/host/launchline"
)

// planInstall writes the recipe by which a computer gets the application.
func (p *Plan) planInstall(ctx context.Context, options Options) (err error) {
	pkg, source, install := p.capture.Application.Package, options.Source, &p.manifest().Install
	if pkg.Kind == evidence.KindSnap || pkg.Kind == evidence.KindFlatpak {
		return fault.Invalid("%s is a %s, which a container cannot run and which keeps its files in places of its own", pkg.Name, pkg.Kind).
			WithHint("install its Debian package (from the archive, a vendor's apt repository or a .deb), its AppImage or its tarball, and capture that")
	}
	if source, err = source.resolve(pkg); err != nil {
		return err
	}
	install.Packages = []string{cmp.Or(source.Package, pkg.Name)}
	switch source.Kind {
	case evidence.KindArchive:
	case evidence.KindAptRepository:
		if install.Repository, err = p.repository(source); err == nil {
			install.Repository.Packages = slices.Clone(install.Packages)
		}
	default:
		install.Packages = []string{}
		err = p.planDownload(ctx, source, options.ExtraPackages)
	}
	if err != nil {
		return err
	}
	// Where a suite's name cannot tell the vendor's package from Ubuntu's stub, its version must.
	r := install.Repository
	shadowed := options.Target == nil && r != nil && !r.HasOwnSuite() && bundle.IsSnapOnUbuntu(pkg.Name)
	if (options.Pin || shadowed) && install.Download == nil {
		p.pin(options.Target == nil)
	}
	extra := slices.Concat(source.ExtraPackages, options.ExtraPackages)
	if err := p.addUsed(extra, options.Target == nil); err != nil {
		return err
	}
	p.addPackages(extra...)
	p.launchInContainer(source.Electron)
	return nil
}

// addPackages lets `name=version` or `name/suite` take the place of a bare name.
func (p *Plan) addPackages(packages ...string) {
	install := &p.manifest().Install
	for _, given := range packages {
		switch at := slices.IndexFunc(install.Packages, func(have string) bool { return bareName(have) == bareName(given) }); {
		case at < 0:
			install.Packages = append(install.Packages, given)
		case given != bareName(given):
			install.Packages[at] = given
			if at == 0 {
				install.Pin = nil
			}
		}
	}
}

// bareName is the package that "a=1", "a/suite" or "a:any (>= 1)" names.
func bareName(relation string) string {
	relation = strings.TrimSpace(relation)
	return relation[:strings.IndexAny(relation+" ", " =/:(")]
}

func (p *Plan) repository(source Source) (*bundle.Repository, error) {
	if source.URI != "" {
		key, err := source.key()
		return &bundle.Repository{URI: source.URI, Suite: source.Suite, Components: listed(source.Components), Key: key}, err
	}
	pkg := p.capture.Application.Package
	for _, from := range pkg.Sources {
		if strings.HasPrefix(from.URI, "http") && !from.Key.IsZero() {
			key, err := p.capture.Content(from.Key)
			return &bundle.Repository{URI: from.URI, Suite: cmp.Or(from.Suite, "./"), Components: listed(from.Components), Key: key}, err
		}
	}
	return nil, fault.Invalid("%s comes from no web repository that apt checks against a key", pkg.Name).
		WithHint("give its .deb with --package-file DEB --package-url URL, or its repository and key with --download-install FILE")
}

func (p *Plan) release() string { return cmp.Or(p.manifest().Application.Release, "unknown-") }

func (p *Plan) pin(onAgentenv bool) {
	pkg, install := p.capture.Application.Package, &p.manifest().Install
	if install.Packages[0] != pkg.Name || pkg.Version == "" {
		p.warn("--pin has no effect: the capture holds no version of %s", install.Packages[0])
		return
	}
	install.Pin = &bundle.Pin{Version: pkg.Version}
	if install.Repository != nil {
		return
	}
	if install.Pin.Release = p.release(); onAgentenv && p.release() != bundle.ComputerRelease {
		text := fmt.Sprintf("--pin has no effect: version %s is that of %s, and the computer is %s; capture on that release to pin",
			pkg.Version, p.capture.Host.Release.Name, bundle.ComputerRelease)
		p.warn("%s", text)
		p.limit("%s.", text)
	}
}

// associations lets one application find the one that opens a kind of file.
var associations = []string{"desktop-file-utils", "shared-mime-info"}

// addUsed adds the other applications that the session opened, and what they all loaded.
// The user vouches for the extra packages, wherever the captured ones came from.
func (p *Plan) addUsed(extra []string, onAgentenv bool) error {
	app := &p.manifest().Application
	for _, other := range p.capture.Application.OtherPackages {
		vouched := slices.ContainsFunc(extra, func(given string) bool { return bareName(given) == other.Name })
		if other.Kind != evidence.KindArchive && !vouched && !p.sharesRepository(other) {
			return fault.Invalid("the demonstration also opened %s, which does not come from the distribution's archive (%s)", other.Name, other.Kind).
				WithHint("only the first application may come from elsewhere; install the archive's %[1]s and capture again, "+
					"or add --extra-package %[1]s if the computer's archive has it", other.Name)
		}
		if r := p.manifest().Install.Repository; other.Kind != evidence.KindArchive && p.sharesRepository(other) && !r.Offers(other.Name) {
			r.Packages = append(r.Packages, other.Name)
		}
		if p.addPackages(other.Name); !slices.Contains(app.OtherPackages, other.Name) {
			app.OtherPackages = append(app.OtherPackages, other.Name)
		}
	}
	if launch := p.manifest().Launch; len(app.OtherPackages) > 0 && launch.Program() == 0 && !launchline.IsInterpreter(launch.Argv[0]) {
		p.addPackages(associations...)
	}
	p.addLoaded(onAgentenv)
	if p.addComponents(); onAgentenv {
		return p.avoidSnaps()
	}
	return nil
}

func (p *Plan) sharesRepository(other evidence.Package) bool {
	r := p.manifest().Install.Repository
	return r != nil && slices.ContainsFunc(other.Sources, func(from evidence.Source) bool { return from.URI == r.URI })
}

// addLoaded adds what the session used and an install without recommends would lack.
// An AppImage or a tarball declares nothing, so it gets all that it used.
func (p *Plan) addLoaded(onAgentenv bool) {
	d, loaded := p.manifest().Install.Download, p.capture.Application.LoadedPackages
	wanted := topmost(slices.DeleteFunc(slices.Clone(loaded), func(l evidence.LoadedPackage) bool {
		return !l.Recommended && !l.Extension && !l.Needed && (d == nil || d.Kind == evidence.KindPackageFile)
	}))
	p.addPackages(wanted...)
	if others := slices.DeleteFunc(topmost(loaded), func(name string) bool { return slices.Contains(wanted, name) }); len(others) > 0 {
		const shown = 8
		if len(others) > shown {
			others = append(others[:shown], fmt.Sprintf("and %d more", len(others)-shown))
		}
		p.limit("The session also loaded %s, which the application does not ask for; --extra-package installs one.", strings.Join(others, ", "))
	}
	if d != nil {
		wanted = append(wanted, d.Depends...)
	}
	if onAgentenv && len(wanted) > 0 && p.release() != bundle.ComputerRelease {
		p.limit("The packages beside the application are named as on %s; the computer's build fails if %s lacks one.",
			p.capture.Host.Release.Name, bundle.ComputerRelease)
	}
}

// topmost names the packages that no other brings in. Inner ones, such as libllvm15,
// change their names from one release to the next.
func topmost(loaded []evidence.LoadedPackage) []string {
	kept := slices.Clone(loaded)
	for _, inner := range loaded {
		if slices.ContainsFunc(kept, func(outer evidence.LoadedPackage) bool { return slices.Contains(outer.Brings, inner.Name) }) {
			kept = slices.DeleteFunc(kept, func(l evidence.LoadedPackage) bool { return l.Name == inner.Name })
		}
	}
	var names []string
	for _, l := range kept {
		names = append(names, l.Name)
	}
	return names
}

const noSandbox = "--no-sandbox"

// launchInContainer turns off an Electron application's own sandbox, which needs rights that a container does not give.
func (p *Plan) launchInContainer(electron bool) {
	// An AppImage hides the files that mark Electron, but its windows' processes name them.
	electron = electron || len(p.capture.Application.Executable.ElectronMarkers) > 0 ||
		slices.ContainsFunc(p.capture.Session.Processes, func(process evidence.Process) bool {
			line := strings.Join(process.Argv, " ")
			return strings.Contains(line, " --type=renderer") && strings.Contains(line, " --app-path=")
		})
	if launch := &p.manifest().Launch; electron && !slices.Contains(launch.Argv, noSandbox) {
		launch.Argv = slices.Insert(launch.Argv, launch.Program()+1, noSandbox)
	}
}

// uninstalled is a launch line less what depends on how the application was installed.
func uninstalled(launch bundle.Launch, install bundle.Install) []string {
	argv := slices.Clone(launch.Argv)
	if d := install.Download; d != nil && d.Program != "" {
		_, argv = launchline.Folder(argv)
		argv[launchline.Program(argv, bundle.Home)] = ""
	}
	return slices.DeleteFunc(argv, func(word string) bool { return word == noSandbox })
}
