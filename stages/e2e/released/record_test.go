package released_test

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"ladder/backend/backendtest"
	"ladder/stages/e2e/stagetest"
)

// Holders of credentials. A player's token or personal link is kept under their name.
const (
	anyone     = ""
	organiser  = "admin"
	gameServer = "server"
)

// momentary are the fields that tell of the running process, and not of what is stored.
var momentary = []string{"now", "as_of", "online", "stages", "lookup_ms", "verdict_latency_ms", "consumer_lag"}

// recorder drives the release, first to fill a fixture and then to note its replies.
type recorder struct {
	t         *testing.T
	fixture   fixture
	binary    string
	server    *stagetest.Process
	recording recording
	exchanges []exchange

	receipts []string  // the id of each score that should have one
	retries  []request // the submissions that had a submission_id
	erased   string    // the id of a score whose player was erased
	pending  string    // the id of a score that was left without a verdict
	cases    []string  // the ids of the scores that screening stopped
	signedUp string    // the id that the release chose for a user
}

// record replaces a fixture with what the released binary writes and replies.
func record(t *testing.T, f fixture, binary string) {
	r := &recorder{t: t, fixture: f, binary: binary, recording: recording{Credentials: map[string]string{}}}
	require.NoError(t, os.RemoveAll(f.path()))
	require.NoError(t, os.MkdirAll(f.path(dataDir), 0o755))
	switch f {
	case "v2":
		r.fillV2()
	case "v4":
		r.fillV4()
	case "v6":
		r.fillV6()
	}

	r.launch(f.deploy(t, string(f)))
	r.recording.At = time.Now().UTC()
	r.askEverything()
	r.server.Stop()

	header, err := json.MarshalIndent(r.recording, "", "  ")
	require.NoError(t, err)
	r.write(append(header, '\n'), recordingFile)
	var lines bytes.Buffer
	encoder := json.NewEncoder(&lines)
	encoder.SetEscapeHTML(false)
	for _, e := range r.exchanges {
		require.NoError(t, encoder.Encode(e))
	}
	r.write(lines.Bytes(), exchangesFile)
}

// fillV2 kills the server before its last scores have gone from the journal to scores.json.
func (r *recorder) fillV2() {
	r.launch(newDeployment(r.t, "v2"))
	r.playQuiz()
	r.server.Stop()
	r.server.Restart()
	stored := len(r.receipts)
	r.playLateInQuiz()
	r.server.Kill()
	r.saveDirectory()
	r.requireLacks("scores.json", r.fixture.read(r.t, dataDir, "scores.json"), r.receipts[stored:])
}

// fillV4 takes its last scores while PostgreSQL is out of reach.
func (r *recorder) fillV4() {
	d := newDeployment(r.t, "v4")
	database := backendtest.NewDatabase(r.t)
	proxy := backendtest.NewProxy(r.t, database, nil)
	d.Settings["postgres.url"] = proxy.URL.String()
	r.launch(d)
	r.playQuiz()
	r.playGames()
	r.awaitHistory(database)
	r.server.Stop()
	r.server.Restart()
	r.server.Board().OK()
	proxy.Cut()
	stored := len(r.receipts)
	r.playLateInQuiz()
	r.playLateInGames()
	r.server.Kill()
	r.saveDirectory()
	dump := r.dump(database)
	r.requireLacks("PostgreSQL", dump, r.receipts[stored:])
	r.write(dump, dumpFile)
}

// fillV6 has two shards, and takes its last score while Kafka is out of reach.
func (r *recorder) fillV6() {
	d := newDeployment(r.t, "v6")
	r.launch(d)
	shard := backendtest.NewRedis(r.t).URL()
	r.do(organiser, http.MethodPost, "/api/admin/shards", object{"url": shard})
	r.server.Configure(object{"anticheat": object{"max_per_minute": 0}})
	r.playQuiz()
	r.playLateInQuiz()
	r.playGames()
	r.playLateInGames()
	r.playAtScale()
	r.playScreened()
	r.awaitHistory(d.Settings["postgres.url"])
	r.server.Stop()
	d.Settings["kafka.brokers"] = fmt.Sprint("127.0.0.1:", backendtest.DeadPort(r.t))
	r.server.Restart()
	r.pending = r.do(gameServer, http.MethodPost, "/api/games/screened/scores", object{"user_id": "p4", "score": 44}).
		Has(`{"status": "pending"}`).Text("id")
	r.server.Stop()
	r.saveDirectory()
	dump := r.dump(d.Settings["postgres.url"])
	for kind := range strings.FieldsSeq(`score pending verdict void restore hide unhide profile erase erased create
		settings freeze unfreeze close reopen podium reset roster placement import entry`) {
		require.True(r.t, bytes.Contains(dump, []byte(", '"+kind+"', ")), "there is no record of the kind %s", kind)
	}
	r.write(bytes.ReplaceAll(dump, []byte(socketOf(r.t, shard)), []byte(shardSocket)), dumpFile)
}

// launch runs the release on a deployment. The wrapper ignores its argument, which is today's binary.
func (r *recorder) launch(d *stagetest.Deployment) {
	r.server = &stagetest.Process{
		Deployment: d, Client: stagetest.ClientOf(r.t, "", ""), Wrapper: []string{"sh", "-c", `exec "$0"`, r.binary},
	}
	r.server.Restart()
	r.recording.Credentials[organiser] = r.server.AdminToken()
}

// awaitHistory waits for the tables of finished periods, so that the dump has them as the release built them.
func (r *recorder) awaitHistory(database string) {
	conn := backendtest.Connect(r.t, database)
	backendtest.Until(r.t, "the finished periods are archived", func() bool {
		var done bool
		require.NoError(r.t, conn.QueryRow(r.t.Context(), `
			SELECT NOT EXISTS (SELECT FROM periods WHERE ends_at < now() AND built_seq < changed_seq)
			   AND NOT EXISTS (SELECT FROM leaderboard_registry g LEFT JOIN period_cursors c ON c.game = g.id
			                   WHERE g.game_id IN ('arcade', 'laps', 'league') AND c.seq IS DISTINCT FROM g.head)`).Scan(&done))
		return done
	})
}

func (r *recorder) requireLacks(store string, content []byte, ids []string) {
	for _, id := range ids {
		require.False(r.t, bytes.Contains(content, []byte(id)), "%s has caught up with the journal; record again", store)
	}
}

// saveDirectory leaves out the locks and the private broker's folder, which hold nothing that is promised.
func (r *recorder) saveDirectory() {
	files, err := os.ReadDir(r.server.Dir())
	require.NoError(r.t, err)
	for _, file := range files {
		name := file.Name()
		if file.IsDir() || filepath.Ext(name) == ".lock" {
			continue
		}
		content, err := os.ReadFile(filepath.Join(r.server.Dir(), name))
		require.NoError(r.t, err)
		if filepath.Ext(name) == ".db" {
			name, content = name+".gz", r.gzip(content)
		}
		r.write(content, dataDir, name)
	}
}

func (r *recorder) gzip(content []byte) []byte {
	var zipped bytes.Buffer
	writer := gzip.NewWriter(&zipped)
	_, err := writer.Write(content)
	require.NoError(r.t, err)
	require.NoError(r.t, writer.Close())
	return zipped.Bytes()
}

// dumpNoise is what only psql reads, or only some versions of PostgreSQL: comments, commands and settings.
var dumpNoise = regexp.MustCompile(`(?m)^(--.*|\\.*|SET .*;|)\n`)

func (r *recorder) dump(database string) []byte {
	command := exec.CommandContext(r.t.Context(), "pg_dump", "--no-owner", "--no-privileges", "--rows-per-insert=1000", database)
	command.Stderr = os.Stderr
	dump, err := command.Output()
	require.NoError(r.t, err)
	return dumpNoise.ReplaceAll(dump, nil)
}

func (r *recorder) write(content []byte, names ...string) {
	require.NoError(r.t, os.WriteFile(r.fixture.path(names...), content, 0o644))
}

// request sends a body that is a string as it is, and any other as JSON.
func (r *recorder) request(as, method, path string, body any) request {
	q := request{As: as, Method: method, Path: path}
	if text, ok := body.(string); ok {
		q.Body = []byte(text)
	} else if body != nil {
		var err error
		q.Body, err = json.Marshal(body)
		require.NoError(r.t, err)
	}
	return q
}

// do makes a request that must succeed, and does not note it.
func (r *recorder) do(as, method, path string, body any) *stagetest.Reply {
	r.t.Helper()
	reply := r.recording.send(r.server.Client, r.request(as, method, path, body))
	require.Less(r.t, reply.Status, http.StatusMultipleChoices, reply)
	return reply
}

// note makes a request, and keeps it with its reply.
func (r *recorder) note(q request) *stagetest.Reply {
	r.t.Helper()
	reply := r.recording.send(r.server.Client, q)
	e := exchange{request: q, Status: reply.Status}
	if reply.Header.Get("Content-Disposition") != "" {
		e.File = string(reply.Body)
	} else {
		e.Reply = without(r.t, reply.Body, momentary...)
	}
	r.exchanges = append(r.exchanges, e)
	return reply
}
