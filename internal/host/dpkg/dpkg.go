// Package dpkg says what is installed on a Debian or Ubuntu system.
package dpkg

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// Database is dpkg's record of what is installed. We read its files ourselves,
// since one run of dpkg-query takes as long as listing a large home.
type Database struct {
	folder string
	load   func() map[string][]*Package
}

// Package is an installed package.
type Package struct {
	Name, Version, Architecture string
	// Source is the source package that it is built from.
	Source string
	// Depends and Recommends are clauses such as "a (>= 1) | b".
	Depends, Recommends []string
	// Base is set for a package that every installation has.
	Base bool
}

// Open reads nothing until it is asked. On a system without dpkg it knows no package.
func Open() *Database {
	db := &Database{folder: cmp.Or(os.Getenv("DPKG_ADMINDIR"), "/var/lib/dpkg")}
	db.load = sync.OnceValue(db.readStatus)
	return db
}

// readStatus maps each name to the package of that name, followed by those that provide it.
func (db *Database) readStatus() map[string][]*Package {
	status, _ := os.ReadFile(filepath.Join(db.folder, "status"))
	byName := map[string][]*Package{}
	for s := range Stanzas(string(status)) {
		if state := s.Get("Status"); strings.HasSuffix(state, " config-files") || strings.HasSuffix(state, " not-installed") {
			continue
		}
		d := &Package{
			Name: s.Get("Package"), Version: s.Get("Version"), Architecture: s.Get("Architecture"),
			Source:  packageName(cmp.Or(s.Get("Source"), s.Get("Package"))),
			Depends: s.list("Pre-Depends", "Depends"), Recommends: s.list("Recommends"),
			Base: s.Get("Priority") == "required" || s.Get("Essential") == "yes",
		}
		byName[d.Name] = slices.Insert(byName[d.Name], 0, d)
		for _, provided := range s.list("Provides") {
			byName[packageName(provided)] = append(byName[packageName(provided)], d)
		}
	}
	return byName
}

// Named returns an installed package, or nil.
func (db *Database) Named(name string) *Package {
	if found := db.load()[name]; len(found) > 0 && found[0].Name == name {
		return found[0]
	}
	return nil
}

// spellings returns the names under which dpkg may know a file, since /bin and /lib are links into /usr.
func spellings(file string) []string {
	rest, inUsr := strings.CutPrefix(file, "/usr/")
	switch {
	case !inUsr:
		return []string{file, "/usr" + file}
	case strings.HasPrefix(rest, "bin/"), strings.HasPrefix(rest, "sbin/"), strings.HasPrefix(rest, "lib"):
		return []string{file, "/" + rest}
	}
	return []string{file}
}

// Owners maps each of the files that a package owns to that package's name.
func (db *Database) Owners(files []string) map[string]string {
	wanted := map[string][]string{}
	for _, file := range files {
		for _, spelling := range spellings(file) {
			wanted[spelling] = append(wanted[spelling], file)
		}
	}
	owners := map[string]string{}
	info := filepath.Join(db.folder, "info")
	var list bytes.Buffer
	for _, name := range fileLists(info) {
		f, err := os.Open(filepath.Join(info, name))
		if err != nil {
			continue
		}
		list.Reset()
		_, _ = list.ReadFrom(f)
		_ = f.Close()
		for line := range bytes.SplitSeq(list.Bytes(), []byte("\n")) {
			for _, file := range wanted[string(line)] {
				owners[file] = packageName(strings.TrimSuffix(name, ".list"))
			}
		}
	}
	return owners
}

func fileLists(info string) []string {
	f, err := os.Open(info)
	if err != nil {
		return nil
	}
	defer f.Close()
	names, _ := f.Readdirnames(-1)
	names = slices.DeleteFunc(names, func(name string) bool { return !strings.HasSuffix(name, ".list") })
	slices.Sort(names)
	return names
}

// Closure returns the installed packages that installing one brings in.
func (db *Database) Closure(root *Package, withRecommends bool) map[*Package]bool {
	in := map[*Package]bool{root: true}
	for queue := []*Package{root}; len(queue) > 0; queue = queue[1:] {
		clauses := queue[0].Depends
		if withRecommends {
			clauses = slices.Concat(clauses, queue[0].Recommends)
		}
		for _, clause := range clauses {
			if d := db.satisfier(clause); d != nil && !in[d] {
				in[d], queue = true, append(queue, d)
			}
		}
	}
	return in
}

// satisfier returns the first installed alternative of a clause such as "a (>= 1) | b".
func (db *Database) satisfier(clause string) *Package {
	for relation := range strings.SplitSeq(clause, "|") {
		if found := db.load()[packageName(relation)]; len(found) > 0 {
			return found[0]
		}
	}
	return nil
}

// Version returns the installed version of a package.
func Version(name string) (version string, installed bool) {
	if found := Open().Named(name); found != nil {
		return found.Version, true
	}
	return "", false
}
