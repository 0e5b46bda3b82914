package webhooks_test

import (
	"encoding/json"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/backend"
	"ladder/backend/backendtest"
	"ladder/backend/events"
	"ladder/backend/webhooks"
)

func TestAnEventIsSignedAndKeepsItsIDUntilItArrives(t *testing.T) {
	onEachStore(t, func(t *testing.T, r *rig) {
		r.happen(quiz, backend.RoundFinal, 1) // before there is a webhook
		receiver := backendtest.NewReceiver(t, 500, 307, 200)
		hook := r.add(webhooks.Settings{URL: strings.Replace(receiver.URL, "//", "//ann:hush@", 1) + "/in?key=hush"})
		id := r.happen(quiz, backend.RoundFinal, 1)[0]
		r.start()

		report := r.await(hook, id, webhooks.Delivered, 1)
		assert.Equal(t, 3, report.Attempts)
		assert.Equal(t, 200, report.HTTPStatus)
		_, err := r.Resend(t.Context(), hook.ID, id)
		require.NoError(t, err)
		r.await(hook, id, webhooks.Delivered, 4)

		found, err := r.Feed.Find(t.Context(), id)
		require.NoError(t, err)
		event, err := json.Marshal(found[id])
		require.NoError(t, err)
		require.Len(t, receiver.Posts(), 4)
		for _, post := range receiver.Posts() {
			assert.Equal(t, id, post.ID)
			assert.JSONEq(t, string(event), string(post.Payload))
			assert.Equal(t, "/in?key=hush", post.RequestURI, "the redirect is not followed")
			_, password, _ := post.BasicAuth()
			assert.Equal(t, "hush", password)
		}
		receiver.Verify(hook.Secret)

		listed, err := r.List(t.Context())
		require.NoError(t, err)
		assert.Equal(t, receiver.URL+"/in", listed[0].URL)
	})
}

func TestAFailedTestSaysWhyAndIsNotRepeated(t *testing.T) {
	t.Parallel()
	r := onFiles(t)
	r.Paced = func(interval time.Duration) time.Duration { return interval / 5 }
	dropping := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	defer dropping.Close()
	selfSigned := httptest.NewUnstartedServer(http.NotFoundHandler())
	selfSigned.Config.ErrorLog = log.New(t.Output(), "", 0)
	selfSigned.StartTLS()
	defer selfSigned.Close()

	checks := map[webhooks.Failure]func() webhooks.Failure{}
	for failure, url := range map[webhooks.Failure]string{
		webhooks.BadStatus:      backendtest.NewReceiver(t, 404).URL,
		webhooks.Redirect:       backendtest.NewReceiver(t, 302).URL,
		webhooks.Timeout:        backendtest.NewReceiver(t, backendtest.Hang).URL,
		webhooks.BadReply:       dropping.URL,
		webhooks.BadCertificate: selfSigned.URL,
	} {
		hook := r.add(webhooks.Settings{URL: url})
		test, err := r.SendTest(t.Context(), hook.ID)
		require.NoError(t, err)
		second, err := r.SendTest(t.Context(), hook.ID)
		require.NoError(t, err)
		assert.Equal(t, test.EventID, second.EventID, "a second press queues nothing")
		checks[failure] = func() webhooks.Failure { return r.await(hook, test.EventID, webhooks.Failed, 1).Failure }
	}
	r.start()
	for failure, check := range checks {
		assert.Equal(t, failure, check())
	}
}

func TestAHangingReceiverDelaysNeitherAnotherNorTheShutdown(t *testing.T) {
	onEachStore(t, func(t *testing.T, r *rig) {
		r.Paced = func(interval time.Duration) time.Duration {
			if interval >= 5*time.Second {
				return time.Hour // so whatever waited for a time-out or a claim would fail the test
			}
			return quickRetries(interval)
		}
		hanging, healthy := backendtest.NewReceiver(t, backendtest.Hang), backendtest.NewReceiver(t, 200)
		stuck := r.add(webhooks.Settings{URL: hanging.URL})
		hook := r.add(webhooks.Settings{URL: healthy.URL})
		stop := r.start()
		first := r.happen(quiz, backend.RoundFinal, 1)[0]
		hanging.AwaitPosts(1)
		r.await(hook, r.happen(quiz, backend.RoundFinal, 1)[0], webhooks.Delivered, 1)

		stop()
		hanging.Answer(200)
		r.start()
		assert.Equal(t, 1, r.await(stuck, first, webhooks.Delivered, 1).Attempts, "the attempt that was called off does not count")
	})
}

func TestFiltersChooseTheEvents(t *testing.T) {
	t.Parallel()
	r := onPostgres(t)
	receiver := backendtest.NewReceiver(t, 200)
	hook := r.add(webhooks.Settings{URL: receiver.URL, Types: []backend.EventType{backend.PeriodFinal}, Games: []string{"run"}})
	r.register("run")
	r.happen(quiz, backend.PeriodFinal, 1)
	r.happen("run", backend.RoundFinal, 250) // more than a page
	wanted := r.happen("run", backend.PeriodFinal, 1)
	r.start()
	r.await(hook, wanted[0], webhooks.Delivered, 1)
	assert.Equal(t, wanted, receiver.Taken())
}

func TestTwoInstancesShareABacklogThatOutgrowsTheWindow(t *testing.T) {
	t.Parallel()
	r := onPostgres(t)
	receiver := backendtest.NewReceiver(t, 503)
	hook := r.add(webhooks.Settings{URL: receiver.URL})
	ids := r.happen(quiz, backend.PeriodFinal, 1100)
	r.start()
	r.start()
	r.await(hook, ids[999], webhooks.Pending, 1)
	assert.Len(t, r.deliveries(hook, webhooks.Pending), 1000)

	receiver.Answer(200)
	backendtest.Until(t, "all have arrived", func() bool {
		_, err := r.Retry(t.Context(), hook.ID)
		require.NoError(t, err)
		return len(receiver.Taken()) >= len(ids) && len(r.deliveries(hook, webhooks.Pending)) == 0
	})
	assert.ElementsMatch(t, ids, receiver.Taken(), "each once")
	assert.Len(t, r.deliveries(hook, ""), 200)
}

func TestRetryEndsALongBackOff(t *testing.T) {
	t.Parallel()
	r := onFiles(t)
	receiver := backendtest.NewReceiver(t, 500, 200)
	hook := r.add(webhooks.Settings{URL: receiver.URL})
	id := r.happen(quiz, backend.RoundFinal, 1)[0]
	r.owe(hook, webhooks.Delivery{EventID: id, GameID: quiz, Attempts: 100})
	r.start()
	report := r.await(hook, id, webhooks.Pending, 101)
	assert.Equal(t, time.Hour, report.NextAttemptAt.Sub(report.LastAttemptAt))

	summary, err := r.Retry(t.Context(), hook.ID)
	require.NoError(t, err)
	assert.Equal(t, 1, summary.Failing)
	r.await(hook, id, webhooks.Delivered, 102)
}

func TestAnotherGamesEventWaitsAtV2AndFailsOnceItsGameIsDeleted(t *testing.T) {
	t.Parallel()
	r := onPostgres(t)
	receiver := backendtest.NewReceiver(t, 500)
	hook := r.add(webhooks.Settings{URL: receiver.URL})
	run := r.register("run")
	id := r.happen("run", backend.RoundFinal, 1)[0]
	stop := r.start()
	r.await(hook, id, webhooks.Pending, 1)
	stop()

	receiver.Answer(200)
	_, err := r.Retry(t.Context(), hook.ID)
	require.NoError(t, err)
	whole := r.Feed
	r.Feed = &events.Feed{Log: r.db, PortableGame: quiz}
	stop = r.start()
	ofTheQuiz := r.happen(quiz, backend.RoundFinal, 1)
	r.await(hook, ofTheQuiz[0], webhooks.Delivered, 1)
	stop()
	r.await(hook, id, webhooks.Pending, 1)

	r.Feed = whole
	require.NoError(t, r.db.Delete(t.Context(), run))
	r.start()
	assert.Equal(t, webhooks.EventGone, r.await(hook, id, webhooks.Failed, 1).Failure)
	assert.Equal(t, ofTheQuiz, receiver.Taken())
}

func TestBadSettingsAndUnknownIDsAreRefused(t *testing.T) {
	onEachStore(t, func(t *testing.T, r *rig) {
		url := backendtest.NewReceiver(t, 200).URL
		for _, bad := range []struct {
			settings    webhooks.Settings
			field, code string
		}{
			{webhooks.Settings{}, "url", "required"},
			{webhooks.Settings{URL: strings.Replace(url, "http://", "ftp://ann:hush@", 1)}, "url", "invalid_value"},
			{webhooks.Settings{URL: "/hush"}, "url", "invalid_value"},
			{webhooks.Settings{URL: "http:///hush"}, "url", "invalid_value"},
			{webhooks.Settings{URL: url + "00000/hush"}, "url", "invalid_value"},
			{webhooks.Settings{URL: url + "/?a hush"}, "url", "invalid_value"},
			{webhooks.Settings{URL: url + "/" + strings.Repeat("hush", 500)}, "url", "too_long"},
			{webhooks.Settings{URL: url, Types: []backend.EventType{"round.over"}}, "types", "invalid_value"},
			{webhooks.Settings{URL: url, Games: []string{"Not an ID"}}, "games", "invalid_value"},
			{webhooks.Settings{URL: url, Games: make([]string, 1001)}, "games", "too_many"},
		} {
			_, err := r.Create(t.Context(), bad.settings)
			var refusal *backend.Error
			require.ErrorAs(t, err, &refusal, bad.settings.URL)
			assert.Equal(t, bad.field+" "+bad.code, refusal.Field+" "+refusal.Code)
			assert.NotContains(t, err.Error(), "hush")
		}

		var last webhooks.Created
		for range 20 {
			last = r.add(webhooks.Settings{URL: url})
		}
		_, err := r.Create(t.Context(), webhooks.Settings{URL: url})
		assert.ErrorIs(t, err, backend.ErrTooManyWebhooks)
		_, err = r.Resend(t.Context(), last.ID, "nothing")
		assert.ErrorIs(t, err, backend.ErrUnknownDelivery)
		require.NoError(t, r.Delete(t.Context(), last.ID))
		assert.ErrorIs(t, r.Delete(t.Context(), last.ID), backend.ErrUnknownWebhook)
		_, err = r.SendTest(t.Context(), last.ID)
		assert.ErrorIs(t, err, backend.ErrUnknownWebhook)
		_, err = r.Deliveries(t.Context(), last.ID, "")
		assert.ErrorIs(t, err, backend.ErrUnknownWebhook)
	})
}

func TestTheClaimOfAnInstanceThatDiedRunsOut(t *testing.T) {
	onEachStore(t, func(t *testing.T, r *rig) {
		receiver := backendtest.NewReceiver(t, 200)
		hook := r.add(webhooks.Settings{URL: receiver.URL})
		id := r.happen(quiz, backend.RoundFinal, 1)[0]
		until := backend.MillisOf(time.Now().Add(200 * time.Millisecond))
		r.owe(hook, webhooks.Delivery{EventID: id, GameID: quiz, ClaimedUntil: until})
		r.start()
		assert.GreaterOrEqual(t, r.await(hook, id, webhooks.Delivered, 1).LastAttemptAt, until.Time())
	})
}
