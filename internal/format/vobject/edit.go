package vobject

import (
	"regexp"
	"slices"
	"strings"

	"rea/internal/content"
	"rea/internal/format/reading"
	"rea/internal/parse/textfile"
)

var (
	// vobjectHead is a line's name and parameters, with the colon before its value.
	vobjectHead  = regexp.MustCompile(`^[^;:]+(?:;(?:"[^"]*"|[^":])*)?:`)
	vobjectFolds = regexp.MustCompile(`\r?\n[ \t]`)
	escaper      = strings.NewReplacer(`\`, `\\`, "\n", `\n`)
)

// A vobject is a calendar or a card file, as unfolded lines.
type vobject struct {
	lines []string
	// spans holds the first and the last line of each node.
	spans map[*content.Node][2]int
}

// locate goes through the lines as content does, and so meets its nodes in their order.
func locate(text []byte, root *content.Node) vobject {
	v := vobject{textfile.Lines(vobjectFolds.ReplaceAll(text, nil)), map[*content.Node][2]int{}}
	var nodes, open []*content.Node
	root.Walk(func(node *content.Node) bool {
		if node != root && !node.Is(content.Attribute) {
			nodes = append(nodes, node)
		}
		return true
	})
	for i, line := range v.lines {
		head := strings.ToLower(vobjectHead.FindString(line))
		switch {
		case head == "end:" && len(open) > 0:
			record := open[len(open)-1]
			v.spans[record], open = [2]int{v.spans[record][0], i}, open[:len(open)-1]
		case head != "end:" && len(nodes) > 0 && strings.TrimSpace(line) != "" && len(line) > len(head):
			if head == "begin:" {
				open = append(open, nodes[0])
			}
			v.spans[nodes[0]], nodes = [2]int{i, i}, nodes[1:]
		}
	}
	return v
}

func (v vobject) linesOf(node *content.Node) []string {
	return slices.Clone(v.lines[v.spans[node][0] : v.spans[node][1]+1])
}

func applyVObject(text []byte, ops []content.Op) (string, error) {
	v := locate(text, ops[0].At[0])
	edited := reading.NewList(v.lines)[1:]
	replace := func(node *content.Node, lines []string) {
		span := v.spans[node]
		clear(edited[span[0] : span[1]+1])
		edited[span[0]] = lines
	}
	for _, op := range ops {
		node := op.At.Last()
		_, known := v.spans[node]
		switch {
		case op.Verb == content.Restore && !op.Other.Last().Is(content.Attribute):
			old, _, _ := textfile.Decode(op.From.Data)
			// It goes before its parent's END, or after everything.
			at := len(edited) - 1
			if known {
				at = max(0, v.spans[node][1]-1)
			}
			edited[at] = append(edited[at], locate(old, op.Other[0]).linesOf(op.Other.Last())...)
		case !known:
			return "", content.ErrUnsupported
		case op.Verb == content.Set:
			replace(node, []string{vobjectHead.FindString(v.linesOf(node)[0]) + escaper.Replace(op.Text)})
		case op.Verb == content.Remove:
			replace(node, nil)
		case op.Verb == content.Duplicate:
			replace(node, append(v.linesOf(node), withFreshUID(v.linesOf(node))...))
		case op.Verb == content.Swap:
			replace(node, v.linesOf(op.Other.Last()))
			replace(op.Other.Last(), v.linesOf(node))
		default:
			return "", content.ErrUnsupported
		}
	}
	return reading.JoinLines(slices.Concat(edited...), text), nil
}

func withFreshUID(lines []string) []string {
	for i, line := range lines {
		if id, ok := strings.CutPrefix(line, "UID:"); ok {
			lines[i] = "UID:" + content.FreshID(id)
		}
	}
	return lines
}
