package escape

import (
	"encoding/json"
	"os/exec"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"rea/internal/testkit/testenv"
)

var awkward = rapid.StringOfN(rapid.RuneFrom([]rune("ab /\"'\\`$(){}\n\r\t=:*é日\u2028\u0085\U0001F600\U000E0001")), 0, 200, -1)

func examples() []string {
	texts := make([]string, 200)
	for seed := range texts {
		texts[seed] = awkward.Example(seed)
	}
	return texts
}

func TestPythonReadsBackTheSameValue(t *testing.T) {
	texts := examples()
	want := map[string]any{texts[1]: []any{true, nil, 1.5, []any{}, map[string]any{}}}
	for i, text := range texts {
		want[string(rune('A'+i))] = []any{text, strings.Repeat(text, 20)}
	}
	source := testenv.Must(Python("", "VALUE = ", want, ""))
	python := exec.Command(testenv.Venv(t, "python"), "-")
	python.Stdin = strings.NewReader(source + "\nimport json\nprint(json.dumps(VALUE))")
	var got map[string]any
	if err := json.Unmarshal(testenv.Must(python.Output()), &got); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("%v: it came back as another value:\n%s", err, source)
	}
	for line := range strings.SplitSeq(source, "\n") {
		if width(line) > lineWidth {
			t.Errorf("too long: %s", line)
		}
	}
}

func TestPythonKeepsTheOrderOfFieldsAndTheDigitsOfNumbers(t *testing.T) {
	got := testenv.Must(Python("    ", "x=", json.RawMessage(`{"b": 9007199254740993, "a": [false]}`), ","))
	if want := `    x={"b": 9007199254740993, "a": [False]},`; got != want {
		t.Errorf("got %s", got)
	}
}

func TestShellReadsBackTheSameWords(t *testing.T) {
	words := append(examples(), "/home/user", "/home/user/a b", "--x=/home/user/a", "file:///home/user/a", "/home/users/a", "/x/home/user")
	want := append(examples(), "/h $x", "/h $x/a b", "--x=/h $x/a", "file:///h $x/a", "/home/users/a", "/x/home/user", "")
	sh := exec.Command("sh", "-c", `printf '%s\0' `+ShellInHome(words, "/home/user"))
	sh.Env = []string{"HOME=/h $x"}
	if got := strings.Split(string(testenv.Must(sh.Output())), "\x00"); !reflect.DeepEqual(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestMarkdown(t *testing.T) {
	for got, want := range map[string]string{
		Prose("a *b*\n<i> [x](y)"): `a \*b\* \<i\> \[x\](y)`,
		Code("a`b"):                "``a`b``",
		Code("`a"):                 "`` `a ``",
		Code("a\nb"):               "`\"a\\nb\"`",
		Block("text", "```\nx"):    "````text\n```\nx\n````",
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
