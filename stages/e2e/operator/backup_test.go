package operator

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/backend/backendtest"
	"ladder/stages/datadir"
	"ladder/stages/e2e/stagetest"
)

// follow runs, in dir, the block of docs/operations.md that starts with a comment.
func follow(t *testing.T, dir, comment string, variables ...string) string {
	t.Helper()
	block := regexp.MustCompile("(?s)```sh\n(# " + comment + ".*?)```").FindStringSubmatch(read(t, root, "docs/operations.md"))
	require.NotNil(t, block, "the page has no block that starts with %q", comment)
	shell := exec.CommandContext(t.Context(), "sh", "-ec", block[1])
	shell.Dir, shell.Env = dir, append([]string{"PATH=" + filepath.Dir(stagetest.Binary(t)) + ":" + os.Getenv("PATH")}, variables...)
	output, err := shell.CombinedOutput()
	require.NoError(t, err, "%s\n%s", block[1], output)
	return string(output)
}

// database returns the variables that the page's commands for PostgreSQL need.
func database(t *testing.T, url string) []string {
	return []string{"DATABASE_URL=" + url, "PATH=" + backendtest.PostgresPrograms(t, url)}
}

// restore runs the page's command for a dump, with a deployment's directory, stage and database.
func restore(t *testing.T, shelf string, d *stagetest.Deployment) string {
	return follow(t, shelf, "Restore a dump", restoreVariables(d)...)
}

func restoreVariables(d *stagetest.Deployment) []string {
	return []string{"DATA=" + d.Dir(), "LADDER_STAGE=" + d.Stage(), "LADDER_POSTGRES__URL=" + d.Settings["postgres.url"]}
}

// loadByHand returns a new database that holds the shelf's dump, and that no directory has accepted.
func loadByHand(t *testing.T, shelf string) string {
	url := backendtest.NewDatabase(t)
	program := filepath.Join(backendtest.PostgresPrograms(t, url), "pg_restore")
	output, err := exec.CommandContext(t.Context(), program, "--dbname="+url, filepath.Join(shelf, "ladder.dump")).CombinedOutput()
	require.NoError(t, err, "%s", output)
	return url
}

// contest plays a little, with a correction, and returns the standings.
func contest(c *stagetest.Client) string {
	c.SetVoided(c.Play("typo", 100, 30).Text("id"), true)
	c.Play("A", 90, 30)
	c.Play("B", 80, 30)
	return standings(c)
}

func TestAStoppedDirectoryIsRestoredElsewhere(t *testing.T) {
	t.Parallel()
	for _, stage := range []string{"v2", "v4"} {
		t.Run(stage, func(t *testing.T) {
			t.Parallel()
			p, shelf := stagetest.Launch(t, stage, private, settings{"auth.admin_token": ""}), t.TempDir()
			want, token := contest(p.Client), p.AdminToken()
			p.Stop()
			follow(t, shelf, "Back up a stopped", "DATA="+p.Dir())
			require.NoError(t, os.RemoveAll(p.Dir()))

			p.Settings["data"] = filepath.Join(t.TempDir(), "restored")
			follow(t, shelf, "Restore a directory", "DATA="+p.Dir())
			p.Restart()
			assert.Equal(t, want, standings(p.Client))
			assert.Equal(t, token, p.AdminToken())
			p.Stop()
		})
	}
}

func TestDeletedFilesRefuseTheStartUntilRestoredOrGivenUp(t *testing.T) {
	t.Parallel()
	p, shelf := stagetest.Launch(t, "v2"), t.TempDir()
	want := contest(p.Client)
	backendtest.Until(t, "the files have the last score", func() bool {
		content, _ := os.ReadFile(filepath.Join(p.Dir(), "contest.json"))
		return strings.Contains(string(content), `"head": 5,`)
	})
	assert.Contains(t, follow(t, shelf, "Back up a running v2", "DATA="+p.Dir()), "3 scores")

	loseFiles := func() {
		p.Stop()
		for _, name := range []string{"scores.json", "scores.json.bak", "contest.json", "contest.json.bak", "journal.db"} {
			require.NoError(t, os.Remove(filepath.Join(p.Dir(), name)))
		}
		refuses(t, p.Run(), `its files are gone; restore them from a backup, or .* a new --data directory`)
		refuses(t, p.Run("--stage", "v3"), `its files are gone`)
		refuses(t, p.Run("check"), `FAIL  data .*is gone; restore`)
	}
	loseFiles()
	for _, name := range []string{"scores.json", "contest.json"} {
		require.NoError(t, os.Rename(filepath.Join(shelf, "ladder-copy", name), filepath.Join(p.Dir(), name)))
	}
	p.Restart()
	assert.Equal(t, want, standings(p.Client))

	loseFiles()
	require.NoError(t, os.Remove(filepath.Join(p.Dir(), "store.json"))) // which also leaves a new directory
	p.Restart()
	p.Board().Ranks()
}

func TestAnOlderDumpRefusesTheStartUntilItIsMeant(t *testing.T) {
	stagetest.EachStage(t, "v3", func(t *testing.T, stage string) {
		s, shelf := stagetest.Start(t, "v2"), t.TempDir()
		s.Play("from the files", 50, 30) // which stay in the directory, and must not be taken for the truth
		s.Flip(stage)
		want, current := contest(s.Client), s.Settings["postgres.url"]
		awaitStored(t, s.Client)
		follow(t, shelf, "Back up the database", database(t, current)...)
		s.Play("after the dump", 99, 30)
		s.Stop()

		restored := loadByHand(t, shelf)
		s.Settings["postgres.url"] = restored
		require.ErrorContains(t, s.TryStart(), "the database is older")
		refuses(t, s.Run("check"), `FAIL  postgres .*point postgres.url at the current one or.* accept it with .ladder restore`)
		s.Settings["postgres.url"] = current
		s.Restart()
		assert.Equal(t, "after the dump", s.Board().Text("entries.0.name"))
		s.Stop()

		s.Settings["postgres.url"] = restored
		follow(t, shelf, "Accept the database", restoreVariables(s.Deployment)...)
		s.Restart()
		assert.Equal(t, want, standings(s.Client), "Redis, which was ahead, is rebuilt")
		s.Play("onwards", 95, 30).Has(`{"rank": 1, "total": 4}`)
	})
}

func TestAnOlderDumpRefusesTheStartAfterACrash(t *testing.T) {
	stagetest.EachStage(t, "v3", func(t *testing.T, stage string) {
		p, shelf := stagetest.Launch(t, stage), t.TempDir()
		current := p.Settings["postgres.url"]
		follow(t, shelf, "Back up the database", database(t, current)...)
		dumped, err := datadir.ReadState(p.Dir())
		require.NoError(t, err)
		want := contest(p.Client)
		backendtest.Until(t, "the directory notes that the database has moved on", func() bool {
			state, err := datadir.ReadState(p.Dir())
			return err == nil && state.Generation > dumped.Generation
		})
		p.Kill()

		restored := loadByHand(t, shelf)
		p.Settings["postgres.url"] = restored
		refuses(t, p.Run(), "the database is older")
		p.Settings["postgres.url"] = current
		p.Restart()
		assert.Equal(t, want, standings(p.Client))
	})
}

func TestACrashStraightAfterAFlushNeverLetsAnOlderDumpPass(t *testing.T) {
	t.Parallel()
	p, shelf := stagetest.Launch(t, "v4"), t.TempDir()
	follow(t, shelf, "Back up the database", database(t, p.Settings["postgres.url"])...)
	want := contest(p.Client) // which ends with an export, and so with a flush
	p.Kill()

	restored := loadByHand(t, shelf)
	p.Settings["postgres.url"] = restored
	heir := p.Server()
	if err := heir.TryStart(); err != nil {
		require.ErrorContains(t, err, "the database is older")
	} else {
		heir.AwaitReady()
		assert.Equal(t, want, standings(heir.Client), "the journal makes up the difference")
	}
}

func TestARunningPrivateDatabaseIsDumpedIntoARealOne(t *testing.T) {
	t.Parallel()
	p, shelf := stagetest.Launch(t, "v4", private, settings{"auth.admin_token": ""}), t.TempDir()
	want := contest(p.Client)
	player := p.Post("/api/users", object{"name": "Mei"}).Is(201)
	awaitStored(t, p.Client)
	address := regexp.MustCompile(`private, at (\S+)`).FindStringSubmatch(passes(t, p.Run("check")))
	require.NotNil(t, address)
	follow(t, shelf, "Back up the database", database(t, address[1])...)
	p.Stop()

	fresh := stagetest.NewDeployment(t, "", settings{"postgres.url": backendtest.NewDatabase(t), "auth.admin_token": ""})
	assert.Contains(t, restore(t, shelf, fresh), "runs stage v4")
	heir := fresh.Launch()
	assert.Equal(t, want, standings(heir.Client))
	assert.Equal(t, p.AdminToken(), heir.AdminToken())
	heir.As(player.Text("token")).Get("/api/users/" + player.Text("user_id")).OK().Has(`{"name": "Mei"}`)
}
