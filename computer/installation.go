package computer

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"

	"rea/export/bundle"
	"rea/export/runs"
	"rea/internal/dpkg"
	"rea/internal/fault"
	"rea/internal/memfs"
	"rea/internal/sandbox"
)

// An installation is the bundle's application as this machine has it.
type installation struct {
	runs.Computer
	manifest *bundle.Manifest
}

// findInstallation refuses a machine that lacks the application, with the line that installs it.
func findInstallation(m *bundle.Manifest) (installation, error) {
	version, installed := dpkg.Version(m.Application.Package)
	found := installation{runs.Computer{Kind: runs.Local, System: dpkg.System(), Package: m.Application.Package, Version: version}, m}
	program := m.Launch.Argv[0]
	if memfs.Under(program, bundle.Home) || installed && !filepath.IsAbs(program) {
		return found, nil // The seed has it, or the sandbox's PATH, which is not ours.
	}
	if _, err := exec.LookPath(program); err != nil {
		return found, fault.Unavailable("%s is not installed: this machine has no %s", m.Application.Title, program).
			WithHint("%s", found.installLine())
	}
	return found, nil
}

func (i installation) installLine() string {
	if len(i.manifest.Install.Packages) == 0 {
		return "install it as the bundle's README says"
	}
	return sandbox.InstallLine(i.manifest.Install.Packages...)
}

// warning says how the application differs from the captured one, or is empty.
func (i installation) warning() string {
	captured := i.manifest.Application
	switch {
	case captured.Package == "" || i.Version == captured.Version:
		return ""
	case i.Version == "":
		return fmt.Sprintf("the package %s is not installed; the checks were validated on its version %s (%s)",
			captured.Package, captured.Version, i.installLine())
	}
	return fmt.Sprintf("this machine has %s %s, but the checks were validated on version %s",
		captured.Package, i.Version, captured.Version)
}

// advice is the likely fix for an application that does not start.
func (i installation) advice() string {
	if i.Version == "" {
		return i.installLine()
	}
	return "it runs with no network, on the bundle's seed, as: " + strings.Join(i.manifest.Launch.Argv, " ")
}
