package origin

import (
	"cmp"
	"maps"
	"slices"

	"rea/evidence"
	"rea/internal/host/dpkg"
)

// application returns the package to install for a program and its launcher.
// The launcher's is the more specific where a suite shares one program, unless
// it is only the program's package of data.
func application(db *dpkg.Database, program evidence.Executable, entryFile string) *dpkg.Package {
	owners := db.Owners([]string{program.Path, program.ResolvedPath, entryFile})
	if delete(owners, ""); len(owners) == 0 {
		return nil
	}
	ofProgram, ofEntry := db.Named(cmp.Or(owners[program.Path], owners[program.ResolvedPath])), db.Named(owners[entryFile])
	if ofEntry == nil || ofProgram != nil && db.Closure(ofProgram, false)[ofEntry] && !db.Closure(ofEntry, false)[ofProgram] {
		return ofProgram
	}
	return ofEntry
}

// Loaded returns the packages that own any of the files, but for those that
// come with the application or with every installation.
func Loaded(db *dpkg.Database, application string, files []string) []evidence.LoadedPackage {
	var required, recommended map[*dpkg.Package]bool
	app := db.Named(application)
	if app != nil {
		required, recommended = db.Closure(app, false), db.Closure(app, true)
	}
	names := slices.DeleteFunc(slices.Compact(slices.Sorted(maps.Values(db.Owners(files)))), func(name string) bool {
		d := db.Named(name)
		return d == nil || required[d] || d.Base
	})
	var loaded []evidence.LoadedPackage
	for _, name := range names {
		d := db.Named(name)
		needs := db.Closure(d, false)
		l := evidence.LoadedPackage{
			Name: name, Version: d.Version, Recommended: recommended[d], Extension: app != nil && (needs[app] || d.Source == app.Source),
		}
		for _, other := range names {
			if other != name && needs[db.Named(other)] {
				l.Brings = append(l.Brings, other)
			}
		}
		loaded = append(loaded, l)
	}
	return loaded
}
