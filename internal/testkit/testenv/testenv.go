// Package testenv finds what tests need outside their own package. Whatever is
// missing fails the test: a skipped test would hide a broken install.
package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
)

// Path joins elements onto the root of the checkout.
func Path(elements ...string) string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(append([]string{filepath.Dir(file), "..", "..", ".."}, elements...)...)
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
