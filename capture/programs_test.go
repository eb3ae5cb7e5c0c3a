package capture

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"rea/capture/internal/bus"
	"rea/evidence"
	"rea/evidence/role"
	"rea/internal/files/memfs"
	"rea/internal/testkit/testenv"
)

// entry makes the options capture a desktop entry with the given lines.
func (b *bench) entry(lines string) Options {
	opts := b.options("")
	opts.Executable, opts.DesktopEntry = "", filepath.Join(b.TempDir(), "pad.desktop")
	must(os.WriteFile(opts.DesktopEntry, []byte("[Desktop Entry]\nType=Application\nName=Pad\n"+lines+"\n"), 0o644))
	return opts
}

func otherPackages(c *evidence.Capture) (names []string) {
	for _, pkg := range c.Application.OtherPackages {
		names = append(names, pkg.Name)
	}
	return names
}

func TestTheWindowsOwnersAreTheApplicationsAndAHelperIsNot(t *testing.T) {
	b := newBench(t, nil)
	testenv.Program(t, "mousepad")
	testenv.Program(t, "sqlite3")
	opts := b.entry(`Exec=sh -c "mkdir -p .config/sqlite3 .config/vendor; date | tee .config/sqlite3/rc .config/vendor/rc; exec xterm -geometry 100x30"`)
	opts.Private, opts.Seeded = true, true
	s := b.open(opts)
	testenv.Must(s.Checkpoint(t.Context(), "seed"))
	end := testenv.Must(s.runCommand(t.Context(), "--drive", "xdotool type 'sqlite3 -version; mousepad\n'", io.Discard))
	defer end()
	b.eventually("the second application opened", func() bool {
		session, _ := s.log.read()
		return slices.ContainsFunc(session.Windows, func(w evidence.Window) bool { return w.Program == "/usr/bin/mousepad" })
	})
	testenv.Must(s.Checkpoint(t.Context(), "end"))
	must(s.Discard())
	c := testenv.Must(evidence.Open(b.output))
	app := c.Application
	ran := slices.ContainsFunc(app.LoadedPackages, func(l evidence.LoadedPackage) bool { return l.Name == "sqlite3" && l.Needed })
	if app.Package.Name != "xterm" || !slices.Equal(otherPackages(c), []string{"mousepad"}) || !ran {
		t.Errorf("the application is %s, with %q and %+v", app.Package.Name, otherPackages(c), app.LoadedPackages)
	}
	if owned := role.Owned(c, role.Of(c)); slices.Contains(owned, ".config/sqlite3") || !slices.Contains(owned, ".config/vendor") {
		t.Errorf("it owns %q", owned)
	}
}

func TestAnEntryHasItsFolderItsTerminalAndItsScript(t *testing.T) {
	b := newBench(t, nil)
	script := filepath.Join(t.TempDir(), "pad.sh")
	must(os.WriteFile(script, []byte("pwd >where; cat"), 0o644))
	opts := b.entry("Terminal=true\nPath=" + b.home + "/notes\nExec=sh " + script)
	opts.Private, opts.Home = true, memfs.Files{"notes/a": nil}
	s := b.open(opts)
	b.eventually("the script ran", func() bool {
		where, _ := os.ReadFile(s.desktop.sandboxedHome() + "/notes/where")
		return string(where) == "/home/user/notes\n"
	})
	c := b.stop(s)
	if app := c.Application; app.Package.Kind != evidence.KindTarball || app.Executable.Path != script || !slices.Equal(otherPackages(c), []string{"xterm"}) {
		t.Errorf("the application is %+v", app)
	}
}

func TestAPreparedSeedKeepsModesLinksAndEmptyFoldersForItsReplay(t *testing.T) {
	b := newBench(t, memfs.Files{"run.sh": nil})
	must(os.Chmod(b.home+"/run.sh", 0o500))
	must(os.Mkdir(b.home+"/empty", 0o700))
	must(os.Symlink("run.sh", b.home+"/link"))
	opts := b.options(`dconf write /org/example/demo/started true; exec xterm -geometry 100x30 -e sh -c 'head -n 1 >>answers'`)
	opts.Private, opts.Home = true, os.DirFS(b.home)
	s := b.start(t.Context(), opts)
	must(s.Prepare(t.Context(), []string{"xdotool type agreed; xdotool key Return", `chmod 750 "$REA_HOME/empty"; ln -s empty "$REA_HOME/new"`}, io.Discard))
	conn := testenv.Must(s.desktop.dialBus())
	defer conn.Close()
	running := bus.Services(t.Context(), conn)
	s.run.Load().launched.(privateRun).endServices(t.Context())
	if left := bus.Services(t.Context(), conn); len(running) == 0 || len(left) > 0 {
		t.Errorf("of the services %q, %q are left", running, left)
	}
	c := b.stop(s)
	b.wantEnd(c, evidence.EndStopRequested, "baseline seed stop exit")
	b.wantFile(c, "seed", "answers", "agreed\n")

	again := b.start(t.Context(), Options{Output: b.output + "2", Private: true, Home: testenv.Must(c.State("seed")), Seeded: true, repeats: c})
	for _, state := range []*evidence.State{testenv.Must(c.State("seed")), testenv.Must(b.stop(again).State("baseline"))} {
		listing := testenv.Must(state.Listing())
		at := func(name string) evidence.Entry { return listing["/home/user/"+name] }
		if at("run.sh").Mode != 0o700 || at("empty").Mode != 0o750 || at("link").Target != "run.sh" || at("new").Target != "empty" {
			t.Errorf("the home is %+v", listing)
		}
	}
}

func TestMovedXDGFoldersReadAsTheUsualOnes(t *testing.T) {
	b := newBench(t, memfs.Files{"etc/demo/rc": []byte("current"), ".config/demo/rc": []byte("stale"), ".config/demo/old": nil})
	t.Setenv("XDG_CONFIG_HOME", b.home+"/etc")
	t.Setenv("XDG_DATA_HOME", t.TempDir())
	t.Setenv("XDG_CACHE_HOME", os.TempDir())
	c := b.stop(b.open(b.options(`mkdir "$XDG_DATA_HOME/Demo"; echo new >"$XDG_DATA_HOME/Demo/db"; exec ` + window)))
	b.wantFile(c, "baseline", ".config/demo/rc", "current")
	b.wantFile(c, "stop", ".local/share/Demo/db", "new\n")
	listing := testenv.Must(testenv.Must(c.State("stop")).Listing())
	_, stale := listing[b.home+"/.config/demo/old"]
	if owned := role.Owned(c, role.Of(c)); stale || !slices.Equal(owned, []string{".config/demo", ".local/share/Demo"}) {
		t.Errorf("it owns %q, and lists %v", owned, listing)
	}
	t.Setenv("XDG_CONFIG_HOME", b.home)
	if _, err := movedFolders(b.home); err == nil {
		t.Error("the whole home was taken for ~/.config")
	}
}

func TestALiveCaptureKeepsWhatNamesTheProfile(t *testing.T) {
	b := newBench(t, memfs.Files{".vendor/web/profiles.ini": []byte("x7f3"), ".vendor/web/x7f3/db": nil, ".vendor/mail/secret": nil})
	s := b.open(b.options(`exec 3>>".vendor/web/$(cat .vendor/web/profiles.ini)/db"; echo visit >&3; exec ` + window))
	b.eventually("the list of profiles was kept", func() bool {
		s.keepBesideWritten()
		return slices.ContainsFunc(testenv.Must(s.tree.Snapshot(t.Context(), false, nil)).Late, func(file evidence.Retained) bool {
			return filepath.Base(file.Path) == "profiles.ini"
		})
	})
	c := b.stop(s)
	if owned := role.Owned(c, role.Of(c)); !slices.Equal(owned, []string{".vendor/web"}) {
		t.Errorf("it owns %q", owned)
	}
}

func TestNoiseIsMeasuredWhereTheDemonstrationEndsByQuitting(t *testing.T) {
	b := newBench(t, nil)
	opts := b.options(`xterm -geometry 100x30 -e sh -c 'read -r line; echo "$line" >.setting'; echo quit >.session`)
	opts.Private, opts.Seeded = true, true
	s := b.start(t.Context(), opts)
	must(s.Drive(t.Context(), "xdotool type on; xdotool key Return", io.Discard))
	b.stop(s)
	must(MeasureNoise(t.Context(), b.output))
	c := testenv.Must(evidence.Open(b.output))
	b.wantFile(c.Replay(), "exit", ".setting", "on\n")
	b.wantFile(c.Idle(), "end", ".session", "quit\n")
}
