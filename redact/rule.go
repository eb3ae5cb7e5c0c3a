package redact

import (
	"cmp"
	"iter"
	"slices"
	"strings"
)

// A rule turns one spelling of a private value into the same spelling of its
// stand-in.
type rule struct {
	kind     Kind
	old, new string
}

// spares reports whether the rule only shields its text from other rules.
func (r rule) spares() bool { return r.old == r.new }

type rules []rule

// An edit replaces the bytes from start to end.
type edit struct {
	start, end int
	text       string
	kind       Kind // empty on the later parts of a value that was cut up
}

func (rs rules) has(old string) bool {
	return slices.ContainsFunc(rs, func(r rule) bool { return r.old == old })
}

// add appends a rule for each spelling of old.
func (rs rules) add(kind Kind, old, replacement string) rules {
	if old == "" || old == replacement {
		return rs
	}
	spelled := func(old, replacement string) {
		if !rs.has(old) {
			rs = append(rs, rule{kind, old, replacement})
		}
	}
	for _, spell := range spellings {
		spelled(spell(old), spell(replacement))
	}
	for _, page := range codePages {
		spelled(misread(old, page), misread(replacement, page))
	}
	return rs
}

// sparingResults shields each stand-in that holds a private value ("home" in
// "/home/user"), so that respelling twice is respelling once.
func (rs rules) sparingResults() rules {
	for _, r := range rs {
		if !rs.has(r.new) && len(rs.in(r.new)) > 0 {
			rs = append(rs, rule{r.kind, r.new, r.new})
		}
	}
	return rs
}

func (rs rules) where(keep func(rule) bool) rules {
	var kept rules
	for _, r := range rs {
		if keep(r) {
			kept = append(kept, r)
		}
	}
	return kept
}

func (rs rules) withoutHost() rules {
	return rs.where(func(r rule) bool { return r.kind != KindHost })
}

// commonHosts are names that countless computers have, and that files hold for other reasons.
var commonHosts = strings.Fields("ubuntu debian fedora arch archlinux kali mint linux raspberrypi desktop laptop server workstation computer home")

// telling returns the rules whose text would give something away. A host called
// "pc" or "ubuntu" is respelled where it can be, but is no reason to stop.
func (rs rules) telling() rules {
	const shortestHost = 4
	return rs.where(func(r rule) bool {
		return r.kind != KindHost || len(r.old) >= shortestHost && !slices.Contains(commonHosts, strings.ToLower(r.old))
	})
}

// in returns the rules whose text occurs in s at all.
func (rs rules) in(s string) rules {
	return rs.where(func(r rule) bool { return strings.Contains(s, r.old) })
}

// find returns the edits that respell s, in order. Where two rules overlap,
// the earlier match wins, and then the longer.
func (rs rules) find(s string) []edit {
	var found []edit
	for _, r := range rs {
		for start := range occurrences(s, r.old) {
			if end := start + len(r.old); r.standsAlone(s[:start], s[end:]) {
				found = append(found, edit{start, end, r.new, r.kind})
			}
		}
	}
	slices.SortStableFunc(found, func(a, b edit) int { return cmp.Or(a.start-b.start, b.end-a.end) })
	kept, done := found[:0], 0
	for _, e := range found {
		if e.start < done {
			continue
		}
		done = e.end
		if e.text != s[e.start:e.end] {
			kept = append(kept, e)
		}
	}
	return kept
}

// occurrences yields each index at which part starts in s.
func occurrences(s, part string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for from := 0; from < len(s); from++ {
			i := strings.Index(s[from:], part)
			if from += i; i < 0 || !yield(from) {
				return
			}
		}
	}
}

// apply makes edits, which are in order and do not overlap.
func apply(s string, edits []edit) string {
	if len(edits) == 0 {
		return s
	}
	var out strings.Builder
	out.Grow(len(s))
	done := 0
	for _, e := range edits {
		out.WriteString(s[done:e.start])
		out.WriteString(e.text)
		done = e.end
	}
	out.WriteString(s[done:])
	return out.String()
}
