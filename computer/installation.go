package computer

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"

	"rea/export/bundle"
	"rea/export/runs"
	"rea/internal/escape"
	"rea/internal/fault"
	"rea/internal/files/memfs"
	"rea/internal/host/dpkg"
)

// An installation is the bundle's application as this machine has it.
type installation struct {
	manifest *bundle.Manifest
	describe func() runs.Computer
}

func newInstallation(m *bundle.Manifest) installation {
	return installation{m, sync.OnceValue(func() runs.Computer {
		version, _ := dpkg.Version(m.Application.Package)
		return runs.Computer{Kind: runs.Local, System: dpkg.System(), Package: m.Application.Package, Version: version}
	})}
}

// require refuses a machine that lacks the application, with the line that installs it.
func (i installation) require() error {
	for _, other := range i.manifest.Application.OtherPackages {
		if _, installed := dpkg.Version(other); !installed && dpkg.Open().Named("dpkg") != nil {
			return fault.Unavailable("the tasks also use %s, which is not installed", escape.Line(other)).WithHint("%s", i.manifest.InstallAdvice())
		}
	}
	program := programOf(i.manifest)
	if _, err := exec.LookPath(program); err == nil || memfs.Under(program, bundle.Home) {
		return nil
	}
	if _, err := os.Stat(program); err == nil && filepath.IsAbs(program) {
		return nil // An interpreter's script need not be executable.
	}
	if !filepath.IsAbs(program) && i.describe().Version != "" {
		return nil // The sandbox's PATH may have what ours lacks.
	}
	return fault.Unavailable("%s is not installed: this machine has no %s", i.manifest.Application.Title, program).
		WithHint("%s", i.manifest.InstallAdvice())
}

// warning says how the application differs from the captured one, or is empty.
func (i installation) warning() string {
	captured, version := i.manifest.Application, i.describe().Version
	switch {
	case captured.Package == "" || version == captured.Version:
		return ""
	case version == "":
		return fmt.Sprintf("the package %s is not installed; the checks were validated on its version %s (%s)",
			captured.Package, captured.Version, i.manifest.InstallAdvice())
	}
	return fmt.Sprintf("this machine has %s %s, but the checks were validated on version %s",
		captured.Package, version, captured.Version)
}

// advice is the likely fix for an application that does not start.
func (i installation) advice() string {
	if i.describe().Version == "" {
		return i.manifest.InstallAdvice()
	}
	return "it runs with no network, on the bundle's seed, as: " + escape.Command(i.manifest.Launch.Argv...)
}
