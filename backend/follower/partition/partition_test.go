package partition_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/backend"
	"ladder/backend/backendtest"
	"ladder/backend/calendar"
	"ladder/backend/follower/partition"
	"ladder/backend/ranking"
	"ladder/backend/store/memory"
	"ladder/backend/store/redis"
)

// spread is a backend.Ranks over several stores. It gives each its own players' share of an update, as
// the followers of a partitioned game do, and reads them through the package under test.
type spread struct {
	mu     sync.RWMutex
	stores []backend.Ranks
}

func inMemory(partitions int) *spread {
	s := &spread{}
	for range partitions {
		s.stores = append(s.stores, memory.New())
	}
	return s
}

func (s *spread) Load(ctx context.Context, game *backend.Game, userIDs []string) (mark backend.Mark, _ []*backend.Player, err error) {
	players := make([]*backend.Player, len(userIDs))
	var overall backend.Sample
	for _, store := range s.stores {
		var found []*backend.Player
		if mark, found, err = store.Load(ctx, game, userIDs); err != nil {
			return mark, nil, err
		}
		overall = overall.Plus(mark.Overall)
		for i, player := range found {
			if player != nil {
				players[i] = player
			}
		}
	}
	mark.Overall = overall
	return mark, players, nil
}

// Lookup finds only parts, since no one partition has a group's whole tally. Each follower loads its own.
func (s *spread) Lookup(ctx context.Context, game *backend.Game, parts []backend.PartID, tallyIDs []string) (all backend.Found, err error) {
	all.Tallies = make([]*backend.Tally, len(tallyIDs))
	for _, id := range parts {
		found, err := s.stores[partition.Of(id.UserID, len(s.stores))].Lookup(ctx, game, []backend.PartID{id}, nil)
		if err != nil {
			return all, err
		}
		all.Parts = append(all.Parts, found.Parts...)
	}
	all.Mark, _, err = s.Load(ctx, game, nil)
	return all, err
}

func (s *spread) Apply(ctx context.Context, game *backend.Game, update backend.Update) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	userIDs := make([]string, len(update.Players))
	for i, player := range update.Players {
		userIDs[i] = player.UserID
	}
	_, before, err := s.Load(ctx, game, userIDs)
	if update.Clear {
		clear(before)
	}
	for i := 0; i < len(s.stores) && err == nil; i++ {
		err = s.applyShare(ctx, game, i, update, before)
	}
	return err
}

func (s *spread) applyShare(ctx context.Context, game *backend.Game, i int, update backend.Update, before []*backend.Player) error {
	mark, _, err := s.stores[i].Load(ctx, game, nil)
	if err != nil {
		return err
	}
	share := backend.Update{From: update.From, To: update.To, Clear: update.Clear, Parts: maps.Clone(update.Parts)}
	maps.DeleteFunc(share.Parts, func(id backend.PartID, _ backend.Part) bool { return partition.Of(id.UserID, len(s.stores)) != i })
	share.From.Overall, share.To.Overall = mark.Overall, mark.Overall
	if update.Clear {
		share.To.Overall = backend.Sample{}
	}
	differ := ranking.NewDiffer(game, ranking.Layout{}, backendtest.Epoch, &share)
	for j, player := range update.Players {
		if partition.Of(player.UserID, len(s.stores)) == i {
			differ.Change(before[j], player)
		}
	}
	tallyIDs, _ := differ.GroupsNeed()
	found, err := s.stores[i].Lookup(ctx, game, nil, tallyIDs)
	if err != nil {
		return err
	}
	differ.UpdateGroups(found.Tallies, nil)
	return s.stores[i].Apply(ctx, game, share)
}

// Scan keeps the number of the partition in its token's top byte.
func (s *spread) Scan(ctx context.Context, game *backend.Game, token uint64) (backend.Mark, []*backend.Player, uint64, error) {
	index := token >> 56
	_, players, next, err := s.stores[index].Scan(ctx, game, token<<8>>8)
	mark, _, markErr := s.Load(ctx, game, nil)
	if next == 0 {
		index = (index + 1) % uint64(len(s.stores))
	}
	return mark, players, index<<56 | next, errors.Join(err, markErr)
}

func (s *spread) readers(game *backend.Game) (readers []partition.Reader) {
	for _, store := range s.stores {
		readers = append(readers, func(ctx context.Context, request backend.Request) (backend.Reading, error) {
			return store.Read(ctx, game, request)
		})
	}
	return readers
}

func (s *spread) Read(ctx context.Context, game *backend.Game, request backend.Request) (backend.Reading, error) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return partition.Read(ctx, game, s.readers(game), request)
}

func TestConformance(t *testing.T) {
	t.Run("five in memory", func(t *testing.T) {
		t.Parallel()
		backendtest.Ranks(t, inMemory(5))
	})
	t.Run("three on two Redis servers", func(t *testing.T) {
		t.Parallel()
		var servers [2]*redis.Store
		for i := range servers {
			store, err := redis.Open(t.Context(), backendtest.NewRedis(t).URL(), new(backend.Meters))
			require.NoError(t, err)
			t.Cleanup(func() { store.Close() })
			servers[i] = store
		}
		backendtest.Ranks(t, &spread{stores: []backend.Ranks{servers[0].Partition(0, 3), servers[1].Partition(1, 3), servers[0].Partition(2, 3)}})
	})
}

func TestPlayersStayInThePartitionsThatStoredRanksHaveThemIn(t *testing.T) {
	assert.Equal(t, 0xcbf43926%64, partition.Of("123456789", 64), "the check value of CRC-32")
}

var race = ranking.NewGame("race", "UTC", backendtest.Epoch)

// filled returns three partitions, in which player i has the score that score gives.
func filled(t *testing.T, players int, score func(i, home int) int64) *spread {
	s, update := inMemory(3), backend.Update{}
	for i := range players {
		userID := fmt.Sprint(i)
		update.Players = append(update.Players, &backend.Player{
			Person:  backend.Person{UserID: userID},
			Entries: []backend.Entry{{Period: calendar.Forever, Score: score(i, partition.Of(userID, 3)), Seq: int64(i)}},
		})
	}
	require.NoError(t, s.Apply(t.Context(), race, update))
	return s
}

func page(offset, size int) backend.Request {
	return backend.Request{Queries: []backend.Query{{Board: backend.Overall, Offset: offset, Size: size}}}
}

func TestDeepWindowsAreRightHoweverUnevenlyScoresAreSpread(t *testing.T) {
	s := filled(t, 3000, func(i, home int) int64 { return int64(home*10_000 + i) })
	whole, err := s.Read(t.Context(), race, page(0, 3000))
	require.NoError(t, err)
	for offset := 201; offset < 2990; offset += 271 {
		reading, err := s.Read(t.Context(), race, page(offset, 10))
		require.NoError(t, err)
		assert.Equal(t, whole.Windows[0].Players[offset:offset+10], reading.Windows[0].Players, "at %d", offset)
	}
}

func TestADeepWindowIsFoundWithoutReadingAllAboveIt(t *testing.T) {
	readers := filled(t, 20_000, func(i, _ int) int64 { return int64(-i) }).readers(race)
	first, rows := readers[0], 0
	readers[0] = func(ctx context.Context, request backend.Request) (backend.Reading, error) {
		reading, err := first(ctx, request)
		rows += len(reading.Windows[0].Players)
		return reading, err
	}
	reading, err := partition.Read(t.Context(), race, readers, page(15_000, 1))
	require.NoError(t, err)
	assert.Equal(t, "15000", reading.Windows[0].Players[0].UserID)
	assert.Less(t, rows, 300)
}

func TestPartitionsOnEitherSideOfAChangeAreNeverMixed(t *testing.T) {
	for name, ahead := range map[string]backend.Cursor{
		"settings": {Seq: 9, Revision: 5}, "a correction": {Seq: 9, Corrected: 5}, "an import": {Seq: 9, ReadableAt: 5},
	} {
		s := inMemory(2)
		require.NoError(t, s.stores[0].Apply(t.Context(), race, backend.Update{To: ahead}))
		require.NoError(t, s.stores[1].Apply(t.Context(), race, backend.Update{To: backend.Cursor{Seq: 4}}))
		_, err := s.Read(t.Context(), race, page(0, 1))
		assert.ErrorIs(t, err, backend.ErrCatchingUp, name)
	}
}
