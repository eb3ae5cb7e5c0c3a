// Package layout holds what a home has beside its files' bytes: folders, links and modes.
// A home in memory carries its layout as one more file, so that whatever keeps, sends or
// compares files does the same for it.
package layout

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"

	"rea/internal/files/memfs"
)

// File is the name under which a home in memory carries its layout.
const File = ".rea/layout.json"

// The modes that a layout leaves out.
const (
	FileMode   Mode = 0o644
	FolderMode Mode = 0o755
)

// maxEntries bounds a read, since an agent may have made any number of folders.
const maxEntries = 200_000

// A Layout is keyed by names in the home.
type Layout struct {
	// Folders need not list one that holds something.
	Folders []string `json:"folders,omitempty"`
	// Links gives each link's target, as it is written.
	Links map[string]string `json:"links,omitempty"`
	Modes map[string]Mode   `json:"modes,omitempty"`
}

// A Mode is the nine permission bits. As text it is three octal digits.
type Mode uint32

// ParseMode reads "644" or "0644".
func ParseMode(text string) (Mode, error) {
	bits, err := strconv.ParseUint(text, 8, 9)
	if err != nil || len(text) < 3 || len(text) > 4 {
		return 0, fmt.Errorf("%q is not a mode in octal, such as \"644\"", text)
	}
	return Mode(bits), nil
}

func (m Mode) String() string { return fmt.Sprintf("%03o", uint32(m)) }

// Letters spells the mode as `ls -l` does.
func (m Mode) Letters() string { return fs.FileMode(m).String()[1:] }

// MarshalText writes the digits.
func (m Mode) MarshalText() ([]byte, error) { return []byte(m.String()), nil }

// UnmarshalText reads them.
func (m *Mode) UnmarshalText(text []byte) (err error) {
	*m, err = ParseMode(string(text))
	return err
}

// Add notes one entry of a home. Only a link has a target.
func (l *Layout) Add(name string, mode fs.FileMode, target string) {
	if l.Links == nil {
		l.Links = map[string]string{}
	}
	if l.Modes == nil {
		l.Modes = map[string]Mode{}
	}
	switch bits := Mode(mode.Perm()); {
	case mode&fs.ModeSymlink != 0:
		l.Links[name] = target
	case mode.IsDir():
		if l.Folders = append(l.Folders, name); bits != FolderMode {
			l.Modes[name] = bits
		}
	case mode.IsRegular() && bits != FileMode:
		l.Modes[name] = bits
	}
}

// Read lists what is at or under some paths of a home on disk. It follows no link, and leaves out what it cannot read.
func Read(home fs.FS, paths []string) Layout {
	var l Layout
	seen := 0
	var visit func(name string)
	visit = func(name string) {
		info, err := fs.Lstat(home, name)
		if seen++; err != nil || seen > maxEntries {
			return
		}
		target := ""
		if info.Mode()&fs.ModeSymlink != 0 {
			target, _ = fs.ReadLink(home, name)
		}
		if l.Add(name, info.Mode(), target); info.IsDir() {
			entries, _ := fs.ReadDir(home, name)
			for _, entry := range entries {
				visit(path.Join(name, entry.Name()))
			}
		}
	}
	for _, name := range paths {
		if !BehindLink(home, path.Dir(name)) {
			visit(name)
		}
	}
	return l
}

// BehindLink reports whether name, or a folder above it, is a link.
func BehindLink(home fs.FS, name string) bool {
	links, ok := home.(fs.ReadLinkFS)
	for ; ok && name != "."; name = path.Dir(name) {
		if info, err := links.Lstat(name); err == nil && info.Mode()&fs.ModeSymlink != 0 {
			return true
		}
	}
	return false
}

// Of returns the layout that a home in memory carries. One that carries none is laid out as its seed is.
func Of(home fs.FS, seed Layout) Layout {
	var l Layout
	if data, err := fs.ReadFile(home, File); err != nil || json.Unmarshal(data, &l) != nil {
		return seed
	}
	return l
}

// Bytes returns the content of [File]. The same layout gives the same bytes.
func (l Layout) Bytes() []byte {
	l.Folders = slices.Sorted(slices.Values(l.Folders))
	data, _ := json.MarshalIndent(l, "", "  ") // Plain data always encodes.
	return append(data, '\n')
}

// Clone returns a layout that may be changed.
func (l Layout) Clone() Layout {
	clone := Layout{slices.Clone(l.Folders), map[string]string{}, map[string]Mode{}}
	maps.Copy(clone.Links, l.Links)
	maps.Copy(clone.Modes, l.Modes)
	return clone
}

// Names lists every name that the layout has.
func (l Layout) Names() []string {
	names := slices.AppendSeq(slices.AppendSeq(slices.Clone(l.Folders), maps.Keys(l.Links)), maps.Keys(l.Modes))
	slices.Sort(names)
	return slices.Compact(names)
}

// Validate refuses a layout that could not be laid without leaving the home.
func (l Layout) Validate() error {
	for _, name := range l.Names() {
		if !memfs.ValidName(name) {
			return fmt.Errorf("%q is not a path inside the home", name)
		}
		target, isLink := l.Links[name]
		if _, hasMode := l.Modes[name]; isLink && (hasMode || target == "" || strings.ContainsRune(target, 0)) {
			return fmt.Errorf("the link %q needs a target, and can have no mode", name)
		}
		for above := path.Dir(name); above != "."; above = path.Dir(above) {
			if _, isLink := l.Links[above]; isLink {
				return fmt.Errorf("%q lies behind the link %q", name, above)
			}
		}
	}
	return nil
}

// Apply makes the folders and links in a home whose files are there, and sets the modes. It follows no link.
func (l Layout) Apply(root *os.Root) error {
	home := root.FS()
	var err error
	for _, name := range l.Folders {
		if !BehindLink(home, name) {
			err = errors.Join(err, root.MkdirAll(name, fs.FileMode(FolderMode)))
		}
	}
	for name, target := range l.Links {
		if !BehindLink(home, path.Dir(name)) {
			err = errors.Join(err, root.MkdirAll(path.Dir(name), fs.FileMode(FolderMode)), root.RemoveAll(name), root.Symlink(target, name))
		}
	}
	// What is in a folder comes first, since the folder's mode may close it.
	for _, name := range slices.Backward(slices.Sorted(maps.Keys(l.Modes))) {
		if _, missing := root.Lstat(name); missing == nil && !BehindLink(home, name) {
			err = errors.Join(err, root.Chmod(name, fs.FileMode(l.Modes[name])))
		}
	}
	return err
}
