package view

import (
	"hash/maphash"
	"slices"

	"github.com/aymanbagabas/go-udiff/lcs"

	"rea/internal/rising"
)

// align compares members whose order matters. It pairs those that have the
// same first likeness, and tries the next, looser one on the stretches between.
func (c *Change) align(before, after []side, likenesses ...func(any) uint64) {
	if len(likenesses) == 0 || len(before) == 0 || len(after) == 0 {
		for _, member := range before {
			c.remove(member)
		}
		for _, member := range after {
			c.add(member)
		}
		return
	}
	letters := map[uint64]rune{}
	spell := func(members []side) []rune {
		word := make([]rune, len(members))
		for i, member := range members {
			like := likenesses[0](member.value)
			if _, known := letters[like]; !known {
				letters[like] = rune(len(letters))
			}
			word[i] = letters[like]
		}
		return word
	}
	i, j := 0, 0
	end := lcs.Diff{Start: len(before), End: len(before), ReplStart: len(after), ReplEnd: len(after)}
	for _, gap := range append(gaps(spell(before), spell(after)), end) {
		for ; i < gap.Start; i, j = i+1, j+1 {
			if digest(before[i].value) != digest(after[j].value) {
				c.values(before[i], after[j])
			}
		}
		i, j = gap.End, gap.ReplEnd
		c.align(before[gap.Start:i], after[gap.ReplStart:j], likenesses[1:]...)
	}
}

// gaps returns the stretches where a and b differ. The lcs package gives up
// after some dozens of edits, so it only gets what lies between anchors.
func gaps(a, b []rune) []lcs.Diff {
	var all []lcs.Diff
	i, j := 0, 0
	for _, anchor := range append(anchors(a, b), pair{len(a), len(b)}) {
		if !slices.Equal(a[i:anchor.a], b[j:anchor.b]) {
			for _, d := range lcs.DiffRunes(a[i:anchor.a], b[j:anchor.b]) {
				all = append(all, lcs.Diff{Start: i + d.Start, End: i + d.End, ReplStart: j + d.ReplStart, ReplEnd: j + d.ReplEnd})
			}
		}
		i, j = anchor.a+1, anchor.b+1
	}
	return all
}

type pair struct{ a, b int }

// anchors returns the longest series of letters that occur once in each word,
// and in the same order in both.
func anchors(a, b []rune) []pair {
	inA, inB := places(a), places(b)
	var shared []int // as places in b, in the order of a
	for _, letter := range a {
		if j, ok := inB[letter]; ok && j >= 0 && inA[letter] >= 0 {
			shared = append(shared, j)
		}
	}
	var series []pair
	for _, at := range rising.Longest(shared) {
		series = append(series, pair{inA[b[shared[at]]], shared[at]})
	}
	return series
}

// places returns where each letter is, or -1 if it is there more than once.
func places(word []rune) map[rune]int {
	at := make(map[rune]int, len(word))
	for i, letter := range word {
		if _, again := at[letter]; again {
			i = -1
		}
		at[letter] = i
	}
	return at
}

var seed = maphash.MakeSeed()

func mix(a, b uint64) uint64 { return maphash.Comparable(seed, [2]uint64{a, b}) }

// digest is the same for equal JSON values, and for no others but by a chance of 2^-64.
func digest(value any) (sum uint64) {
	switch value := value.(type) {
	case string:
		return maphash.String(seed, value)
	case float64:
		return mix(1, maphash.Comparable(seed, value))
	case bool:
		return maphash.Comparable(seed, value)
	case []any:
		for _, member := range value {
			sum = mix(sum, digest(member))
		}
		return mix(2, sum)
	case object:
		for key, member := range value {
			sum += mix(maphash.String(seed, key), digest(member))
		}
		return mix(3, sum)
	}
	return 0
}

// digestShallow is the same for elements that differ only in their children.
func digestShallow(value any) uint64 {
	fields, _ := value.(object)
	return mix(digestName(value), digest(fields["attributes"]))
}

// digestName is the same for objects of one name, and for all that is no object.
func digestName(value any) uint64 {
	if _, isObject := value.(object); !isObject {
		return 0
	}
	return digest(nameOf(value))
}
