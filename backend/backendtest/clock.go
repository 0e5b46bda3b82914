package backendtest

import (
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// Epoch is where a new Clock stands: noon on a Friday in Shanghai.
var Epoch = time.Date(2027, time.January, 15, 4, 0, 0, 0, time.UTC)

// Clock stands still until a test moves it. Its zero value is at Epoch.
type Clock struct{ sinceEpoch atomic.Int64 }

// Now is a backend.Clock.
func (c *Clock) Now() time.Time { return Epoch.Add(time.Duration(c.sinceEpoch.Load())) }

// Set moves the clock to a moment.
func (c *Clock) Set(now time.Time) { c.sinceEpoch.Store(int64(now.Sub(Epoch))) }

// Advance moves the clock on.
func (c *Clock) Advance(d time.Duration) { c.sinceEpoch.Add(int64(d)) }

// Patience is how long a test waits for something that must happen. Only a failing test waits it out.
const Patience = time.Minute

const pollInterval = 5 * time.Millisecond

// Until waits for a condition, which it checks on the caller's goroutine.
func Until(t testing.TB, what string, condition func() bool) {
	t.Helper()
	ticker := time.NewTicker(pollInterval)
	defer ticker.Stop()
	for deadline := time.Now().Add(Patience); !condition(); <-ticker.C {
		require.True(t, time.Now().Before(deadline), "gave up waiting until %s", what)
	}
}
