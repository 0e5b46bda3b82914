package webhooks_test

import (
	"context"
	"encoding/json"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"ladder/backend"
	"ladder/backend/backendtest"
	"ladder/backend/events"
	"ladder/backend/ranking"
	"ladder/backend/store/files"
	"ladder/backend/store/journal"
	"ladder/backend/store/postgres"
	"ladder/backend/webhooks"
)

func TestMain(m *testing.M) { backendtest.Main(m) }

const quiz = backend.QuizID

// rig is a service on real stores, whose log gets its events from the test.
type rig struct {
	*webhooks.Service
	t  testing.TB
	db *postgres.Store // nil on the files
}

// quickRetries shortens the polls and the first pauses, but no time limit, so a busy machine causes no repeats.
func quickRetries(interval time.Duration) time.Duration {
	if interval < 5*time.Second {
		return interval / 50
	}
	return interval
}

func onFiles(t testing.TB) *rig {
	dir := t.TempDir()
	wal, err := journal.Open(filepath.Join(dir, "journal.db"))
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, wal.Close()) })
	log, err := files.Open(dir, wal)
	require.NoError(t, err)
	store, err := files.OpenWebhooks(dir)
	require.NoError(t, err)
	r := &rig{t: t, Service: &webhooks.Service{Store: store, Feed: &events.Feed{Log: log, PortableGame: quiz}, Paced: quickRetries}}
	r.register(quiz)
	return r
}

func onPostgres(t testing.TB) *rig {
	db, err := postgres.Open(t.Context(), backendtest.NewDatabase(t))
	require.NoError(t, err)
	t.Cleanup(func() { db.Close() })
	feed := &events.Feed{Log: db, Index: &postgres.EventIndex{Store: db}, PortableGame: quiz}
	r := &rig{t: t, db: db, Service: &webhooks.Service{Store: postgres.Webhooks{Store: db}, Feed: feed, Paced: quickRetries}}
	r.register(quiz)
	return r
}

func onEachStore(t *testing.T, test func(*testing.T, *rig)) {
	t.Parallel()
	for name, open := range map[string]func(testing.TB) *rig{"files": onFiles, "postgres": onPostgres} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, open(t))
		})
	}
}

// start runs one more instance, until stop or the end of the test.
func (r *rig) start() (stop func()) {
	ctx, cancel := context.WithCancel(r.t.Context())
	instance := *r.Service
	result := make(chan error)
	go func() { result <- instance.Run(ctx) }()
	stop = sync.OnceFunc(func() {
		cancel()
		require.NoError(r.t, <-result)
	})
	r.t.Cleanup(stop)
	return stop
}

func (r *rig) register(gameID string) backend.GameKey {
	game := ranking.NewQuiz("UTC", time.Now())
	game.ID = gameID
	require.NoError(r.t, r.Feed.Log.Create(r.t.Context(), ranking.FirstRecord(game)))
	return game.Key
}

func (r *rig) add(settings webhooks.Settings) webhooks.Created {
	created, err := r.Create(r.t.Context(), settings)
	require.NoError(r.t, err)
	return created
}

// happen logs so many events of a game, and returns their ids.
func (r *rig) happen(gameID string, eventType backend.EventType, count int) (ids []string) {
	head, err := r.Feed.Log.Head(r.t.Context(), gameID)
	require.NoError(r.t, err)
	err = r.Feed.Log.Append(r.t.Context(), head.Game.Key, func(head backend.Head) ([]backend.Record, error) {
		batch := backend.NewBatch(head, time.Now())
		for range count {
			id := backend.NewID(backend.MillisOf(batch.Now))
			event := &backend.Event{ID: id, Type: eventType, At: batch.Now, GameID: gameID, Round: 1, Entries: json.RawMessage(`[]`)}
			batch.Add(backend.Record{ID: id, Kind: backend.KindEvent, Detail: &backend.Detail{Event: event}})
			ids = append(ids, id)
		}
		return batch.Records, nil
	})
	require.NoError(r.t, err)
	return ids
}

// owe stores a webhook as an earlier instance might have left it: at the end of the feed, with one pending delivery.
func (r *rig) owe(hook webhooks.Created, delivery webhooks.Delivery) {
	end, err := r.Feed.End(r.t.Context())
	require.NoError(r.t, err)
	err = r.Store.Update(r.t.Context(), hook.ID, func(stored *webhooks.Webhook) error {
		stored.Cursor, stored.Pending = end, []webhooks.Delivery{delivery}
		return nil
	})
	require.NoError(r.t, err)
}

func (r *rig) deliveries(hook webhooks.Created, status webhooks.Status) []webhooks.Report {
	reports, err := r.Deliveries(r.t.Context(), hook.ID, status)
	require.NoError(r.t, err)
	return reports
}

// await returns an event's delivery once it has a status, after at least so many attempts.
func (r *rig) await(hook webhooks.Created, eventID string, status webhooks.Status, attempts int) (found webhooks.Report) {
	r.t.Helper()
	backendtest.Until(r.t, "the delivery is "+string(status), func() bool {
		reports := r.deliveries(hook, status)
		i := slices.IndexFunc(reports, func(report webhooks.Report) bool { return report.EventID == eventID && report.Attempts >= attempts })
		if i >= 0 {
			found = reports[i]
		}
		return i >= 0
	})
	return found
}
