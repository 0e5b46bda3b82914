package lifecycle

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/backend/backendtest"
)

func TestATaskThatDiesBreaksTheStageAtOnce(t *testing.T) {
	t.Parallel()
	group := New(1)
	first, second := errors.New("first"), errors.New("second")
	group.Go(func(context.Context) error { return first })
	group.Go(func(context.Context) error { return second })
	select {
	case <-group.Broken():
	case <-time.After(backendtest.Patience):
		t.Fatal("the stage goes on as if it were healthy")
	}
	err := group.Close()
	require.ErrorIs(t, err, first)
	require.ErrorIs(t, err, second)
}

func TestATaskThatFailsAsItIsStoppedHasNotDied(t *testing.T) {
	t.Parallel()
	group := New(1)
	group.Go(func(ctx context.Context) error {
		<-ctx.Done()
		return ctx.Err()
	})
	require.ErrorIs(t, group.Close(), context.Canceled)
	select {
	case <-group.Broken():
		assert.Fail(t, "an orderly stop was taken for a death")
	default:
	}
}

func TestTheNewestPartIsStoppedFirst(t *testing.T) {
	t.Parallel()
	var order []string
	step := func(name string) func() error {
		return func() error {
			order = append(order, name)
			return nil
		}
	}
	group := New(1)
	group.OnClose(step("store"))
	group.BeforeClose(step("before"))
	group.Go(func(ctx context.Context) error {
		<-ctx.Done()
		return step("task")()
	})
	group.OnClose(step("service"))
	require.NoError(t, group.Close())
	assert.Equal(t, []string{"before", "service", "task", "store"}, order)
}
