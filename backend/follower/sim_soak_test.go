//go:build soak

package follower_test

import (
	"math/rand/v2"
	"testing"
)

func TestSoakSimulatedFaults(t *testing.T) {
	var total tally
	for run := 0; run < 10_000 && !t.Failed(); run++ {
		total.add(simulate(t, rand.Uint64(), 4000))
	}
	t.Logf("%+v", total)
}
