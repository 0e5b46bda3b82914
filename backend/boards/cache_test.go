package boards

import (
	"fmt"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/backend"
)

func TestRegionalScansAreBounded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		boards, finish := newFilteredBoards(), make(chan struct{})
		var scans atomic.Int64
		get := func(region int) (cached bool, err error) {
			_, cached, err = boards.get(filteredKey{filter: filter{group: backend.Group{Name: fmt.Sprint(region)}}}, backend.Cursor{}, time.Now(), func(*filtered) int {
				scans.Add(1)
				<-finish
				return 0
			})
			return cached, err
		}
		for region := range maxUnfilled {
			_, err := get(region)
			require.NoError(t, err)
		}
		synctest.Wait()
		assert.EqualValues(t, maxScans, scans.Load())
		_, err := get(maxUnfilled)
		assert.ErrorIs(t, err, errTooManyScans)
		cached, _ := get(0)
		assert.True(t, cached, "a scan that is under way is shared")

		close(finish)
		synctest.Wait()
		assert.EqualValues(t, maxUnfilled, scans.Load())
		_, err = get(maxUnfilled)
		assert.NoError(t, err)
	})
}
