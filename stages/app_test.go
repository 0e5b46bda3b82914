package stages

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/backend/backendtest"
	"ladder/configs"
)

func TestATaskThatDiesBreaksTheStageAtOnce(t *testing.T) {
	t.Parallel()
	app, err := Start(t.Context(), configs.Config{Stage: "v1"}, Options{})
	require.NoError(t, err)
	first, second := errors.New("first"), errors.New("second")
	app.background(func(context.Context) error { return first })
	app.background(func(context.Context) error { return second })
	select {
	case <-app.Broken():
	case <-time.After(backendtest.Patience):
		t.Fatal("the stage goes on as if it were healthy")
	}
	err = app.Close()
	require.ErrorIs(t, err, first)
	require.ErrorIs(t, err, second)
}

func TestATaskThatFailsAsItIsStoppedHasNotDied(t *testing.T) {
	t.Parallel()
	app, err := Start(t.Context(), configs.Config{Stage: "v1"}, Options{})
	require.NoError(t, err)
	app.background(func(ctx context.Context) error {
		<-ctx.Done()
		return ctx.Err()
	})
	require.ErrorIs(t, app.Close(), context.Canceled)
	select {
	case <-app.Broken():
		assert.Fail(t, "an orderly stop was taken for a death")
	default:
	}
}
