// Package screening_test tests v6's anti-cheat pipeline through its HTTP API.
package screening_test

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"ladder/backend/backendtest"
	"ladder/stages/e2e/stagetest"
)

func TestMain(m *testing.M) { backendtest.Main(m) }

type (
	client   = stagetest.Client
	object   = stagetest.Object
	reply    = stagetest.Reply
	settings = stagetest.Settings
)

const review = "/api/admin/anticheat"

func start(t *testing.T, more ...settings) *stagetest.Server {
	t.Parallel()
	return stagetest.Start(t, "v6", append(more, stagetest.Screened)...)
}

func merged(objects ...object) object {
	all := object{}
	for _, fields := range objects {
		maps.Copy(all, fields)
	}
	return all
}

// answers is a submission's summary, with every answer right.
func answers(seconds ...float64) object {
	var list []object
	for _, s := range seconds {
		list = append(list, object{"seconds": s, "correct": true})
	}
	return object{"summary": object{"answers": list}}
}

var (
	human     = answers(4.2, 9.1, 3.3, 12.8, 6.5)
	scripted  = answers(slices.Repeat([]float64{0.1}, 10)...)
	metronome = answers(slices.Repeat([]float64{5}, 10)...)
)

// game is a client's view of one game.
type game struct {
	*client
	id string
}

func register(c *client, id string, fields ...object) game {
	c.Admin().Post("/api/admin/leaderboards", merged(object{"game_id": id, "game_name": id}, merged(fields...))).Is(http.StatusCreated)
	return game{c, id}
}

func (g game) path(rest string) string { return "/api/games/" + g.id + rest }

func (g game) configure(edit any) *reply {
	return g.Admin().Patch("/api/admin/leaderboards/"+g.id, edit)
}

func (g game) reset() { g.Admin().Post("/api/admin/games/"+g.id+"/reset", nil).OK() }

func (g game) board() *reply { return g.Get(g.path("/leaderboard?top=1000")) }

// play submits with full authority, and waits for the verdict.
func (g game) play(userID string, score any, more ...object) *reply {
	return g.Admin().Post(g.path("/scores?wait=true"), merged(object{"user_id": userID, "score": score}, merged(more...)))
}

// send submits without waiting, and returns the pending score's id.
func (g game) send(userID string, score any, more ...object) string {
	return g.Admin().Post(g.path("/scores"), merged(object{"user_id": userID, "score": score}, merged(more...))).
		Is(http.StatusAccepted).Has(`{"status": "pending", "rank": null}`).Text("id")
}

// sendCrowd submits a score of 1 for each of a crowd, of whom every tenth is a script.
func (g game) sendCrowd() {
	var scores []object
	for i := range crowd {
		summary := human
		if i%10 == 0 {
			summary = scripted
		}
		scores = append(scores, merged(object{"user_id": fmt.Sprint("p", i), "score": 1}, summary))
	}
	g.Admin().Post(g.path("/scores/batch"), object{"scores": scores}).Is(http.StatusAccepted)
}

// stopped checks that screening has kept a score off the boards, and returns its id.
func stopped(r *reply, status, reason string) string {
	return r.Is(http.StatusAccepted).Has(`{"status": %q, "reason_code": %q, "rank": null}`, status, reason).Text("id")
}

func receipt(c *client, id string) *reply { return c.Get("/api/scores/" + id) }

func appeal(c *client, id string) *reply {
	return c.Post("/api/scores/"+id+"/appeal", object{"message": "I am just quick"})
}

func rule(c *client, id, verdict string) *reply {
	return c.Admin().Put(review+"/scores/"+id+"/verdict", object{"verdict": verdict})
}

func stats(c *client) *reply { return c.Admin().Get(review + "/stats").OK() }

func awaitStatus(t testing.TB, c *client, id, status string) {
	t.Helper()
	backendtest.Until(t, "the score is "+status, func() bool { return receipt(c, id).Text("status") == status })
}

func awaitIdle(t testing.TB, c *client) {
	t.Helper()
	backendtest.Until(t, "nothing is pending or queued", func() bool {
		now := stats(c)
		return now.Text("pending") == "0" && now.Text("consumer_lag") == "0"
	})
}

// count runs a query that counts.
func count(t testing.TB, d *stagetest.Deployment, sql string) (n int) {
	t.Helper()
	conn := backendtest.Connect(t, d.Settings["postgres.url"])
	defer conn.Close(t.Context())
	require.NoError(t, conn.QueryRow(t.Context(), sql).Scan(&n))
	return n
}
