package export_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"rea/evidence"
	"rea/export"
	"rea/internal/host/dpkg"
	"rea/internal/testkit/agentenvtest"
	"rea/internal/testkit/testenv"
)

// A vendor is testdata/vendor.sh's folder, served on loopback.
type vendor struct{ dir, url string }

func newVendor(t *testing.T) vendor {
	dir := testenv.Must(os.MkdirTemp("", "rea-vendor-")) // gpg's socket needs a short path.
	t.Cleanup(func() { os.RemoveAll(dir) })
	build := exec.Command("sh", testenv.Path("export", "testdata", "vendor.sh"))
	build.Dir = dir
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	server := httptest.NewServer(http.FileServer(http.Dir(dir)))
	t.Cleanup(server.Close)
	return vendor{dir, server.URL}
}

func (v vendor) download(name string) export.Source {
	return export.Source{URL: v.url + "/" + name + "?for=it's&$(me)", File: filepath.Join(v.dir, name), Architecture: runtime.GOARCH}
}

var applicationStep = regexp.MustCompile(`(?s)# The application\.\n.*?RUN (.*?)\n\n`)

// install runs a Dockerfile's step for the application, and then a command. Apt and dpkg are the real ones,
// on an empty system: this machine is read-only to them.
func (v vendor) install(t *testing.T, s session, options export.Options, then string) (string, error) {
	t.Helper()
	dir, _ := harborTask(t, s, options)
	step := applicationStep.FindSubmatch(testenv.Must(os.ReadFile(filepath.Join(dir, "environment", "Dockerfile"))))[1]
	context := filepath.Join(dir, "environment", "install")
	testenv.Must(0, os.MkdirAll(context, 0o755))
	args := []string{"--unshare-user", "--uid", "0", "--gid", "0", "--unshare-pid", "--ro-bind", "/", "/", "--dev", "/dev"}
	for _, empty := range []string{"/tmp", "/opt", "/etc/apt", "/etc/dpkg/dpkg.cfg.d", "/var", "/usr/local"} {
		args = append(args, "--tmpfs", empty)
	}
	cmd := exec.Command(testenv.Program(t, "bwrap"), append(args, "--bind", context, "/usr/local/share/rea", "--chdir", "/", "sh", "-ec", `
		mkdir -p /etc/apt/apt.conf.d /etc/apt/sources.list.d /etc/apt/preferences.d /var/lib/apt/lists /var/cache/apt /var/log/apt /var/lib/dpkg
		touch /var/lib/dpkg/status
		echo 'APT::Sandbox::User root; Dpkg::Use-Pty false; Dpkg::Options { --force-unsafe-io; };' >/etc/apt/apt.conf
		printf 'deb [trusted=yes] %s/archive ./\ndeb [trusted=yes arch=all] %s/archive old main\n' "$1" "$1" >/etc/apt/sources.list
		sh -c "$2" >/tmp/log 2>&1 || { cat /tmp/log; exit 1; }
		eval "$3"`, "sh", v.url, strings.ReplaceAll(string(step), "\\\n", ""), then)...)
	cmd.Env = []string{"PATH=/usr/sbin:/usr/bin:/sbin:/bin"}
	out, err := cmd.CombinedOutput()
	return strings.Join(strings.Fields(string(out)), " "), err
}

func TestTheInstallStepsReallyInstall(t *testing.T) {
	t.Parallel()
	v := newVendor(t)
	repository := func(key string) export.Source {
		return export.Source{URI: v.url + "/repo", Suite: "stable", Components: []string{"main"}, KeyFile: filepath.Join(v.dir, key)}
	}
	fromApt, fromDeb := ofKind(evidence.KindAptRepository, "pad"), ofKind(evidence.KindPackageFile, "pad")
	unpacked := ofKind(evidence.KindTarball, "/home/ada/renamed/bin/pad")
	swapped := v.download("pad.tar.xz")
	swapped.URL = v.url + "/Pad.AppImage"
	appImage := v.download("Pad.AppImage")
	appImage.Kind = evidence.KindAppImage
	// The archive has only version 1, so a pin that is applied fails.
	archived := func(id, version string) session {
		s := editing()
		s.Edit = func(r *evidence.Result) {
			r.Host.Release.ID, r.Host.Release.Version, r.Application.Package.Name = id, version, "spelling"
		}
		return s
	}
	contributed := installed(func(app *evidence.Application) {
		app.Package.Name, app.Package.Sources = "viewer", []evidence.Source{{Origin: "Debian", Components: []string{"contrib"}}}
	})
	here := dpkg.Release()
	const packaged = "/opt/pad/pad; ls /opt"
	for name, c := range map[string]struct {
		session    session
		options    export.Options
		then, want string
	}{
		"a repository":          {fromApt, export.Options{Source: repository("vendor.key")}, packaged, "pad 2.0-1 libpad pad"},
		"another component":     {contributed, export.Options{}, "ls /opt", "viewer"},
		"a pinned version":      {fromApt, export.Options{Source: repository("vendor.key"), Pin: true}, packaged, "pad 1.0-1 libpad pad"},
		"another release's pin": {archived("other", "1"), export.Options{Pin: true}, "ls /opt", "spelling"},
		"a deb":                 {fromDeb, export.Options{Source: v.download("repo/pool/pad_1.0-1.deb"), ExtraPackages: []string{"spelling"}}, packaged, "pad 1.0-1 libpad pad spelling"},
		"a tarball":             {unpacked, export.Options{Source: v.download("pad.tar.xz")}, `"/opt/pad/pad's 1.0/bin/pad"; ls /opt`, "pad from the tarball pad xz-utils"},
		"an AppImage":           {unpacked, export.Options{Source: appImage}, "/opt/pad/AppRun; stat -c %a /opt/pad", "pad from the AppImage 755"},

		"this release's pin": {archived(here["ID"], here["VERSION_ID"]), export.Options{Pin: true}, "", "'1.0-1' for 'spelling' was not found"},
		"another key":        {fromApt, export.Options{Source: repository("stranger.key")}, "", "is not signed"},
		"another tarball":    {unpacked, export.Options{Source: swapped}, "", "download.tar: FAILED"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			out, err := v.install(t, c.session, c.options, c.then)
			if works := c.then != ""; works != (err == nil) || works && out != c.want || !strings.Contains(out, c.want) {
				t.Errorf("want %q, got %v: %s", c.want, err, out)
			}
		})
	}

	t.Run("another version", func(t *testing.T) {
		refused(t, fromDeb, export.Options{Source: v.download("repo/pool/pad_2.0-1.deb")}, "holds pad 2.0-1, but the application is pad 1.0-1")
	})
	t.Run("a captured repository, declared to agentenv", func(t *testing.T) {
		key := string(testenv.Must(os.ReadFile(filepath.Join(v.dir, "vendor.key"))))
		s := installed(func(app *evidence.Application) {
			app.Package.Kind = evidence.KindAptRepository
			app.Package.Sources = []evidence.Source{{URI: v.url + "/repo", Suite: "stable", Components: []string{"main"}, Key: evidence.Hash([]byte(key))}}
		})
		s.Steps[2].Home = s.Steps[2].Home.With(files(".cache/key", key)) // This puts it in the capture's store.
		b, _ := exported(t, s, export.Options{})
		source := agentenvtest.Load(t, b.Dir).Inspect().Declaration.Sources[0]
		equal(t, "the source", append([]string{source.Apt, source.Suite}, source.Components...), []string{v.url + "/repo", "stable", "main"})
		equal(t, "the key", string(onDisk(b)["envs/pad/"+source.Key]), key)
		contains(t, string(onDisk(b)["envs/pad/pad_app.py"]), `apt=["pad/stable"]`)
		contains(t, b.Manifest.InstallAdvice(), v.url+"/repo stable main", "envs/pad/repository.asc", "apt-get install pad")
	})
}
