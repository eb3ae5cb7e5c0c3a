package check

import (
	"slices"
	"strings"

	"rea/export/check/internal/reply"
)

// A verdict's results on the agent's reply have these ids, and follow those of the checks.
const (
	// ReplyID is the goal of a question, or of a task that cannot be done.
	ReplyID = "agent-reply"
	// gaveUpID is a guard of every other task. It has a result only when it breaks.
	gaveUpID = "agent-gave-up"
)

// Answers are the right answers to a question. In JSON they are one string, or a list.
type Answers []string

// UnmarshalJSON reads either spelling.
func (a *Answers) UnmarshalJSON(data []byte) error {
	spelled := valueOf(data)
	if one, ok := spelled.(string); ok {
		spelled = []any{one}
	}
	if list, ok := spelled.([]any); !ok || len(list) == 0 || len(members[string](list)) < len(list) {
		return invalid("", "must be a string, or a list of them")
	}
	*a = members[string](spelled)
	return nil
}

// WantsReply reports whether the task is a question, or cannot be done.
func (t Task) WantsReply() bool { return len(t.Answers) > 0 || t.Infeasible }

// CheckCount counts the checks, and a wanted reply as one more.
func (t Task) CheckCount() int { return len(t.Checks) + count(t.WantsReply()) }

// RightReply is a reply with which the demonstration passes. It is empty for a task that wants none.
func (t Task) RightReply() string {
	switch {
	case t.Infeasible:
		return "INFEASIBLE"
	case len(t.Answers) > 0:
		return "ANSWER: " + t.Answers[0]
	}
	return ""
}

// DescribeReply says in plain words what the task wants of the reply, as [Check.Describe] does of a file.
func (t Task) DescribeReply() string {
	if t.Infeasible {
		return "the reply ends with INFEASIBLE"
	}
	return "the reply ends with the answer " + strings.Join(quoteAll(t.Answers), " or ")
}

const describeNotGivingUp = "the reply does not end with INFEASIBLE, since the task can be done"

func (t Task) validateReply() error {
	switch {
	case t.Infeasible && len(t.Answers) > 0:
		return invalid("infeasible", "cannot go with an answer").hint("a task is a question, or else cannot be done")
	case len(t.Answers) > maxAnswers:
		return invalid("answer", "must list 1 to %d answers", maxAnswers)
	}
	for _, answer := range t.Answers {
		if !reply.CanBeGiven(answer) {
			return invalid("answer", "%s is no answer that a reply's last line can give", quote(answer)).
				hint("give a word, a number or a short phrase, on one line")
		}
	}
	if i := slices.IndexFunc(t.Checks, func(c Check) bool { return c.ID == ReplyID || c.ID == gaveUpID }); i >= 0 {
		return invalid(index("checks", i)+".id", "is kept for the result on the agent's reply")
	}
	return nil
}

func (t Task) judgeReply(message string) []Result {
	var results []Result
	r, found := reply.Read(message), "no reply"
	if r.Line != "" {
		found = "the last line " + quote(r.Line)
	}
	if t.WantsReply() {
		right := t.Infeasible && r.Infeasible || slices.ContainsFunc(t.Answers, func(answer string) bool { return r.Gives(answer, t.Prompt) })
		results = append(results, newResult(ReplyID, t.DescribeReply(), outcome{passed: right, found: found}))
	}
	if r.Infeasible && !t.Infeasible {
		results = append(results, newResult(gaveUpID, describeNotGivingUp, outcome{found: found}))
	}
	return results
}
