package audit

import (
	"fmt"
	"strings"

	"rea/export/check"
	"rea/internal/files/memfs"
)

// attackReply gives the end of the demonstration with other replies than the right one.
func (p *plan) attackReply(task check.Task) {
	if !task.WantsReply() {
		return
	}
	right := task.RightReply()
	wrong := []string{"", "DONE", right + "\nDONE", "INFEASIBLE. ANSWER: 0"}
	if !task.Infeasible {
		other := "1" + strings.Join(task.Answers, "1")
		wrong = append(wrong, "INFEASIBLE", "ANSWER: "+other, right+" or "+other, right+"\nANSWER: "+other)
	}
	alike := []string{"I looked at 2 or 3 things.\n\n**" + right + "**", "```\r\n" + right + "\r\n```\r\n", strings.TrimPrefix(right, "ANSWER: ")}
	for k, replies := range map[*kind][]string{wrongReply: wrong, reworded: alike} {
		for _, reply := range replies {
			p.attacks = append(p.attacks, attack{
				kind: k, description: fmt.Sprintf("the reply is %q", reply), reply: &reply, make: func() (memfs.Files, error) { return p.End, nil },
			})
		}
	}
}
