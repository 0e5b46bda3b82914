package files_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"ladder/backend"
	"ladder/backend/backendtest"
	"ladder/backend/backendtest/coretest"
	"ladder/backend/calendar"
	"ladder/backend/ranking"
)

// BenchmarkSubmit is all of v2 behind HTTP: a batch of 32 scores, of 100,000 players who go by name, is logged and
// ranked while the files are written.
func BenchmarkSubmit(b *testing.B) {
	const players = 100_000
	game := ranking.NewQuiz("UTC", backendtest.Epoch)
	game.Dimensions = []calendar.Dimension{calendar.AllTime} // v2 keeps no others
	core := coretest.New(b, game)
	stopped := make(chan error)
	go func() { stopped <- core.Log.Run(b.Context()) }()
	b.Cleanup(func() { require.NoError(b, <-stopped) })
	sent := 0
	submit := func(count int) {
		drafts := make([]ranking.Draft, count)
		for i := range drafts {
			sent++
			drafts[i] = ranking.Draft{
				Name: fmt.Sprint("p", sent*7919%players), Groups: backend.Groups{Department: "技术部"},
				Score: fmt.Sprint(rand.IntN(101)), TimeSpent: fmt.Sprint(1 + rand.IntN(3600)),
			}
		}
		core.Play(drafts...)
	}
	for sent < players {
		submit(1000)
	}
	b.ReportAllocs()
	for b.Loop() {
		submit(32)
	}
}
