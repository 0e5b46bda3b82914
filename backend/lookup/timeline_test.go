package lookup_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/backend"
	"ladder/backend/backendtest"
	"ladder/backend/backendtest/coretest"
	"ladder/backend/lookup"
	"ladder/backend/people"
	"ladder/backend/ranking"
)

// league is a game's log, which the tests write directly.
type league struct {
	t    *testing.T
	log  *backendtest.CountingLog
	head backend.Head
}

func newLeague(t *testing.T) *league {
	core := coretest.New(t, ranking.NewGame("league", "UTC", backendtest.Epoch))
	head, err := core.Log.Head(t.Context(), "league")
	require.NoError(t, err)
	return &league{t, &backendtest.CountingLog{Log: core.Log}, head}
}

func (l *league) append(add func(*backend.Batch)) {
	batch := backend.NewBatch(l.head, l.head.At.Time().Add(time.Hour))
	add(batch)
	require.NoError(l.t, l.log.Append(l.t.Context(), l.head.Game.Key, func(backend.Head) ([]backend.Record, error) { return batch.Records, nil }))
	l.head = batch.Head
}

// add logs a record of one kind for each player, and returns the position of the last.
func (l *league) add(kind backend.RecordKind, userIDs ...string) int64 {
	l.append(func(batch *backend.Batch) {
		for _, userID := range userIDs {
			batch.Add(backend.Record{Kind: kind, UserID: userID})
		}
	})
	return l.head.Seq
}

func (l *league) reset() {
	l.append(func(batch *backend.Batch) { batch.Change(backend.KindReset, (*backend.Game).StartRound) })
}

func (l *league) timeline(cache *lookup.TimelineCache, head backend.Head) lookup.Timeline {
	timeline, err := cache.At(l.t.Context(), l.log, head)
	require.NoError(l.t, err)
	return timeline
}

func TestARoundHasItsLastStateWhateverMadeThat(t *testing.T) {
	l := newLeague(t)
	var want []lookup.Round
	var cache lookup.TimelineCache
	startedAt := l.head.At.Time()
	for _, kind := range []backend.RecordKind{
		"", backend.KindSettings, backend.KindFreeze, backend.KindUnfreeze, backend.KindClose, backend.KindReopen,
		backend.KindPodium, backend.KindRoster, backend.KindPeople, backend.KindImporting, "",
	} {
		if kind != "" {
			l.append(func(batch *backend.Batch) { batch.Change(kind, func(game *backend.Game) { game.Name = string(kind) }) })
		}
		l.add(backend.KindEntry, "a", "b", "c", "d", "e", "f")
		last := l.head
		current := lookup.Round{Number: last.Game.Round, StartedAt: startedAt, Game: last.Game, UpTo: last.Seq}
		l.reset()
		cost := l.log.Cost(func() { assert.Len(t, l.timeline(&cache, l.head).Rounds, len(want)+2) })
		assert.LessOrEqual(t, cost, 4, "a new round costs the same, however many there have been")
		assert.Equal(t, append(want, current), l.timeline(&cache, last).Rounds, "as of an earlier head")

		startedAt = l.head.At.Time()
		current.EndedAt, current.UpTo = new(startedAt), l.head.Seq
		want = append(want, current)
	}
	want = append(want, lookup.Round{Number: len(want) + 1, StartedAt: startedAt, Game: l.head.Game, UpTo: l.head.Seq})
	assert.Equal(t, want, l.timeline(&cache, l.head).Rounds)
	assert.Equal(t, want, l.timeline(new(lookup.TimelineCache), l.head).Rounds)
}

func TestABanRevisesOnlyThePastRoundsOfItsPlayer(t *testing.T) {
	l := newLeague(t)
	var cache lookup.TimelineCache
	expect := func(want ...int64) {
		t.Helper()
		for _, cache := range []*lookup.TimelineCache{&cache, {}} {
			timeline := l.timeline(cache, l.head)
			assert.Equal(t, want, []int64{timeline.RevisedAt(1), timeline.RevisedAt(2), timeline.RevisedAt(3)})
		}
	}
	l.add(backend.KindScore, "ann", "bo")
	l.reset()
	l.add(backend.KindScore, "bo", "cy")
	l.append(func(batch *backend.Batch) {
		batch.ChangePeople(people.Merge(backend.Person{UserID: "cy"}, backend.Person{UserID: "di"}, "")...)
	})
	l.reset()
	l.add(backend.KindScore, "ann")
	l.reset()
	l.add(backend.KindScore, "newcomer")
	l.add(backend.KindBan, "newcomer")
	expect(0, 0, 0)

	ann := l.add(backend.KindBan, "ann")
	expect(ann, 0, ann)
	owner := l.add(backend.KindBan, "di")
	expect(ann, owner, ann)
	lifted := l.add(backend.KindUnban, "ann")
	expect(lifted, owner, lifted)
	erased := l.add(backend.KindErase, "")
	expect(erased, erased, erased)
}

func TestAPastRoundReadsNothingOfLaterOnesButTheBans(t *testing.T) {
	l := newLeague(t)
	l.reset()
	l.add(backend.KindEntry, "a", "b", "c", "d", "e", "f")
	l.add(backend.KindBan, "ann")
	first := l.timeline(new(lookup.TimelineCache), l.head).Rounds[0]
	cost := l.log.Cost(func() {
		facts, err := lookup.Facts(t.Context(), l.log, first)
		require.NoError(t, err)
		assert.True(t, ranking.CorrectionsOf(facts).KeptOff("ann"))
	})
	assert.Equal(t, 2, cost, "the reset and the ban")
}
