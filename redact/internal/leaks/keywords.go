package leaks

import "strings"

// keywords finds many ASCII words in one pass, in either case. It is an
// Aho-Corasick automaton with every transition filled in.
type keywords struct {
	next   [][128]uint16
	owners [][]int // for each state, the lists that have a word ending there
}

func newKeywords(lists [][]string) *keywords {
	k := &keywords{next: make([][128]uint16, 1), owners: make([][]int, 1)}
	for owner, words := range lists {
		for _, word := range words {
			k.insert(strings.ToLower(word), owner)
		}
	}
	k.link()
	for state := range k.next {
		copy(k.next[state]['A':'Z'+1], k.next[state]['a':])
	}
	return k
}

func (k *keywords) insert(word string, owner int) {
	state := 0
	for _, c := range []byte(word) {
		if k.next[state][c&0x7f] == 0 {
			k.next[state][c&0x7f] = uint16(len(k.next))
			k.next, k.owners = append(k.next, [128]uint16{}), append(k.owners, nil)
		}
		state = int(k.next[state][c&0x7f])
	}
	k.owners[state] = append(k.owners[state], owner)
}

// link sends each missing transition where the longest suffix of the text so
// far would go.
func (k *keywords) link() {
	suffix := make([]uint16, len(k.next))
	for queue := []uint16{0}; len(queue) > 0; queue = queue[1:] {
		state := queue[0]
		for c, child := range k.next[state] {
			var fallback uint16
			if state != 0 {
				fallback = k.next[suffix[state]][c]
			}
			if child == 0 {
				k.next[state][c] = fallback
				continue
			}
			suffix[child] = fallback
			k.owners[child] = append(k.owners[child], k.owners[fallback]...)
			queue = append(queue, child)
		}
	}
}

// each calls found with the owner and the end of every word in text.
func (k *keywords) each(text string, found func(owner, end int)) {
	var state uint16
	for i := range len(text) {
		state = k.next[state][min(text[i], 0x7f)]
		for _, owner := range k.owners[state] {
			found(owner, i+1)
		}
	}
}
