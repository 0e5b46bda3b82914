package batch_test

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"ladder/backend/lib/batch"
)

func TestABatchIsWhatGatheredDuringTheLastOne(t *testing.T) {
	batches, resume := make(chan []int, 2), make(chan struct{})
	queue := batch.NewQueue(2, func(items []int) {
		batches <- items
		<-resume
	})
	queue.Add(1)
	assert.Equal(t, []int{1}, <-batches, "a lone item waits for nothing")
	assert.Equal(t, []bool{true, true, false}, []bool{queue.Add(2), queue.Add(3), queue.Add(4)})
	assert.Equal(t, 2, queue.Len())
	close(resume)
	queue.Wait()
	assert.Len(t, batches, 1)
	assert.Equal(t, []int{2, 3}, <-batches)
}

func TestEveryCarriesOnAfterFailures(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), 3500*time.Millisecond)
		defer cancel()
		calls := 0
		assert.NoError(t, batch.Every(ctx, time.Second, "fail", func(context.Context) error {
			calls++
			return errors.New("again")
		}))
		assert.Equal(t, 3, calls)
	})
}
