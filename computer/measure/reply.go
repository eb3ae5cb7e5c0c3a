package measure

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"
)

const (
	// keptReply is where a bundle's verify.py puts the agent's last message, among the files that it keeps.
	keptReply = ".rea/reply.txt"
	// longestReply is how much of a reply's end is recorded. Only its last line is graded.
	longestReply = 4 << 10
)

// replyIn finds an agent's last message in its stdout: the "reply" or "result" of the JSON that
// it printed, or else all that it printed but a last line of JSON that only reports on the run.
func replyIn(stdout []byte) string {
	lines := bytes.Split(bytes.TrimSpace(stdout), []byte("\n"))
	for _, text := range slices.Backward(append(slices.Clip(lines), stdout)) {
		var told struct{ Reply, Result *string }
		if json.Unmarshal(lastElement(text), &told) == nil && cmp.Or(told.Reply, told.Result) != nil {
			return endOf(*cmp.Or(told.Reply, told.Result))
		}
	}
	if turns, cost := reported(lines[len(lines)-1]); turns != nil || cost != nil {
		lines = lines[:len(lines)-1]
	}
	return endOf(string(bytes.Join(lines, []byte("\n"))))
}

func endOf(reply string) string {
	return strings.ToValidUTF8(reply[max(0, len(reply)-longestReply):], "")
}
