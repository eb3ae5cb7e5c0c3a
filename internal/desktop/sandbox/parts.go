package sandbox

import (
	"errors"
	"os"
	"os/exec"
	"strings"

	"rea/internal/fault"
)

// Part is a program that the local computer needs, with its Debian and Ubuntu package.
type Part struct{ Program, Package string }

// The parts.
var (
	Bubblewrap = Part{"bwrap", "bubblewrap"}
	Xvfb       = Part{"Xvfb", "xvfb"}
	Xephyr     = Part{"Xephyr", "xserver-xephyr"}
	Openbox    = Part{"openbox", "openbox"}
	DBus       = Part{"dbus-daemon", "dbus"}
)

// InstallLine is the command that installs packages.
func InstallLine(packages ...string) string {
	return "sudo apt-get install " + strings.Join(packages, " ")
}

// Require fails, with the install line, if any of the parts is missing.
func Require(parts ...Part) error {
	var programs, packages []string
	for _, part := range parts {
		if _, err := exec.LookPath(part.Program); err != nil {
			programs, packages = append(programs, part.Program), append(packages, part.Package)
		}
	}
	if programs == nil {
		return nil
	}
	return fault.Unavailable("this machine lacks %s", strings.Join(programs, ", ")).
		WithHint("%s", InstallLine(packages...))
}

// ErrNoNamespaces means that this machine does not let this user make a sandbox.
var ErrNoNamespaces = errors.New("user namespaces are blocked here, so the sandbox cannot start")

func bubblewrapError(output string) error {
	for _, sign := range []string{"namespace", "uid map", "RTM_NEWADDR", "make / slave", "mount proc", "pivot_root"} {
		if strings.Contains(output, sign) {
			return fault.Unavailable("%w (%s)", ErrNoNamespaces, output).
				WithHint("%s", namespaceFix(readSetting, inContainer()))
		}
	}
	return fault.Unavailable("the sandbox did not start: %s", output).
		WithHint("`rea doctor` checks what it needs")
}

func readSetting(name string) string {
	value, _ := os.ReadFile("/proc/sys/" + strings.ReplaceAll(name, ".", "/")) // Each is on some kernels only.
	return strings.TrimSpace(string(value))
}

// appArmorFix allows namespaces to bubblewrap alone, which is narrower than turning the restriction off.
const appArmorFix = `AppArmor restricts them (the default from Ubuntu 24.04); allow them for bubblewrap:
  echo 'abi <abi/4.0>, profile bwrap /usr/bin/bwrap flags=(unconfined) { userns, }' | sudo tee /etc/apparmor.d/bwrap
  sudo apparmor_parser -r /etc/apparmor.d/bwrap
or, for all programs until the next boot: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0`

const containerFix = "a container must be allowed to make them; for Docker, add --security-opt seccomp=unconfined " +
	"--security-opt apparmor=unconfined --security-opt systempaths=unconfined"

// inContainer goes by the marks that Docker, Podman and Kubernetes leave.
func inContainer() bool {
	_, docker := os.Stat("/.dockerenv")
	_, podman := os.Stat("/run/.containerenv")
	return docker == nil || podman == nil || os.Getenv("KUBERNETES_SERVICE_HOST") != ""
}

// namespaceFix advises on what blocks namespaces. A container sees its host's settings, and cannot change them.
func namespaceFix(setting func(name string) string, contained bool) string {
	var onHost string
	switch {
	case setting("kernel.apparmor_restrict_unprivileged_userns") == "1":
		onHost = appArmorFix
	case setting("kernel.unprivileged_userns_clone") == "0":
		onHost = "sudo sysctl -w kernel.unprivileged_userns_clone=1"
	case setting("user.max_user_namespaces") == "0":
		onHost = "sudo sysctl -w user.max_user_namespaces=15000"
	default:
		return containerFix
	}
	if contained {
		return containerFix + "\nif they are still blocked, then on the container's host: " + onHost
	}
	return onHost
}
