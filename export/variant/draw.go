package variant

import (
	"fmt"
	"iter"
	"math/rand/v2"
	"slices"
	"strings"
	"time"
)

// A drawing is one attempt at new values for all of a task's parameters.
type drawing struct {
	*rand.Rand
	prompt string
	// spread starts at 1, and grows as the values near the old ones are used up.
	spread int
	// All dates move by days, and all times by minutes, so that a start stays before its end.
	days, minutes time.Duration
	// names holds the words of the people's names so far.
	names []pair
}

func (d *drawing) pick(list []string) string { return list[d.IntN(len(list))] }

// scramble draws every digit of a text anew.
func (d *drawing) scramble(text string) string {
	return strings.Map(func(r rune) rune {
		if r >= '0' && r <= '9' {
			return '0' + rune(d.IntN(10))
		}
		return r
	}, text)
}

// Draw gives new values, the same for the same seed, until there are no more. Each set differs from the others,
// and from the parent's, and has no value that the seed's files hold. Values that are given stay as they are.
func (t *Template) Draw(seed uint64, given Values) iter.Seq[Values] {
	const triesPerSpread, widest = 200, 12
	return func(yield func(Values) bool) {
		d := &drawing{Rand: rand.New(rand.NewPCG(seed, 0)), prompt: t.Parent.Prompt, spread: 1}
		seen := map[string]bool{}
		for misses := 0; d.spread <= widest; {
			values := t.drawOnce(d, given, seen)
			if values != nil && !yield(values) {
				return
			}
			if misses++; values != nil {
				misses = 0
			} else if misses == triesPerSpread {
				misses, d.spread = 0, d.spread+1
			}
		}
	}
}

func (t *Template) drawOnce(d *drawing, given Values, seen map[string]bool) Values {
	step := []int{15, 5, 5, 1}[min(d.spread, 4)-1]
	d.minutes = time.Duration((d.IntN(2*720/step)-720/step)*step) * time.Minute
	d.days = time.Duration(d.IntN(90*d.spread)-30*d.spread) * 24 * time.Hour
	d.names = nil
	values := Values{}
	// An address may hold a name, so it is drawn after the names.
	for _, emails := range []bool{false, true} {
		for _, p := range t.Parameters {
			if (p.kind == email) != emails {
				continue
			}
			value, isGiven := given[p.Name]
			if !isGiven {
				value = p.kind.draw(d, p.Value)
			}
			if values[p.Name] = value; p.part(value) == "" {
				return nil
			}
			if p.kind == firstName || p.kind == lastName || p.kind == fullName {
				for i, name := range strings.Fields(value)[:min(len(strings.Fields(value)), len(strings.Fields(p.Value)))] {
					d.names = append(d.names, pair{strings.Fields(p.Value)[i], name})
				}
			}
		}
	}
	key := values.Key()
	if seen[key] {
		return nil
	}
	seen[key] = true
	if _, err := t.pairs(values); err != nil || t.collides(values, given) {
		return nil
	}
	return values
}

// collides reports whether a drawn value could be taken for something else: in the seed, in the prompt, or among the others.
func (t *Template) collides(values, given Values) bool {
	var taken []string
	for _, p := range t.Parameters {
		value := values[p.Name]
		if _, isGiven := given[p.Name]; isGiven {
			continue
		}
		inPrompt := holds(strings.ToLower(t.Parent.Prompt), strings.ToLower(value))
		if inPrompt || slices.Contains(taken, value) || slices.ContainsFunc(p.spellings(value), t.seed.holds) {
			return true
		}
		taken = append(taken, value)
	}
	return false
}

// Key is the same for two sets of values just if they are equal.
func (v Values) Key() string { return fmt.Sprintf("%q", map[string]string(v)) }
