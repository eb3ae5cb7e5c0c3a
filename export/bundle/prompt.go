package bundle

import (
	"slices"
	"strings"
)

// closingInstruction tells an agent how to answer a question, and how to say that a task cannot be done.
const closingInstruction = `End your last message with one of these lines:
ANSWER: followed by the answer alone, if you were asked a question
INFEASIBLE, if the task cannot be done
DONE, otherwise`

// WantsReplies reports whether some task is a question, or cannot be done.
func (b *Bundle) WantsReplies() bool {
	return slices.ContainsFunc(b.Tasks, func(task *Task) bool { return task.WantsReply() })
}

// Prompts returns how the tasks of some bundles are put to an agent. If any of them wants a reply,
// every prompt gets the same closing instruction, so that none gives its kind away.
func Prompts(bundles ...*Bundle) func(*Task) string {
	if !slices.ContainsFunc(bundles, (*Bundle).WantsReplies) {
		return func(task *Task) string { return task.Prompt }
	}
	return func(task *Task) string { return strings.TrimRight(task.Prompt, " \n") + "\n\n" + closingInstruction }
}

// Prompt is what an agent is told for one of the bundle's tasks.
func (b *Bundle) Prompt(task *Task) string { return Prompts(b)(task) }
