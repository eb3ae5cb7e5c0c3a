package sandbox

import "slices"

// What a desktop in a container shares with the sandbox's, so that an application behaves the same in both.

// SearchPath is the PATH of a desktop's programs.
const SearchPath = searchPath

// DesktopEnv is the environment of a desktop's programs, with some NAME=value pairs replaced.
func DesktopEnv(replaced ...string) []string {
	return (&Sandbox{display: innerDisplay, options: Options{Env: replaced}}).environment()
}

// TreeBusy is [Sandbox.Busy] for the descendants of a process.
func TreeBusy(pid int) bool {
	return slices.ContainsFunc(ownProcfs.descendants(pid), ownProcfs.running)
}
