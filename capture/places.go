package capture

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"rea/evidence"
	"rea/internal/fault"
	"rea/internal/files/memfs"
)

// places are the folders in which applications keep their state under their own names.
type places struct {
	home  string
	bases []string
	names []string
}

func newPlaces(host evidence.Host, names []string) places {
	p := places{home: host.Home, names: names}
	for _, folder := range evidence.XDGFolders {
		p.bases = append(p.bases, cmp.Or(host.Folders[folder.Name], filepath.Join(host.Home, folder.Name)))
	}
	return p
}

// movedFolders returns the XDG folders that the user keeps elsewhere than a computer does, as [evidence.Host] has them.
func movedFolders(home string) (map[string]string, error) {
	moved := map[string]string{}
	var taken []string
	for _, folder := range evidence.XDGFolders {
		usual, place := filepath.Join(home, folder.Name), filepath.Clean(os.Getenv(folder.Variable))
		if !filepath.IsAbs(place) || resolved(place) == resolved(usual) {
			place = usual
		}
		mixed := memfs.Under(home, place) || slices.Contains(taken, place)
		switch taken = append(taken, place); {
		case place == usual && !mixed, mixed && folder.Name == ".cache": // No bundle holds a cache.
		case mixed:
			return nil, fault.Invalid("%s is %s, which holds other files too, so a computer could not be given its files in ~/%s",
				folder.Variable, place, folder.Name).WithHint("use --private, or give the variable a folder of its own")
		default:
			moved[folder.Name] = place
		}
	}
	return moved, nil
}

func (p places) dconf() string { return filepath.Join(p.bases[0], "dconf", "user") }

// stateDirectory returns the application's state directory that holds a path, or "".
func (p places) stateDirectory(path string) string {
	for _, base := range p.bases {
		if rest, ok := strings.CutPrefix(path, base+"/"); ok {
			if first, _, _ := strings.Cut(rest, "/"); p.isNamedAfter(first) {
				return base + "/" + first
			}
			return ""
		}
	}
	if rest, ok := strings.CutPrefix(path, p.home+"/."); ok {
		if first, _, _ := strings.Cut(rest, "/"); p.isNamedAfter(first) {
			return p.home + "/." + first
		}
	}
	return ""
}

// isNamedAfter matches NAME in any case, and NAMErc, NAME.conf, NAME_history and their like.
func (p places) isNamedAfter(entry string) bool {
	const shortest = 3
	return hasFold(p.names, entry) || slices.ContainsFunc(p.names, func(name string) bool {
		rest, ok := strings.CutPrefix(strings.ToLower(entry), strings.ToLower(name))
		return ok && len(name) >= shortest && (rest == "rc" || len(rest) > 1 && strings.IndexAny(rest, "-._") == 0)
	})
}

// entries returns all that the XDG folders hold now, and what is hidden in the home. onDisk is where we find the home.
func (p places) entries(onDisk string) []string {
	var found []string
	for _, base := range append([]string{p.home}, p.bases...) {
		folder := base
		if memfs.Under(base, p.home) {
			folder = onDisk + base[len(p.home):]
		}
		entries, _ := os.ReadDir(folder)
		for _, entry := range entries {
			if name := entry.Name(); (base != p.home || name[0] == '.') && utf8.ValidString(name) {
				found = append(found, base+"/"+name)
			}
		}
	}
	return found
}

// directories lists the state directories among entries, and those that the application may yet make.
func (p places) directories(entries []string) []evidence.StateDirectory {
	var dirs []evidence.StateDirectory
	existing := slices.DeleteFunc(slices.Clone(entries), func(path string) bool { return p.stateDirectory(path) != path })
	for _, path := range existing {
		dirs = append(dirs, evidence.StateDirectory{Path: path, ExistsAtStart: true})
	}
	for _, name := range p.names {
		for _, prefix := range []string{p.bases[0] + "/", p.bases[1] + "/", p.bases[2] + "/", p.bases[3] + "/", p.home + "/."} {
			if !hasFold(existing, prefix+name) {
				dirs = append(dirs, evidence.StateDirectory{Path: prefix + name})
			}
		}
	}
	return dirs
}
