package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"rea/internal/files/memfs"
	"rea/internal/testkit/testenv"
)

func TestAnApplicationFromATarballBootsWhereverThisMachineHasIt(t *testing.T) {
	t.Parallel()
	dir := onDisk(t, memfs.Files{
		"apps/slate-1.0/bin/slate":    []byte("#!/bin/sh\n. \"$(dirname \"$0\")/../lib/start.sh\"\n"),
		"apps/slate-1.0/lib/start.sh": []byte(`exec xterm -class Slate -e sh -c 'read -r line; echo "$line" >>Documents/notes.txt; sleep 600'`),
		"start/Documents/notes.txt":   []byte("Notes\n"),
		"task.json": []byte(`{"name": "note", "prompt": "Add the note: milk",
			"checks": [{"id": "milk", "kind": "lines_present", "file": "Documents/notes.txt", "lines": ["milk"]}]}`),
	})
	at := func(name string) string { return filepath.Join(dir, name) }
	testenv.Must(0, os.Chmod(at("apps/slate-1.0/bin/slate"), 0o755))
	if got := execute(exec.Command("tar", "-C", at("apps"), "-czf", at("slate.tgz"), "slate-1.0")); got.code != 0 {
		t.Fatal(got)
	}
	rea(t, 0, "capture", "--private", "--home", at("start"), "--executable", at("apps/slate-1.0/bin/slate"),
		"--drive", "xdotool type milk && xdotool key Return", "--output", at("capture"))

	export := []string{"export", at("capture"), at("bundle"), "--task", at("task.json")}
	if got := rea(t, 1, export...); !strings.Contains(got.stderr, "--package-url") {
		t.Errorf("the refusal does not say what to add: %s", got)
	}
	rea(t, 0, append(export, "--package-file", at("slate.tgz"), "--package-url", "https://example.com/slate.tgz")...)
	rea(t, 0, "witness", at("bundle"))

	testenv.Must(0, os.Rename(at("apps"), at("moved")))
	if got := rea(t, 1, "witness", at("bundle")); !strings.Contains(got.stderr, "download https://example.com/slate.tgz") {
		t.Errorf("the refusal does not say what to install: %s", got)
	}
	elsewhere := exec.Command(binary, "witness", at("bundle"))
	elsewhere.Env = append(os.Environ(), "HOME="+at("moved"), "REA_PROGRAM="+at("moved/slate-1.0/bin/slate"))
	if got := execute(elsewhere); got.code != 0 {
		t.Error(got)
	}
}
