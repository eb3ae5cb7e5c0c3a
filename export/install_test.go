package export_test

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"rea/evidence"
	"rea/export"
	"rea/export/bundle"
	"rea/internal/files/memfs"
	"rea/internal/testkit/agentenvtest"
	"rea/internal/testkit/testenv"
)

var someHash = evidence.Hash([]byte("pad"))

// installed is the editing session on Debian 12, with its application changed.
func installed(edit func(*evidence.Application)) session {
	s := editing()
	s.Edit = func(r *evidence.Result) {
		r.Host.Release.ID, r.Host.Release.Version, r.Host.Release.Codename = "debian", "12", "bookworm"
		edit(&r.Application)
	}
	return s
}

func ofKind(kind, program string) session {
	return installed(func(app *evidence.Application) {
		app.Package.Kind, app.Package.Architecture, app.Argv = kind, "amd64", []string{program}
		app.Executable = evidence.Executable{Path: program, ResolvedPath: program}
		if kind == evidence.KindAppImage {
			app.Package.File = &evidence.PackageFile{Name: "Pad.AppImage", SHA256: someHash}
		}
	})
}

func TestOnlyWhatTheSessionLoadedAndWouldLackIsAdded(t *testing.T) {
	loaded := []evidence.LoadedPackage{
		{Name: "libgl1", Recommended: true, Brings: []string{"libllvm15", "libmesa"}},
		{Name: "libllvm15", Recommended: true},
		{Name: "libmesa", Recommended: true, Brings: []string{"libllvm15"}},
		{Name: "pad-charts", Extension: true, Brings: []string{"pad-plots"}},
		{Name: "pad-plots", Extension: true, Brings: []string{"pad-charts"}},
		{Name: "spelling", Recommended: true},
		{Name: "theme", Brings: []string{"spelling"}},
	}
	s := installed(func(app *evidence.Application) { app.LoadedPackages = loaded })
	b, result := exported(t, s, export.Options{ExtraPackages: []string{"spelling=3", "pad", "fonts"}})
	equal(t, "the packages", b.Manifest.Install.Packages, []string{"pad", "libgl1", "pad-plots", "spelling=3", "fonts"})
	contains(t, strings.Join(result.Limitations, "\n"), "also loaded theme,", "named as on Debian 12")
}

func TestPinHoldsOnlyOnTheCapturedRelease(t *testing.T) {
	s := installed(func(*evidence.Application) {})
	b, result := exported(t, s, export.Options{Pin: true})
	contains(t, string(onDisk(b)["envs/pad/pad_app.py"]), `apt=["pad"]`)
	contains(t, strings.Join(result.Warnings, "\n"), "--pin has no effect", "ubuntu-24.04")

	s.Edit = func(r *evidence.Result) { r.Host.Release.ID, r.Host.Release.Version = "ubuntu", "24.04" }
	b, result = exported(t, s, export.Options{Pin: true})
	contains(t, string(onDisk(b)["envs/pad/pad_app.py"]), `apt=["pad=1.0-1"]`)
	equal(t, "the warnings", result.Warnings, []string{})
	b, _ = exported(t, s, export.Options{})
	contains(t, string(onDisk(b)["envs/pad/pad_app.py"]), `apt=["pad"]`)
}

func TestElectronLaunchesWithoutItsOwnSandbox(t *testing.T) {
	want := []string{"env", "SCALE=1", "pad", "--no-sandbox", bundle.Home + "/" + memo}
	for name, mark := range map[string]func(*evidence.Result){
		"by its files": func(r *evidence.Result) { r.Application.Executable.ElectronMarkers = []string{"resources/app.asar"} },
		"by its processes": func(r *evidence.Result) {
			r.Session.Processes = []evidence.Process{{Argv: []string{"pad --type=renderer --app-path=/tmp/.mount/resources/app.asar"}}}
		},
	} {
		s := editing()
		s.Edit = func(r *evidence.Result) { r.Application.Argv = []string{"env", "SCALE=1", "pad"}; mark(r) }
		b, _ := exported(t, s, export.Options{})
		equal(t, name, b.Manifest.Launch.Argv, want)
	}
}

func TestADebsDependenciesAreDeclaredForTheOfflineBuild(t *testing.T) {
	s := installed(func(app *evidence.Application) {
		app.Package.Kind, app.Package.Architecture = evidence.KindPackageFile, "arm64"
		app.Package.File = &evidence.PackageFile{Name: "pad.deb", SHA256: someHash}
		app.Package.Depends = []string{"libasound2 (>= 1.0)", "python3:any", "trash | gvfs", "old | new (>= 2)", "python3 (<< 4)"}
	})
	url := "https://example.com/get?name=it's&v=$(1)"
	b, _ := exported(t, s, export.Options{Source: export.Source{URL: url}, ExtraPackages: []string{"new"}})
	declared := agentenvtest.Load(t, b.Dir).Inspect().Declaration
	equal(t, "the packages", declared.Packages.Apt, []string{"new", "libasound2t64", "python3", "trash"})
	equal(t, "the download", declared.Downloads, []struct{ URL, SHA256, To string }{{url, someHash.String(), "download.deb"}})
	equal(t, "the script", declared.Run, []struct{ Script string }{{"install.sh"}})
	contains(t, string(onDisk(b)["envs/pad/pad_app.py"]), `"arch": ["arm64"]`)
	equal(t, "the bundle, written again", testenv.Must(memfs.Load(testenv.Must(b.Render(t.Context())))), onDisk(b))
	agentenvtest.Lint(t, b.Dir)
}

func TestAnUnpackedProgramMovesOutOfTheUsersFolders(t *testing.T) {
	b, _ := exported(t, ofKind(evidence.KindAppImage, "/home/ada/Apps/Pad.AppImage"), export.Options{Source: export.Source{URL: "https://example.com/pad"}})
	equal(t, "the program", b.Manifest.Launch.Argv[0], "/opt/pad/AppRun")
	equal(t, "where it was", b.Manifest.Install.Download.CapturedAt, "~/Apps/Pad.AppImage")
	nowhere(t, b, "/home/ada")
}

func TestInstallRefusals(t *testing.T) {
	const url = "https://example.com/pad"
	hash, notes := someHash.String(), testenv.Path("LICENSE")
	tarball, appImage := ofKind(evidence.KindTarball, "/opt/pad/pad"), ofKind(evidence.KindAppImage, "/opt/Pad.AppImage")
	deb, vendor := ofKind(evidence.KindPackageFile, "pad"), ofKind(evidence.KindAptRepository, "pad")
	for _, c := range []struct {
		session session
		source  export.Source
		want    []string
	}{
		{ofKind(evidence.KindFlatpak, "flatpak"), export.Source{Kind: "archive"}, []string{"flatpak", "AppImage", "capture that"}},
		{deb, export.Source{}, []string{"comes as a .deb", "--package-url", "--package-file", `"archive"`}},
		{deb, export.Source{URL: url}, []string{"nothing pins", "--package-file"}},
		{deb, export.Source{URL: url, File: notes}, []string{"not a Debian package"}},
		{deb, export.Source{URL: url, File: "missing.deb"}, []string{"missing.deb"}},
		{deb, export.Source{URL: url, SHA256: "abc"}, []string{"not a SHA-256"}},
		{deb, export.Source{URL: url, SHA256: hash, Architecture: "i386"}, []string{"amd64 or arm64"}},
		{deb, export.Source{Kind: "rpm"}, []string{"not a kind", "tarball"}},
		{deb, export.Source{Kind: "archive", URL: url}, []string{"has no download"}},
		{vendor, export.Source{}, []string{"checks against a key", "--package-file"}},
		{vendor, export.Source{URI: url}, []string{"go together"}},
		{vendor, export.Source{URI: url, Suite: "./", KeyFile: notes}, []string{"not an OpenPGP public key"}},
		{appImage, export.Source{}, []string{"comes as an AppImage", "--package-url"}},
		{appImage, export.Source{URL: url, File: notes}, []string{"the captured Pad.AppImage has the SHA-256 " + hash}},
		{appImage, export.Source{URL: "file:///tmp/pad"}, []string{"not an http or https URL"}},
		{appImage, export.Source{URL: url + "\nRUN false"}, []string{"not an http or https URL"}},
		{tarball, export.Source{URL: url, SHA256: hash}, []string{"where pad is in the tarball"}},
		{tarball, export.Source{URL: url, SHA256: hash, Program: "../pad"}, []string{"not a path inside"}},
		{tarball, export.Source{URL: url, File: notes}, []string{"not a tar archive"}},
	} {
		t.Run(c.want[0], func(t *testing.T) { refused(t, c.session, export.Options{Source: c.source}, c.want...) })
	}
	message := refused(t, appImage, export.Options{Source: export.Source{URL: "https://ada:hunter2@example.com/pad"}}, "holds a login")
	equal(t, "whether the password is printed", strings.Contains(message, "hunter2"), false)
}

func TestAnInstallFileIsReadAsPeopleSaveIt(t *testing.T) {
	const clean = "{\n\"kind\": \"archive\",\n\"extra_packages\": [\"a\"]\n}\n"
	wide := testenv.Must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean))
	for _, text := range []string{clean, wide, "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"), strings.Replace(clean, "]", "], // a remark", 1)} {
		equal(t, text, testenv.Must(export.ParseSource([]byte(text))), export.Source{Kind: "archive", ExtraPackages: []string{"a"}})
	}
	for want, text := range map[string]string{
		`line 3: unknown field "extra-package"; did you mean "extra_packages"?`: strings.Replace(clean, "extra_packages", "extra-package", 1),
		"line 3: extra_packages cannot be a JSON string":                        strings.Replace(clean, `["a"]`, `"a"`, 1),
		"line 5: not valid JSON":                                                clean + "{}",
		"line 2: not valid JSON: invalid character U+201C '“'":                  strings.Replace(clean, `"kind"`, "“kind”", 1),
		"line 1: the text is neither":                                           "\x1f\x8b\x00",
	} {
		_, err := export.ParseSource([]byte(text))
		contains(t, fmt.Sprint(err), want)
	}
}

func TestEveryApplicationOfTheTaskIsInstalled(t *testing.T) {
	other := evidence.Package{Kind: evidence.KindArchive, Name: "viewer"}
	s := installed(func(app *evidence.Application) {
		app.OtherPackages, app.LoadedPackages = []evidence.Package{other}, []evidence.LoadedPackage{{Name: "zip", Needed: true}}
	})
	b, _ := exported(t, s, export.Options{})
	equal(t, "the packages", b.Manifest.Install.Packages, []string{"pad", "viewer", "desktop-file-utils", "shared-mime-info", "zip"})
	other.Kind = evidence.KindTarball
	refused(t, s, export.Options{}, "also opened viewer")
}

func TestWhatUbuntuHasOnlyAsASnapComesFromDebianOrIsRefused(t *testing.T) {
	const key = "-----BEGIN PGP PUBLIC KEY BLOCK-----"
	source := evidence.Source{Origin: "Debian", Suite: "bookworm-security", Components: []string{"main"}}
	s := installed(func(app *evidence.Application) {
		app.Package.Name, app.Package.Sources = "firefox-esr", []evidence.Source{source}
	})
	refused(t, s, export.Options{}, "only as a snap")

	source.Key = evidence.Hash([]byte(key))
	s.Steps[2].Home = s.Steps[2].Home.With(files(".cache/key", key)) // This puts it in the capture's store.
	b, _ := exported(t, s, export.Options{})
	contains(t, string(onDisk(b)["envs/pad/pad_app.py"]), `apt=["firefox-esr/bookworm-security"]`, `/debian-security"`, `suite="bookworm"`)

	source.Suite, source.Components = "", nil // Apt had no lists.
	b, _ = exported(t, s, export.Options{})
	contains(t, string(onDisk(b)["envs/pad/pad_app.py"]), `apt=["firefox-esr/bookworm-security"]`)
}

func TestAScriptAndItsFolderMoveWithTheirTarball(t *testing.T) {
	s := installed(func(app *evidence.Application) {
		app.Package.Kind, app.Argv, app.WorkingDirectory = evidence.KindTarball, []string{"python3", "/home/ada/pad-1/pad.py"}, "/home/ada/pad-1"
		app.Executable, app.OtherPackages = evidence.Executable{Path: app.Argv[1]}, []evidence.Package{{Kind: evidence.KindArchive, Name: "python3"}}
	})
	b, _ := exported(t, s, export.Options{Source: export.Source{URL: "https://example.com/pad.tar", SHA256: someHash.String(), Program: "pad-1/pad.py"}})
	equal(t, "the launch", b.Manifest.Launch.Argv[:4], []string{"env", "--chdir=/opt/pad/pad-1", "python3", "/opt/pad/pad-1/pad.py"})
	equal(t, "the packages", b.Manifest.Install.Packages, []string{"python3"})
}
