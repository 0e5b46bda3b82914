package released_test

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"ladder/backend/backendtest"
	"ladder/stages/e2e/stagetest"
)

// A fixture is a folder of testdata, named after the stage that wrote it.
type fixture string

const (
	dataDir       = "data"
	dumpFile      = "postgres.sql"
	recordingFile = "recording.json"
	exchangesFile = "exchanges.jsonl"

	// shardSocket stands in a dump for the path of the second Redis, which is new in each run.
	shardSocket = "/SHARD_SOCKET"
)

// recording is what the exchanges depend on.
type recording struct {
	At time.Time `json:"at"`
	// Credentials are tokens, keys and personal links, by who holds them.
	Credentials map[string]string `json:"credentials"`
}

type request struct {
	As     string          `json:"as,omitempty"` // one of the recording's credentials
	Method string          `json:"method"`
	Path   string          `json:"path"`
	Body   json.RawMessage `json:"body,omitempty"`
}

// exchange is a request, and the release's reply.
type exchange struct {
	request
	// Awaited marks a reply that comes only once work in the background is done.
	Awaited bool            `json:"awaited,omitempty"`
	Status  int             `json:"status"`
	Reply   json.RawMessage `json:"reply,omitempty"`
	File    string          `json:"file,omitempty"` // a download, byte for byte, in place of Reply
}

func (r recording) send(client *stagetest.Client, q request) *stagetest.Reply {
	if q.As != "" {
		client = client.As(r.Credentials[q.As])
	}
	return client.Do(q.Method, q.Path, []byte(q.Body))
}

func (f fixture) path(names ...string) string {
	return filepath.Join("testdata", string(f), filepath.Join(names...))
}

func (f fixture) read(t *testing.T, names ...string) []byte {
	t.Helper()
	content, err := os.ReadFile(f.path(names...))
	require.NoError(t, err)
	return content
}

func (f fixture) recording(t *testing.T) recording {
	t.Helper()
	var r recording
	require.NoError(t, json.Unmarshal(f.read(t, recordingFile), &r))
	return r
}

func (f fixture) exchanges(t *testing.T) []exchange {
	t.Helper()
	var exchanges []exchange
	for line := range bytes.Lines(f.read(t, exchangesFile)) {
		var e exchange
		require.NoError(t, json.Unmarshal(line, &e))
		exchanges = append(exchanges, e)
	}
	require.NotEmpty(t, exchanges)
	return exchanges
}

// newDeployment configures no credentials, so that the stored ones are in force.
func newDeployment(t *testing.T, stage string) *stagetest.Deployment {
	return stagetest.NewDeployment(t, stage, stagetest.Screened, stagetest.Settings{
		"auth.admin_token": "", "public_url": "https://scores.example.com",
	})
}

// deploy returns a deployment that holds a copy of the fixture. Its Redis is empty.
func (f fixture) deploy(t *testing.T, stage string) *stagetest.Deployment {
	t.Helper()
	d := newDeployment(t, stage)
	files, err := os.ReadDir(f.path(dataDir))
	require.NoError(t, err)
	for _, file := range files {
		content := f.read(t, dataDir, file.Name())
		name, zipped := strings.CutSuffix(file.Name(), ".gz")
		if zipped {
			content = gunzip(t, content)
		}
		require.NoError(t, os.WriteFile(filepath.Join(d.Dir(), name), content, 0o600))
	}
	if f == "v2" {
		return d
	}
	dump := string(f.read(t, dumpFile))
	if strings.Contains(dump, shardSocket) {
		dump = strings.ReplaceAll(dump, shardSocket, socketOf(t, backendtest.NewRedis(t).URL()))
	}
	d.Settings["postgres.url"] = backendtest.NewDatabase(t)
	backendtest.Exec(t, d.Settings["postgres.url"], dump)
	return d
}

func socketOf(t *testing.T, redisURL string) string {
	t.Helper()
	address, err := url.Parse(redisURL)
	require.NoError(t, err)
	return address.Path
}

func gunzip(t *testing.T, zipped []byte) []byte {
	t.Helper()
	reader, err := gzip.NewReader(bytes.NewReader(zipped))
	require.NoError(t, err)
	content, err := io.ReadAll(reader)
	require.NoError(t, err)
	return content
}
