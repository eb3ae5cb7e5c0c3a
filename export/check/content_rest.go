package check

import "rea/internal/content"

type cuts = map[*content.Node]content.Cut

// rest returns what an unchanged check compares of a file: all but what it
// excepts or ignores, and all but what the task's goals name.
func (g *grading) rest(c Check, pair keptFile, root *content.Node) *content.Node {
	s := &search{root: root}
	pruning := content.Pruning{Cuts: cuts{}, KeepFormatting: c.Formatting, AnyOrder: c.AnyOrder}
	for _, glob := range c.Ignore {
		pruning.Ignore = append(pruning.Ignore, content.ParseGlob(glob))
	}
	for _, exception := range c.Except {
		for _, node := range s.find(exception) {
			if s.cutFields(pruning.Cuts, node, exception.Fields); exception.Fields == nil {
				pruning.Cuts[node] |= content.CutWhole
			}
		}
	}
	for _, goal := range g.contentGoals() {
		if goal.File == pair.file {
			s.cutNamed(pruning.Cuts, goal)
		}
	}
	if c.At != "" {
		root = &content.Node{Children: s.at(root, c.At)}
	}
	return pruning.Prune(root)
}

type goalsKey struct{}

// contentGoals lists the checks on content that fail on the seed. What a check
// that passes there names is no part of the task, and so stays guarded.
func (g *grading) contentGoals() []Check {
	return once(g.seed, goalsKey{}, func() []Check {
		onSeed := *g
		onSeed.state = g.seed
		var goals []Check
		for _, c := range g.task.Checks {
			if c.At != "" && c.Kind != "unchanged" && !kinds[c.Kind].evaluate(&onSeed, c).passed {
				goals = append(goals, c)
			}
		}
		return goals
	})
}

// cutNamed marks what a goal decides, so that a guard does not decide it too.
func (s *search) cutNamed(marks cuts, goal Check) {
	nodes := s.find(goal.Place())
	if goal.Kind == "passage_equals" {
		nodes, _ = s.passage(goal)
	}
	_, wantsText := goal.Wanted()
	for _, node := range nodes {
		if goal.Kind != "content_equals" || wantsText && len(goal.Fields) == 0 && len(goal.Where) == 0 {
			marks[node] |= content.CutWhole
		}
		if goal.Position > 0 {
			marks[node] |= content.CutPosition
		}
		s.cutFields(marks, node, sortedKeys(goal.wantedFields()))
	}
}

func (s *search) cutFields(marks cuts, node *content.Node, fields []string) {
	for _, name := range fields {
		if name == "." {
			marks[node] |= content.CutText
			continue
		}
		for _, field := range s.at(node, name) {
			marks[field] |= content.CutWhole
		}
	}
}
