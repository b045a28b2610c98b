package usertext

import (
	"slices"
	"strings"
)

// ContainsAny reports whether any of the words is in the text.
func ContainsAny(text string, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) })
}

// WordSet searches a text for many words in one pass. It is for long lists that are tried on every line of a log.
type WordSet struct {
	words    []string
	starting [1 << 12]uint16 // maps the hash of a word's first four bytes to an index of lists
	lists    [][]int         // each holds the indexes of the words with one hash; lists[0] is empty
}

// NewWordSet takes words of four bytes or more.
func NewWordSet(words ...string) *WordSet {
	s := &WordSet{words: words, lists: make([][]int, 1)}
	for index, word := range words {
		list := &s.starting[hashOf(uint32(word[0])<<24|uint32(word[1])<<16|uint32(word[2])<<8|uint32(word[3]))]
		if *list == 0 {
			*list = uint16(len(s.lists))
			s.lists = append(s.lists, nil)
		}
		s.lists[*list] = append(s.lists[*list], index)
	}
	return s
}

// hashOf is a multiplicative hash of 12 bits.
func hashOf(four uint32) uint32 { return four * 0x9E3779B1 >> 20 }

// Find picks, of the words in the text, the one that was listed first. It gives
// its place in the list and where it starts in the text, or -1 for both.
func (s *WordSet) Find(text string) (index, start int) {
	index, start = -1, -1
	var four uint32
	for at := range len(text) {
		four = four<<8 | uint32(text[at])
		list := s.starting[hashOf(four)]
		if list == 0 || at < 3 {
			continue
		}
		for _, candidate := range s.lists[list] {
			if (index < 0 || candidate < index) && strings.HasPrefix(text[at-3:], s.words[candidate]) {
				index, start = candidate, at-3
			}
		}
	}
	return index, start
}

// AnyIn reports whether any of the words is in the text.
func (s *WordSet) AnyIn(text string) bool {
	index, _ := s.Find(text)
	return index >= 0
}
