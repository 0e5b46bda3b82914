package cli_test

import (
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/backend/auth"
	"ladder/backend/backendtest"
	"ladder/backend/lib/disk"
	"ladder/stages/e2e/stagetest"
)

func TestMain(m *testing.M) { backendtest.Main(m) }

// generated leaves the admin token to the server.
var generated = stagetest.Settings{"auth.admin_token": ""}

func succeeds(t *testing.T, outcome stagetest.Outcome) string {
	t.Helper()
	require.Zero(t, outcome.Status, outcome)
	return outcome.Stdout
}

func fails(t *testing.T, outcome stagetest.Outcome, cause string) {
	t.Helper()
	assert.Equal(t, 1, outcome.Status, outcome)
	assert.Contains(t, outcome.Stdout+outcome.Stderr, cause)
}

func write(t *testing.T, name, content string) string {
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func TestVersion(t *testing.T) {
	t.Parallel()
	assert.Regexp(t, `^ladder \S+ \(go1\.`, succeeds(t, stagetest.NewDeployment(t, "v2").Run("version")))
}

func TestAStartThatCannotWorkNamesTheFix(t *testing.T) {
	t.Parallel()
	taken, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer taken.Close()
	d := stagetest.NewDeployment(t, "v2")
	fails(t, d.Run("--stage", "v9"), "configuration key stage")
	fails(t, d.Run("--config", write(t, "ladder.yaml", "colour: red")), "configuration key colour")
	fails(t, d.Run("--listen", taken.Addr().String()), "choose one with --listen")
	fails(t, d.Run("--data", write(t, "file", "")), "choose another with --data")
	fails(t, d.Run("serve-now"), "serve-now")
	fails(t, d.Run("export"), "there is no contest")
	assert.Contains(t, succeeds(t, d.Run("check")), "none yet")
	left, err := os.ReadDir(d.Dir())
	require.NoError(t, err)
	assert.Empty(t, left)
}

func TestASecondInstanceOnADirectoryIsRefused(t *testing.T) {
	t.Parallel()
	p := stagetest.Launch(t, "v2")
	fails(t, p.Run(), "another Ladder is using the data directory")
	fails(t, p.Run("--listen", strings.TrimPrefix(p.URL(), "http://")), "already running in another window")
	p.Play("A", 1, 1)
}

func TestOutputThatIsNotATerminalHasNoCredential(t *testing.T) {
	stagetest.EachStage(t, "v2", func(t *testing.T, stage string) {
		p := stagetest.Launch(t, stage, generated, stagetest.Settings{"log.level": "debug"})
		token := p.AdminToken()
		require.GreaterOrEqual(t, len(token), 16)
		p.Import("name,score\nA,1\n").OK()
		p.Get("/api/admin/addresses?token="+token).Fails(401, "unauthorized")
		p.As(token+"x").Get("/api/admin/addresses").Fails(401, "unauthorized")
		first := p.Stop()
		for _, part := range []string{"stage " + stage, `ladder link --data "` + p.Dir(), p.URL() + "/admin\n", p.URL() + "/projector", "█"} {
			assert.Contains(t, first.Stdout, part)
		}
		var kept auth.Secrets
		require.NoError(t, disk.LoadJSON(filepath.Join(p.Dir(), "secrets.json"), &kept))
		for _, name := range auth.SecretNames {
			assert.NotContains(t, first.Stdout+first.Stderr, kept[name], name)
		}
		secrets, err := os.Stat(filepath.Join(p.Dir(), "secrets.json"))
		require.NoError(t, err)
		assert.Equal(t, os.FileMode(0o600), secrets.Mode())

		p.Settings["auth.admin_token"], p.Settings["log.format"] = stagetest.AdminToken, "json"
		p.Restart()
		p.As(token).Get("/api/admin/addresses").Fails(401, "unauthorized")
		second := p.Stop()
		assert.NotContains(t, second.Stdout+second.Stderr, stagetest.AdminToken, "output that is not a terminal is a log")
		assert.Contains(t, second.Stderr, `"msg":"listening"`)

		p.Settings["auth.admin_token"] = ""
		p.Restart()
		p.As(token).Get("/api/admin/addresses").OK()
	})
}

func TestCommandsWorkWithAndWithoutARunningServer(t *testing.T) {
	stagetest.EachStage(t, "v2", func(t *testing.T, stage string) {
		d := stagetest.NewDeployment(t, stage, generated)
		sheet := write(t, "results.csv", "name,department,score\nMei,Legal,90\nOmar,Legal,80\n")
		assert.Contains(t, succeeds(t, d.Run("import", sheet)), "Imported: 2. Already there: 0. Players in the file: 2.\nNew departments: Legal")

		p := d.Launch()
		p.Board().Ranks("1 Mei 90", "2 Omar 80")
		assert.Contains(t, succeeds(t, d.Run("import", sheet)), "Imported: 0. Already there: 2.")
		assert.Contains(t, succeeds(t, d.Pipe("name,score\nNever,1\n", "import", "--dry-run", "-")), "Would import: 1.")
		fails(t, d.Pipe("name,score\nNever,1\nPia,101\n", "import", "-"), "line 3: score must be from 0 to 100")
		succeeds(t, d.Pipe("name,score\nPia,85\n", "import", "-"))
		p.Board().Ranks("1 Mei 90", "2 Pia 85", "3 Omar 80")
		running := succeeds(t, d.Run("export"))
		assert.Contains(t, running, "\n2,Pia,")
		assert.NotContains(t, succeeds(t, d.Run("check")), "FAIL")

		p.Kill()
		assert.NotContains(t, succeeds(t, d.Run("check")), "FAIL")
		d.Settings["stage"] = "" // a command keeps to the directory's own
		assert.Equal(t, running, succeeds(t, d.Run("export")))
		state, err := os.ReadFile(filepath.Join(d.Dir(), "store.json"))
		require.NoError(t, err)
		assert.Contains(t, string(state), `"`+stage+`"`)
	})
}

func TestExportToAFileAndImportByURL(t *testing.T) {
	t.Parallel()
	source, target := stagetest.Launch(t, "v2", generated), stagetest.Launch(t, "v2")
	source.Play("Mei", 90, 5)
	source.Admin().Post(stagetest.QuizAdmin+"/reset", nil).OK()
	source.Stop()
	assert.Contains(t, succeeds(t, source.Run("check")), "1 scores")

	file := write(t, "Results.XLSX", "older")
	fails(t, source.Run("export", file, "--round", "3"), "there is no round 3")
	fails(t, source.Run("export", file, "--game", "chess"), "no such game")
	content, err := os.ReadFile(file)
	require.NoError(t, err)
	assert.Equal(t, "older", string(content))
	succeeds(t, source.Run("export", file, "--round", "1"))
	content, err = os.ReadFile(file)
	require.NoError(t, err)
	assert.True(t, strings.HasPrefix(string(content), "PK"), "a workbook is a zip file")

	stranger := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		assert.Empty(t, r.Header.Get("Authorization"), "the directory's token is not for other servers")
		w.WriteHeader(http.StatusNotFound)
	}))
	defer stranger.Close()
	fails(t, source.Run("import", file, "--url", stranger.URL), "404")
	fails(t, source.Run("import", file, "--url", target.URL()), "admin token in LADDER_AUTH__ADMIN_TOKEN")
	source.Settings["auth.admin_token"] = stagetest.AdminToken
	succeeds(t, source.Run("import", file, "--url", target.URL()+"/"))
	target.Board().Ranks("1 Mei 90")
}

func TestTheHostsZoneDataIsNotUsed(t *testing.T) {
	t.Parallel()
	// The smallest zone file: its counts say one type of time and four bytes of names, and that type is UTC.
	utc := "TZif" + strings.Repeat("\x00", 32) + "\x00\x00\x00\x01\x00\x00\x00\x04" + "\x00\x00\x00\x00\x00\x00UTC\x00"
	_, err := time.LoadLocationFromTZData("Japan", []byte(utc))
	require.NoError(t, err)

	d := stagetest.NewDeployment(t, "v2", stagetest.Settings{"timezone": "Japan"})
	sheet := write(t, "results.csv", "name,score,submitted_at\nMei,90,2026-01-14 09:00\n")
	succeeds(t, d.BeginProgram("env", "ZONEINFO="+filepath.Dir(write(t, "Japan", utc)), stagetest.Binary(t), "import", sheet).Wait())
	assert.Contains(t, succeeds(t, d.Run("export", "--format", "json")), "2026-01-14T00:00:00Z")
}

func TestImportShowsItsReadingTakesChoicesAndIsUndone(t *testing.T) {
	t.Parallel()
	d := stagetest.NewDeployment(t, "v2", generated)
	sheet := write(t, "results.csv", "Who;Try A;Try B\nZo\xeb;4;9\nAverage;4;9\n")
	fails(t, d.Run("import", sheet), "choose with --encoding")
	choices := []string{"import", sheet, "--encoding", "windows-1252", "--column", "name:Who", "--column", "score:Try B"}
	preview := succeeds(t, d.Run(append(choices, "--dry-run")...))
	for _, line := range []string{`--column "score:Try B"`, "Ignored columns: Try A", "Left out, line 3: Average", "2 Zoë | 4 | 9", "line 2: Zoë, 9"} {
		assert.Contains(t, preview, line)
	}
	_, id, _ := strings.Cut(succeeds(t, d.Run(choices...)), "--undo ")
	assert.Contains(t, succeeds(t, d.Run("export")), "Zoë")
	succeeds(t, d.Run("import", "--undo", strings.TrimSpace(id)))
	assert.NotContains(t, succeeds(t, d.Run("export")), "Zoë")
}
