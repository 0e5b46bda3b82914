// Package heap trades time for memory during the few jobs that hold a lot of it.
package heap

import (
	"runtime/debug"
	"sync"
)

// tightPercent is how far the heap may grow past what is in use. Go's default lets it double.
const tightPercent = 35

var (
	mu     sync.Mutex
	jobs   int
	normal int
)

// Tighten has garbage collected sooner, until every caller has called its relax.
func Tighten() (relax func()) {
	mu.Lock()
	defer mu.Unlock()
	jobs++
	if jobs == 1 {
		normal = debug.SetGCPercent(tightPercent)
	}
	return func() {
		mu.Lock()
		defer mu.Unlock()
		jobs--
		if jobs == 0 {
			debug.SetGCPercent(normal)
		}
	}
}
