package released_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"ladder/backend/backendtest"
	"ladder/stages/e2e/stagetest"
)

var releasedBinary = flag.String("record", "", "the absolute path of the released binary, with which to make testdata again")

func TestStoresOpen(t *testing.T) {
	t.Parallel()
	for _, f := range []fixture{"v2", "v4", "v6"} {
		t.Run(string(f), func(t *testing.T) {
			t.Parallel()
			if *releasedBinary != "" {
				record(t, f, *releasedBinary)
			}
			replay(t, f, string(f))
		})
	}
}

// An upgrade may come with a change of stage, which moves the files or the backlog into PostgreSQL.
func TestStoresMoveToTheNextStage(t *testing.T) {
	t.Parallel()
	for f, stage := range map[fixture]string{"v2": "v3", "v4": "v5"} {
		t.Run(string(f), func(t *testing.T) {
			t.Parallel()
			replay(t, f, stage)
		})
	}
}

// replay opens a fixture with today's code, and asks it all that the release was asked, in the same order.
func replay(t *testing.T, f fixture, stage string) {
	recorded := f.recording(t)
	server := f.deploy(t, stage).Server()
	server.Clock.Set(recorded.At)
	server.Restart()
	for _, e := range f.exchanges(t) {
		t.Run(e.Method+" "+e.Path, func(t *testing.T) {
			client := server.For(t)
			if e.Awaited {
				awaitVerdict(t, recorded, client, e.request)
			}
			requireSame(t, e, recorded.send(client, e.request))
		})
	}
}

func awaitVerdict(t *testing.T, recorded recording, client *stagetest.Client, receipt request) {
	t.Helper()
	backendtest.Until(t, "the pending score is ranked", func() bool {
		status := recorded.send(client, receipt).OK().Text("status")
		return status != "pending" && status != "accepted"
	})
}

// requireSame lets a JSON object gain fields, and allows no other difference.
func requireSame(t *testing.T, released exchange, today *stagetest.Reply) {
	t.Helper()
	today.Is(released.Status)
	switch {
	case released.Reply != nil:
		today.Has("%s", released.Reply)
	case json.Valid([]byte(released.File)):
		today.Has("%s", released.File)
	default:
		require.Equal(t, released.File, string(today.Body))
	}
}

// asListed is the one change that an import makes to a table, as it did in the release: it lists each
// department that it meets, and a listed department has one spelling.
var asListed = strings.NewReplacer("ＦＩＥＬＤ ops", "Field Ops")

func TestExportsImport(t *testing.T) {
	t.Parallel()
	exchanges := fixture("v4").exchanges(t)
	for _, game := range []string{"quiz", "laps", "league", "rating"} {
		t.Run(game, func(t *testing.T) {
			t.Parallel()
			server := stagetest.Start(t, "v4")
			server.Clock.Set(fixture("v4").recording(t).At)
			admin := server.Admin()
			if game != "quiz" {
				admin.Post("/api/admin/leaderboards", rulesOf(t, find(t, exchanges, "/api/games/"+game))).Is(http.StatusCreated)
			}
			export := find(t, exchanges, adminPath(game)+"/export?format=json")
			admin.Post(adminPath(game)+"/import", export.File).OK()

			standings := find(t, exchanges, adminPath(game)+"/export?format=csv")
			require.Equal(t, asListed.Replace(standings.File), string(admin.Get(standings.Path).OK().Body))
			attempts := without(t, []byte(asListed.Replace(export.File)), "id") // an import gives them new ones
			admin.Get(export.Path).OK().Has("%s", attempts)
		})
	}
}

// find returns the first exchange with a path, which is from before any write.
func find(t *testing.T, exchanges []exchange, path string) exchange {
	t.Helper()
	i := slices.IndexFunc(exchanges, func(e exchange) bool { return e.Path == path })
	require.NotEqual(t, -1, i, "the release was never asked for %s", path)
	return exchanges[i]
}

// rulesOf returns what registers a game that ranks as the described one does.
func rulesOf(t *testing.T, description exchange) stagetest.Object {
	t.Helper()
	var all stagetest.Object
	require.NoError(t, json.Unmarshal(description.Reply, &all))
	rules := stagetest.Object{}
	for _, name := range []string{"game_id", "game_name", "score_type", "order", "ties", "decimals", "timezone", "min_score"} {
		rules[name] = all[name]
	}
	return rules
}

// without returns JSON less the fields with some names, at any depth.
func without(t *testing.T, text []byte, names ...string) []byte {
	t.Helper()
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	var value any
	require.NoError(t, decoder.Decode(&value))
	dropFields(value, names)
	rest, err := json.Marshal(value)
	require.NoError(t, err)
	return rest
}

func dropFields(value any, names []string) {
	switch value := value.(type) {
	case stagetest.Object:
		for _, name := range names {
			delete(value, name)
		}
		for _, field := range value {
			dropFields(field, names)
		}
	case []any:
		for _, item := range value {
			dropFields(item, names)
		}
	}
}

func adminPath(game string) string { return "/api/admin/games/" + game }
