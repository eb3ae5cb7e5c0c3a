package sandbox

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
)

// Paths inside the sandbox.
const (
	socketDir   = "/tmp/.X11-unix"
	runtimeDir  = "/run/user/" + uid
	busDir      = "/run/rea/bus"
	busSettings = daemonHome + "/.config/bus.conf"
	daemonHome  = "/run/rea/home" // keeps the X server's and the window manager's caches out of the user's home
	uid         = "1000"
)

// scratchDirs lie in memory. They and the home are all that can be written to, but for the folders of the two sockets.
var scratchDirs = []string{"/tmp", "/var/tmp", "/dev/shm", runtimeDir, daemonHome}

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
	if err := errors.Join(PrepareManager(s.path("manager")), os.WriteFile(s.path("manager", ".config", filepath.Base(busSettings)), []byte(busConfig), 0o600)); err != nil {
		return nil, err
	}
	etc, err := s.etcMounts()
	if err != nil {
		return nil, err
	}
	args := slices.Concat([]string{
		"--unshare-all", "--unshare-user", "--uid", uid, "--gid", uid, "--cap-drop", "ALL",
		"--hostname", Host, "--new-session", "--as-pid-1",
		"--proc", "/proc", "--dev", "/dev",
		"--perms", "1777", "--tmpfs", "/tmp", "--tmpfs", "/var/tmp", "--tmpfs", "/dev/shm", "--perms", "0700", "--tmpfs", runtimeDir,
		"--tmpfs", daemonHome, "--ro-bind", s.path("manager", ".config"), daemonHome + "/.config",
		"--ro-bind", self, selfPath,
		"--bind", s.path("x"), socketDir, "--bind", s.path("bus"), busDir,
		"--bind", s.Home(), Home, "--chdir", Home,
	}, systemMounts(), etc)
	hidden, binds := privateEtc(), s.options.Binds
	if confinement := s.options.Confinement; confinement != nil {
		hidden = outermost(slices.Concat(hidden, confinement.hidden()))
		if _, err := os.Stat(localFonts); err == nil && slices.Contains(hidden, localTree) {
			binds = append([]Bind{{Source: localFonts}}, binds...)
		}
	}
	covers, folders := cover(hidden)
	args = append(args, covers...)
	for _, bind := range binds {
		if bind.Target == "" {
			bind.Target = bind.Source
		}
		args = append(args, "--ro-bind", bind.Source, bind.Target)
	}
	// A file that was saved in any of these would outlive a Clear.
	for _, dir := range append(folders, "/dev", "/") {
		args = append(args, "--remount-ro", dir)
	}
	return append(args, selfPath, roleFirst), nil
}

// cover returns the arguments that put something empty over each path, and those of the paths that are folders.
func cover(paths []string) (args, folders []string) {
	for _, path := range paths {
		switch info, err := os.Lstat(path); {
		case err != nil:
		case info.IsDir():
			args, folders = append(args, "--tmpfs", path), append(folders, path)
		case info.Mode().IsRegular():
			args = append(args, "--ro-bind", "/dev/null", path)
		}
	}
	return args, folders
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

// etcMounts shows /etc, where applications keep their defaults, less this machine's identity.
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
	return append(args, "--ro-bind", s.path("etc", "machine-id"), "/var/lib/dbus/machine-id"), nil
}

// privateEtc lists what is not for everyone to read. The sandbox's user is really us, and we may be root.
var privateEtc = sync.OnceValue(func() (paths []string) {
	// What we cannot read, the sandbox cannot, so errors hide nothing.
	_ = filepath.WalkDir("/etc", func(path string, entry fs.DirEntry, _ error) error {
		if entry == nil || entry.Type()&fs.ModeSymlink != 0 {
			return nil
		}
		switch info, _ := entry.Info(); {
		case info == nil || info.Mode()&0o004 != 0:
		case entry.IsDir():
			paths = append(paths, path)
			return fs.SkipDir
		case info.Size() > 0:
			paths = append(paths, path)
		}
		return nil
	})
	return paths
})
