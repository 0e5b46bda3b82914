// Package heap decides how far the heap may grow past what is in use. Go's default lets it double.
package heap

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
)

const (
	defaultPercent = 100
	// minRoom keeps collections rare while memory is no concern. A heap below it has Go's default.
	minRoom = 56 << 20
	// minPercent bounds how often a heap with hardly any pointers is collected.
	minPercent = 10
	// tightPercent is the most for the few jobs that hold a lot of memory.
	tightPercent = 35
)

var (
	mu      sync.Mutex
	jobs    int
	current = defaultPercent // setting it stops the world, so it is set only to change it
	pacing  sync.Once
)

// Pace gives a large heap room in proportion to the memory that has pointers, since only that makes a collection
// slow. Packed records would otherwise double the memory in use, to put off collections that cost little.
func Pace() { pacing.Do(afterCollection) }

// afterCollection has itself called again once the next collection has freed an object.
func afterCollection() {
	adjust(0)
	runtime.AddCleanup(new(*byte), func(struct{}) { afterCollection() }, struct{}{})
}

// Tighten has garbage collected sooner, until every caller has called its relax.
func Tighten() (relax func()) {
	adjust(+1)
	return func() { adjust(-1) }
}

func adjust(moreJobs int) {
	if os.Getenv("GOGC") != "" { // the operator has decided
		return
	}
	mu.Lock()
	defer mu.Unlock()
	jobs += moreJobs
	samples := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/heap:bytes"}}
	metrics.Read(samples)
	percent := percentFor(samples[0].Value.Uint64(), samples[1].Value.Uint64())
	if jobs > 0 {
		percent = min(percent, tightPercent)
	}
	if percent != current {
		debug.SetGCPercent(percent)
		current = percent
	}
}

func percentFor(live, withPointers uint64) int {
	room := max(minRoom, withPointers/2)
	if room >= live {
		return defaultPercent
	}
	return max(minPercent, int(100*room/live))
}
