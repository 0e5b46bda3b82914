package memory_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"ladder/backend"
	"ladder/backend/backendtest"
	"ladder/backend/store/memory"
)

func TestConformance(t *testing.T) { backendtest.Ranks(t, memory.New()) }

func TestAScanOfManyPlayersTakesSteps(t *testing.T) {
	store, game := memory.New(), &backend.Game{ID: "g"}
	players := make([]*backend.Player, 15_000)
	for i := range players {
		players[i] = &backend.Player{Person: backend.Person{UserID: fmt.Sprint("p", i)}, Hidden: true}
	}
	require.NoError(t, store.Apply(t.Context(), game, backend.Update{Players: players}))
	found := map[string]bool{}
	for token, more := uint64(0), true; more; more = token != 0 {
		_, some, next, err := store.Scan(t.Context(), game, token)
		require.NoError(t, err)
		require.Less(t, len(some), len(players))
		for _, player := range some {
			found[player.UserID] = true
		}
		token = next
	}
	require.Len(t, found, len(players))
}
