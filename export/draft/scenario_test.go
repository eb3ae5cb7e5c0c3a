package draft_test

import (
	"io/fs"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"rea/export/check"
	"rea/export/draft"
	"rea/internal/files/memfs"
	"rea/internal/parse/sqlitefile"
	"rea/internal/testkit/testenv"
)

// A scenario is a file of testdata/. Its first line is the prompt, and each line
// "expect: TEXT" must occur in the draft's checks, notes or error. Further lines give
// a state's "score: STATE 0.5", what was "typed: TEXT", and a value that is "derived: TEXT".
//
// Its files are named STATE/PATH, and are laid over the seed. A state is seed,
// end, idle, plain or replay; right-* or wrong-*, which the draft must grade so; or
// accepted-* or rejected-*, which it is also given as examples. A file that
// reads "deleted" is deleted, and one named *.db holds SQL to run on the seed's.
type scenario struct {
	prompt                   string
	expected, typed, derived []string
	scores                   map[string]float64
	states                   map[string]memfs.Files
}

func loadScenario(t *testing.T, file string) scenario {
	archive := testenv.Must(txtar.ParseFile(file))
	lines := strings.Split(string(archive.Comment), "\n")
	s := scenario{prompt: lines[0], states: map[string]memfs.Files{"seed": {}}, scores: map[string]float64{}}
	for _, line := range lines {
		switch key, text, _ := strings.Cut(line, ": "); key {
		case "expect":
			s.expected = append(s.expected, text)
		case "typed":
			s.typed = append(s.typed, text)
		case "derived":
			s.derived = append(s.derived, text)
		case "score":
			state, score, _ := strings.Cut(text, " ")
			s.scores[state] = testenv.Must(strconv.ParseFloat(score, 64))
		}
	}
	for _, entry := range archive.Files {
		state, name, _ := strings.Cut(entry.Name, "/")
		if s.states[state] == nil {
			s.states[state] = maps.Clone(s.states["seed"])
		}
		switch {
		case string(entry.Data) == "deleted\n":
			delete(s.states[state], name)
		case strings.HasSuffix(name, ".db"):
			s.states[state][name] = runSQL(t, s.states[state][name], string(entry.Data))
		default:
			s.states[state][name] = entry.Data
		}
	}
	return s
}

func runSQL(t *testing.T, database []byte, script string) []byte {
	opened := testenv.Must(sqlitefile.Open(database, nil))
	defer opened.Close()
	if _, err := opened.DB.Exec(script); err != nil {
		t.Fatal(err)
	}
	return testenv.Must(os.ReadFile(opened.Path))
}

func (s scenario) named(prefix string) []fs.FS {
	var states []fs.FS
	for _, name := range slices.Sorted(maps.Keys(s.states)) {
		if strings.HasPrefix(name, prefix) {
			states = append(states, s.states[name])
		}
	}
	return states
}

func (s scenario) input() draft.Input {
	in := draft.Input{
		Prompt: s.prompt, Typed: s.typed, Recorded: s.typed != nil, Derived: s.derived,
		Seed: s.states["seed"], End: s.states["end"], Right: s.named("accepted"), Wrong: s.named("rejected"),
	}
	for name, into := range map[string]*fs.FS{"idle": &in.Idle, "plain": &in.Plain, "replay": &in.Replay} {
		if home, ok := s.states[name]; ok {
			*into = home
		}
	}
	return in
}

func TestScenarios(t *testing.T) {
	for _, file := range testenv.Must(filepath.Glob("testdata/*.txtar")) {
		t.Run(strings.TrimSuffix(filepath.Base(file), ".txtar"), func(t *testing.T) {
			s := loadScenario(t, file)
			in := s.input()
			d, err := draft.Write(t.Context(), in)
			said := "error: "
			if err != nil {
				said += err.Error()
			} else {
				said = string(testenv.Must(d.Task.Format()))
				for _, note := range d.Notes {
					said += note.Code + ": " + note.Message + "\n"
				}
				s.grade(t, d.Task)
			}
			missing := slices.DeleteFunc(slices.Clone(s.expected), func(text string) bool { return strings.Contains(said, text) })
			if len(missing) > 0 || (err != nil || d.Refusal != nil) && len(s.expected) == 0 || t.Failed() {
				t.Errorf("want %q in:\n%s", missing, said)
			}
		})
	}
}

func (s scenario) grade(t *testing.T, task check.Task) {
	if err := check.Exportable(task); err != nil {
		t.Fatal(err)
	}
	grader := testenv.Must(check.NewGrader(t.Context(), task, s.states["seed"], check.Options{Plain: s.input().Plain}))
	for name, state := range s.states {
		kind, _, _ := strings.Cut(name, "-")
		right := slices.Contains([]string{"end", "replay", "right", "accepted"}, kind)
		verdict := testenv.Must(grader.Grade(t.Context(), state))
		if want, ok := s.scores[name]; ok && math.Abs(verdict.Score-want) > 0.01 {
			t.Errorf("%s scores %.2f, not %.2f", name, verdict.Score, want)
		}
		if verdict.Passed != right {
			t.Errorf("%s is misgraded: %v", name, slices.DeleteFunc(verdict.Results, func(r check.Result) bool { return r.Result }))
		}
	}
}
