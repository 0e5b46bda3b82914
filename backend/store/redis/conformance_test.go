package redis_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"ladder/backend"
	"ladder/backend/backendtest"
	"ladder/backend/store/redis"
)

func TestConformance(t *testing.T) {
	store, err := redis.Open(t.Context(), backendtest.NewRedis(t).URL(), new(backend.Meters))
	require.NoError(t, err)
	defer store.Close()
	backendtest.Ranks(t, store)
}
