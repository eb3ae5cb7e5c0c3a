package home

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"rea/export/bundle"
	"rea/internal/files/layout"
	"rea/internal/files/memfs"
	"rea/internal/testkit/testenv"
)

const secretFile = "app/token"

var seed = memfs.Files{"app/a.txt": []byte("a"), "app/sub/b.txt": []byte("b"), "app/run": []byte("#!/bin/sh\n"), "alone.rc": {}}

// seeded returns a home on its seed, and a folder beside it that holds one file, which must stay as it is.
func seeded(t *testing.T) (h *Home, outside string) {
	b := &bundle.Bundle{Seed: seed, Manifest: bundle.Manifest{
		Paths:   []string{"app", "alone.rc", "deep/er"},
		Seed:    bundle.SeedRecord{Layout: layout.Layout{Folders: []string{"app/empty"}}},
		Privacy: bundle.Privacy{Withheld: []bundle.Withheld{{File: secretFile, Variable: "REA_APP_TOKEN"}}},
	}}
	h = testenv.Must(New(t.TempDir(), b, func(string) (string, bool) { return "c2VjcmV0\n", true }))
	outside = t.TempDir()
	must(t, h.Reset(), os.WriteFile(filepath.Join(outside, "b.txt"), []byte("private"), 0o644))
	t.Cleanup(func() {
		if got := testenv.Must(memfs.Load(os.DirFS(outside))); len(got) != 1 || string(got["b.txt"]) != "private" {
			t.Errorf("the folder outside the home now holds %q", got)
		}
	})
	return h, outside
}

func must(t *testing.T, errs ...error) {
	t.Helper()
	for _, err := range errs {
		if err != nil {
			t.Fatal(err)
		}
	}
}

func (h *Home) at(name string) string { return filepath.Join(h.dir, name) }

func wantFiles(t *testing.T, h *Home, want memfs.Files) {
	t.Helper()
	if got := testenv.Must(h.Read()); !maps.EqualFunc(got, want, slices.Equal) {
		t.Errorf("read %q, want %q", got, want)
	}
}

func TestResetLaysTheSeedAndNothingElse(t *testing.T) {
	h, _ := seeded(t)
	must(t,
		os.WriteFile(h.at("app/db-wal"), nil, 0o644), os.WriteFile(h.at("unowned"), nil, 0o644),
		os.Remove(h.at("app/a.txt")), os.Chmod(h.at("app/sub"), 0), os.Chmod(h.dir, 0o500), h.Reset())

	wantFiles(t, h, seed)
	if _, err := os.Lstat(h.at("unowned")); err == nil {
		t.Error("an unowned file outlived the reset")
	}
	for name, want := range map[string]os.FileMode{"app/run": 0o700, "app/a.txt": 0o600, "app/empty": 0o700} {
		if got := testenv.Must(os.Stat(h.at(name))).Mode() & 0o700; got != want {
			t.Errorf("%s has the owner's mode %o, want %o", name, got, want)
		}
	}
}

func TestWithheldFilesArriveButAreNeverRead(t *testing.T) {
	h, _ := seeded(t)
	if data := testenv.Must(os.ReadFile(h.at(secretFile))); string(data) != "secret" || testenv.Must(os.Stat(h.at(secretFile))).Mode() != 0o600 {
		t.Errorf("the withheld file holds %q, or others may read it", data)
	}
	must(t, os.Symlink("token", h.at("app/link")))
	wantFiles(t, h, seed)

	b := &bundle.Bundle{Seed: seed, Manifest: *h.manifest}
	if _, err := New(h.dir, b, func(string) (string, bool) { return "hunter2!", true }); err == nil || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("a value that is not base64 gave %v", err)
	}
	if unset := testenv.Must(New(h.dir, b, func(string) (string, bool) { return "", false })); len(unset.Lacking()) != 1 {
		t.Error("an unset variable is not reported")
	}
}

func TestNoLinkIsFollowed(t *testing.T) {
	plant := func(t *testing.T) *Home {
		h, outside := seeded(t)
		must(t,
			os.RemoveAll(h.at("app/sub")), os.Symlink(outside, h.at("app/sub")),
			os.Remove(h.at("alone.rc")), os.Symlink(filepath.Join(outside, "b.txt"), h.at("alone.rc")),
			os.Symlink(outside, h.at("deep")), os.Symlink(".", h.at("app/loop")), syscall.Mkfifo(h.at("app/pipe"), 0o644))
		return h
	}
	left := seed.With(nil, "app/sub/b.txt", "alone.rc")
	t.Run("read", func(t *testing.T) { wantFiles(t, plant(t), left) })
	t.Run("add", func(t *testing.T) {
		h, added := plant(t), memfs.Files{"app/sub/b.txt": {1}, "alone.rc": {2}, "deep/er/c": {3}, "app/pipe": {4}}
		must(t, h.Add(added))
		wantFiles(t, h, left.With(added))
	})
	t.Run("reset", func(t *testing.T) {
		h := plant(t)
		must(t, h.Reset())
		wantFiles(t, h, seed)
	})
}

func TestAddRefusesAllOrNothing(t *testing.T) {
	h, outside := seeded(t)
	for _, name := range []string{
		"../" + filepath.Base(outside) + "/b.txt", filepath.Join(outside, "b.txt"), "app/../x", "app//x", "app/x/", ".", "",
		`app\x`, "app/\x00", "application", "deep", secretFile, "app/sub", "app/new/inside",
	} {
		if err := h.Add(memfs.Files{"app/new": {}, name: {}}); err == nil {
			t.Errorf("%q was accepted", name)
		}
	}
	wantFiles(t, h, seed)
}

func TestAddDropsLocksAndAnOldDatabasesJournals(t *testing.T) {
	h, _ := seeded(t)
	database := []byte("SQLite format 3\x00")
	must(t, h.Add(memfs.Files{"app/db": database, "app/db-wal": {1}, "app/db-shm": {1}}))
	wantFiles(t, h, seed.With(memfs.Files{"app/db": database, "app/db-wal": {1}, "app/db-shm": {1}}))

	must(t, os.WriteFile(h.at("app/.~lock.a.txt#"), nil, 0o644), h.Add(memfs.Files{"app/db": database}))
	wantFiles(t, h, seed.With(memfs.Files{"app/db": database}))
}

func TestOddFilesAreRead(t *testing.T) {
	h, _ := seeded(t)
	must(t, os.WriteFile(h.at("app/caf\xe9 $(x)\n"), []byte("x"), 0o644))
	wantFiles(t, h, seed.With(memfs.Files{"app/caf\ufffd $(x)\n": []byte("x")}))

	must(t, os.Truncate(h.at("app/a.txt"), 2<<30))
	h.manifest.ViewPolicy.FileBytes = 1000
	if got := testenv.Must(h.Read())["app/a.txt"]; len(got) != 1001 {
		t.Errorf("%d bytes of a huge file were read", len(got))
	}
}

func TestAFloodOfFilesShowsAndCrowdsOutNoDocument(t *testing.T) {
	h, _ := seeded(t)
	deep := "app/" + strings.Repeat("a/", 300)
	must(t, os.MkdirAll(h.at(deep), 0o755), os.WriteFile(h.at("app/0-huge"), nil, 0o644), os.Truncate(h.at("app/0-huge"), 400<<20),
		os.WriteFile(h.at("app/new"), []byte("new"), 0o644))
	wantFiles(t, h, seed.With(memfs.Files{deep[:len("app")+2*maxDepth]: unread, "app/0-huge": unread, "app/new": []byte("new")}))
}

func TestTheDigestFollowsTheOwnedFiles(t *testing.T) {
	h, _ := seeded(t)
	write := func(name string) func() error {
		return func() error { return os.WriteFile(h.at(name), []byte("x"), 0o644) }
	}
	grow := func(size int64) func() error { return func() error { return os.Truncate(h.at("app/new"), size) } }
	for i, step := range []struct {
		do      func() error
		changes bool
	}{{write("unowned"), false}, {write("app/new"), true}, {write("app/new"), false}, {grow(100 << 20), true}, {grow(101 << 20), true}} {
		before := testenv.Must(h.Digest())
		must(t, step.do())
		if changed := testenv.Must(h.Digest()) != before; changed != step.changes {
			t.Errorf("after step %d, the digest has changed: %t", i+1, changed)
		}
	}
}
