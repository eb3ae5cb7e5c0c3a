// Package capturetest writes captures of made-up sessions, in the real format,
// for tests of what is done with one.
package capturetest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"rea/evidence"
	"rea/internal/desktop/action"
	"rea/internal/files/memfs"
	"rea/internal/files/store"
	"rea/internal/testkit/testenv"
)

// A Session is ada's use of the editor "pad" on the host lovelace, in /home/ada.
type Session struct {
	// Steps are the checkpoints; the first is the baseline.
	Steps []Step
	// Title is the main window's.
	Title string
	// Idle, Plain and Replay are whole homes, for the end of those runs.
	Idle, Plain, Replay memfs.Files
	// Edit, if set, changes the record before it is written.
	Edit func(*evidence.Result)
}

// A Step is a checkpoint.
type Step struct {
	Name string
	// Home is the whole home. A name that ends in a slash is an empty folder.
	Home memfs.Files
	// Modes gives the modes other than 644 and 755, and Links each link's target.
	Modes map[string]uint32
	Links map[string]string
	// Unkept are the files whose bytes this checkpoint does not keep.
	Unkept []string
	Input  []action.Action
	// SavedAfterMS is the time from the last input to the writing of the changed files.
	SavedAfterMS int64
	Screenshot   []byte
}

// Home is where the session ran.
const Home = "/home/ada"

// Open writes the capture to a folder of the test's own, and opens it.
func (s Session) Open(t testing.TB) *evidence.Capture {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "capture")
	id := s.write(dir)
	seed := s.Steps[max(slices.IndexFunc(s.Steps, func(step Step) bool { return step.Name == "seed" }), 0)].Home
	for folder, end := range map[string]memfs.Files{evidence.IdleFolder: s.Idle, evidence.PlainFolder: s.Plain, evidence.ReplayFolder: s.Replay} {
		if end != nil {
			run := Session{Steps: []Step{{Name: "baseline", Home: seed}, {Name: "seed", Home: seed}, {Name: "end", Home: end}}}
			run.write(filepath.Join(dir, folder), id)
		}
	}
	return testenv.Must(evidence.Open(dir))
}

func (s Session) write(dir string, links ...string) string {
	must(os.MkdirAll(dir, 0o700))
	objects := testenv.Must(store.Create(dir))
	put := func(data []byte) evidence.ID { return evidence.ID(testenv.Must(objects.Put(data))) }
	result := s.result()
	var before map[string]evidence.Entry
	for i, step := range s.Steps {
		entries := step.entries()
		checkpoint := step.checkpoint(before, entries, int64(i)*100_000, put)
		if i == 0 {
			checkpoint.Listing, checkpoint.Changes = put(listing(entries)), nil
			checkpoint.Links = map[string]string{}
			for name, target := range step.Links {
				checkpoint.Links[Home+"/"+name] = target
			}
		}
		result.Checkpoints, before = append(result.Checkpoints, checkpoint), entries
	}
	if s.Edit != nil {
		s.Edit(&result)
	}
	must(objects.Sync())
	must(objects.Close())
	record := testenv.Must(evidence.NewRecord(evidence.CaptureOperation, nil, result, links...))
	must(os.WriteFile(filepath.Join(dir, evidence.RecordFile), testenv.Must(json.Marshal(record)), 0o600))
	return record.ID
}

func (s Session) result() evidence.Result {
	window := evidence.WindowMatch{Class: "Pad", Instance: "pad"}
	return evidence.Result{
		Version: evidence.Version,
		Host:    evidence.Host{Home: Home, Hostname: "lovelace", User: "ada", Release: evidence.Release{Name: "Debian 12"}},
		Application: evidence.Application{
			DesktopEntry:     &evidence.DesktopEntry{ID: "org.example.Pad", Name: "Pad", TakesFiles: true},
			Argv:             []string{"pad"},
			WorkingDirectory: Home,
			Executable:       evidence.Executable{Path: "/usr/bin/pad"},
			Package:          evidence.Package{Kind: evidence.KindArchive, Name: "pad", Version: "1.0-1"},
			Names:            []string{"pad"},
			StateDirectories: []evidence.StateDirectory{{Path: Home + "/.config/pad"}, {Path: Home + "/.cache/pad"}},
		},
		Session: evidence.Session{
			WindowMatch: &window,
			Windows:     []evidence.Window{{WindowMatch: window, Titles: []evidence.Title{{Title: s.Title}}}},
		},
	}
}

func (s Step) entries() map[string]evidence.Entry {
	entries := map[string]evidence.Entry{}
	for name, data := range s.Home {
		if !strings.HasSuffix(name, "/") {
			entries[name] = evidence.Entry{Type: evidence.TypeFile, Mode: cmp.Or(s.Modes[name], 0o644), Size: int64(len(data)), SHA256: evidence.Hash(data)}
		}
		for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
			entries[folder] = evidence.Entry{Type: evidence.TypeDirectory, Mode: cmp.Or(s.Modes[folder], 0o755)}
		}
	}
	for name, target := range s.Links {
		entries[name] = evidence.Entry{Type: evidence.TypeSymlink, Mode: 0o777, Target: target}
	}
	return entries
}

func (s Step) checkpoint(before, after map[string]evidence.Entry, atMS int64, put func([]byte) evidence.ID) evidence.Checkpoint {
	checkpoint := evidence.Checkpoint{Name: s.Name, AtMS: atMS}
	if s.Input != nil {
		checkpoint.Input, checkpoint.LastInputMS = put(testenv.Must(json.Marshal(s.Input))), atMS
	}
	if s.Screenshot != nil {
		checkpoint.Screenshot = put(s.Screenshot)
	}
	for name, old := range before {
		if _, stays := after[name]; !stays {
			checkpoint.Changes = append(checkpoint.Changes, evidence.NewChange(Home+"/"+name, &old, nil))
		}
	}
	for name, entry := range after {
		old, existed := before[name]
		if existed && old == entry {
			continue
		}
		change := evidence.NewChange(Home+"/"+name, map[bool]*evidence.Entry{true: &old}[existed], &entry)
		change.WrittenMS = atMS + s.SavedAfterMS
		checkpoint.Changes = append(checkpoint.Changes, change)
		if entry.Type == evidence.TypeFile && !slices.Contains(s.Unkept, name) {
			checkpoint.Retained = append(checkpoint.Retained, evidence.Retained{Path: change.Path, SHA256: put(s.Home[name]), Size: entry.Size})
		}
	}
	return checkpoint
}

func listing(entries map[string]evidence.Entry) []byte {
	var out bytes.Buffer
	for name, entry := range entries {
		fmt.Fprintf(&out, "%s %o %d 0 %s/%s\x00", entry.Type, entry.Mode, entry.Size, Home, name)
	}
	return out.Bytes()
}

func must(err error) { testenv.Must(0, err) }
