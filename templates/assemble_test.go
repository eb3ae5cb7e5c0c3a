package templates

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"rea/internal/testkit/testenv"
)

func graderModules() []string {
	var names []string
	for _, entry := range testenv.Must(fs.ReadDir(Files, "grader")) {
		if entry.Name() != "__init__.py" {
			names = append(names, strings.TrimSuffix(entry.Name(), ".py"))
		}
	}
	return names
}

func TestEveryModuleJoinsIntoOneCleanFile(t *testing.T) {
	var source strings.Builder
	source.WriteString(`"""All of it."""` + "\n\nimport sys\n")
	for _, name := range graderModules() {
		source.WriteString("from ." + name + " import anything\n")
	}
	source.WriteString("\n" + mainGuard + "\n    print(read_view({'a': b'<a>b</a>'}, 'a')['view']['root']['children'], file=sys.stdout)\n")
	file := filepath.Join(t.TempDir(), "joined.py")
	if err := os.WriteFile(file, []byte(testenv.Must(Assemble(source.String()))), 0o600); err != nil {
		t.Fatal(err)
	}
	config := testenv.Path("pyproject.toml")
	for _, argv := range [][]string{
		{"ruff", "check", "--no-cache", "--config", config},
		{"mypy", "--config-file", config, "--cache-dir", testenv.Path(".mypy_cache")},
	} {
		if out, err := exec.Command(testenv.Venv(t, argv[0]), append(argv[1:], file)...).CombinedOutput(); err != nil {
			t.Errorf("%s: %v\n%s", argv[0], err, out)
		}
	}
	if out, err := exec.Command(testenv.Venv(t, "python"), "-I", file).CombinedOutput(); string(out) != "['b']\n" {
		t.Errorf("running it: %v\n%s", err, out)
	}
}

func TestNoTwoModulesDefineOneName(t *testing.T) {
	topLevel := regexp.MustCompile(`(?m)^(?:(?:def|async def|class) (\w+)|(\w+)(?::.*)? = )`)
	owners := map[string]string{}
	for _, module := range graderModules() {
		source := testenv.Must(Files.ReadFile("grader/" + module + ".py"))
		for _, match := range topLevel.FindAllStringSubmatch(string(source), -1) {
			name := match[1] + match[2]
			if owner, taken := owners[name]; taken && owner != module {
				t.Errorf("%s and %s both define %s", owner, module, name)
			}
			owners[name] = module
		}
	}
}

func TestAssembleCopiesOnlyWhatIsNeededAndLeavesStringsAlone(t *testing.T) {
	const prompt = "PROMPT = \"\"\"\nfrom .views import read_view\nimport os\n\"\"\""
	const client, main = "from agentenv_protocol import client  # type: ignore[a, b]\n", mainGuard + "\n    main()\n"
	got := testenv.Must(Assemble(`"""A task."""` + "\n\nfrom typing import cast\nfrom typing import Any\n" + client +
		"from .keyfile import parse_keyfile\n\n" + prompt + "\n\n" + main))
	head := `"""A task."""` + "\n\nimport re\nfrom typing import Any, cast\n\n" + client + "\n" + prompt + "\n\n\n" + divider
	if !strings.HasPrefix(got, head) || !strings.HasSuffix(got, "else None\n\n\n"+main) {
		t.Errorf("got:\n%s", got)
	}
	if !strings.Contains(got, "def split_lines") || strings.Contains(got, "def read_view") {
		t.Errorf("wrong modules:\n%s", got)
	}
	if _, err := Assemble("from .missing import x\n"); err == nil {
		t.Error("a missing module was accepted")
	}
}
