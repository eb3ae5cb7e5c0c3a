// Package origin finds out where an installed application came from.
package origin

import (
	"bytes"
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"

	"rea/evidence"
	"rea/internal/fault"
	"rea/internal/host/dpkg"
)

// Identify says how a program was installed. entryFile is its desktop entry, or
// "". A deb is called the archive's until Trace has asked apt, which is slow.
func Identify(db *dpkg.Database, program evidence.Executable, argv []string, entryFile string) evidence.Package {
	pkg := evidence.Package{Name: filepath.Base(program.Path), Architecture: runtime.GOARCH}
	switch {
	case strings.HasPrefix(program.Path, "/snap/") || filepath.Base(program.ResolvedPath) == "snap":
		pkg.Kind = evidence.KindSnap
	case pkg.Name == "flatpak" || strings.Contains(program.Path, "/flatpak/exports/"):
		pkg.Kind = evidence.KindFlatpak
		if i := slices.IndexFunc(argv[1:], isReverseDNS); i >= 0 {
			pkg.Name = argv[1+i]
		}
	case isAppImage(program.ResolvedPath):
		pkg.Kind = evidence.KindAppImage
	default:
		deb := application(db, program, entryFile)
		if deb == nil {
			pkg.Kind = evidence.KindTarball
			break
		}
		pkg = evidence.Package{
			Kind: evidence.KindArchive, Name: deb.Name, Version: deb.Version, Architecture: deb.Architecture, Depends: deb.Depends,
		}
		// Ubuntu's packages of some browsers hold only a script that starts the snap.
		if slices.ContainsFunc(deb.Depends, func(clause string) bool { return strings.HasPrefix(clause+" ", "snapd ") }) {
			pkg.Kind = evidence.KindSnap
		}
	}
	return pkg
}

func isReverseDNS(word string) bool {
	return strings.Count(word, ".") >= 2 && !strings.ContainsAny(word, "/=")
}

func isAppImage(file string) bool {
	f, err := os.Open(file)
	if err != nil {
		return false
	}
	defer f.Close()
	var head [10]byte
	_, err = io.ReadFull(f, head[:])
	return err == nil && string(head[:4]) == "\x7fELF" && string(head[8:]) == "AI"
}

// electronFiles are shipped with every Electron application, and with no plain Chromium.
var electronFiles = []string{"resources/app.asar", "resources/app/package.json", "resources/electron.asar", "LICENSE.electron.txt"}

// ElectronMarkers returns the files that show an executable to be built on Electron.
// A launcher script may sit in a folder below them.
func ElectronMarkers(executable string) []string {
	var markers []string
	for _, folder := range []string{filepath.Dir(executable), filepath.Dir(filepath.Dir(executable))} {
		for _, name := range electronFiles {
			if _, err := os.Stat(filepath.Join(folder, name)); err == nil {
				markers = append(markers, filepath.Join(folder, name))
			}
		}
		if markers != nil || filepath.Base(folder) != "bin" {
			break
		}
	}
	return markers
}

// FromFile records that pkg was installed from a .deb, and refuses one that holds another package or version.
func FromFile(ctx context.Context, pkg *evidence.Package, file string) error {
	described, err := evidence.DescribeFile(file)
	if err == nil {
		err = dpkg.Holds(ctx, file, pkg.Name, pkg.Version)
	}
	if err != nil {
		return fault.Invalid("%w", err).At("--package-file").WithHint("name the .deb that the application was installed from")
	}
	pkg.Kind, pkg.File = evidence.KindPackageFile, described
	return nil
}

// run returns the output of one of the package manager's programs, untranslated.
func run(ctx context.Context, argv ...string) (string, error) {
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Env = append(os.Environ(), "LC_ALL=C")
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} // Ctrl-C ends the session, which still wants the answer.
	var complaint bytes.Buffer
	cmd.Stderr = &complaint
	out, err := cmd.Output()
	if err != nil && complaint.Len() > 0 {
		err = fault.Failed("%s", strings.TrimSpace(complaint.String()))
	}
	return string(out), err
}
