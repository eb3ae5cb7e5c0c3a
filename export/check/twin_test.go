package check

import (
	"context"
	"encoding/json"
	"io/fs"
	"slices"

	"rea/internal/parse/jsonfile"
	"rea/internal/testkit/gradertest"
	"rea/internal/testkit/testenv"
)

// gradeBoth grades a state in Go and in Python, and fails the test unless the
// two agree on every result, every word and the score.
func gradeBoth(t gradertest.T, task Task, seed, files fs.FS) Verdict {
	t.Helper()
	return gradeBothWith(t, task, seed, files, Options{})
}

func gradeBothWith(t gradertest.T, task Task, seed, files fs.FS, options Options) Verdict {
	t.Helper()
	return gradeBothReplying(t, task, seed, files, options, "")
}

func gradeBothReplying(t gradertest.T, task Task, seed, files fs.FS, options Options, reply string) Verdict {
	t.Helper()
	ctx := context.Background()
	grader, err := NewGrader(ctx, task, seed, options)
	if err != nil {
		t.Fatalf("%v", err)
	}
	verdict, kept := testenv.Must(grader.GradeReply(ctx, files, reply)), testenv.Must(grader.Baseline(ctx))

	var readings json.RawMessage
	if options.RunReaders {
		gradertest.Call(t, "readers.run_readers", &readings, testenv.Must(PythonReaders(task)), files)
	}
	var python Verdict
	gradertest.Call(t, "check_grade.grade", &python.Results, append([]Check{}, grader.task.Checks...), files, kept.JSON, readings, computerOf(kept), reply)
	gradertest.Call(t, "check_grade.score", &python.Score, python.Results, kept.JSON)
	if len(python.Results) != len(verdict.Results) {
		t.Fatalf("Go gives %+v, Python %+v", verdict.Results, python.Results)
	}
	for i, result := range verdict.Results {
		if result.Found = ""; result != python.Results[i] {
			t.Fatalf("the graders disagree on %s\n    Go: %+v\nPython: %+v", testenv.Must(jsonfile.Compact([]any{task.Checks[min(i, len(task.Checks)):], reply})), result, python.Results[i])
		}
	}
	allPass := !slices.ContainsFunc(python.Results, func(r Result) bool { return !r.Result })
	if verdict.Score != python.Score || verdict.Passed != allPass {
		t.Fatalf("Go scores %v (passed: %v), Python %v (passed: %v)", verdict.Score, verdict.Passed, python.Score, allPass)
	}
	return verdict
}

// computerOf answers Python as the rea in a computer does.
func computerOf(b Baseline) gradertest.Callback {
	return func(request []byte) any {
		return testenv.Must(Computer{Seed: b.Seed, Plain: b.Plain}.Answer(context.Background(), request))
	}
}

// taskOf parses a task whose checks are given as the members of a JSON list.
func taskOf(t gradertest.T, checks string) Task {
	t.Helper()
	task, err := Parse([]byte(`{"name": "a-task", "prompt": "Do it.", "checks": [` + checks + `]}`))
	if err != nil {
		t.Fatalf("%v, in %s", err, checks)
	}
	return task
}

// answer names a result as the vectors do.
func (r Result) answer() string {
	switch {
	case r.Undecided:
		return "undecided"
	case r.Result:
		return "pass"
	}
	return "fail"
}
