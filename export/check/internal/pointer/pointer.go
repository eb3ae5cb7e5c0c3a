// Package pointer follows a check's pointer through a file's typed view.
//
// A pointer is a JSON Pointer in which a segment on an array may also be a
// selector, such as [name=p][@xid=6]. Its twin is check_pointer.py.
package pointer

import (
	"strconv"
	"strings"
)

// Status says how the walk along a pointer ended.
type Status int

const (
	// Found means that the pointer names one value.
	Found Status = iota
	// None means that the place is clear, and nothing is there.
	None
	// NoMatch means that a selector before the last segment matched nothing.
	NoMatch
	// Ambiguous means that a selector matched several members.
	Ambiguous
	// Malformed means that a segment on an array starts with [ and is no selector.
	Malformed
	// Unreadable means that the pointer enters the view of a zip entry that has an error.
	Unreadable
)

// A Result is where the walk along a pointer ended.
type Result struct {
	Status Status
	// Place is the value found or, for any other status, the last one reached.
	Place Place
	// Walked is the pointer up to and including the segment at which the walk ended.
	Walked string
	// Matches counts the members that an Ambiguous selector matched.
	Matches int
	// Searched reports that a selector was tried on a part of a truncated view.
	Searched bool
}

var unescape = strings.NewReplacer("~1", "/", "~0", "~")

// Resolve follows a pointer, which is empty or starts with /, from the root of a view.
func Resolve(root Place, pointer string) Result {
	r := Result{Place: root}
	segments := strings.Split(pointer, "/")[1:]
	for i, segment := range segments {
		r.Walked = pointer[:len(r.Walked)+1+len(segment)]
		if r.Status = r.step(unescape.Replace(segment)); r.Status != Found {
			if r.Status == NoMatch && i == len(segments)-1 {
				r.Status = None
			}
			break
		}
	}
	return r
}

func (r *Result) step(segment string) Status {
	switch value := r.Place.Value.(type) {
	case map[string]any:
		if segment == "view" && r.Place.EntryError() != "" {
			return Unreadable
		}
		if _, ok := value[segment]; ok {
			r.Place = r.Place.field(value, segment)
			return Found
		}
	case []any:
		if strings.HasPrefix(segment, "[") {
			return r.search(value, segment)
		}
		if i, err := strconv.Atoi(segment); err == nil && strconv.Itoa(i) == segment && i >= 0 && i < len(value) {
			r.Place = r.Place.member(value[i])
			return Found
		}
	}
	return None
}

func (r *Result) search(members []any, segment string) Status {
	selector, ok := ParseSelector(segment)
	if !ok {
		return Malformed
	}
	matched := selector.Filter(members, r.Place.InXML())
	// A zip's listing has no bearing on an entry that is in it.
	r.Searched = r.Searched || r.Place.Truncated && r.Place.role != zipEntries
	switch r.Matches = len(matched); r.Matches {
	case 0:
		return NoMatch
	case 1:
		r.Place = r.Place.member(matched[0])
		return Found
	}
	return Ambiguous
}
