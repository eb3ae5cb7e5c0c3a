package origin

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"rea/evidence"
	"rea/internal/files/memfs"
	"rea/internal/host/dpkg"
	"rea/internal/testkit/testenv"
)

const status = `Package: demo
Status: install ok installed
Architecture: all
Version: 1.0
Depends: demo-data (= 1.0), missing | any-library
Recommends: spelling
Description: one line
 Depends: not a field

Package: demo-data
Status: install ok installed

Package: library
Status: install ok installed
Provides: any-library (= 2)

Package: spelling
Status: install ok installed
Version: 3

Package: demo-charts
Status: install ok installed
Depends: demo

Package: theme
Status: install ok installed
Source: demo (1.0)
Depends: spelling

Package: browser
Status: install ok installed
Pre-Depends: debconf, snapd (>= 2.54)

Package: shell
Status: install ok installed
Essential: yes
`

func folderOf(t *testing.T, files map[string]string) string {
	dir, tree := t.TempDir(), memfs.Files{}
	for name, text := range files {
		tree[name] = []byte(text)
	}
	if err := os.CopyFS(dir, tree); err != nil {
		t.Fatal(err)
	}
	return dir
}

func database(t *testing.T) *dpkg.Database {
	t.Setenv("DPKG_ADMINDIR", folderOf(t, map[string]string{
		"status": status, "info/demo.list": "/bin\n/bin/demo\n", "info/demo-data.list": "/usr/share/demo.desktop\n",
		"info/library:amd64.list": "/lib/library.so\n", "info/spelling.list": "/usr/share/words\n",
		"info/demo-charts.list": "/usr/share/charts.desktop\n", "info/theme.list": "/usr/lib/theme.so\n", "info/shell.list": "/bin/sh\n",
		"info/browser.list": "/usr/bin/browser\n",
	}))
	return dpkg.Open()
}

func TestIdentify(t *testing.T) {
	db := database(t)
	image := filepath.Join(folderOf(t, map[string]string{"Demo.bin": "\x7fELF\x02\x01\x01\x00AI\x02"}), "Demo.bin")
	for _, c := range []struct{ argv, entry, kind, name string }{
		{"/usr/bin/demo", "", evidence.KindArchive, "demo"},
		{"/usr/bin/demo", "/usr/share/demo.desktop", evidence.KindArchive, "demo"},
		{"/usr/bin/demo", "/usr/share/charts.desktop", evidence.KindArchive, "demo-charts"},
		{"/opt/other/run", "", evidence.KindTarball, "run"},
		{image, "", evidence.KindAppImage, "Demo.bin"},
		{"/usr/bin/browser", "", evidence.KindSnap, "browser"},
		{"/snap/bin/demo", "", evidence.KindSnap, "demo"},
		{"/usr/bin/flatpak run --command=a.b.c org.example.Demo", "", evidence.KindFlatpak, "org.example.Demo"},
	} {
		argv := strings.Fields(c.argv)
		if got := Identify(db, evidence.Executable{Path: argv[0], ResolvedPath: argv[0]}, argv, c.entry); got.Kind != c.kind || got.Name != c.name {
			t.Errorf("%+v: got %+v", c, got)
		}
	}
}

func TestLoadedLeavesOutWhatComesAnyway(t *testing.T) {
	got := Loaded(database(t), []string{"demo"}, map[string]bool{
		"/usr/bin/demo": false, "/usr/lib/library.so": false, "/usr/bin/sh": true, "/usr/share/words": false,
		"/usr/lib/theme.so": false, "/usr/share/charts.desktop": true, "/tmp/x": false,
	})
	want := []evidence.LoadedPackage{
		{Name: "demo-charts", Extension: true, Needed: true}, {Name: "spelling", Version: "3", Recommended: true},
		{Name: "theme", Extension: true, Brings: []string{"spelling"}},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestElectronMarkers(t *testing.T) {
	dir := folderOf(t, map[string]string{"app/resources/app.asar": ""})
	for program, want := range map[string]int{"app/run": 1, "app/bin/run": 1, "app/tools/run": 0, "run": 0} {
		if got := ElectronMarkers(filepath.Join(dir, program)); len(got) != want {
			t.Errorf("%s: got %q", program, got)
		}
	}
}

// vendor builds a signed repository with demo 1.0 in it, and points apt at an empty configuration beside it.
const vendor = `set -e
mkdir -p deb/DEBIAN repo/dists/stable/main/binary-all etc/sources.list.d etc/trusted.gpg.d etc/preferences.d lists/partial
mkdir -m 700 gnupg; export GNUPGHOME="$PWD/gnupg"; trap 'gpgconf --kill all' EXIT
printf 'Package: demo\nVersion: 1.0\nArchitecture: all\nMaintainer: Nobody\nDescription: demo\n' >deb/DEBIAN/control
chmod 755 deb/DEBIAN; dpkg-deb --build deb repo/demo.deb
for name in other vendor; do gpg --batch --passphrase '' --quick-generate-key $name ed25519; gpg --export $name >$name.gpg; done
gpg --export --armor vendor >vendor.asc
cd repo; index=main/binary-all/Packages; dpkg-scanpackages . >dists/stable/$index; cd dists/stable
printf 'Origin: Vendor\nSuite: stable\nDate: Sat, 01 Jan 2000 00:00:00 UTC\nArchitectures: all\nComponents: main\nSHA256:\n %s %s %s\n' \
	"$(sha256sum <$index | cut -d' ' -f1)" "$(wc -c <$index)" $index | gpg --local-user vendor --clearsign >InRelease`

func shell(t *testing.T, dir, script string) {
	t.Helper()
	cmd := exec.Command("sh", "-c", script)
	cmd.Dir = dir
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
}

func TestTraceFindsTheRepositoryAndItsKey(t *testing.T) {
	dir := folderOf(t, map[string]string{"status": ""})
	shell(t, dir, vendor)
	shell(t, dir, `printf 'Dir::Etc "%s/etc"; Dir::State::lists "%s/lists"; Dir::State::status "%s/status"; Dir::Cache "%s";
APT::Sandbox::User "root";' "$PWD" "$PWD" "$PWD" "$PWD" >apt.conf`)
	t.Setenv("APT_CONFIG", filepath.Join(dir, "apt.conf"))
	hash := func(key []byte) (evidence.ID, error) { return evidence.Hash(key), nil }
	if err := Trace(t.Context(), &evidence.Package{Name: "demo"}, hash); !errors.Is(err, ErrNoLists) {
		t.Errorf("with no lists, err = %v", err)
	}
	const stanza = `printf '# a comment\n\nTypes: deb\nURIs: file:%s/repo\nSuites: stable\nComponents: main\nSigned-By:' "$PWD"`
	for _, c := range []struct{ key, sources string }{
		{"vendor.gpg", `printf '# a comment\ndeb [signed-by=%s] file:%s stable main\n' "$PWD/vendor.gpg" "$PWD/repo" >etc/sources.list.d/v.list`},
		{"vendor.asc", `{ ` + stanza + `; echo " $PWD/vendor.asc"; } >etc/sources.list.d/v.sources`},
		{"vendor.asc", `{ ` + stanza + `; echo; sed 's/^$/./; s/^/ /' vendor.asc; } >etc/sources.list.d/v.sources`},
		{"vendor.asc", `cp other.gpg vendor.asc etc/trusted.gpg.d; echo "deb file:$PWD/repo stable main" >etc/sources.list.d/v.list`},
	} {
		shell(t, dir, "rm -f etc/sources.list.d/*; "+c.sources+"; apt-get update")
		want := []evidence.Source{{
			URI: "file:" + dir + "/repo", Suite: "stable", Components: []string{"main"}, Origin: "Vendor",
			Key: evidence.Hash(testenv.Must(os.ReadFile(filepath.Join(dir, c.key)))),
		}}
		pkg := evidence.Package{Name: "demo", Version: "0.9"}
		if err := Trace(t.Context(), &pkg, hash); err != nil || pkg.Kind != evidence.KindAptRepository || !reflect.DeepEqual(pkg.Sources, want) {
			t.Errorf("%s\ngot %+v, %v", c.sources, pkg, err)
		}
	}
	local := evidence.Package{Name: "unknown", Version: "1.0"}
	if err := Trace(t.Context(), &local, hash); err != nil || local.Kind != evidence.KindPackageFile {
		t.Errorf("got %+v, %v", local, err)
	}
	deb := filepath.Join(dir, "repo/demo.deb")
	if err := FromFile(t.Context(), &local, deb); err == nil || !strings.Contains(err.Error(), "holds demo 1.0") {
		t.Errorf("with another package's file, err = %v", err)
	}
	local.Name = "demo"
	if err := FromFile(t.Context(), &local, deb); err != nil || local.File.SHA256 != evidence.Hash(testenv.Must(os.ReadFile(deb))) {
		t.Errorf("got %+v, %v", local, err)
	}
}

func TestALoginIsNotRecorded(t *testing.T) {
	if got := withoutLogin("https://ada:secret@example.com/apt/"); got != "https://example.com/apt" {
		t.Errorf("got %s", got)
	}
}

func FuzzKeyring(f *testing.F) {
	f.Add([]byte("\x98\x01a\xc6\xc0\x00"))
	f.Add([]byte("-----BEGIN X-----\n\nmAFh\n=abcd\n-----END X-----\n"))
	f.Fuzz(func(t *testing.T, keyring []byte) {
		if issued(keyring, nil) {
			t.Error("a key issued a signature that does not exist")
		}
	})
}
