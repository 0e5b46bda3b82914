package audit

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/backend/lib/batch"
)

func TestAPatrolWorksOnePercentOfTheTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		began := time.Now()
		a := &Auditor{stepBegan: began}
		for _, step := range []time.Duration{time.Millisecond, 9 * time.Millisecond} {
			require.True(t, batch.Sleep(t.Context(), step))
			require.NoError(t, a.pause(t.Context(), 0))
		}
		assert.Equal(t, time.Second, time.Since(began))
	})
}

func TestRanksThatAreBehindAreAdvancingOrStuck(t *testing.T) {
	const never = time.Hour
	for name, test := range map[string]struct {
		movesFor, doneAfter time.Duration
		want                error
	}{
		"it is done in time":   {0, 4 * time.Second, nil},
		"it never moves":       {0, never, ErrStuck},
		"it moves, then stops": {2 * time.Second, never, ErrStuck},
		"it keeps moving":      {never, never, ErrAdvancing},
	} {
		synctest.Test(t, func(t *testing.T) {
			began, a := time.Now(), &Auditor{Patience: 5 * time.Second}
			err := a.await(t.Context(), func() (progress, error) {
				waited := time.Since(began)
				return progress{done: waited >= test.doneAfter, position: int64(min(waited, test.movesFor))}, nil
			})
			assert.ErrorIs(t, err, test.want, name)
		})
	}
}
