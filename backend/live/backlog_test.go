package live_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"ladder/backend/live"
)

func TestAStalledWatcherIsClosedWhenAllBacklogsTogetherAreTooLarge(t *testing.T) {
	t.Parallel()
	r := newRig(t, func(o *live.Options) { o.MaxBacklog = 1 << 20 })
	short := r.watch(live.Subscription{Top: 1})
	for score := 0; score < 3000; score += 1000 { // each of them must give its room back
		stalled := r.watch(live.Subscription{Top: bulkyTop})
		r.awaitWatchers(2)
		changes := 0
		for ; r.meters.Watchers.Load() == 2; changes++ {
			require.Less(t, changes, 1000)
			r.upheave(score + changes)
			short.AwaitRanks(r.table(1).Ranks()...)
		}
		stalled.AwaitEnd()
		require.Greater(t, changes*len(r.snapshotOf(bulkyTop)), 1<<20)
	}
	require.Zero(t, r.meters.Dropped.Load(), "none reached the limit of a single stream")
}

func (r *rig) snapshotOf(top int) []byte {
	snapshot, err := r.hub.Load().Snapshot(r.t.Context(), live.Subscription{GameID: gameID, Top: top})
	require.NoError(r.t, err)
	return snapshot
}
