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

// With returns the installed packages that installing the named ones brings in.
func With(db *dpkg.Database, names []string, withRecommends bool) map[*dpkg.Package]bool {
	all := map[*dpkg.Package]bool{}
	for _, name := range names {
		if d := db.Named(name); d != nil {
			maps.Copy(all, db.Closure(d, withRecommends))
		}
	}
	return all
}

// Loaded returns the packages that own any of the files, but for those that come with the
// applications or with every installation. A file's value says whether the task cannot do without it.
func Loaded(db *dpkg.Database, applications []string, files map[string]bool) []evidence.LoadedPackage {
	required, recommended := With(db, applications, false), With(db, applications, true)
	needed := map[string]bool{}
	for file, owner := range db.Owners(slices.Collect(maps.Keys(files))) {
		needed[owner] = needed[owner] || files[file]
	}
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(needed)), func(name string) bool {
		d := db.Named(name)
		return d == nil || required[d] || d.Base
	})
	var loaded []evidence.LoadedPackage
	for _, name := range names {
		d := db.Named(name)
		needs := db.Closure(d, false)
		l := evidence.LoadedPackage{Name: name, Version: d.Version, Recommended: recommended[d], Needed: needed[name]}
		l.Extension = slices.ContainsFunc(applications, func(name string) bool {
			app := db.Named(name)
			return app != nil && (needs[app] || d.Source == app.Source)
		})
		for _, other := range names {
			if other != name && needs[db.Named(other)] {
				l.Brings = append(l.Brings, other)
			}
		}
		loaded = append(loaded, l)
	}
	return loaded
}
