package check

import (
	"slices"
	"strings"
	"testing"

	"rea/internal/testkit/gradertest"
	"rea/internal/testkit/testenv"
	"rea/templates"
)

// The other tests load every Python module, and a bundle only those that its task names.
func TestPythonImportsBringInEachKind(t *testing.T) {
	loaded := map[string][]string{}
	for name := range kinds {
		imports := Task{Checks: []Check{{Kind: name}}}.PythonImports()
		if loaded[imports] == nil {
			python := gradertest.Python("-I", "-")
			python.Stdin = strings.NewReader(testenv.Must(templates.Assemble(imports + "\nif __name__ == \"__main__\": print(*KINDS)\n")))
			out, err := python.CombinedOutput()
			if err != nil {
				t.Fatalf("%s: %v\n%s", name, err, out)
			}
			loaded[imports] = strings.Fields(string(out))
		}
		if !slices.Contains(loaded[imports], name) {
			t.Errorf("%q brings in %v, but not %s", imports, loaded[imports], name)
		}
	}
}
