package check

import (
	"maps"
	"slices"

	"rea/internal/content"
)

// cuts are what a guard leaves out of one tree. They follow from places, which may hold
// a task's answer, so verify.py finds them too, and tells the computer only the nodes.
type cuts = map[*content.Node]content.Cut

// cutsIn marks what an unchanged check excepts, and what the goals on its file name.
func (g *grading) cutsIn(root *content.Node, c Check, kept keptFile) cuts {
	s, marks := g.search(root), cuts{}
	for _, exception := range c.Except {
		for _, node := range s.find(exception) {
			if s.cutFields(marks, node, exception.Fields); len(exception.Fields) == 0 {
				marks[node] |= content.CutWhole
			}
		}
	}
	for _, goal := range g.goalsOn(c, kept) {
		s.cutNamed(marks, goal)
	}
	return marks
}

// goalsOn lists the checks on a guarded file's content that fail on the seed, or are about a file
// that the task makes. What any other check names is no part of the task, and so stays guarded.
func (g *grading) goalsOn(guard Check, kept keptFile) []Check {
	var goals []Check
	for _, c := range g.task.Checks {
		sameTree := c.At != "" && c.Kind != "unchanged" && c.Rows == guard.Rows && slices.Contains(kept.names, c.File)
		if sameTree && (g.seed.lacks(c.File) || !g.onSeed(c).passed) {
			goals = append(goals, c)
		}
	}
	return goals
}

// cutNamed marks what a goal decides, so that a guard does not decide it too.
func (s *search) cutNamed(marks cuts, goal Check) {
	nodes := s.find(goal.Place())
	if goal.Kind == "passage_equals" {
		nodes, _ = s.passage(goal)
	}
	_, wantsText := goal.Wanted()
	fields := slices.Collect(maps.Keys(goal.wantedFields()))
	for _, node := range nodes {
		if goal.Kind != "content_equals" || wantsText && len(goal.Fields) == 0 && len(goal.Where) == 0 {
			marks[node] |= content.CutWhole
		}
		if goal.Position > 0 {
			marks[node] |= content.CutPosition
		}
		s.cutFields(marks, node, fields)
	}
}

func (s *search) cutFields(marks cuts, node *content.Node, fields []string) {
	for _, name := range fields {
		if name == "." {
			marks[node] |= content.CutText
			continue
		}
		for _, field := range s.At(node, name) {
			marks[field] |= content.CutWhole
		}
	}
}
