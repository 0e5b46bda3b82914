package live_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/stretchr/testify/require"

	"ladder/backend/live"
	"ladder/backend/live/livetest"
)

// resume reconnects with the table that a stream held when it was cut.
func (r *rig) resume(open transport, old *livetest.Stream, top int) *livetest.Stream {
	old.Close()
	id, _ := old.Table["id"].(string)
	s := open(r, live.Subscription{Top: top, Deltas: true, LastEventID: id})
	s.Table = old.Table
	return s
}

func TestADeltaHoldsOnlyWhatChanged(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.submit(draft("a", 30), draft("b", 20), draft("c", 10))
	s := r.watch(live.Subscription{Top: 3, Deltas: true})
	first := s.Next()
	r.play("d", 25)
	delta := s.Next()
	require.NotEqual(t, first["id"], delta["id"])
	require.Equal(t, livetest.Message{
		"type": "delta", "base": first["id"], "id": delta["id"], "total": 4.0, "online": 1.0,
		"edits": []any{[]any{0.0, 1.0, 0.0}, r.table(3)["entries"].([]any)[1], []any{1.0, 1.0, 1.0}},
	}, delta)
}

func TestResumingGivesADeltaOnlyFromARememberedTable(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		meanwhile func(*rig)
		top       int
		want      string
	}{
		"nothing happened": {func(*rig) {}, 3, "delta"},
		"nobody watched":   {func(r *rig) { r.awaitWatchers(0); r.play("b", 2) }, 3, "delta"},
		"99 tables later":  {func(r *rig) { r.pushTables(99) }, 3, "delta"},
		"100 tables later": {func(r *rig) { r.pushTables(100) }, 3, "snapshot"},
		"a restart":        {(*rig).restart, 3, "snapshot"},
		"another length":   {func(*rig) {}, 4, "snapshot"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newRig(t)
			r.play("a", 1)
			s := r.watch(live.Subscription{Top: 3})
			s.Next()
			s.Close()
			c.meanwhile(r)
			s = r.resume((*rig).watch, s, c.top)
			require.Equal(t, c.want, s.Next()["type"])
			require.Equal(t, r.table(c.top)["entries"], s.Table["entries"])
		})
	}
}

func (r *rig) pushTables(count int) {
	s := r.watch(live.Subscription{Top: 3})
	for score := range count {
		r.play("a", 2+score)
		s.AwaitRanks(fmt.Sprint("1 a ", 2+score))
	}
}

func TestAClientThatAppliesDeltasEndsAtTheServersTable(t *testing.T) {
	eachTransport(t, func(t *testing.T, open transport) {
		for seed := range uint64(3) {
			t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) { playAtRandom(t, open, seed) })
		}
	})
}

func playAtRandom(t *testing.T, open transport, seed uint64) {
	random, r := rand.New(rand.NewPCG(seed, 0)), newRig(t)
	tops := []int{1, 5, 5, 12}
	streams := make([]*livetest.Stream, len(tops))
	for i, top := range tops {
		streams[i] = open(r, live.Subscription{Top: top, Deltas: true})
	}
	seen := map[any]int{}
	catchUp := func(i int) {
		want := r.table(tops[i])
		for _, m := range streams[i].Until(func() bool { return shows(streams[i].Table, want) }) {
			seen[m["type"]]++
		}
	}
	for range 150 {
		switch i, roll := random.IntN(len(tops)), random.IntN(100); {
		case roll < 55: // few scores, for many shared ranks
			r.play(fmt.Sprint("p", random.IntN(16)), random.IntN(6))
		case roll < 75:
			catchUp(i)
		case roll < 88:
			streams[i] = r.resume(open, streams[i], tops[i])
		case roll < 95:
			r.freeze(random.IntN(3) == 0)
		case roll < 97:
			_, err := r.core.Organiser.Reset(t.Context(), gameID)
			require.NoError(t, err)
		default:
			r.restart()
			for i := range streams {
				streams[i] = r.resume(open, streams[i], tops[i])
			}
		}
	}
	// A table like no earlier one, so that every stream has to read to its end.
	r.freeze(false)
	r.play("last", 100)
	for i := range streams {
		catchUp(i)
	}
	require.Greater(t, seen["delta"], 5)
}

func shows(table, want livetest.Message) bool {
	for name, value := range want {
		if !reflect.DeepEqual(table[name], value) {
			return false
		}
	}
	return true
}
