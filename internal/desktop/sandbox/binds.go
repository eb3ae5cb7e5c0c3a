package sandbox

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"rea/internal/files/memfs"
)

// Bind shows a host path inside the sandbox, read-only. An empty Target means the same path.
type Bind struct{ Source, Target string }

// BindsFor returns what a sandbox needs to run a host executable at its own path: nothing for one under /usr,
// else the folder that it was installed in. That is never the user's home or a folder of their documents.
func BindsFor(executable string) []Bind {
	var binds []Bind
	resolved, _ := filepath.EvalSymlinks(executable)
	for _, path := range []string{resolved, executable} {
		covered := slices.ContainsFunc(binds, func(b Bind) bool { return memfs.Under(path, b.Source) })
		system := slices.ContainsFunc([]string{"/usr", "/bin", "/sbin", "/etc"}, func(dir string) bool { return memfs.Under(path, dir) })
		if filepath.IsAbs(path) && !covered && !system {
			dir := installDir(path)
			binds = append(binds, Bind{Source: dir, Target: dir})
		}
	}
	return binds
}

func installDir(executable string) string {
	if rest, ok := strings.CutPrefix(executable, "/opt/"); ok {
		vendor, _, _ := strings.Cut(rest, "/")
		return "/opt/" + vendor
	}
	dir := filepath.Dir(executable)
	if filepath.Base(dir) == "bin" && !sharedFolder(filepath.Dir(dir)) {
		return filepath.Dir(dir)
	}
	if sharedFolder(dir) {
		return executable
	}
	return dir
}

// sharedFolder reports whether a folder holds much besides one application.
func sharedFolder(dir string) bool {
	home, _ := os.UserHomeDir()
	if filepath.Dir(dir) == "/" || filepath.Dir(dir) == "/home" || dir == filepath.Clean(os.TempDir()) || memfs.Under(home, dir) {
		return true
	}
	return filepath.Dir(dir) == home && slices.Contains([]string{".local", "Desktop", "Documents", "Downloads"}, filepath.Base(dir))
}
