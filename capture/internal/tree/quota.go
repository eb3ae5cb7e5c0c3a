package tree

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// spareWatches returns how many more inotify watches the user may have. All their programs draw on one allowance,
// and an editor that finds it used up stops noticing changed files.
func spareWatches() int {
	allowed := 8192 // The kernel's least default.
	var limits []int
	for _, file := range []string{"/proc/sys/fs/inotify/max_user_watches", "/proc/sys/user/max_inotify_watches"} {
		text, _ := os.ReadFile(file)
		if limit, err := strconv.Atoi(strings.TrimSpace(string(text))); err == nil {
			limits = append(limits, limit)
		}
	}
	if limits != nil {
		allowed = slices.Min(limits)
	}
	return max(0, allowed-usedWatches())
}

// usedWatches counts those of the user's processes in our user namespace.
func usedWatches() (used int) {
	namespace, _ := os.Readlink("/proc/self/ns/user")
	processes, _ := filepath.Glob("/proc/[0-9]*")
	for _, process := range processes {
		var st unix.Stat_t
		if theirs, _ := os.Readlink(process + "/ns/user"); theirs != namespace || unix.Stat(process, &st) != nil || int(st.Uid) != os.Getuid() {
			continue
		}
		descriptors, _ := os.ReadDir(process + "/fd")
		for _, fd := range descriptors {
			if target, _ := os.Readlink(process + "/fd/" + fd.Name()); target == "anon_inode:inotify" {
				info, _ := os.ReadFile(process + "/fdinfo/" + fd.Name())
				used += bytes.Count(info, []byte("inotify wd:"))
			}
		}
	}
	return used
}
