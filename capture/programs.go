package capture

import (
	"context"
	"maps"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"rea/capture/internal/desktopentry"
	"rea/capture/internal/origin"
	"rea/capture/internal/procs"
	"rea/evidence"
	"rea/internal/desktop/action"
	"rea/internal/files/memfs"
	"rea/internal/host/launchline"
)

// programOf returns the file that a process runs: its script, if it is an interpreter's.
func programOf(p procs.Process) string {
	if argv := append([]string{p.Executable}, p.Argv[1:]...); launchline.IsInterpreter(p.Executable) {
		return argv[launchline.Program(argv, "")]
	}
	return p.Executable
}

// identify returns the package of a program that opened a window of some class.
func (s *Session) identify(program, class string) evidence.Package {
	entryFile := ""
	if entry := desktopentry.OfClass(class); entry != nil && class != "" {
		entryFile = entry.File
	}
	return origin.Identify(s.packages, evidence.Executable{Path: program, ResolvedPath: resolved(program)}, []string{program}, entryFile)
}

// mainProgram returns the program that opened the main window, or "".
func mainProgram(session evidence.Session) string {
	for _, w := range session.Windows {
		if session.WindowMatch != nil && w.WindowMatch == *session.WindowMatch && w.Program != "" {
			return w.Program
		}
	}
	return ""
}

// isOwnCode reports whether a window's program is a script that comes with no install of its own.
func (s *Session) isOwnCode(program string) bool {
	return launchline.IsInterpreter(program) || s.opts.Private && memfs.Under(program, s.host.Home)
}

// adoptMainProgram takes the owner of the main window for the application, where a shell only started it.
func (s *Session) adoptMainProgram(ctx context.Context) {
	app := &s.app
	if s.opts.repeats != nil || !launchline.IsInterpreter(app.Executable.Path) {
		return
	}
	session, _ := s.log.read()
	program := mainProgram(session)
	if program == "" || s.isOwnCode(program) || origin.Identify(s.packages, app.Executable, app.Argv, "").Name != app.Package.Name {
		return
	}
	// The launch line would not follow a download to its place, so a program of no package is left to export to refuse.
	if pkg := s.identify(program, session.WindowMatch.Class); pkg.Kind == evidence.KindArchive {
		app.Package = s.trace(ctx, pkg, program)
		app.Names = append(namesOf(*app), filepath.Base(program))
		s.places.names = app.Names
		for _, dir := range s.places.directories(s.startingEntries) {
			if !slices.Contains(app.StateDirectories, dir) {
				app.StateDirectories = append(app.StateDirectories, dir)
			}
		}
	}
}

// findPackages works out which packages, beside its own, the application has used so far.
func (s *Session) findPackages(ctx context.Context) {
	if s.opts.repeats != nil {
		return
	}
	s.adoptMainProgram(ctx)
	session, _ := s.log.read()
	s.addOtherPackages(ctx, session)
	loaded := s.log.loadedFiles()
	if s.isOwnCode(mainProgram(session)) {
		for file := range loaded {
			loaded[file] = true
		}
	}
	if s.log.sawTerminal() {
		maps.Copy(loaded, commandsIn(action.Typed(s.input.all)))
	}
	s.app.LoadedPackages = origin.Loaded(s.packages, s.packageNames(), loaded)
	s.app.HelperDirectories = s.helperDirectories(session)
}

func (s *Session) packageNames() []string {
	names := []string{s.app.Package.Name}
	for _, other := range s.app.OtherPackages {
		names = append(names, other.Name)
	}
	return names
}

// addOtherPackages adds those of the interpreter and of the windows, unless they come anyway.
func (s *Session) addOtherPackages(ctx context.Context, session evidence.Session) {
	add := func(pkg evidence.Package, program string) {
		deb := s.packages.Named(pkg.Name)
		// What is unpacked with a download is part of it.
		unpacked := pkg.Kind == evidence.KindTarball && (s.app.Package.Kind == evidence.KindAppImage ||
			s.app.Package.Kind == evidence.KindTarball && memfs.Under(program, filepath.Dir(filepath.Dir(s.app.Executable.ResolvedPath))))
		if !unpacked && !slices.Contains(s.packageNames(), pkg.Name) && (deb == nil || !deb.Base && !origin.With(s.packages, s.packageNames(), false)[deb]) {
			s.app.OtherPackages = append(s.app.OtherPackages, s.trace(ctx, pkg, program))
		}
	}
	if command := s.app.Argv[launchline.Command(s.app.Argv)]; launchline.IsInterpreter(command) {
		// The package that is named after an interpreter brings its standard library.
		if deb := s.packages.Named(filepath.Base(command)); deb != nil {
			add(evidence.Package{Kind: evidence.KindArchive, Name: deb.Name, Version: deb.Version, Architecture: deb.Architecture}, "")
		} else if found, err := exec.LookPath(command); err == nil {
			add(s.identify(found, ""), found)
		}
	}
	seen := map[[2]string]bool{}
	for _, w := range session.Windows {
		key := [2]string{w.Program, w.Class}
		isMain := session.WindowMatch != nil && w.Class == session.WindowMatch.Class
		if seen[key] || s.isOwnCode(w.Program) || isMain && (w.Program == "" || w.Program == s.app.Executable.ResolvedPath) {
			continue
		}
		seen[key] = true
		if pkg := s.identify(w.Program, w.Class); w.Program != "" || pkg.Kind == evidence.KindArchive {
			add(pkg, w.Program)
		}
	}
}

// commandsIn returns the programs that start the commands among typed lines. Most of them end too soon to be sampled.
func commandsIn(typed []string) map[string]bool {
	programs := map[string]bool{}
	for command := range strings.FieldsFuncSeq(strings.Join(typed, "\n"), func(r rune) bool { return strings.ContainsRune(";&|(`\n", r) }) {
		if words := strings.Fields(command); len(words) > 0 {
			if found, err := exec.LookPath(words[0]); err == nil {
				programs[resolved(found)] = true
			}
		}
	}
	return programs
}

// helperDirectories returns the places that were made as the application started, and that are named after a
// program which it does not depend on and which showed no window. It only ran that program, as LaTeX editors try converters.
func (s *Session) helperDirectories(session evidence.Session) []string {
	if s.packages.Named(s.app.Package.Name) == nil {
		return nil // Nothing says what a download depends on.
	}
	own := places{names: slices.Clone(s.app.Names)}
	for _, w := range session.Windows {
		own.names = append(own.names, w.Class, w.Instance, filepath.Base(w.Program))
	}
	programs := map[string]string{}
	for _, place := range s.log.madeAtLaunch() {
		name := strings.ToLower(strings.TrimPrefix(filepath.Base(place), "."))
		if found, err := exec.LookPath(name); err == nil && !own.isNamedAfter(name) && !launchline.IsInterpreter(name) {
			programs[place] = resolved(found)
		}
	}
	if len(programs) == 0 {
		return nil
	}
	owners, required := s.packages.Owners(slices.Collect(maps.Values(programs))), origin.With(s.packages, s.packageNames(), false)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(programs)), func(place string) bool {
		deb := s.packages.Named(owners[programs[place]])
		return deb != nil && (required[deb] || deb.Source == s.packages.Named(s.app.Package.Name).Source)
	})
}
