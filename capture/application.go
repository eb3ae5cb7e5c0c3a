package capture

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"rea/capture/internal/desktopentry"
	"rea/capture/internal/origin"
	"rea/evidence"
	"rea/internal/desktop/sandbox"
	"rea/internal/fault"
	"rea/internal/files/memfs"
	"rea/internal/host/launchline"
)

// Installed reports why the application of a desktop entry could not be launched on this machine, or nil.
func Installed(desktopEntry string) error {
	s := &Session{opts: Options{DesktopEntry: desktopEntry}}
	app, err := s.launchLine()
	if err != nil {
		return err
	}
	return s.locate(&app)
}

// resolve works out what to launch and which package it belongs to.
func (s *Session) resolve(ctx context.Context) (app evidence.Application, err error) {
	if s.opts.repeats != nil {
		app = s.opts.repeats.Application
		app.Package.Sources, app.OtherPackages, app.LoadedPackages = nil, nil, nil // A source's key is an object of the other capture.
		return app, nil
	}
	if app, err = s.launchLine(); err != nil {
		return app, err
	}
	if err := s.locate(&app); err != nil {
		return app, err
	}
	entryFile := ""
	if app.DesktopEntry != nil {
		entryFile = app.DesktopEntry.Path
	}
	app.Package = origin.Identify(s.packages, app.Executable, app.Argv, entryFile)
	app.Names = namesOf(app)
	if s.opts.PackageFile != "" {
		err = origin.FromFile(ctx, &app.Package, s.opts.PackageFile)
	}
	return app, err
}

func (s *Session) launchLine() (evidence.Application, error) {
	app := evidence.Application{WorkingDirectory: s.host.Home}
	for _, argument := range s.opts.Arguments {
		app.Arguments = append(app.Arguments, s.expandArgument(argument))
	}
	app.Argv = append([]string{s.opts.Executable}, app.Arguments...)
	if s.opts.DesktopEntry != "" {
		if entry, err := desktopentry.Find(s.opts.DesktopEntry); err == nil {
			app.DesktopEntry = &evidence.DesktopEntry{
				ID: entry.ID, Path: entry.File, Name: entry.Name, Exec: entry.Exec,
				StartupWMClass: entry.StartupWMClass, TakesFiles: entry.TakesFiles(),
			}
			app.Argv = entry.Argv(app.Arguments)
			if entry.Terminal {
				app.Argv = launchline.InTerminal(app.Argv)
			}
			if entry.Folder != "" && len(s.opts.Argv) == 0 {
				app.WorkingDirectory = s.inCapturedHome(entry.Folder)
			}
		} else if len(s.opts.Argv) == 0 {
			return app, err
		}
	}
	if len(s.opts.Argv) > 0 {
		app.Argv = slices.Clone(s.opts.Argv)
	}
	return app, nil
}

// inCapturedHome returns a desktop entry's folder. One in the user's home stands for its like in a private home.
func (s *Session) inCapturedHome(folder string) string {
	if home := os.Getenv("HOME"); s.opts.Private && home != "/" && memfs.Under(folder, home) {
		folder = "~" + folder[len(home):]
	}
	if filepath.IsAbs(folder) {
		return filepath.Clean(folder)
	}
	return filepath.Join(s.host.Home, strings.TrimPrefix(folder, "~"))
}

// expandArgument makes a file's name mean the same in the home, where the application starts, as it did to the user.
func (s *Session) expandArgument(argument string) string {
	if rest, ok := strings.CutPrefix(argument, "~/"); ok {
		return s.host.Home + "/" + rest
	}
	if info, err := os.Stat(argument); err == nil && info.Mode().IsRegular() && !s.opts.Private {
		if absolute, err := filepath.Abs(argument); err == nil {
			return absolute
		}
	}
	return argument
}

// locate finds the program, and gives the launch line its whole path where a computer would need that.
func (s *Session) locate(app *evidence.Application) error {
	at := launchline.Command(app.Argv)
	if launchline.HasTerminal(app.Argv) {
		if err := sandbox.Require(sandbox.Part{Program: "xterm", Package: "xterm"}); err != nil {
			return err
		}
	}
	program := app.Argv[at]
	if strings.Contains(program, "/") && !filepath.IsAbs(program) && app.WorkingDirectory != s.host.Home {
		program = filepath.Join(app.WorkingDirectory, program)
	}
	found, err := exec.LookPath(program)
	if err == nil {
		found, err = filepath.Abs(found)
	}
	if err != nil {
		return fault.Unavailable("cannot run %q: %w", program, cmp.Or(errors.Unwrap(err), err)).
			WithHint("install the application, or give its whole path with --executable")
	}
	// Elsewhere, another working directory or another PATH would not find it by the name given.
	if folder := filepath.Dir(found); strings.Contains(program, "/") || s.opts.Private && folder != "/usr/bin" && folder != "/bin" {
		app.Argv[at] = found
	}
	found = cmp.Or(s.locateScript(app), found)
	resolved, err := filepath.EvalSymlinks(found)
	app.Executable = evidence.Executable{Path: found, ResolvedPath: resolved, ElectronMarkers: origin.ElectronMarkers(resolved)}
	return err
}

// locateScript returns the file of this machine that an interpreter is to run, or "".
func (s *Session) locateScript(app *evidence.Application) string {
	at := launchline.Script(app.Argv)
	script := app.Argv[at]
	if !filepath.IsAbs(script) {
		script = filepath.Join(app.WorkingDirectory, script)
	}
	if info, err := os.Stat(script); at == 0 || err != nil || !info.Mode().IsRegular() || s.opts.Private && memfs.Under(script, s.host.Home) {
		return ""
	}
	app.Argv[at] = script
	app.Arguments = slices.DeleteFunc(app.Arguments, func(argument string) bool { return argument == script }) // It is no document.
	return script
}

// namesOf returns what the application is called, each name once whatever its case.
func namesOf(app evidence.Application) []string {
	all := []string{app.Package.Name}
	if !launchline.IsInterpreter(app.Executable.Path) {
		all = append(all, filepath.Base(app.Executable.Path))
	}
	if entry := app.DesktopEntry; entry != nil {
		all = append(all, entry.ID, entry.ID[strings.LastIndexByte(entry.ID, '.')+1:], entry.Name)
	}
	var names []string
	for _, name := range all {
		if strings.Trim(name, ".") != "" && !strings.ContainsAny(name, "/\x00") && !hasFold(names, name) {
			names = append(names, name)
		}
	}
	return names
}

func hasFold(names []string, name string) bool {
	return slices.ContainsFunc(names, func(other string) bool { return strings.EqualFold(other, name) })
}

// traceBeside traces the application's package while the session runs, and puts what it finds on record.
func (s *Session) traceBeside(ctx context.Context, app evidence.Application) {
	pkg := s.trace(ctx, app.Package, app.Executable.ResolvedPath)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.app.Package.Name == pkg.Name { // The main window may have proved to be another's.
		s.app.Package = pkg
		_ = s.save(false) // If the disk is full, the next checkpoint says so.
	}
}

// trace completes a program's package with what is slow to find out.
func (s *Session) trace(ctx context.Context, pkg evidence.Package, program string) evidence.Package {
	var err error
	switch pkg.Kind {
	case evidence.KindSnap, evidence.KindFlatpak:
		s.limit("%s is a %s, which cannot be exported; capture it installed from a .deb, an AppImage or a tarball", pkg.Name, pkg.Kind)
	case evidence.KindAppImage:
		if pkg.File, err = evidence.DescribeFile(program); err != nil {
			s.limit("cannot hash the AppImage: %v", err)
		}
	case evidence.KindArchive:
		traced := pkg
		keep := func(key []byte) (evidence.ID, error) { return s.objects.Put(key) }
		if err = origin.Trace(ctx, &traced, keep); err == nil {
			return traced
		}
		if s.host.Release.ID == "debian" {
			pkg.Sources = origin.AssumeDebian(keep)
		}
		s.limit("%s is taken to come from the distribution's archive, since apt cannot say (%v); `apt-get update` lets it", pkg.Name, err)
	}
	return pkg
}
