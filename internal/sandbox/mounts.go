package sandbox

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// Paths inside the sandbox.
const (
	searchPath = "/usr/local/bin:/usr/bin:/bin:/usr/games"
	socketDir  = "/tmp/.X11-unix"
	runtimeDir = "/run/user/" + uid
	busDir     = "/run/rea/bus"
	daemonHome = "/run/rea/home" // keeps the X server's and the window manager's caches out of the user's home
	uid        = "1000"
)

// Bind shows a host path inside the sandbox, read-only. An empty Target means the same path.
type Bind struct{ Source, Target string }

// systemData is what packages generate under /var for their programs to read.
var systemData = []string{
	"/var/cache/fontconfig", "/var/lib/aspell", "/var/lib/dictionaries-common", "/var/lib/ghostscript",
	"/var/lib/ispell", "/var/lib/libreoffice", "/var/lib/texmf", "/var/lib/xml-core", "/sys/devices/system/cpu",
}

const machineID = "00000000000000000000000000000001\n"

// identity replaces the files of /etc that describe this machine and its people.
var identity = map[string]string{
	"passwd":      "root:x:0:0:root:/root:/bin/sh\n" + User + ":x:" + uid + ":" + uid + ":" + User + ":" + Home + ":/bin/sh\n",
	"group":       "root:x:0:\n" + User + ":x:" + uid + ":\n",
	"hostname":    Host + "\n",
	"hosts":       "127.0.0.1 " + Host + "\n::1 " + Host + "\n",
	"machine-id":  machineID,
	"timezone":    "Etc/UTC\n",
	"environment": "", "mailname": "", "resolv.conf": "", "passwd-": "", "group-": "", "subuid": "", "subgid": "",
}

// prepare lays out the temporary folder and returns bubblewrap's arguments.
func (s *Sandbox) prepare() ([]string, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	for _, dir := range []string{"home", "x", "bus", "etc"} {
		if err := os.Mkdir(s.path(dir), 0o700); err != nil {
			return nil, err
		}
	}
	etc, err := s.etcMounts()
	if err != nil {
		return nil, err
	}
	args := slices.Concat([]string{
		"--unshare-all", "--unshare-user", "--uid", uid, "--gid", uid, "--cap-drop", "ALL",
		"--hostname", Host, "--new-session", "--as-pid-1",
		"--proc", "/proc", "--dev", "/dev", "--perms", "1777", "--dir", "/tmp", "--dir", "/var/tmp",
		"--perms", "0700", "--dir", runtimeDir, "--dir", daemonHome,
		"--ro-bind", self, selfPath,
		"--bind", s.path("x"), socketDir, "--bind", s.path("bus"), busDir,
		"--bind", s.Home(), Home, "--chdir", Home,
	}, systemMounts(), etc)
	for _, bind := range s.options.Binds {
		if bind.Target == "" {
			bind.Target = bind.Source
		}
		args = append(args, "--ro-bind", bind.Source, bind.Target)
	}
	return append(args, selfPath, roleFirst), nil
}

func systemMounts() []string {
	args := []string{"--ro-bind", "/usr", "/usr"}
	for _, dir := range []string{"/bin", "/sbin", "/lib", "/lib32", "/lib64"} {
		if target, err := os.Readlink(dir); err == nil {
			args = append(args, "--symlink", target, dir)
		} else {
			args = append(args, "--ro-bind-try", dir, dir)
		}
	}
	for _, dir := range systemData {
		args = append(args, "--ro-bind-try", dir, dir)
	}
	return args
}

// etcMounts shows /etc, where applications keep their defaults, less this machine's identity and secrets.
func (s *Sandbox) etcMounts() ([]string, error) {
	args := []string{"--ro-bind", "/etc", "/etc"}
	for name, text := range identity {
		if err := os.WriteFile(s.path("etc", name), []byte(text), 0o600); err != nil {
			return nil, err
		}
		if info, err := os.Lstat("/etc/" + name); err == nil && info.Mode().IsRegular() {
			args = append(args, "--ro-bind", s.path("etc", name), "/etc/"+name)
		}
	}
	args = append(args, "--ro-bind", s.path("etc", "machine-id"), "/var/lib/dbus/machine-id")
	return append(args, etcMasks()...), nil
}

// etcMasks hides what is not for everyone to read. The sandbox's user is really us, and we may be root.
var etcMasks = sync.OnceValue(func() []string { return masks("/etc") })

func masks(root string) []string {
	var args []string
	// What we cannot read, the sandbox cannot, so errors need no mask.
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, _ error) error {
		if entry == nil || entry.Type()&fs.ModeSymlink != 0 {
			return nil
		}
		switch info, _ := entry.Info(); {
		case info == nil || info.Mode()&0o004 != 0:
		case entry.IsDir():
			args = append(args, "--tmpfs", path)
			return fs.SkipDir
		case info.Size() > 0:
			args = append(args, "--ro-bind", "/dev/null", path)
		}
		return nil
	})
	return args
}

// BindsFor returns what a sandbox needs to run a host executable at its own path: nothing for one under /usr,
// else the folder that it was installed in. That is never the user's home or a folder of their documents.
func BindsFor(executable string) []Bind {
	var binds []Bind
	resolved, _ := filepath.EvalSymlinks(executable)
	for _, path := range []string{resolved, executable} {
		covered := slices.ContainsFunc(binds, func(b Bind) bool { return within(path, b.Source) })
		system := slices.ContainsFunc([]string{"/usr", "/bin", "/sbin", "/etc"}, func(dir string) bool { return within(path, dir) })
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
	if filepath.Dir(dir) == "/" || filepath.Dir(dir) == "/home" || dir == filepath.Clean(os.TempDir()) || within(home, dir) {
		return true
	}
	return filepath.Dir(dir) == home && slices.Contains([]string{".local", "Desktop", "Documents", "Downloads"}, filepath.Base(dir))
}

func within(path, dir string) bool {
	return path == dir || strings.HasPrefix(path, strings.TrimSuffix(dir, "/")+"/")
}

func (s *Sandbox) environment() []string {
	env := []string{
		"HOME=" + Home, "USER=" + User, "LOGNAME=" + User, "SHELL=/bin/sh", "PATH=" + searchPath,
		"LANG=C.UTF-8", "TZ=UTC", "XDG_RUNTIME_DIR=" + runtimeDir,
		"APPIMAGE_EXTRACT_AND_RUN=1", // There is no FUSE here for an AppImage to mount itself with.
	}
	if s.display != "" {
		env = append(env, "DISPLAY="+innerDisplay, "XDG_SESSION_TYPE=x11", "DBUS_SESSION_BUS_ADDRESS="+innerBus,
			// Toolkits would wait for, or start, desktop services that have no use here.
			"NO_AT_BRIDGE=1", "GTK_A11Y=none", "GIO_USE_VFS=local", "GTK_USE_PORTAL=0")
	}
	for _, pair := range s.options.Env {
		name, _, _ := strings.Cut(pair, "=")
		env = append(slices.DeleteFunc(env, func(old string) bool { return strings.HasPrefix(old, name+"=") }), pair)
	}
	return env
}
