package export

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"rea/evidence"
	"rea/evidence/role"
	"rea/export/bundle"
	"rea/internal/fault"
	"rea/internal/files/memfs"
	"rea/internal/host/launchline"
)

const maxNameLength = 48

var (
	reverseDNS      = regexp.MustCompile(`^[A-Za-z][\w-]*(\.[A-Za-z_][\w-]*){2,}$`)
	trailingVersion = regexp.MustCompile(`[-_ ]v?\d+(\.\d+)*$|\d+(\.\d+)+$`)
	wordStart       = regexp.MustCompile(`([a-z0-9])([A-Z][a-z])`)
	notAlphanumeric = regexp.MustCompile(`[^a-z0-9]+`)
)

// installFolders hold what a computer gets with its applications.
var installFolders = []string{"/usr", "/opt", "/etc"}

// environmentName gives "dia" for org.gnome.Dia, and "gimp" for gimp-2.10.
func environmentName(app evidence.Application) string {
	name := path.Base(app.Executable.Path)
	if app.DesktopEntry != nil {
		name = app.DesktopEntry.ID
	} else if launchline.IsInterpreter(name) {
		name = app.Package.Name
	}
	if reverseDNS.MatchString(name) {
		name = name[strings.LastIndexByte(name, '.')+1:]
	}
	name = wordStart.ReplaceAllString(trailingVersion.ReplaceAllString(name, ""), "$1-$2")
	name = strings.TrimLeft(notAlphanumeric.ReplaceAllString(strings.ToLower(name), "-"), "-")
	return cmp.Or(strings.TrimRight(name[:min(len(name), maxNameLength)], "-"), "application")
}

func application(c *evidence.Capture) bundle.Application {
	app := bundle.Application{
		Title:        path.Base(c.Application.Executable.Path),
		Package:      c.Application.Package.Name,
		Version:      c.Application.Package.Version,
		Architecture: c.Application.Package.Architecture,
		System:       c.Host.Release.Name,
	}
	if release := c.Host.Release; release.ID != "" {
		app.Release = release.ID + "-" + release.Version
	}
	if entry := c.Application.DesktopEntry; entry != nil {
		app.Title, app.DesktopEntry = cmp.Or(entry.Name, app.Title), entry.ID
	}
	return app
}

func (p *Plan) planLaunch() error {
	app, launch := p.capture.Application, &p.manifest().Launch
	if window := p.capture.Session.WindowMatch; window != nil {
		launch.Window = bundle.Window{Class: window.Class, Instance: window.Instance}
	}
	for i, word := range app.Argv {
		file := p.fileArgument(word)
		if name, inHome := p.capture.HomePath(file); i > 0 && inHome {
			word = p.opens(name)
		} else if i > 0 && (file != "" || slices.Contains(app.OutsideFiles, word)) && !covers(installFolders, cmp.Or(file, word)) {
			return fault.Invalid("the launch opens %s, which is outside the home, so a computer would start without it", word).
				WithHint("move it into the home, or into the folder of --home, and capture again with --argument '~/NAME'")
		}
		launch.Argv = append(launch.Argv, p.respeller.Path(word))
	}
	if err := p.planFolder(); err != nil {
		return err
	}
	// After a restart, the demonstration began on the screen that Argv alone gives.
	if !p.restarted() && len(launch.Documents) == 0 && app.DesktopEntry != nil && app.DesktopEntry.TakesFiles {
		if documents := p.seededDocuments(); len(documents) == 1 {
			launch.Argv = append(launch.Argv, p.opens(documents[0]))
		}
	}
	return nil
}

// planFolder makes the launch run in the folder that the desktop entry asked for.
func (p *Plan) planFolder() error {
	app, launch := p.capture.Application, &p.manifest().Launch
	folder := app.WorkingDirectory
	if folder == "" || folder == p.capture.Host.Home {
		return nil
	}
	// Any other folder must come with the application, or with every computer.
	unpacked := app.Package.Kind == evidence.KindTarball && memfs.Under(folder, path.Dir(path.Dir(app.Executable.Path)))
	if _, inHome := p.capture.HomePath(folder); !inHome && !unpacked && folder != "/" && !covers(installFolders, folder) && folder != "/tmp" {
		return fault.Invalid("the desktop entry runs the application in %s, which a computer will not have", p.respeller.Text(folder)).
			WithHint("capture with a copy of the entry whose Path= is a folder of the home, or that has none")
	}
	launch.Argv = launchline.InFolder(p.respeller.Path(folder), launch.Argv)
	return nil
}

func (p *Plan) restarted() bool {
	return p.capture.Session.RestartedAtSeed && p.selection.SeedCheckpoint == evidence.CheckpointSeed
}

// fileArgument returns the absolute path of the captured file that an argument names, or "".
func (p *Plan) fileArgument(word string) string {
	if !path.IsAbs(word) {
		word = path.Join(p.capture.Application.WorkingDirectory, word)
	}
	if word = path.Clean(word); slices.Contains(p.capture.SelectedPaths, word) {
		return word
	}
	return ""
}

// opens records that the launch opens a file, and returns the argument for it.
func (p *Plan) opens(name string) string {
	name = p.respeller.Path(name)
	if _, seeded := p.seed[name]; seeded {
		p.manifest().Launch.Documents = append(p.manifest().Launch.Documents, name)
	}
	return path.Join(bundle.Home, name)
}

func (p *Plan) seededDocuments() []string {
	var names []string
	for _, file := range p.files {
		if _, seeded := p.seed[p.respeller.Path(file.Name)]; seeded && file.Role == role.Document {
			names = append(names, file.Name)
		}
	}
	return names
}

// launchable refuses a capture from which no computer could tell that the application is up.
func launchable(c *evidence.Capture) error {
	if window := c.Session.WindowMatch; window == nil || window.Class == "" {
		return fault.Invalid("the capture saw no window of the application, so a computer could not tell when it is ready").
			WithHint("capture again, and wait for its main window before you stop")
	}
	return nil
}
