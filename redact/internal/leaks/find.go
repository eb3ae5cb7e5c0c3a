package leaks

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
)

// How far a rule looks around its keyword.
const (
	reachBack    = 160
	reachForward = 160
	longestName  = 48
	longestToken = 4 << 10
	longestBlock = 16 << 10

	// shortestToken is the least that a secret of one line runs without a space.
	shortestToken = 12
)

// A Match is a secret in a text.
type Match struct {
	Rule    string
	Generic bool
	Secret  string
	// Start is where the secret is in the text.
	Start int
}

// HasKeyword reports whether some rule looks for a word in name.
func HasKeyword(name string) (has bool) {
	rules().keywords.each(name, func(int, int) { has = true })
	return has
}

// FileRule returns the rule, if any, for which a file's name is enough.
func FileRule(name string) (id string, found bool) {
	for _, r := range rules().Rules {
		if r.Regex.source == "" && r.Path.source != "" && r.Path.compiled().MatchString(name) {
			return r.ID, true
		}
	}
	return "", false
}

// HasFileRules reports whether some rule is meant for files of this name alone.
func HasFileRules(name string) bool {
	return slices.ContainsFunc(rules().Rules, func(r *rule) bool {
		return r.Path.source != "" && r.Path.compiled().MatchString(name)
	})
}

type window struct{ start, end int }

// Find returns the secrets in text, which is from a file called name. Those of
// specific rules come first.
func Find(name, text string) []Match { return find(name, text, true) }

// FindSpecific is Find without the generic rules, which take most of its time.
func FindSpecific(name, text string) []Match { return find(name, text, false) }

func find(name, text string, withGeneric bool) []Match {
	set := rules()
	var windows map[int][]window
	set.keywords.each(text, func(index, at int) {
		seen := windows[index]
		if n := len(seen); n > 0 && seen[n-1].end >= at+longestToken || !withGeneric && set.Rules[index].generic() {
			return
		}
		if w, ok := set.Rules[index].window(text, at); ok {
			if windows == nil {
				windows = map[int][]window{}
			}
			windows[index] = merge(seen, w)
		}
	})
	if windows == nil {
		return nil
	}
	var specific, generic []Match
	for _, index := range slices.Sorted(maps.Keys(windows)) {
		r := set.Rules[index]
		if r.Regex.source == "" || r.Path.source != "" && !r.Path.compiled().MatchString(name) {
			continue
		}
		for _, w := range windows[index] {
			if r.generic() {
				generic = append(generic, r.find(text, w)...)
			} else {
				specific = append(specific, r.find(text, w)...)
			}
		}
	}
	return append(specific, generic...)
}

func merge(windows []window, next window) []window {
	if n := len(windows); n > 0 && windows[n-1].end >= next.start {
		windows[n-1].end = max(windows[n-1].end, next.end)
		return windows
	}
	return append(windows, next)
}

// window returns the text around a keyword that ends at at, unless it is plain
// that no secret is there.
func (r *rule) window(text string, at int) (window, bool) {
	w := window{max(at-reachBack, 0), min(at+reachForward, len(text))}
	if r.SpansLines {
		w.end = min(at+longestBlock, len(text))
		return w, true
	}
	w.start += strings.LastIndexByte(text[w.start:at], '\n') + 1
	if i := strings.IndexByte(text[at:w.end], '\n'); i >= 0 {
		w.end = at + i
	}
	if r.Needs != "" && !strings.Contains(text[w.start:w.end], r.Needs) {
		return w, false
	}
	if r.assignment && !strings.ContainsAny(text[at:min(at+longestName, w.end)], "=>:|,") {
		return w, false
	}
	for limit := min(at+longestToken, len(text)); w.end < limit && text[w.end] > ' '; {
		w.end++
	}
	return w, mayHoldSecret(text[w.start:w.end], at-w.start)
}

// mayHoldSecret looks for a long word, or a value assigned soon after the keyword.
func mayHoldSecret(line string, keywordEnd int) bool {
	const operatorReach = 4
	if strings.ContainsAny(line[keywordEnd:min(keywordEnd+operatorReach, len(line))], "=:") {
		return true
	}
	run := 0
	for i := range len(line) {
		if run++; line[i] <= ' ' {
			run = 0
		} else if run >= shortestToken {
			return true
		}
	}
	return false
}

func (r *rule) find(text string, w window) []Match {
	var found []Match
	part := text[w.start:w.end]
	for _, groups := range r.Regex.compiled().FindAllStringSubmatchIndex(part, -1) {
		match := part[groups[0]:groups[1]]
		secret := cmp.Or(r.group(part, groups), match)
		// The name before the keyword is what some allowlists go by: "public_key".
		match = part[len(strings.TrimRightFunc(part[:groups[0]], isNamePart)):groups[1]]
		if r.Entropy > 0 && entropy(secret) <= r.Entropy || r.isLookalike(secret) ||
			slices.ContainsFunc(r.Allowlists, func(a allowlist) bool { return a.allows(secret, match, part) }) {
			continue
		}
		found = append(found, Match{r.ID, r.guesses(match, secret), secret, w.start + groups[0] + strings.Index(part[groups[0]:], secret)})
	}
	return found
}

func isNamePart(c rune) bool {
	return c == '_' || c == '.' || c == '-' || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

// group returns the rule's secret group, or else its first that is not empty.
func (r *rule) group(part string, groups []int) string {
	for i := 2 * max(r.SecretGroup, 1); i < len(groups); i += 2 {
		if groups[i] < groups[i+1] {
			return part[groups[i]:groups[i+1]]
		}
	}
	return ""
}

// entropy is Shannon's, in bits a byte.
func entropy(s string) (bits float64) {
	var counts [256]int
	for i := range len(s) {
		counts[s[i]]++
	}
	for _, n := range counts {
		if n > 0 {
			share := float64(n) / float64(len(s))
			bits -= share * math.Log2(share)
		}
	}
	return bits
}
