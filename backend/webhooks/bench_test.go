package webhooks_test

import (
	"testing"
	"time"

	"ladder/backend"
	"ladder/backend/backendtest"
	"ladder/backend/webhooks"
)

// BenchmarkFiveThousandEvents times their way from PostgreSQL to one receiver, at the real pace, while
// another receiver hangs.
func BenchmarkFiveThousandEvents(b *testing.B) {
	r := onPostgres(b)
	r.Paced = func(interval time.Duration) time.Duration { return interval }
	receiver := backendtest.NewReceiver(b, 200)
	r.add(webhooks.Settings{URL: receiver.URL})
	r.add(webhooks.Settings{URL: backendtest.NewReceiver(b, backendtest.Hang).URL})
	r.start()
	sent := 0
	for b.Loop() {
		sent += len(r.happen(quiz, backend.PeriodFinal, 5000))
		receiver.AwaitPosts(sent)
	}
}
