package tree

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"pgregory.net/rapid"

	"rea/evidence"
	"rea/internal/files/memfs"
	"rea/internal/files/store"
	"rea/internal/testkit/testenv"
)

func TestMain(m *testing.M) {
	testenv.SeedProperties()
	m.Run()
}

// A home is a watched folder under test.
type home struct {
	*Tree
	dir      string
	baseline Snapshot
	cleanup  func()
}

func must(err error) { testenv.Must(0, err) }

// watch lays out files, lets adjust change them or the Config, and watches them. The folder "kept" is kept.
func watch(files memfs.Files, adjust func(*Config)) *home {
	work := testenv.Must(os.MkdirTemp("", "tree"))
	h := &home{dir: filepath.Join(work, "home")}
	must(os.CopyFS(h.dir, files))
	cfg := Config{Home: h.dir, Kept: []string{h.path("kept")}, Scratch: work, MaxEntries: 1e6, MaxFileBytes: 8 << 20, MaxContentBytes: 1e9}
	if adjust != nil {
		adjust(&cfg)
	}
	objects := testenv.Must(store.Create(work))
	var err error
	h.Tree, h.baseline, err = Watch(context.Background(), cfg, objects)
	must(err)
	h.cleanup = func() { _, _, _ = h.Close(), objects.Close(), os.RemoveAll(work) }
	return h
}

func (h *home) path(name string) string { return filepath.Join(h.dir, name) }
func (h *home) write(name, text string) { must(os.WriteFile(h.path(name), []byte(text), 0o644)) }

func (h *home) checkpoint() Snapshot {
	s := testenv.Must(h.Snapshot(context.Background(), false, nil))
	h.Commit(s)
	return s
}

func (h *home) wantChanges(t *testing.T, want ...string) Snapshot {
	t.Helper()
	s := h.checkpoint()
	var got []string
	for _, change := range s.Changes {
		got = append(got, change.Kind+" "+strings.TrimPrefix(change.Path, h.cfg.Home+"/"))
	}
	if !slices.Equal(got, want) {
		t.Errorf("changes = %q, want %q", got, want)
	}
	return s
}

func hash(text string) evidence.ID { return evidence.Hash([]byte(text)) }

func TestASaveByRenameIsOneChange(t *testing.T) {
	h := watch(memfs.Files{"a.txt": nil}, nil)
	defer h.cleanup()
	for _, text := range []string{"one", "two"} {
		h.write("a.tmp", text)
		testenv.Must(h.Poll(t.Context()))
		must(os.Rename(h.path("a.tmp"), h.path("a.txt")))
	}
	if s := h.wantChanges(t, "modified a.txt"); len(s.Retained) != 1 || s.Retained[0].SHA256 != hash("two") {
		t.Errorf("retained %v", s.Retained)
	}
	h.wantChanges(t)
}

func TestAnOverflowOfEventsLosesNoChange(t *testing.T) {
	const many = 20_000
	h := watch(memfs.Files{"busy/old": nil, "quiet/a": nil}, nil)
	defer h.cleanup()
	h.writes.mu.Lock() // Nothing drains the kernel's queue meanwhile.
	for i := range many {
		must(os.Link(h.path("busy/old"), h.path(fmt.Sprint("busy/", i))))
	}
	h.write("quiet/a", "after the overflow")
	h.writes.mu.Unlock()
	if s := h.checkpoint(); len(s.Changes) != many+2 || len(s.Retained) != many+2 {
		t.Errorf("%d changes, %d retained", len(s.Changes), len(s.Retained))
	}
	h.write("quiet/a", "watched again")
	h.wantChanges(t, "modified quiet/a")
}

func TestAChangeThatHidesFromStatIsFound(t *testing.T) {
	h := watch(memfs.Files{"kept/mapped": []byte("old"), "kept/forged": []byte("old")}, nil)
	defer h.cleanup()
	before := testenv.Must(os.Stat(h.path("kept/forged")))
	h.write("kept/forged", "new")
	must(os.Chtimes(h.path("kept/forged"), before.ModTime(), before.ModTime()))
	h.wantChanges(t, "modified kept/forged")

	file := testenv.Must(os.OpenFile(h.path("kept/mapped"), os.O_RDWR, 0))
	defer file.Close()
	memory := testenv.Must(syscall.Mmap(int(file.Fd()), 0, 3, syscall.PROT_WRITE, syscall.MAP_SHARED))
	defer syscall.Munmap(memory) //nolint:errcheck // The test is over.
	// Only the first write to a page moves the file's times.
	for _, text := range []string{"one", "two"} {
		copy(memory, text)
		h.wantChanges(t, "modified kept/mapped")
	}
	h.write("kept/large", strings.Repeat("x", rereadBytes))
	h.wantChanges(t, "created kept/large")
	h.wantChanges(t)
	copy(memory, "six")
	if s := testenv.Must(h.Snapshot(t.Context(), false, []string{h.path("kept/mapped")})); len(s.Changes) != 1 {
		t.Errorf("among many kept files, changes = %v", s.Changes)
	}
}

func TestOddFilesAreKeptExactlyOrRefusedByName(t *testing.T) {
	names := []string{"$(touch x)", `"q" 'q'`, "a b", "line\nbreak", "é"}
	outside := t.TempDir()
	must(os.WriteFile(filepath.Join(outside, "secret"), nil, 0o600))
	h := watch(memfs.Files{"kept/a": nil}, func(cfg *Config) {
		kept := cfg.Kept[0] + "/"
		for _, name := range append(names, "bad\xff") {
			must(os.WriteFile(kept+name, []byte(name), 0o600))
		}
		must(os.WriteFile(kept+"huge", make([]byte, 101), 0o600))
		must(os.Symlink("loop", kept+"loop"))
		must(os.Symlink(outside, kept+"out"))
		must(syscall.Mkfifo(kept+"fifo", 0o600))
		must(syscall.Mknod(kept+"socket", syscall.S_IFSOCK|0o600, 0))
		cfg.MaxFileBytes = 100
	})
	defer h.cleanup()
	for _, name := range names {
		if !slices.Contains(h.baseline.Retained, evidence.Retained{Path: h.path("kept/" + name), SHA256: hash(name), Size: int64(len(name))}) {
			t.Errorf("%q was not kept", name)
		}
	}
	omitted := []evidence.Omission{{Path: h.path(`kept/bad\xff`), Reason: "name_not_utf8"}, {Path: h.path("kept/huge"), Reason: "file_too_large"}}
	if b := h.baseline; len(b.Retained) != len(names)+1 || !slices.Equal(b.Omitted, omitted) || len(b.Links) != 2 {
		t.Errorf("got %+v", b)
	}
	must(os.Remove(h.path("kept/a")))
	must(syscall.Mkfifo(h.path("kept/a"), 0o600))
	h.wantChanges(t, "type_changed kept/a")
}

func TestALinkIsFollowedOnlyToAKeptPathOnALiveDesktop(t *testing.T) {
	outside := t.TempDir()
	must(os.WriteFile(filepath.Join(outside, "settings"), nil, 0o600))
	for sandboxed, want := range map[bool]int{false: 1, true: 0} {
		h := watch(nil, func(cfg *Config) {
			must(os.Symlink(outside, cfg.Kept[0]))
			if sandboxed {
				cfg.Sandboxed, cfg.Home, cfg.Kept = cfg.Home, "/home/user", []string{"/home/user/kept"}
			}
		})
		if h.cleanup(); len(h.baseline.Retained) != want {
			t.Errorf("sandboxed %v: retained %v", sandboxed, h.baseline.Retained)
		}
	}
}

func TestAPathOutsideTheHomeIsWatchedAlone(t *testing.T) {
	outside := t.TempDir()
	h := watch(nil, func(cfg *Config) { cfg.Kept = []string{outside + "/new.txt"} })
	defer h.cleanup()
	must(os.CopyFS(outside, memfs.Files{"new.txt": nil, "other.txt": nil}))
	h.wantChanges(t, "created "+outside+"/new.txt")
}

func TestLimits(t *testing.T) {
	files := memfs.Files{"a/b/c/1": nil, "a/b/c/2": nil, "a/b/c/3": nil, "skip/x": nil, "kept/1": []byte("12345"), "kept/2": []byte("54321")}
	h := watch(files, func(cfg *Config) {
		cfg.MaxEntries, cfg.MaxContentBytes, cfg.Excluded = 4, 7, []string{cfg.Home + "/skip"}
	})
	defer h.cleanup()
	if b := h.baseline; !b.Truncated || len(b.Retained) != 1 || len(b.Omitted) != 1 || b.Omitted[0].Reason != "content_budget" {
		t.Errorf("got %+v", b)
	}
	h.write("skip/x", "x")
	h.write("a/new", "x")
	h.wantChanges(t, "created a/new")
}

func TestADocumentIsKeptFromTheMomentItIsOpened(t *testing.T) {
	h := watch(memfs.Files{"docs/edited": []byte("before"), "docs/only read": []byte("private"), "docs/blind": []byte("before")}, nil)
	defer h.cleanup()
	testenv.Must(os.ReadFile(h.path("docs/only read")))
	testenv.Must(os.ReadFile(h.path("docs/edited")))
	for copied, deadline := 0, time.Now().Add(time.Minute); copied < 2; time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("the opened files were not copied")
		}
		copied = 0
		h.KeepOpened(func(string) bool { copied++; return false })
	}
	h.write("docs/edited", "after")
	h.write("new", "after")
	must(os.Rename(h.path("new"), h.path("docs/blind")))
	s := h.wantChanges(t, "modified docs/blind", "modified docs/edited")
	if len(s.Late) != 1 || s.Late[0].SHA256 != hash("before") || !s.Changes[0].Before.SHA256.IsZero() || s.Changes[1].Before.SHA256 != hash("before") {
		t.Errorf("got %+v", s)
	}
}

func TestAFileThatChangesWhileReadIsReadAgain(t *testing.T) {
	for _, size := range []int{1, 2 * smallFile} {
		h := watch(memfs.Files{"kept/db": make([]byte, size)}, nil)
		defer h.cleanup()
		file := keeping{path: h.path("kept/db"), entry: h.find(h.path("kept/db"))}
		opened, saved := testenv.Must(h.openFile(file.path)), strings.Repeat("b", size+2)
		h.write("kept/db", saved)
		if err := h.keep(&file, opened); err != nil || file.entry.sum != hash(saved) {
			t.Errorf("%d bytes: kept %+v, %v", size, file.entry, err)
		}
	}
}

// A file of /proc never has the size that it had when it was opened.
func TestAFileThatNeverHoldsStillIsNamed(t *testing.T) {
	const restless = "/proc/uptime"
	h := watch(nil, func(cfg *Config) { cfg.Kept = []string{restless} })
	defer h.cleanup()
	if b := h.baseline; len(b.Retained) != 0 || !slices.Equal(b.Omitted, []evidence.Omission{{Path: restless, Reason: "unstable"}}) {
		t.Errorf("got %+v", b)
	}
}

func TestKeepingAFileLeavesItsAccessTime(t *testing.T) {
	longAgo := time.Unix(1e9, 0)
	h := watch(memfs.Files{"kept/a": []byte("x")}, func(cfg *Config) { must(os.Chtimes(cfg.Kept[0]+"/a", longAgo, longAgo)) })
	defer h.cleanup()
	var st syscall.Stat_t
	if must(syscall.Stat(h.path("kept/a"), &st)); len(h.baseline.Retained) != 1 || st.Atim.Sec != longAgo.Unix() {
		t.Errorf("kept %v, accessed at %d", h.baseline.Retained, st.Atim.Sec)
	}
}

// The changes of each checkpoint, added up, must give what a fresh walk finds.
func TestCheckpointsAddUpToTheDisk(t *testing.T) {
	name := rapid.Custom(func(t *rapid.T) string {
		return strings.Join(rapid.SliceOfN(rapid.SampledFrom([]string{"a", "b", "kept"}), 1, 3).Draw(t, "path"), "/")
	})
	rapid.Check(t, func(t *rapid.T) {
		h := watch(memfs.Files{"a/a/a": nil, "a/b": nil, "b/a/kept": nil, "kept/a/b": nil}, nil)
		defer h.cleanup()
		known := contents(h.dir)
		t.Repeat(map[string]func(*rapid.T){ // An operation that does not fit the tree fails, and changes nothing.
			"write": func(t *rapid.T) {
				_ = os.WriteFile(h.path(name.Draw(t, "")), []byte(rapid.String().Draw(t, "")), 0o600)
			},
			"mkdir":             func(t *rapid.T) { _ = os.MkdirAll(h.path(name.Draw(t, "")), 0o700) },
			"remove":            func(t *rapid.T) { _ = os.RemoveAll(h.path(name.Draw(t, ""))) },
			"rename":            func(t *rapid.T) { _ = syscall.Rename(h.path(name.Draw(t, "")), h.path(name.Draw(t, ""))) },
			"failed checkpoint": func(t *rapid.T) { testenv.Must(h.Snapshot(t.Context(), false, nil)) },
			"checkpoint": func(t *rapid.T) {
				for _, change := range h.checkpoint().Changes {
					if _, was := known[change.Path]; was != (change.Before != nil) {
						t.Fatalf("%s is called %s", change.Path, change.Kind)
					}
					if delete(known, change.Path); change.After != nil {
						known[change.Path] = change.After.SHA256
					}
				}
				if disk := contents(h.dir); !maps.Equal(known, disk) {
					t.Fatalf("known %v\ndisk  %v", known, disk)
				}
			},
		})
	})
}

// contents gives each file's hash, and a zero for each folder.
func contents(dir string) map[string]evidence.ID {
	found := map[string]evidence.ID{}
	must(filepath.WalkDir(dir, func(name string, entry fs.DirEntry, err error) error {
		if found[name] = (evidence.ID{}); err == nil && !entry.IsDir() {
			found[name] = evidence.Hash(testenv.Must(os.ReadFile(name)))
		}
		return err
	}))
	return found
}
