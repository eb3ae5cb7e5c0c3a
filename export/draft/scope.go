package draft

import (
	"rea/export/check"
	"rea/export/internal/change"
	"rea/internal/content"
)

// A scope is a thing's namesakes within the record that holds it: those of the seed, and those of the end.
type scope [2]*content.Listing

type scopeKey struct {
	outer change.Pair
	path  string
}

func (w *writer) scope(trail change.Trail) *scope {
	outer := w.census.Record(trail[:max(1, len(trail)-1)])
	key := scopeKey{outer.Last(), trail.Below(outer)}
	if w.scopes[key] == nil {
		finder := new(content.Finder)
		if w.scopes == nil {
			w.scopes = map[scopeKey]*scope{}
		}
		w.scopes[key] = &scope{finder.List(key.path, key.outer.Old), finder.List(key.path, key.outer.New)}
	}
	return w.scopes[key]
}

func (s *scope) alone() bool { return len(s[0].Nodes) == 1 && len(s[1].Nodes) == 1 }

func (s *scope) count(side int, where map[string]check.Text) int { return len(s.matching(side, where)) }

// matching returns the things of a side that have all of some fields, in order.
func (s *scope) matching(side int, where map[string]check.Text) []*content.Node {
	return content.Having(s[side], where)
}
