// Package doctor finds what a machine lacks for rea's work, and says how to get each part.
package doctor

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"strings"

	"rea/internal/desktop/sandbox"
	"rea/internal/desktop/video"
	"rea/internal/desktop/x11"
	"rea/internal/fault"
)

// Report is the state of a machine.
type Report struct {
	// Ready means that every required check passed.
	Ready  bool    `json:"ready"`
	Checks []Check `json:"checks"`
	// Install is one command for all the missing packages.
	Install string `json:"install,omitempty"`
}

// Check is one part.
type Check struct {
	Name     string `json:"name"`
	Purpose  string `json:"purpose"`
	Required bool   `json:"required"`
	OK       bool   `json:"ok"`
	Problem  string `json:"problem,omitempty"`
	Fix      string `json:"fix,omitempty"`
}

var programs = []struct {
	sandbox.Part
	purpose  string
	required bool
}{
	{sandbox.Bubblewrap, "the sandbox", true},
	{sandbox.Xvfb, "the sandbox's screen", true},
	{sandbox.Openbox, "the sandbox's window manager", true},
	{sandbox.DBus, "the sandbox's session bus", true},
	{video.FFmpeg, "the witness video", true},
	{sandbox.Xephyr, "capture --private in a window", false},
	{sandbox.Part{Program: "xdotool", Package: "xdotool"}, "scripts for --drive", false},
	{sandbox.Part{Program: "abiword", Package: "abiword"}, "rea demo", false},
}

const dconfService = "/usr/share/dbus-1/services/ca.desrt.dconf.service"

// Examine checks the machine. It installs and changes nothing.
func Examine(ctx context.Context) Report {
	var report Report
	var packages []string
	installed := func(check Check, pkg string, err error) {
		if check.OK = err == nil; !check.OK {
			check.Fix, packages = sandbox.InstallLine(pkg), append(packages, pkg)
		}
		report.Checks = append(report.Checks, check)
	}
	for _, p := range programs {
		_, err := exec.LookPath(p.Program)
		installed(Check{Name: p.Program, Purpose: p.purpose, Required: p.required}, p.Package, err)
	}
	_, err := os.Stat(dconfService)
	installed(Check{Name: "dconf-service", Purpose: "applications that keep their settings in dconf"}, "dconf-service", err)
	report.Checks = append(report.Checks,
		tried(Check{Name: "sandbox", Purpose: "a local computer boots", Required: true}, boot(ctx)),
		tried(Check{Name: "desktop", Purpose: "capture on your own desktop"}, desktop()))

	if packages != nil {
		report.Install = sandbox.InstallLine(packages...)
	}
	report.Ready = report.Err() == nil
	return report
}

// Err names the required parts that are missing, with every fix as its hint.
func (r Report) Err() error {
	var problems []string
	fixes := []string{r.Install}
	for _, check := range r.Checks {
		switch {
		case check.OK || !check.Required:
		case check.Problem == "":
			problems = append(problems, check.Name+" is not installed")
		case !strings.HasPrefix(check.Fix, sandbox.InstallLine()):
			problems, fixes = append(problems, check.Problem), append(fixes, check.Fix)
		}
	}
	if problems == nil {
		return nil
	}
	return fault.Unavailable("%s", strings.Join(problems, "; ")).WithHint("%s", strings.TrimSpace(strings.Join(fixes, "\n")))
}

func tried(check Check, err error) Check {
	if check.OK = err == nil; !check.OK {
		check.Problem = err.Error()
		if hint := fault.Of(err).Hint; !strings.Contains(hint, "rea doctor") {
			check.Fix = hint
		}
	}
	return check
}

// boot tries the bare sandbox first, so that blocked namespaces show even while other parts are missing.
func boot(ctx context.Context) error {
	if err := sandbox.Command(ctx, sandbox.Options{}, []string{"true"}, sandbox.Streams{}); err != nil {
		return err
	}
	box, err := sandbox.Start(ctx, sandbox.Options{})
	if err != nil {
		return err
	}
	return box.Close()
}

func desktop() error {
	display := os.Getenv("DISPLAY")
	switch {
	case display == "" && os.Getenv("WAYLAND_DISPLAY") != "":
		return fault.Unavailable("this Wayland desktop has no XWayland").WithHint("%s, then log in again", sandbox.InstallLine("xwayland"))
	case display == "":
		return fault.Unavailable("DISPLAY is not set").WithHint("`rea capture --private --drive CMD` needs no desktop")
	}
	conn, err := x11.Open(display)
	if err != nil {
		return err
	}
	defer conn.Close()
	if !conn.HasManager() {
		return errors.New("no window manager is running on " + display)
	}
	_, err = conn.Extension("RECORD")
	return err
}
