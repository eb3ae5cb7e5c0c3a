package sandbox

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"rea/internal/testkit/testenv"
)

func confined(t *testing.T, c Confinement, script string) string {
	t.Helper()
	var output bytes.Buffer
	if err := Command(t.Context(), Options{Confinement: &c}, []string{"sh", "-c", script}, Streams{Stdout: &output, Stderr: &output}); err != nil {
		t.Fatalf("%s: %v\n%s", script, err, &output)
	}
	return strings.TrimSpace(output.String())
}

// A test may not write to /usr, so it has dpkg disown some of what is there.
func TestWhatNoPackageInstalledIsHidden(t *testing.T) {
	owned := slices.DeleteFunc(strayCandidates(), func(path string) bool { return path == "/usr/share/doc" || path == "/etc/xdg" })
	database := t.TempDir()
	t.Setenv("DPKG_ADMINDIR", database)
	testenv.Must(0, os.Mkdir(filepath.Join(database, "info"), 0o700))
	testenv.Must(0, os.WriteFile(filepath.Join(database, "info", "system.list"), []byte(strings.Join(owned, "\n")), 0o600))

	const shown = `for dir in /usr/share/doc /etc/xdg /usr/share/X11/xkb /usr/share/X11/locale; do [ -z "$(ls -A $dir)" ] || echo $dir; done; ls /usr/local | grep -v share; :`
	for want, c := range map[string]Confinement{
		"/usr/share/X11/locale": {Private: "/usr/share/X11/xkb/rules"},
		"/usr/share/doc\n/usr/share/X11/xkb\n/usr/share/X11/locale": {Launch: []string{"sh", "-c", "viewer /usr/share/doc"}},
	} {
		if got := confined(t, c, shown); got != want {
			t.Errorf("%+v shows %q, want %q", c, got, want)
		}
	}
}

func TestABrowserStartsOnlyIfItIsTheApplication(t *testing.T) {
	browser := testenv.Program(t, "chromium")
	for _, c := range []struct {
		Confinement
		want string
	}{
		{Confinement{Launch: []string{"xterm"}}, "no"},
		{Confinement{Launch: []string{"sh", "-c", "chromium --incognito"}}, "yes"},
		{Confinement{Packages: []string{"chromium"}}, "yes"},
	} {
		if got := confined(t, c.Confinement, "[ -x "+browser+" ] && echo yes || echo no"); got != c.want {
			t.Errorf("under %+v, the browser starts: %s", c.Confinement, got)
		}
	}
}
