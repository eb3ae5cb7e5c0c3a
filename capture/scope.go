package capture

import (
	"cmp"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"rea/capture/internal/tree"
	"rea/internal/fault"
	"rea/internal/files/memfs"
)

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
	s.startingEntries = s.places.entries(cmp.Or(cfg.Sandboxed, s.host.Home))
	s.app.StateDirectories = s.places.directories(s.startingEntries)
	if s.opts.Private {
		h.ContentRoots = []string{s.host.Home}
	} else {
		cfg.Watched = s.places.bases[:3] // All but the cache.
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
		if name == "" || path == "/" || !utf8.ValidString(path) || s.opts.Private && !memfs.Under(path, s.host.Home) {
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
		if !filepath.IsAbs(path) || !utf8.ValidString(path) {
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
