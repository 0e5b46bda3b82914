package platform_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"ladder/backend/backendtest"
)

func TestADeletedGameLeavesNoKeysEvenInAnOlderDump(t *testing.T) {
	eachServer(t, func(t *testing.T, s *server) {
		redis := backendtest.DialRedis(t, s.Redis)
		gone := register(s.Client, "gone")
		gone.play("someone", 1)
		require.NoError(t, redis.Save(t.Context()).Err())
		gone.unregister()
		s.Stop()
		require.NoError(t, s.Redis.Kill())
		require.NoError(t, s.Redis.Restart(t.Context()))
		require.NotEmpty(t, redis.Keys(t.Context(), "leaderboard:gone:*").Val())

		s.Restart()
		backendtest.Until(t, "the keys are cleared", func() bool {
			keys, err := redis.Keys(t.Context(), "leaderboard:gone:*").Result()
			return err == nil && len(keys) == 0
		})
	})
}
