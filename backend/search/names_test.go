package search

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"ladder/backend"
)

// BenchmarkPass goes through the names of a million players, each with a long id, for texts that few or none have.
func BenchmarkPass(b *testing.B) {
	var all names
	character := func() rune { return '一' + 7*rand.Int32N(2500) }
	for range 1_000_000 {
		name := string([]rune{character(), character(), character()})
		all.add(&backend.Record{Name: name, UserID: fmt.Sprintf("%016x%016x", rand.Uint64(), rand.Uint64())})
	}
	for _, text := range []string{"z", "zh", "丁", "丁丁", "0a1b2c", "annika"} {
		b.Run(text, func(b *testing.B) {
			for b.Loop() {
				for range all.find(backend.Selection{NameContains: text, UpTo: all.upTo()}) {
					continue
				}
			}
		})
	}
}
