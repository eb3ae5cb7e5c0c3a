package capture

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"rea/evidence"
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
	for _, base := range [][2]string{
		{"XDG_CONFIG_HOME", ".config"}, {"XDG_DATA_HOME", ".local/share"}, {"XDG_STATE_HOME", ".local/state"}, {"XDG_CACHE_HOME", ".cache"},
	} {
		folder := os.Getenv(base[0])
		if host.Private || !filepath.IsAbs(folder) {
			folder = filepath.Join(host.Home, base[1])
		}
		p.bases = append(p.bases, filepath.Clean(folder))
	}
	return p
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

// existing returns the state directories that are there now. onDisk is where we find the home.
func (p places) existing(onDisk string) []string {
	var found []string
	for _, base := range append([]string{p.home}, p.bases...) {
		folder := base
		if memfs.Under(base, p.home) {
			folder = onDisk + base[len(p.home):]
		}
		entries, _ := os.ReadDir(folder)
		for _, entry := range entries {
			if path := base + "/" + entry.Name(); p.stateDirectory(path) == path && utf8.ValidString(path) {
				found = append(found, path)
			}
		}
	}
	return found
}

// directories lists the existing state directories, and those that the application may yet make.
func (p places) directories(onDisk string) []evidence.StateDirectory {
	var dirs []evidence.StateDirectory
	existing := p.existing(onDisk)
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
