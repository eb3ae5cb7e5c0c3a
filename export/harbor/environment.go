package harbor

import (
	"cmp"
	"encoding/json"
	"path"
	"slices"
	"strconv"
	"strings"

	"rea/export/bundle"
	"rea/internal/desktop/container"
	"rea/internal/escape"
	"rea/internal/fault"
	"rea/internal/files/memfs"
	"rea/internal/host/program"
)

// An environment is the build context, which all of a bundle's tasks share. An agent can
// read the image, so it is made from the manifest and the seed alone.
type environment struct {
	*bundle.Manifest
	Base, Image, Architecture string
	Seeded                    bool

	rea   *program.Program
	files memfs.Files
}

func (t *Target) environment(b *bundle.Bundle) (*environment, error) {
	m := &b.Manifest
	if err := m.Validate(); err != nil {
		return nil, fault.Invalid("%w", err)
	}
	rea, err := imageProgram(b)
	if err != nil {
		return nil, err
	}
	if d := m.Install.Download; d != nil && d.Architecture != "" && d.Architecture != rea.Architecture {
		return nil, fault.Invalid("the application's download is for %s, and this rea for %s", d.Architecture, rea.Architecture).
			WithHint("give a rea of the captured architecture with --program FILE")
	}
	seed, err := memfs.Load(b.Seed)
	if err != nil {
		return nil, err
	}
	e := &environment{
		Manifest: m, Base: cmp.Or(t.base, baseOf(m.Application.Release)), Architecture: rea.Architecture,
		Image: t.image, Seeded: len(seed) > 0, rea: rea, files: memfs.Files{},
	}
	if err := e.refuseSnaps(); err != nil {
		return nil, err
	}
	install, err := m.InstallFiles()
	if err != nil {
		return nil, err
	}
	for folder, files := range map[string]memfs.Files{"environment/seed": seed, "environment/install": install} {
		for name, data := range files {
			e.files[path.Join(folder, name)] = data
		}
	}
	desktop, err := json.MarshalIndent(e.desktop(), "", "  ")
	e.files["environment/desktop.json"] = append(desktop, '\n')
	return e, cmp.Or(err, render(e.files, "environment/Dockerfile", e), render(e.files, "environment/layout.sh", e))
}

// imageProgram returns the one rea that an image holds, which decides its architecture.
func imageProgram(b *bundle.Bundle) (*program.Program, error) {
	switch len(b.Programs) {
	case 0:
		return program.Find()
	case 1:
		return b.Programs[0], nil
	}
	return nil, fault.Invalid("a Harbor task's image has one architecture, so it takes one --program").At("--program")
}

func (e *environment) refuseSnaps() error {
	for _, name := range e.Install.Packages {
		if strings.Contains(e.Base, "ubuntu") && bundle.IsSnapOnUbuntu(name) && !e.Install.Repository.Offers(name) {
			return fault.Invalid("%s has %s only as a snap or not at all", e.Base, name).At("--base").
				WithHint("choose a Debian image with --base, or name a repository that has it with --download-install")
		}
	}
	return nil
}

func (e *environment) desktop() container.Config {
	config := container.Config{Version: container.Version, Argv: e.Launch.Argv, WindowClass: e.Launch.Window.Class, Withheld: map[string]string{}}
	for _, withheld := range e.Privacy.Withheld {
		config.Withheld[withheld.File] = withheld.Variable
	}
	return config
}

// oldest gives each distribution's first release whose Python can run the grader.
var oldest = map[string]float64{"debian": 12, "ubuntu": 22.04}

// baseOf prefers the captured release, on which the checks and the witness were validated.
func baseOf(release string) string {
	id, version, _ := strings.Cut(release, "-")
	number, err := strconv.ParseFloat(version, 64)
	if least, known := oldest[id]; err != nil || !known || number < least {
		return strings.Replace(bundle.ComputerRelease, "-", ":", 1)
	}
	return id + ":" + version
}

// DesktopPackages are the screen, the grader's Python, and what fetching the application takes.
func (e *environment) DesktopPackages() []string {
	packages := slices.Concat(container.Packages(), []string{"python3"})
	if e.Install.Repository != nil || e.Install.Download != nil {
		packages = append(packages, "ca-certificates")
	}
	if e.Install.Download != nil {
		packages = append(packages, "curl")
	}
	return packages
}

// Packages are the application's on the base image, or on any but the pinned release.
func (e *environment) Packages() []string {
	if e.Base == baseOf(bundle.ComputerRelease) && e.PinnedRelease() == "" {
		return e.AptPackages(bundle.ComputerRelease)
	}
	return e.AptPackages("")
}

// PinnedRelease is the release on which other packages are asked for. Only the build can tell what a base is.
func (e *environment) PinnedRelease() string {
	if e.Install.Pin == nil {
		return ""
	}
	return e.Install.Pin.Release
}

// SourceLine is the vendor's repository as apt reads it.
func (e *environment) SourceLine() string {
	r := e.Install.Repository
	return strings.Join(append([]string{"deb", "[signed-by=" + path.Join(installFolder, r.KeyFile()) + "]", r.URI, r.Suite}, r.Components...), " ")
}

// Prefer is the command that makes apt take the repository's newest version of its packages, and of
// those that are released with them, even where the base's own archive has a higher one.
func (e *environment) Prefer() string {
	r := e.Install.Repository
	if r == nil || len(r.Packages) == 0 || e.Install.Pin != nil {
		return ""
	}
	const stanza = `$5 == uri && !seen[$1]++ { print "Package: /./\nPin: version " $3 "\nPin-Priority: 990\n" }`
	return escape.Command(append([]string{"apt-cache", "madison"}, r.Packages...)...) + " | " +
		escape.Command("awk", "-v", "uri="+strings.TrimSuffix(r.URI, "/"), stanza) + " >/etc/apt/preferences.d/" + e.Name + "-vendor"
}

// AddComponents is the command that gives Debian's sources, in either of their forms, the components of the packages.
func (e *environment) AddComponents() string {
	if len(e.Install.Components) == 0 || strings.Contains(e.Base, "ubuntu") {
		return ""
	}
	edit := `s/^(Components:|deb .*) main( .*)?$/& ` + strings.Join(e.Install.Components, " ") + "/"
	return escape.Command("find", "/etc/apt", "(", "-name", "sources.list", "-o", "-name", "debian.sources", ")", "-exec", "sed", "-Ei", edit, "{}", "+")
}

const installFolder = "/usr/local/share/rea"

// InstallDir is where the image keeps the repository's key and the install script.
func (e *environment) InstallDir() string { return installFolder }
