package search_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/backend"
	"ladder/backend/backendtest"
	"ladder/backend/backendtest/coretest"
	"ladder/backend/ranking"
	"ladder/backend/search"
)

// watchedLog notes how far back a search has made it go through all records.
type watchedLog struct {
	backend.Log
	searchedAfter atomic.Int64
}

func (l *watchedLog) Read(ctx context.Context, selection backend.Selection) ([]backend.Record, error) {
	if selection.NameContains != "" && len(selection.Positions) == 0 {
		l.searchedAfter.Store(selection.After)
	}
	return l.Log.Read(ctx, selection)
}

type rig struct {
	*testing.T
	core    *coretest.Core
	plain   *watchedLog
	service *search.Service
	random  *rand.Rand
	head    backend.Head
}

// play adds scores, and a few facts, of players who go by name and of some who have ids.
func (r *rig) play(count int) {
	names := []string{"王", "李娜", "王小明", "欧阳娜娜", "Ｍei  Lin", "ANNA", "Straße"}
	_, err := r.core.Intake.Commit(r.Context(), "g", func(batch *backend.Batch) error {
		for range count {
			record := backend.Record{Kind: backend.KindScore, Name: fmt.Sprint(names[r.random.IntN(len(names))], r.random.IntN(500))}
			record.UserID = ranking.IDOfName(record.Name, "")
			switch r.random.IntN(20) {
			case 0:
				record.Kind = backend.KindHide
			case 1, 2:
				record.UserID = fmt.Sprint("Staff-", r.random.IntN(100))
			}
			batch.Add(record)
		}
		r.head = batch.Head
		return nil
	})
	require.NoError(r, err)
}

// indexed returns a log once it finds a name without going through any of the records up to the head.
func (r *rig) indexed() (log backend.Log) {
	require.EventuallyWithT(r, func(t *assert.CollectT) {
		var err error
		log, err = r.service.Log(r.Context(), r.head)
		require.NoError(t, err)
		_, err = log.Read(r.Context(), backend.Selection{Game: r.head.Game.Key, After: r.head.Game.RoundStart, NameContains: "nobody"})
		require.NoError(t, err)
		require.Equal(t, r.head.Seq, r.plain.searchedAfter.Load())
	}, backendtest.Patience, 10*time.Millisecond)
	return log
}

func (r *rig) compare(log backend.Log) {
	texts := []string{"王", "娜", "小明", "娜娜4", "王小明123", "i l", "ss", "a", "7", "staff-4", "f-", "无", ranking.IDOfName("王1", "")[:8]}
	for _, text := range texts {
		for turn := range 8 {
			selection := backend.Selection{
				Game: r.head.Game.Key, NameContains: text, After: r.head.Game.RoundStart, NewestFirst: turn%2 == 0,
				Only: backend.Class(r.random.IntN(3)), Limit: []int{0, 1, 51, 1000}[turn/2],
			}
			if r.random.IntN(2) == 0 {
				selection.After, selection.UpTo = r.random.Int64N(r.head.Seq), r.random.Int64N(2*r.head.Seq)
			}
			want, err := r.plain.Read(r.Context(), selection)
			require.NoError(r, err)
			got, err := log.Read(r.Context(), selection)
			require.NoError(r, err)
			require.Equal(r, want, got, "%+v", selection)
		}
	}
}

func TestTheNamesFindJustWhatTheLogDoes(t *testing.T) {
	core := coretest.New(t, ranking.NewGame("g", "UTC", backendtest.Epoch))
	r := &rig{T: t, core: core, plain: &watchedLog{Log: core.Log}, random: rand.New(rand.NewPCG(1, 2))}
	r.service = search.New(r.plain, core.Followers)
	r.play(10_000)
	log := r.indexed()
	r.play(2000) // which that log's names lack
	r.compare(log)

	_, err := core.Intake.Commit(t.Context(), "g", func(batch *backend.Batch) error {
		batch.Change(backend.KindReset, (*backend.Game).StartRound)
		return nil
	})
	require.NoError(t, err)
	r.play(10_000)
	r.compare(r.indexed())
}
