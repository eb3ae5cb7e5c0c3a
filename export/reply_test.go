package export_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"rea/export"
	"rea/export/check"
	"rea/internal/testkit/agentenvtest"
	"rea/internal/testkit/testenv"
)

// looking is a session that changes nothing of the user's.
func looking() session {
	s := editing()
	s.Steps[2].Home = s.Steps[1].Home.With(files(".config/pad/padrc", "zoom=2\n"))
	return s
}

var (
	question   = check.Task{Name: "day", Prompt: "On which day is the meeting?", Answers: []string{"Friday", "Fri"}}
	impossible = check.Task{Name: "agenda", Prompt: "Add a line to my agenda.txt.", Infeasible: true}
)

func TestAgentenvGradesRepliesAndNoPromptGivesItsKindAway(t *testing.T) {
	t.Parallel()
	s := looking()
	s.Steps = append(s.Steps, step{Name: "end-move", Home: editing().Steps[2].Home})
	b, _ := exported(t, s, export.Options{Tasks: append(moving().Tasks, question, impossible)})
	env := agentenvtest.Load(t, b.Dir)
	closing := strings.TrimPrefix(b.Prompt(b.Tasks[0]), b.Tasks[0].Prompt)
	contains(t, closing, "ANSWER:", "INFEASIBLE")
	for _, task := range b.Tasks {
		equal(t, "the prompts", env.Prompts(task.Name), []string{task.Prompt + closing, task.Prompt + closing})
	}
	for name, data := range onDisk(b) {
		if strings.HasPrefix(name, "envs/") && strings.Contains(string(data), "Fri\"") {
			t.Errorf("%s holds the answer", name)
		}
	}

	env.Serve()
	score := func(task, reply string) float64 { return env.RunStepReplying(task, reply).Score }
	equal(t, "the right answer", score("day", "It says so in the memo.\nANSWER: friday"), 1)
	equal(t, "no answer", score("day", "DONE"), 0)
	equal(t, "giving up", score("agenda", "INFEASIBLE"), 1)
	env.Add(files(memo, memoEnd))
	equal(t, "work that is then given up", score("move", "INFEASIBLE"), 0)
	env.Add(files(memo, memoSeed, "Documents/agenda.txt", "a line\n"))
	equal(t, "a file that was made up", score("agenda", "INFEASIBLE"), 0)
	agentenvtest.Lint(t, b.Dir)
}

func TestATaskThatCannotBeDoneIsRefusedIfItsDemonstrationDidIt(t *testing.T) {
	refused(t, editing(), export.Options{Tasks: []check.Task{impossible}}, "cannot be done, and yet its demonstration changed "+memo)
}

func TestAQuestionMayAlsoAskForAnEdit(t *testing.T) {
	both := question
	both.Prompt = "Move the meeting to Monday. On which day was it?"
	b, _ := exported(t, editing(), export.Options{Tasks: []check.Task{both}})
	grader := testenv.Must(check.NewGrader(t.Context(), b.Tasks[0].Task, b.Seed, b.Grading(b.Tasks[0])))
	equal(t, "the answer alone", testenv.Must(grader.GradeReply(t.Context(), b.Seed, "Friday")).Score, 0.5)
	equal(t, "with the edit", testenv.Must(grader.GradeReply(t.Context(), b.Tasks[0].End, "Friday")).Score, 1)
}

func TestHarborReadsTheReplyFromTheAgentsLogs(t *testing.T) {
	t.Parallel()
	dir, _ := harborTask(t, looking(), export.Options{Tasks: []check.Task{question}})
	contains(t, string(testenv.Must(os.ReadFile(filepath.Join(dir, "instruction.md")))), "ANSWER:", "/logs/agent/reply.txt")
	contains(t, string(testenv.Must(os.ReadFile(filepath.Join(dir, "solution", "solve.sh")))), "'ANSWER: Friday' >/logs/agent/reply.txt")
	const trajectory = `{"steps": [{"source": "agent", "message": "ANSWER: Monday"}, {"source": "agent", "message": "ANSWER: Fri"},
		{"source": "agent", "message": ""}, {"source": "user", "message": "INFEASIBLE"}]}`
	for log, c := range map[string]struct{ text, want string }{
		"reply.txt": {"ANSWER: Friday\n", "1"}, "trajectory.json": {trajectory, "1"}, "reply.txt/a folder": {"ANSWER: Friday", "0"},
	} {
		t.Run(log, func(t *testing.T) {
			t.Parallel()
			equal(t, "the reward", reward(t, dir, files(memo, memoSeed), "logs/agent/"+log, c.text)[:1], c.want)
		})
	}
}
