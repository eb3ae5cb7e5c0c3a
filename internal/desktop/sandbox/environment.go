package sandbox

import (
	"slices"
	"strings"
)

// SearchPath is the PATH of a desktop's programs.
const SearchPath = "/usr/local/bin:/usr/bin:/bin:/usr/games"

// DesktopEnv is the environment of a desktop's programs, with some NAME=value pairs replaced.
// A container's desktop has it too, so that an application behaves the same in both.
func DesktopEnv(replaced ...string) []string { return environment(true, replaced) }

func (s *Sandbox) environment() []string { return environment(s.display != "", s.options.Env) }

func environment(desktop bool, replaced []string) []string {
	env := []string{
		"HOME=" + Home, "USER=" + User, "LOGNAME=" + User, "SHELL=/bin/sh", "PATH=" + SearchPath,
		"LANG=C.UTF-8", "TZ=UTC", "XDG_RUNTIME_DIR=" + runtimeDir,
		"APPIMAGE_EXTRACT_AND_RUN=1", // There is no FUSE here for an AppImage to mount itself with.
	}
	if desktop {
		env = append(env, "DISPLAY="+innerDisplay, "XDG_SESSION_TYPE=x11", "DBUS_SESSION_BUS_ADDRESS="+innerBus,
			// Toolkits would wait for, or start, desktop services that have no use here.
			"NO_AT_BRIDGE=1", "GTK_A11Y=none", "GIO_USE_VFS=local", "GTK_USE_PORTAL=0")
	}
	for _, pair := range replaced {
		name, _, _ := strings.Cut(pair, "=")
		env = append(slices.DeleteFunc(env, func(old string) bool { return strings.HasPrefix(old, name+"=") }), pair)
	}
	return env
}
