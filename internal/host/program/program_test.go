package program_test

import (
	"bytes"
	"compress/gzip"
	"debug/elf"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"rea/internal/files/memfs"
	"rea/internal/host/program"
	"rea/internal/testkit/testenv"
)

// build makes a small program as a plain `go build` would, in a module of that name under a new home.
func build(t *testing.T, module, prints string) (file, home string) {
	home = filepath.Join(t.TempDir(), "ada")
	testenv.Must(0, os.CopyFS(home, memfs.Files{
		"go.mod":          []byte("module " + module + "\n"),
		"cmd/rea/main.go": []byte("package main\nfunc main() { print(`" + strings.ReplaceAll(prints, "HOME", home) + "`) }\n"),
	}))
	cmd := exec.Command("go", "build", "-o", "built", "./cmd/rea")
	cmd.Dir, cmd.Env = home, append(os.Environ(), "GOFLAGS=-buildvcs=false", "CGO_ENABLED=0")
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return filepath.Join(home, "built"), home
}

func TestTheCopyRunsAndHoldsNoSymbolAndNoPathOfItsBuild(t *testing.T) {
	file, home := build(t, "rea", program.Extension)
	toolchain := bytes.TrimSpace(testenv.Must(exec.Command("go", "env", "GOROOT").Output()))
	if built := testenv.Must(os.ReadFile(file)); !bytes.Contains(built, []byte(home)) {
		t.Fatal("the build does not hold its folder, so this tests nothing")
	}
	rea := testenv.Must(program.Read(file))
	data := testenv.Must(io.ReadAll(testenv.Must(gzip.NewReader(bytes.NewReader(rea.Compressed())))))
	if bytes.Contains(data, []byte(home)) || bytes.Contains(data, append(toolchain, "/src/"...)) {
		t.Error("the copy holds a path of its build")
	}
	if _, err := testenv.Must(elf.NewFile(bytes.NewReader(data))).Symbols(); err == nil || !rea.Static {
		t.Errorf("the copy has symbols, or is not static: %v", rea.Static)
	}
	copied := filepath.Join(t.TempDir(), "rea")
	testenv.Must(0, os.WriteFile(copied, data, 0o700))
	if out, err := exec.Command(copied).CombinedOutput(); err != nil || string(out) != program.Extension {
		t.Errorf("the copy prints %q: %v", out, err)
	}
	if again := testenv.Must(program.Read(copied)); !bytes.Equal(again.Data, data) {
		t.Error("a copy of the copy differs")
	}
}

func TestWhatCannotTravelIsRefused(t *testing.T) {
	old, _ := build(t, "rea", "no extension")
	other, _ := build(t, "other", program.Extension)
	telling, home := build(t, "rea", program.Extension+" HOME/notes")
	t.Setenv("HOME", home)
	for file, want := range map[string]string{
		old: "another version", other: "is not rea", telling: "the path of your home", testenv.Path("LICENSE"): "not a Linux program",
	} {
		if _, err := program.Read(file); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}
