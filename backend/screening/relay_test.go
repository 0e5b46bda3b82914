package screening

import (
	"context"
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/backend"
	"ladder/backend/backendtest"
	"ladder/backend/backendtest/coretest"
	"ladder/backend/ranking"
)

var errRefused = errors.New("refused")

// outbox has one pending score in each game, but cannot be read for game 1.
type outbox struct{ Store }

func (outbox) Settled(context.Context, ...backend.GameKey) (map[backend.GameKey]int64, error) {
	return nil, nil
}
func (outbox) Settle(context.Context, backend.GameKey, int64, int64) error { return nil }

func (outbox) Undecided(_ context.Context, game backend.GameKey, _, _ int64, _ int) ([]backend.Record, error) {
	if game == 1 {
		return nil, errRefused
	}
	return []backend.Record{{Game: game, Seq: 2}}, nil
}

func (outbox) Histories(context.Context, HistoryQuery) ([]backend.Record, error) {
	return nil, nil
}

// laglessQueue takes messages, but does not tell its lag.
type laglessQueue struct {
	Queue
	sent []Message
}

func (q *laglessQueue) Lag(context.Context) (int64, error) { return 0, errRefused }

func (q *laglessQueue) Send(_ context.Context, messages []Message) error {
	q.sent = append(q.sent, messages...)
	return nil
}

func TestASweepGoesOnWithoutTheLagAndPastAGameThatFails(t *testing.T) {
	queue := new(laglessQueue)
	_, err := New(Options{Store: outbox{}, Queue: queue}).sweep(t.Context(), []backend.Head{
		{Game: &backend.Game{Key: 1}, Seq: 2}, {Game: &backend.Game{Key: 2}, Seq: 2}, {Game: &backend.Game{Key: 3}, Seq: 2},
	})
	require.ErrorIs(t, err, errRefused)
	assert.Equal(t, []Message{messageFor(&backend.Record{Game: 2}), messageFor(&backend.Record{Game: 3})}, queue.sent)
}

func TestAVerdictIsNotCarriedIntoAnotherEpoch(t *testing.T) {
	core := coretest.New(t, ranking.NewGame("g", "UTC", backendtest.Epoch))
	s := New(Options{Store: outbox{}, Intake: core.Intake})
	head, err := core.Log.Head(t.Context(), "g")
	require.NoError(t, err)
	pending := map[string]*backend.Record{"id": {}}
	assert.NoError(t, s.decide(t.Context(), head, pending))
	head.Epoch = "before"
	assert.ErrorIs(t, s.decide(t.Context(), head, pending), errNewEpoch)
}
