package search

import (
	"iter"
	"strings"

	"ladder/backend"
	"ladder/backend/lib/packed"
	"ladder/backend/ranking"
)

// names has the ranking.SearchKey of each record in a stretch of a log. It costs four bytes a record, and twenty
// more than its text for each different key. A copy of it can be searched while the original grows.
type names struct {
	after      int64    // the position before the stretch
	keyOf      []uint32 // for each record, the number of its key
	keys       packed.List
	signatures []uint64     // of each key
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

// signatureOf has a bit set for each pair of neighbouring bytes. A key can contain a text only if it has all of the
// text's bits, which is much quicker to test.
func signatureOf(text string) (signature uint64) {
	const scatter = 0x9E3779B1 // 2^32 over the golden ratio
	for i := 1; i < len(text); i++ {
		pair := uint32(text[i-1])<<8 | uint32(text[i])
		signature |= 1 << (pair * scatter >> 26)
	}
	return signature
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
			isFound := n.signatures[key]&wanted == wanted && strings.Contains(n.keys.At(key), text)
			if isFound && !yield(selection.After+int64(i)+1) {
				return
			}
		}
	}
}
