package desktopentry

import (
	"cmp"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"rea/internal/fault"
)

const (
	suffix   = ".desktop"
	flag     = "--desktop-entry"
	maxBytes = 1 << 20
)

// Find reads the entry with an id, such as "org.gnome.Dia", or at a path.
func Find(name string) (*Entry, error) {
	id := strings.TrimSuffix(name, suffix)
	if strings.Contains(name, "/") {
		return load(filepath.Base(id), name)
	}
	all := installed()
	if file, ok := all[id]; ok {
		return load(id, file)
	}
	ids := slices.Sorted(maps.Keys(all))
	hint := fault.Suggest(id, ids)
	if i := slices.IndexFunc(ids, func(known string) bool {
		return strings.HasSuffix(strings.ToLower(known), "."+strings.ToLower(id))
	}); i >= 0 {
		hint = fault.Suggest(ids[i], ids)
	}
	return nil, fault.Invalid("no desktop entry %q is installed", id).At(flag).WithHint("%s",
		cmp.Or(hint, "install the application; `ls /usr/share/applications` lists the ids, and --executable needs none"))
}

// OfClass returns the entry whose windows have a class, or nil.
func OfClass(class string) *Entry {
	all := installed()
	var named *Entry
	for _, id := range slices.Sorted(maps.Keys(all)) {
		switch e, err := load(id, all[id]); {
		case err != nil:
		case strings.EqualFold(e.StartupWMClass, class):
			return e
		case strings.EqualFold(id, class), strings.EqualFold(id[strings.LastIndexByte(id, '.')+1:], class):
			named = e
		}
	}
	return named
}

// installed maps each id to its file. The first data folder that has an id wins.
func installed() map[string]string {
	home, _ := os.UserHomeDir()
	folders := append([]string{cmp.Or(os.Getenv("XDG_DATA_HOME"), filepath.Join(home, ".local/share"))},
		filepath.SplitList(cmp.Or(os.Getenv("XDG_DATA_DIRS"), "/usr/local/share:/usr/share"))...)
	files := map[string]string{}
	for _, folder := range slices.Backward(folders) {
		folder = filepath.Join(folder, "applications")
		_ = fs.WalkDir(os.DirFS(folder), ".", func(name string, _ fs.DirEntry, _ error) error {
			if id, ok := strings.CutSuffix(name, suffix); ok {
				files[strings.ReplaceAll(id, "/", "-")] = filepath.Join(folder, name)
			}
			return nil
		})
	}
	return files
}

func load(id, file string) (*Entry, error) {
	e, err := read(file)
	if err != nil {
		return nil, fault.Invalid("desktop entry %s: %w", file, err).At(flag).
			WithHint("mend the entry, or name the program with --executable")
	}
	e.ID = id
	e.File, err = filepath.Abs(file)
	return e, err
}

func read(file string) (*Entry, error) {
	f, err := os.OpenFile(file, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, maxBytes))
	if err != nil {
		return nil, err
	}
	return Parse(data)
}
