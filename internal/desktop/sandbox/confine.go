package sandbox

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"rea/internal/files/memfs"
	"rea/internal/host/dpkg"
)

// Confinement is for a sandbox that an agent uses. The system's folders then show what the packages installed,
// and not what people put beside it, which may be a copy of the answers. Web browsers do not start.
type Confinement struct {
	// Launch is the application's command line. What it names stays in view.
	Launch []string
	// Packages are the application's own. A browser among them does start.
	Packages []string
	// Private is a folder to hide wherever it lies, with all around it that no package installed.
	Private string
}

const (
	localTree  = "/usr/local"
	localFonts = localTree + "/share/fonts" // They change how a document is laid out.
)

// confinements remembers what each one hides, since finding that out reads every package's list of files.
var confinements sync.Map

// hidden lists the files and folders to cover, none inside another.
func (c Confinement) hidden() []string {
	find, _ := confinements.LoadOrStore(fmt.Sprintf("%q", c), sync.OnceValue(c.findHidden))
	return find.(func() []string)()
}

func (c Confinement) findHidden() []string {
	needed, browsers := namedFiles(c.Launch), browserPrograms()
	suspects := append(strayCandidates(), foldersAround(c.Private)...)
	owners := dpkg.Open().Owners(slices.Concat(suspects, needed, slices.Collect(maps.Keys(browsers)), slices.Collect(maps.Values(browsers))))
	if len(owners) == 0 { // This system has other packages than Debian's.
		suspects = []string{"/usr/src"}
	}
	paths := slices.DeleteFunc(append(suspects, localTree+"/src"), func(path string) bool { return owners[path] != "" })
	paths = append(paths, localTree) // A package may list it, but puts nothing there.
	paths = slices.DeleteFunc(paths, func(path string) bool {
		return slices.ContainsFunc(needed, func(file string) bool { return memfs.Under(file, path) })
	})
	if len(foldersAround(c.Private)) > 0 {
		paths = append(paths, c.Private)
	}

	own := slices.Clone(c.Packages)
	for _, file := range needed {
		own = append(own, owners[file])
	}
	for entry, program := range browsers {
		// An entry may begin with another package's program, such as env.
		if owner := owners[entry]; owner != "" && owner == owners[program] && !slices.Contains(own, owner) {
			paths = append(paths, program)
		}
	}
	return outermost(paths)
}

// strayCandidates lists what people may have put into the system's folders: the top two levels of /usr, and the
// top one of /etc. Anything deeper lies in some package's folder, where that package may also generate files.
func strayCandidates() []string {
	var paths []string
	for parents := []string{"/etc", "/usr"}; len(parents) > 0; parents = parents[1:] {
		parent := parents[0]
		// Installers generate single files among the settings, programs and libraries.
		looseFiles := slices.Contains([]string{"/usr", "/usr/src", "/usr/share"}, parent)
		entries, _ := os.ReadDir(parent) // What we cannot list, the sandbox cannot.
		for _, entry := range entries {
			path := filepath.Join(parent, entry.Name())
			if path == localTree || !entry.IsDir() && (!looseFiles || !entry.Type().IsRegular()) {
				continue
			}
			if paths = append(paths, path); parent == "/usr" && entry.IsDir() {
				parents = append(parents, path)
			}
		}
	}
	return paths
}

// foldersAround lists a folder and its parents, as far as they lie inside the system's folders.
func foldersAround(dir string) (folders []string) {
	for ; strings.HasPrefix(dir, "/usr/") || strings.HasPrefix(dir, "/etc/"); dir = filepath.Dir(dir) {
		folders = append(folders, dir)
	}
	return folders
}

// namedFiles lists the programs and files that a command line names, even inside a shell's line, and what they link to.
func namedFiles(argv []string) (files []string) {
	for _, word := range slices.Concat(argv, strings.Fields(strings.Join(argv, " "))) {
		if file := locate(strings.Trim(word, `"';`)); file != "" {
			target, _ := filepath.EvalSymlinks(file)
			files = append(files, file, target)
		}
	}
	return files
}

// locate returns the file that a word of a command line stands for in a sandbox, or nothing.
func locate(word string) string {
	places := filepath.SplitList(SearchPath)
	if filepath.IsAbs(word) {
		places = []string{"/"}
	}
	for _, dir := range places {
		if info, err := os.Stat(filepath.Join(dir, word)); err == nil && (dir == "/" || !info.IsDir()) {
			return filepath.Join(dir, word)
		}
	}
	return ""
}

var (
	opensTheWeb = regexp.MustCompile(`(?m)^MimeType=.*x-scheme-handler/https?(;|$)`)
	entrysExec  = regexp.MustCompile(`(?m)^Exec=(\S+)`)
)

// browserPrograms maps each desktop entry that opens web addresses to its program.
func browserPrograms() map[string]string {
	programs := map[string]string{}
	entries, _ := filepath.Glob("/usr/share/applications/*.desktop")
	for _, entry := range entries {
		text, _ := os.ReadFile(entry)
		if !strings.Contains(string(text), "x-scheme-handler/http") || !opensTheWeb.Match(text) {
			continue
		}
		if line := entrysExec.FindSubmatch(text); line != nil && locate(string(line[1])) != "" {
			programs[entry], _ = filepath.EvalSymlinks(locate(string(line[1])))
		}
	}
	return programs
}

func outermost(paths []string) (kept []string) {
	slices.Sort(paths)
	for _, path := range paths {
		if !slices.ContainsFunc(kept, func(outer string) bool { return memfs.Under(path, outer) }) {
			kept = append(kept, path)
		}
	}
	return kept
}
