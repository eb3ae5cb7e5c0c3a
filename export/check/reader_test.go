package check

import (
	"strings"
	"testing"

	"rea/internal/files/memfs"
	"rea/internal/testkit/testenv"
)

const readerTask = `{
  "name": "a-task", "prompt": "Do it.",
  "readers": [{"id": "total-is-42", "file": "it's $(a) b.bin", "argv": ["sh"], "stdin": "cat {file}", "output": "json"}],
  "checks": [{"kind": "value_equals", "file": "it's $(a) b.bin", "reader": "total-is-42", "pointer": "/total", "value": 42}]
}`

func readerHome(content string) memfs.Files { return memfs.Files{"it's $(a) b.bin": []byte(content)} }

func TestReaders(t *testing.T) {
	const right = `echo 'REA {"total": 42}'`
	for name, c := range map[string]struct {
		script, want string
		change       func(*Reader)
	}{
		"marked lines are joined": {script: `printf 'noise\nREA {"total":\r\nmore\nREA 42}'`, want: "pass: 42"},
		"a wrong value":           {script: `echo 'REA {"total": 41}'`, want: "fail: 41"},
		"a fresh home":            {script: `test "$(ls -A "$HOME")" = it_s___a__b.bin && test -z "$DISPLAY" && ` + right, want: "pass: 42"},
		"a failure":               {script: right + "; exit 3", want: "undecided: the reader exited with status 3"},
		"no marked line":          {script: "echo 42", want: `undecided: the reader printed no line that starts with "REA "`},
		"bad JSON":                {script: "echo REA {", want: "undecided: the reader's output is not JSON"},
		"bad UTF-8":               {script: `printf 'REA "\377"'`, want: "undecided: the reader's output is not UTF-8"},
		"endless output":          {script: "yes", want: "undecided: the reader printed more than 1 MiB"},
		"a child left running":    {script: "sleep 600 & " + right, want: "pass: 42"},
		"a hang": {
			script: "sleep 600", want: "undecided: the reader ran out of time",
			change: func(r *Reader) { r.TimeoutSeconds = new(0.1) },
		},
		"a missing program": {
			want:   "undecided: the reader's program no-such-reader could not be started",
			change: func(r *Reader) { r.Argv = []string{"no-such-reader"} },
		},
	} {
		t.Run(name, func(t *testing.T) {
			task := testenv.Must(Parse([]byte(readerTask)))
			task.Readers[0].Stdin = ". {file}"
			if c.change != nil {
				c.change(&task.Readers[0])
			}
			got := gradeBothWith(t, task, memfs.Files{}, readerHome(c.script), Options{RunReaders: true}).Results[0]
			if got.answer()+": "+got.Found != c.want {
				t.Errorf("got %s: %s, want %s", got.answer(), got.Found, c.want)
			}
		})
	}
}

func TestAReaderOfLines(t *testing.T) {
	task := testenv.Must(Parse([]byte(readerTask)))
	reader := &task.Readers[0]
	reader.Argv, reader.Stdin, reader.Output = []string{"sed", "s/^/REA /", "{file}"}, "", "lines"
	task.Checks[0] = Check{Kind: "lines_present", File: reader.File, Reader: reader.ID, Lines: []string{"[g]", "k=v"}}
	if got := gradeBothWith(t, task, readerHome("[g]"), readerHome("[g]\r\nk=v"), Options{RunReaders: true}); !got.Passed {
		t.Errorf("got %+v", got)
	}
}

func TestAReaderMayAskForADisplay(t *testing.T) {
	task := testenv.Must(Parse([]byte(readerTask)))
	task.Readers[0].Display = true
	task.Readers[0].Stdin = testenv.Program(t, "xdotool") + " getdisplaygeometry && cat {file}"
	got := testenv.Must(Grade(t.Context(), task, memfs.Files{}, readerHome(`REA {"total": 42}`), Options{RunReaders: true}))
	if !got.Passed {
		t.Errorf("got %+v", got)
	}
}

func TestReadersRunOnlyWhenAllowed(t *testing.T) {
	verdict := gradeBoth(t, testenv.Must(Parse([]byte(readerTask))), memfs.Files{}, readerHome(`REA {"total": 42}`))
	wantError(t, verdict.Undecided(), "--run-readers")
}

func TestPythonReadersGiveNoCheckAway(t *testing.T) {
	readers := string(testenv.Must(PythonReaders(testenv.Must(Parse([]byte(readerTask))))))
	if !strings.Contains(readers, "cat {file}") || strings.Contains(readers, "total") || strings.Contains(readers, "a-task") {
		t.Errorf("got %s", readers)
	}
}

func TestParseRefusesReadersThatDoNotFit(t *testing.T) {
	for _, c := range []struct{ old, new, want string }{
		{`cat {file}`, `cat`, "line 3: readers[0].argv or stdin must name the file as {file}"},
		{`"json"`, `"lines"`, "line 4: checks[0].kind value_equals cannot read a reader's lines"},
		{`b.bin", "reader"`, `c.bin", "reader"`, "the file of its reader"},
		{`"reader": "total-is-42"`, `"reader": "total"`, "is not the id of any of the task's readers"},
		{`"reader": "total-is-42",`, ``, "readers[0] is used by no check"},
		{`"output"`, `"timeout": 5, "output"`, `did you mean "timeout_s"?`},
	} {
		_, err := Parse([]byte(strings.Replace(readerTask, c.old, c.new, 1)))
		wantError(t, err, c.want)
	}
}
