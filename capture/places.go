package capture

import (
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"rea/capture/internal/tree"
	"rea/evidence"
	"rea/internal/fault"
	"rea/internal/memfs"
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
			if first, _, _ := strings.Cut(rest, "/"); hasFold(p.names, first) || p.isNamedAfter(first) {
				return base + "/" + first
			}
			return ""
		}
	}
	if rest, ok := strings.CutPrefix(path, p.home+"/."); ok {
		if first, _, _ := strings.Cut(rest, "/"); hasFold(p.names, first) || p.isNamedAfter(first) {
			return p.home + "/." + first
		}
	}
	return ""
}

// isNamedAfter matches NAMErc, NAME.conf, NAME_history and their like.
func (p places) isNamedAfter(entry string) bool {
	const shortest = 3
	return slices.ContainsFunc(p.names, func(name string) bool {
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
			if path := base + "/" + entry.Name(); p.stateDirectory(path) == path && strings.ToValidUTF8(path, "") == path {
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

// scope decides what is watched and kept.
func (s *Session) scope() (cfg tree.Config, err error) {
	cfg = tree.Config{
		Home: s.host.Home, Sandboxed: s.desktop.sandboxedHome(), Scratch: s.dir,
		MaxEntries: s.opts.MaxEntries, MaxFileBytes: s.opts.MaxFileBytes, MaxContentBytes: s.opts.MaxContentBytes,
	}
	h := &s.history
	if h.SelectedPaths, err = s.absolutes("--state-path", s.opts.StatePaths); err != nil {
		return cfg, err
	}
	if h.Excluded, err = s.absolutes("--exclude", s.opts.Excludes); err != nil {
		return cfg, err
	}
	h.SelectedPaths = slices.Compact(slices.Sorted(slices.Values(append(h.SelectedPaths, s.fileArguments()...))))
	if s.opts.Private {
		s.app.StateDirectories = s.places.directories(cfg.Sandboxed)
		h.ContentRoots = []string{s.host.Home}
	} else {
		s.app.StateDirectories = s.places.directories(s.host.Home)
		h.Excluded = append(h.Excluded, s.dir, s.inRecordedHome(resolved(s.dir)))
		h.Excluded = slices.Compact(h.Excluded)
		h.ContentRoots = append([]string{s.places.dconf()}, h.SelectedPaths...)
		for _, dir := range s.app.StateDirectories {
			h.ContentRoots = append(h.ContentRoots, dir.Path)
		}
	}
	cfg.Kept, cfg.Excluded = h.ContentRoots, h.Excluded
	h.Roots = cfg.Roots()
	return cfg, nil
}

// absolutes expands a flag's paths. A relative one is under the working directory, or under a private home.
func (s *Session) absolutes(flag string, given []string) ([]string, error) {
	var paths []string
	for _, name := range given {
		path, err := filepath.Abs(name)
		switch {
		case name == "~" || strings.HasPrefix(name, "~/"):
			path, err = filepath.Join(s.host.Home, name[1:]), nil
		case s.opts.Private && !filepath.IsAbs(name):
			path, err = filepath.Join(s.host.Home, name), nil
		}
		if err != nil {
			return nil, err
		}
		if name == "" || path == "/" || strings.ToValidUTF8(path, "") != path || s.opts.Private && !memfs.Under(path, s.host.Home) {
			return nil, fault.Invalid("%s %q is not a path that this capture can watch", flag, name).At(flag).
				WithHint("name a file or folder of the captured home, as in '~/Documents'")
		}
		paths = append(paths, s.inRecordedHome(path))
	}
	return paths, nil
}

// fileArguments returns the arguments that name a path in the home, or a file outside it.
func (s *Session) fileArguments() []string {
	var paths []string
	for _, path := range s.app.Arguments {
		if uri, err := url.Parse(path); err == nil && uri.Scheme == "file" {
			path = uri.Path
		}
		if !filepath.IsAbs(path) || strings.ToValidUTF8(path, "") != path {
			continue
		}
		path = s.inRecordedHome(filepath.Clean(path))
		if info, err := os.Stat(path); memfs.Under(path, s.host.Home) || !s.opts.Private && err == nil && info.Mode().IsRegular() {
			paths = append(paths, path)
		}
	}
	return paths
}

// inRecordedHome respells a path that the kernel has resolved, for a home that is reached through a link.
func (s *Session) inRecordedHome(path string) string {
	if memfs.Under(path, s.resolvedHome) {
		return s.host.Home + path[len(s.resolvedHome):]
	}
	return path
}

func resolved(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}
