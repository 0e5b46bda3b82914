package search

import (
	"iter"
	"strings"
	"unicode/utf8"

	"ladder/backend"
	"ladder/backend/lib/packed"
	"ladder/backend/ranking"
)

// names has the ranking.SearchKey of each record in a stretch of a log. It costs four bytes a record, and 24
// more than its text for each different key. A copy of it can be searched while the original grows.
type names struct {
	after      int64    // the position before the stretch
	keyOf      []uint32 // for each record, the number of its key
	keys       packed.List
	signatures []signature  // of each key
	byKey      packed.Index // only for add, since a copy shares it
}

func (n *names) upTo() int64 { return n.after + int64(len(n.keyOf)) }

// add takes in the next record.
func (n *names) add(record *backend.Record) {
	n.keyOf = append(n.keyOf, uint32(n.numberOf(ranking.SearchKey(record))))
}

func (n *names) numberOf(key string) int {
	for number := range n.byKey.Candidates(key) {
		if n.keys.At(number) == key {
			return number
		}
	}
	n.keys.Add([]byte(key))
	n.byKey.Add(key)
	n.signatures = append(n.signatures, signatureOf(key))
	return n.keys.Len() - 1
}

// signature has bits set for the characters of a text, and for its pairs of neighbouring bytes. A key can contain a
// text only if it has all of the text's bits, which is much quicker to test.
type signature struct{ characters, pairs uint64 }

const (
	// asciiBits gives each digit and small letter a bit of its own. Any other character sets two of the rest.
	asciiBits = 38
	otherBits = 64 - asciiBits
	scatter   = 0x9E3779B1 // 2^32 over the golden ratio
)

func signatureOf(text string) (s signature) {
	for _, character := range text {
		if character < utf8.RuneSelf {
			s.characters |= 1 << (character % asciiBits)
			continue
		}
		hash := uint32(character) * scatter >> 16
		s.characters |= 1 << (asciiBits + hash%otherBits)
		s.characters |= 1 << (asciiBits + hash/otherBits%otherBits)
	}
	for i := 1; i < len(text); i++ {
		pair := uint32(text[i-1])<<8 | uint32(text[i])
		s.pairs |= 1 << (pair * scatter >> 26)
	}
	return s
}

// covers has a single branch, which is nearly always taken the same way.
func (s signature) covers(other signature) bool {
	return other.characters&^s.characters|other.pairs&^s.pairs == 0
}

// find yields the positions of the records whose keys contain a selection's text, in its range and its order.
// The range must be within the stretch.
func (n *names) find(selection backend.Selection) iter.Seq[int64] {
	return func(yield func(int64) bool) {
		text := selection.NameContains
		wanted := signatureOf(text)
		keyOf := n.keyOf[selection.After-n.after : selection.UpTo-n.after]
		for i := range keyOf {
			if selection.NewestFirst {
				i = len(keyOf) - 1 - i
			}
			key := int(keyOf[i])
			isFound := n.signatures[key].covers(wanted) && strings.Contains(n.keys.At(key), text)
			if isFound && !yield(selection.After+int64(i)+1) {
				return
			}
		}
	}
}
