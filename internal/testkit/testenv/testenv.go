// Package testenv finds what tests need outside their own package. Whatever is
// missing fails the test: a skipped test would hide a broken install.
package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// root is found as the test starts, in its package's folder, since a test may change its folder later.
var root = findRoot()

func findRoot() string {
	folder := Must(os.Getwd())
	for folder != "/" {
		if _, err := os.Stat(filepath.Join(folder, "go.mod")); err == nil {
			break
		}
		folder = filepath.Dir(folder)
	}
	return folder
}

// Path joins elements onto the root of the checkout.
func Path(elements ...string) string {
	return filepath.Join(append([]string{root}, elements...)...)
}

// Program returns the path of an installed program.
func Program(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		t.Fatalf("%s is not installed; `make test` installs it", name)
	}
	return path
}

// Venv returns the path of a program in the tests' Python environment, such as "python" or "ruff".
func Venv(t testing.TB, name string) string {
	t.Helper()
	path := Path(".venv", "bin", name)
	if _, err := os.Stat(path); err != nil {
		t.Fatalf("%v; `make test` creates the Python environment", err)
	}
	return path
}

// Must returns value, and panics on err, which fails the test with its stack.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
