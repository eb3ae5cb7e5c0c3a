package bundle

import (
	"fmt"
	"os"
	"os/exec"
	"path"
	"strings"

	"rea/evidence"
	"rea/internal/desktop/sandbox"
	"rea/internal/escape"
	"rea/internal/host/launchline"
)

// ProgramVariable is the environment variable in which a user says where this machine has
// an application that comes as an AppImage or a tarball.
const ProgramVariable = "REA_PROGRAM"

// Program returns the place in Argv of the application, which may stand behind `env`, a terminal or an interpreter.
func (l Launch) Program() int { return launchline.Program(l.Argv, Home) }

// LocalLaunch is the launch for this machine, which may have an AppImage or a tarball
// somewhere else than a computer's build puts it.
func (m *Manifest) LocalLaunch() Launch {
	launch, d := m.Launch, m.Install.Download
	if d == nil || d.Program == "" {
		return launch
	}
	captured := d.CapturedAt
	if rest, ok := strings.CutPrefix(captured, "~/"); ok {
		captured = path.Join(os.Getenv("HOME"), rest)
	}
	at := launch.Program()
	for _, place := range []string{os.Getenv(ProgramVariable), launch.Argv[at], captured, path.Base(captured)} {
		if !strings.Contains(place, "/") {
			place, _ = exec.LookPath(place)
		}
		// An interpreter's script need not be executable.
		if info, err := os.Stat(place); err == nil && info.Mode().IsRegular() && path.IsAbs(place) {
			launch.Argv = launchline.Moved(launch.Argv, at, d.Program, place)
			break
		}
	}
	return launch
}

// InstallAdvice tells a person how to get the application onto this machine.
func (m *Manifest) InstallAdvice() string {
	var steps []string
	if r := m.Install.Repository; r != nil && !strings.HasPrefix(r.URI, DebianArchive) {
		steps = append(steps, fmt.Sprintf("add the apt repository `%s`, whose key is the bundle's %s",
			strings.Join(append([]string{r.URI, r.Suite}, r.Components...), " "), path.Join(envFolder(m.Name), r.KeyFile())))
	}
	if components := m.Install.Components; len(components) > 0 {
		steps = append(steps, "on Debian, add "+strings.Join(components, " and ")+" to the components in apt's sources")
	}
	if len(m.Install.Packages) > 0 {
		steps = append(steps, sandbox.InstallLine(m.Install.Packages...))
	}
	if d := m.Install.Download; d != nil {
		steps = append(steps, fmt.Sprintf("download %s (SHA-256 %s)", d.URL, d.SHA256))
		switch d.Kind {
		case evidence.KindPackageFile:
			steps = append(steps, sandbox.InstallLine("./FILE.deb"))
		case evidence.KindAppImage:
			steps = append(steps, "make it executable and set "+ProgramVariable+" to its absolute path")
		default:
			steps = append(steps, "unpack it and set "+ProgramVariable+" to the absolute path of its "+escape.Line(d.Program))
		}
	}
	return strings.Join(steps, "; then ")
}
