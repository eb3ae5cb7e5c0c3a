package check

import (
	"math/rand/v2"
	"strings"
	"testing"

	"rea/internal/testkit/testenv"
)

func replyTask(wants string) Task {
	return testenv.Must(Parse([]byte(`{"name": "a", "prompt": "How many late orders are there, more or less?", ` + wants + `}`)))
}

func TestRepliesAreReadAsPeopleAndModelsWriteThem(t *testing.T) {
	for wants, replies := range map[string][2][]string{
		`"answer": "3"`: {{
			"ANSWER: 3", "3\n", "There are 6 orders, and 3 were sent.\r\n\r\n**Answer:** 3.", "```\nANSWER: `3`\n```", "The answer is 3.",
			"I counted. Final answer: **3**", "> answer：３", "Answer:\n3", "ANSWER: 3 late orders", "ANSWER: three", "ANSWER: 3.0", "- **ANSWER**: \"3\"",
		}, {
			"", "ANSWER: 13", "ANSWER: 2, 3 or 4", "I first counted 3.\nANSWER: 4", "ANSWER: 3\nANSWER: 4", "2\n3", "ANSWER: -3", "ANSWER: 3.5", "ANSWER: .3",
			"ANSWER: 3 thousand", "ANSWER: 3 or more", "ANSWER: 4. ANSWER: 3", "The answer is not 3", "INFEASIBLE", "INFEASIBLE. ANSWER: 3", "ANSWER: 3?", "ANSWER:",
		}},
		`"answer": "$1,250.50"`:                  {{"ANSWER: 1250.5", "ANSWER: $1250.50"}, {"ANSWER: €1,250.50", "ANSWER: 1,25", "ANSWER: 1250"}},
		`"answer": ["Zoë Ng", "Ng, Zoë", "007"]`: {{"ANSWER: zoe\u0308  NG", "“Ng, Zoë”", "007"}, {"ANSWER: Zoë", "ANSWER: Zoë Ng or Bo", "7"}},
		`"infeasible": true`: {{
			"There is no such file.\nINFEASIBLE", "**Infeasible.**", "INFEASIBLE: there is no such file", "No such file. INFEASIBLE", "ANSWER: INFEASIBLE",
			"This task is infeasible.", "Status: INFEASIBLE",
		}, {
			"", "Done.", "INFEASIBLE\nDONE", "It is not INFEASIBLE", "Is it infeasible?", "INFEASIBLE, or else ANSWER: 3", "ANSWER: 3. INFEASIBLE",
		}},
	} {
		for wrong, some := range replies {
			for _, reply := range some {
				if verdict := gradeBothReplying(t, replyTask(wants), homeWith(), homeWith(), Options{}, reply); verdict.Passed != (wrong == 0) {
					t.Errorf("%s, with %q: %+v", wants, reply, verdict)
				}
			}
		}
	}
}

func TestGoAndPythonAgreeOnGeneratedReplies(t *testing.T) {
	pieces := []string{"ANSWER", "answer", ":", ": ", " is ", "**", "_", "`", "3", "3", ".", "0", ",", " ", "\n", "\n", "INFEASIBLE", "orders", "$", "é", "\u00a0", "\"", "-"}
	random, passed := rand.New(rand.NewPCG(1, 2)), 0
	for i := range 1500 {
		var reply strings.Builder
		for range random.IntN(6) {
			reply.WriteString(pieces[random.IntN(len(pieces))])
		}
		task := replyTask([]string{`"answer": "3"`, `"infeasible": true`}[i%2])
		passed += count(gradeBothReplying(t, task, homeWith(), homeWith(), Options{}, reply.String()).Passed)
	}
	if passed < 30 {
		t.Errorf("only %d replies passed, which tests only one side", passed)
	}
}

func TestAReplyIsOnePartAndGivingUpEarnsNothing(t *testing.T) {
	const checks = `"checks": [{"kind": "file_present", "file": "d/made"}, {"kind": "no_new_files", "file": "d", "ignore": ["made", ".*"]}]`
	seed := homeWith("d/old", "")
	done := seed.With(homeWith("d/made", "", "d/.lock", "", "dd/other", ""))
	question, ordinary := replyTask(`"answer": "3", `+checks), replyTask(checks)
	for name, c := range map[string]struct {
		task  Task
		stray string
		reply string
		score float64
	}{
		"both parts":           {question, "d/old", "ANSWER: 3", 1},
		"a wrong answer":       {question, "d/old", "ANSWER: 4", 0.5},
		"a question, given up": {question, "d/old", "INFEASIBLE", 0},
		"a new file":           {question, "d/in/new", "ANSWER: 3", 0},
		"any reply":            {ordinary, "d/old", "ANSWER: 4", 1},
		"work, given up":       {ordinary, "d/old", "INFEASIBLE", 0},
	} {
		if verdict := gradeBothReplying(t, c.task, seed, done.With(homeWith(c.stray, "")), Options{}, c.reply); verdict.Score != c.score {
			t.Errorf("%s: %+v", name, verdict)
		}
	}
}
