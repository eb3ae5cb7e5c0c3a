package draft

import (
	"slices"

	"rea/export/check"
	"rea/export/internal/change"
	"rea/internal/content"
)

// A scope is a thing's namesakes within the record that holds it: those of the seed, and those of the end.
type scope struct {
	sides [2][]*content.Node
	// byText indexes each side by field and text, so that a thousand edits do not each read every row.
	byText [2]map[string]map[string][]*content.Node
	finder content.Finder
}

type scopeKey struct {
	outer change.Pair
	path  string
}

func (w *writer) scope(trail change.Trail) *scope {
	outer := w.census.Record(trail[:max(1, len(trail)-1)])
	key := scopeKey{outer.Last(), trail.Below(outer)}
	if w.scopes[key] == nil {
		s := &scope{byText: [2]map[string]map[string][]*content.Node{{}, {}}}
		for i, from := range []*content.Node{key.outer.Old, key.outer.New} {
			if from != nil {
				s.sides[i] = s.finder.At(from, key.path)
			}
		}
		if w.scopes == nil {
			w.scopes = map[scopeKey]*scope{}
		}
		w.scopes[key] = s
	}
	return w.scopes[key]
}

func (s *scope) alone() bool { return len(s.sides[0]) == 1 && len(s.sides[1]) == 1 }

func (s *scope) count(side int, where map[string]check.Text) int { return len(s.matching(side, where)) }

// matching returns the things of a side that have all of some fields, in order.
func (s *scope) matching(side int, where map[string]check.Text) []*content.Node {
	found := s.sides[side]
	for field, wanted := range where {
		if holders := s.index(side, field)[wanted.Value]; wanted.AnyOf == nil && wanted.Matches == "" && len(holders) < len(found) {
			found = holders
		}
	}
	for field, wanted := range where {
		found = slices.DeleteFunc(slices.Clone(found), func(node *content.Node) bool {
			return !slices.ContainsFunc(s.finder.Texts(node, field), wanted.Accepts)
		})
	}
	return found
}

func (s *scope) index(side int, field string) map[string][]*content.Node {
	if s.byText[side][field] == nil {
		index := map[string][]*content.Node{}
		for _, node := range s.sides[side] {
			for _, text := range s.finder.Texts(node, field) {
				if holders := index[text]; len(holders) == 0 || holders[len(holders)-1] != node {
					index[text] = append(holders, node)
				}
			}
		}
		s.byText[side][field] = index
	}
	return s.byText[side][field]
}
