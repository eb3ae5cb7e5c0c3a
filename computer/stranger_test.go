package computer

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"rea/computer/internal/terminal"
	"rea/export/bundle"
	"rea/internal/fault"
	"rea/internal/files/memfs"
	"rea/internal/testkit/testenv"
)

// outsideFolder returns a folder that holds one file, and fails the test if that is not so at its end.
func outsideFolder(t *testing.T) string {
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "private"), []byte("hunter2"), 0o644))
	t.Cleanup(func() {
		if got := testenv.Must(memfs.Load(os.DirFS(dir))); len(got) != 1 || string(got["private"]) != "hunter2" {
			t.Errorf("the folder outside now holds %q", got)
		}
	})
	return dir
}

func TestALaunchLineReachesNothingOutside(t *testing.T) {
	t.Parallel()
	b, outside := terminal.Bundle(t), outsideFolder(t)
	written(t, b)
	b.Manifest.Launch.Argv = []string{"sh", "-c", `cat "$0/private" "$1/rea.json" >notes/seen; touch "$0/made" "$1/made";` +
		` ln -s "$0" notes/folder; ln -s "$0/private" notes/file; exec xterm -e sh`, outside, b.Dir}
	pc, _ := boot(t, b)
	if got := files(t, pc); !slices.Equal(got.Names(), []string{bundle.DconfFile, "notes/seen", terminal.List}) || len(got["notes/seen"]) > 0 {
		t.Errorf("the owned files are %q", got)
	}
	must(t, pc.Reset(t.Context()))
	if _, err := os.Lstat(filepath.Join(b.Dir, "made")); err == nil {
		t.Error("the launch line wrote into the bundle")
	}
}

// bundle.Open refuses all of these, but a program may make a Bundle by other means.
func TestNoPathOfABundleLeavesTheHome(t *testing.T) {
	t.Parallel()
	outside := outsideFolder(t)
	up := strings.Repeat("../", 20) + outside[1:]
	for name, change := range map[string]func(*bundle.Bundle){
		"a seed's file":   func(b *bundle.Bundle) { b.Seed = memfs.Files{up + "/private": nil} },
		"a seed's folder": func(b *bundle.Bundle) { b.Manifest.Seed.Folders = []string{up + "/made"} },
		"an owned path":   func(b *bundle.Bundle) { b.Manifest.Paths = []string{up} },
		"a withheld file": func(b *bundle.Bundle) {
			b.Manifest.Privacy.Withheld = []bundle.Withheld{{File: up + "/private", Variable: "REA_KEY"}}
		},
	} {
		b := terminal.Bundle(t)
		change(b)
		if pc, err := Boot(t.Context(), b, Options{Settings: map[string]string{"REA_KEY": ""}}); err == nil {
			t.Errorf("%s outside the home was taken", name)
			must(t, pc.Close())
		}
	}
}

func TestALinkInTheSeedIsNotFollowed(t *testing.T) {
	t.Parallel()
	b, seed := terminal.Bundle(t), t.TempDir()
	must(t, os.Symlink(outsideFolder(t), filepath.Join(seed, "notes")))
	b.Seed = os.DirFS(seed)
	pc, _ := boot(t, b)
	must(t, pc.Add(t.Context(), memfs.Files{"notes/new": {}}))
	if got := files(t, pc).Names(); !slices.Equal(got, []string{bundle.DconfFile, "notes/new"}) {
		t.Errorf("the owned files are %q", got)
	}
}

func TestAnApplicationBesideItsBundleShowsNoneOfIt(t *testing.T) {
	t.Parallel()
	b, folder := terminal.Bundle(t), t.TempDir()
	b.Dir, b.Manifest.Launch.Argv = filepath.Join(folder, "bundle"), []string{filepath.Join(folder, "app")}
	must(t, os.CopyFS(b.Dir, memfs.Files{"rea.json": nil}))
	must(t, os.WriteFile(b.Manifest.Launch.Argv[0], []byte("#!/bin/sh\nexec xterm -e sh\n"), 0o755))
	pc, warnings := boot(t, b)
	if got := shell(t, pc, "ls "+folder); got != "app" || len(warnings) != 1 || !strings.Contains(warnings[0], folder) {
		t.Errorf("beside its program the application sees %q, and the user was told %q", got, warnings)
	}
}

func TestWhatABundlesProgramMayShow(t *testing.T) {
	const script, refused = "#!/bin/sh\n", "refused"
	disk := realPath(t.TempDir())
	t.Setenv("HOME", disk+"/home")
	for _, c := range []struct {
		program, content  string
		named, downloaded bool
		want              string
	}{
		{program: "/home/app/editor", content: "\x7fELF", want: "/home/app/editor"},
		{program: "/home/bin/backup", content: script, want: refused},
		{program: "/home/bin/backup", content: script, downloaded: true, want: "/home/bin/backup"},
		{program: "/home/bin/backup", content: script, named: true, want: "/home/bin"},
		{program: "/apps/editor/run", content: script, want: "/apps/editor"},
		{program: "/usb/papers/tax.odt", content: "PK\x03\x04", want: refused},
	} {
		m := &bundle.Manifest{Launch: bundle.Launch{Argv: []string{"env", "A=1", disk + c.program}}}
		must(t, os.MkdirAll(filepath.Dir(disk+c.program), 0o755))
		must(t, os.WriteFile(disk+c.program, []byte(c.content), 0o755))
		if t.Setenv(bundle.ProgramVariable, ""); c.named {
			t.Setenv(bundle.ProgramVariable, disk+c.program)
		}
		if c.downloaded {
			m.Install.Download = &bundle.Download{SHA256: fmt.Sprintf("%x", sha256.Sum256([]byte(c.content)))}
		}
		binds, err := programBinds(m, disk+"/bundle")
		if c.want == refused && (err == nil || !strings.Contains(fault.Of(err).Hint, bundle.ProgramVariable)) ||
			c.want != refused && (len(binds) != 1 || binds[0].Source != disk+c.want) {
			t.Errorf("%+v gave %v, %v", c, binds, err)
		}
	}
}
