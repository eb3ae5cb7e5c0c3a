package e2e

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"testing"
	"time"

	"rea/export/bundle"
	"rea/internal/files/memfs"
	"rea/internal/testkit/testenv"
)

func TestHandWrittenChecksGradeRealStates(t *testing.T) {
	eachApp(t, func(t *testing.T, app testenv.App) {
		dir := published(t, app)
		b := testenv.Must(bundle.Open(dir))
		seed := testenv.Must(memfs.Load(b.Seed))
		verify := func(home fs.FS, passes bool) {
			t.Helper()
			rea(t, map[bool]int{true: 0, false: 2}[passes], "verify", dir, "--home", onDisk(t, home))
		}
		verify(seed, false)
		verify(b.Tasks[0].End, true)
		for _, name := range app.States() {
			label := app.Labels[name]
			if label.PublishedChecksPass == nil { // These checks are our own, and must be right.
				label.PublishedChecksPass = &label.Right
			}
			verify(app.State(seed, name), *label.PublishedChecksPass)
		}
	})
}

func TestBundlesOwnWhatThePublishedOnesDo(t *testing.T) {
	want := map[string]struct{ paths, documents []string }{
		"abiword": {[]string{".config/abiword", "Documents"}, nil},
		"osmo":    {[]string{".config/osmo", ".local/share/osmo"}, nil},
		"lyx":     {[]string{".config/LyX", ".lyx", "Documents"}, []string{"Documents/garden-report.lyx"}},
		"dia":     {[]string{".dia", "Documents"}, []string{"Documents/order-flow.dia"}},
		"writer":  {[]string{".config/libreoffice", "Documents"}, []string{"Documents/notice.odt"}},
	}
	eachApp(t, func(t *testing.T, app testenv.App) {
		m := testenv.Must(bundle.Open(published(t, app))).Manifest
		if !slices.Equal(m.Paths, want[app.Name].paths) || !slices.Equal(m.Launch.Documents, want[app.Name].documents) {
			t.Errorf("it owns %q and opens %q, want %q", m.Paths, m.Launch.Documents, want[app.Name])
		}
		if m.Launch.Window.Class != app.WindowClass || m.Application.Package != app.Package {
			t.Errorf("its window is %q and its package %q", m.Launch.Window.Class, m.Application.Package)
		}
	})
}

// An export is killed as soon as it has begun to write. The folder must then be absent, and the next
// export must clear up. One that had finished before the kill shows nothing, and is tried again.
func TestAKilledExportLeavesTheWholeBundleOrNone(t *testing.T) {
	t.Parallel()
	app := application("writer")
	want := testenv.Must(memfs.Load(os.DirFS(published(t, app))))
	for tries, caught := 0, 0; caught < 2; tries++ {
		if tries == 100 {
			t.Fatal("too few exports were caught while they wrote")
		}
		parent := t.TempDir()
		dir := filepath.Join(parent, "bundle")
		args := []string{"export", captured(t, app), dir, "--task", app.Path("checks.json")}
		export, ended := exec.Command(binary, args...), make(chan bool, 1)
		testenv.Must(0, export.Start())
		go func() { ended <- export.Wait() == nil }()
		for len(ended) == 0 && len(testenv.Must(filepath.Glob(parent+"/*/*/*"))) == 0 {
			time.Sleep(100 * time.Microsecond)
		}
		_ = export.Process.Kill()
		<-ended

		if _, err := os.Stat(dir); errors.Is(err, fs.ErrNotExist) {
			if len(testenv.Must(os.ReadDir(parent))) == 0 {
				t.Fatal("the export ended before it wrote anything")
			}
			caught++
			rea(t, 0, args...)
			if left := testenv.Must(os.ReadDir(parent)); len(left) != 1 {
				t.Errorf("the next export left %v", left)
			}
		}
		if got := testenv.Must(memfs.Load(os.DirFS(dir))); !reflect.DeepEqual(got, want) {
			written, deleted := got.Since(want)
			t.Errorf("the bundle differs in %q, and lacks %q", written.Names(), deleted)
		}
	}
}
