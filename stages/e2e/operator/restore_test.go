package operator

import (
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/backend/backendtest"
	"ladder/stages/datadir"
	"ladder/stages/e2e/stagetest"
)

// dump backs up a running server's database, once that has every score, and returns the dump's directory.
func dump(t *testing.T, c *stagetest.Client, url string) string {
	shelf := t.TempDir()
	awaitStored(t, c)
	follow(t, shelf, "Back up the database", database(t, url)...)
	return shelf
}

func TestAPrivateDatabaseIsSetAsideForADump(t *testing.T) {
	t.Parallel()
	p := stagetest.Launch(t, "v3", private)
	want := contest(p.Client)
	state, err := datadir.ReadState(p.Dir())
	require.NoError(t, err)
	shelf := dump(t, p.Client, state.PrivatePostgres)
	p.Play("after the dump", 99, 30)
	refuses(t, p.Run("restore"), "another Ladder is using the data directory")
	p.Stop()
	p.Settings["stage"] = ""

	whole, cut := read(t, shelf, "ladder.dump"), filepath.Join(shelf, "cut.dump")
	require.NoError(t, os.WriteFile(cut, []byte(whole[:len(whole)-200]), 0o600))
	refuses(t, p.Run("restore", cut), "nothing was changed")
	refuses(t, p.Run("restore", filepath.Join(p.Dir(), "secrets.json")), "must be made by .pg_dump --format=custom")
	assert.Contains(t, passes(t, p.Run("export")), "after the dump")

	assert.Contains(t, restore(t, shelf, p.Deployment), "Games: 1. Scores: 3. Start Ladder as usual; this directory runs stage v3.")
	kept, err := filepath.Glob(filepath.Join(p.Dir(), "postgres", "data.before-restore-*", "PG_VERSION"))
	require.NoError(t, err)
	assert.Len(t, kept, 1)
	p.Restart()
	assert.Equal(t, want, standings(p.Client))
	p.Stop()
}

func TestOneRestoreDoesForEveryInstance(t *testing.T) {
	t.Parallel()
	first := stagetest.Start(t, "v5")
	second := first.Sibling()
	want := contest(first.Client)
	shelf := dump(t, first.Client, first.Settings["postgres.url"])
	first.Stop()
	for range 5 { // so that it has seen more of the database than the directory that restores it
		second.Restart()
	}
	second.Play("after the dump", 99, 30)
	second.Stop()

	file, empty := filepath.Join(shelf, "ladder.dump"), backendtest.NewDatabase(t)
	refuses(t, first.Run("restore", file), "is not empty")
	first.Settings["postgres.url"], second.Settings["postgres.url"] = empty, empty
	require.ErrorContains(t, first.TryStart(), "ladder restore DUMP")
	refuses(t, first.Run("restore"), "the database is empty")
	refuses(t, first.Run("restore", "--stage", "v2", file), "v2 has no database")
	restore(t, shelf, first.Deployment)
	second.Restart()
	assert.Equal(t, want, standings(second.Client))
}

func TestARestoreSparesAContestInTheFiles(t *testing.T) {
	t.Parallel()
	s := stagetest.Start(t, "v2")
	s.Play("A", 90, 30)
	s.Stop()
	s.Settings["stage"] = ""
	refuses(t, s.Run("restore"), "holds a v2 contest")
}

func TestARestoreKeepsTheJournalsRoundAndFreeze(t *testing.T) {
	t.Parallel()
	for name, cutFirst := range map[string]bool{"in the journal": true, "lost with the database": false} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			current := backendtest.NewDatabase(t)
			line := backendtest.NewProxy(t, current, nil)
			s := stagetest.Start(t, "v4", settings{"postgres.url": line.URL.String()})
			s.Play("A", 100, 30)
			shelf := dump(t, s.Client, current)
			s.Play("lost", 50, 30)
			s.Restart()
			if cutFirst {
				line.Cut()
			}
			s.Admin().Post(quizAdmin+"/reset", nil).OK()
			s.SetState("frozen", true)
			if !cutFirst {
				s.Restart()
				line.Cut()
			}
			s.Play("A", 1, 30)
			s.Stop()

			s.Settings["postgres.url"] = backendtest.NewDatabase(t)
			restore(t, shelf, s.Deployment)
			s.Restart()
			s.Board().Has(`{"frozen": true}`).Ranks()
			s.SetState("frozen", false)
			s.Board().Ranks("1 A 1")
			assert.Contains(t, string(s.Admin().Get(quizAdmin+"/export?format=csv&round=1").OK().Body), ",100,")
		})
	}
}

func TestAJournalOfAnEarlierRoundIsRefusedUntilItIsGivenUp(t *testing.T) {
	t.Parallel()
	current := backendtest.NewDatabase(t)
	line := backendtest.NewProxy(t, current, nil)
	s := stagetest.Start(t, "v4", settings{"postgres.url": line.URL.String()})
	line.Cut()
	s.Play("stranded", 90, 30)
	s.Stop()
	line.Mend()
	standIn := s.Sibling()
	standIn.Admin().Post(quizAdmin+"/reset", nil).OK()
	standIn.Play("B", 80, 30)
	standIn.Stop()

	require.ErrorContains(t, s.TryStart(), "game quiz is in round 2 in the database")
	refuses(t, s.Run("restore"), "move journal-postgres.db out of the data directory")
	require.NoError(t, os.Rename(filepath.Join(s.Dir(), "journal-postgres.db"), filepath.Join(t.TempDir(), "journal")))
	passes(t, s.Run("restore"))
	s.Restart()
	s.Board().Ranks("1 B 80")
}

func TestARestorePassesThePasswordOutOfSight(t *testing.T) {
	t.Parallel()
	s := stagetest.Start(t, "v3")
	shelf := dump(t, s.Client, s.Settings["postgres.url"])
	s.Stop()
	address, err := url.Parse(backendtest.NewDatabase(t))
	require.NoError(t, err)
	address.User = url.UserPassword(address.User.Username(), "hunter2")
	address.RawQuery += "&password=hunter2&pool_max_conns=4"

	// This pg_restore notes how it was called, and then runs the real one.
	program := filepath.Join(backendtest.PostgresPrograms(t, s.Settings["postgres.url"]), "pg_restore")
	script := "#!/bin/sh\necho \"$@\" > arguments; echo \"$PGPASSWORD\" > password; exec '" + program + "' \"$@\"\n"
	write := exec.CommandContext(t.Context(), "sh", "-c", `printf %s "$0" > pg_restore && chmod +x pg_restore`, script)
	write.Dir = shelf // by a child, since a file that this process has open for writing cannot be run
	require.NoError(t, write.Run())
	s.Settings["postgres.url"] = address.String()
	path := "PATH=" + shelf + ":" + filepath.Dir(stagetest.Binary(t)) + ":" + os.Getenv("PATH")
	output := follow(t, shelf, "Restore a dump", append(restoreVariables(s.Deployment), path)...)
	assert.Contains(t, read(t, shelf, "arguments"), "--dbname=")
	assert.NotContains(t, output+read(t, shelf, "arguments"), "hunter2")
	assert.Equal(t, "hunter2\n", read(t, shelf, "password"))
}

func TestANewDirectoryDoesNotFallBackOnV2BesideAUsedDatabase(t *testing.T) {
	t.Parallel()
	s := stagetest.Start(t, "v6")
	want := contest(s.Client)
	shelf := dump(t, s.Client, s.Settings["postgres.url"])
	s.Stop()
	s.Settings["stage"], s.Settings["data"] = "", t.TempDir()
	refuses(t, s.Run(), "start with --stage v6")
	refuses(t, s.Run("check"), "FAIL  data .*start with --stage v6")

	s.Settings["postgres.url"] = ""
	assert.Contains(t, passes(t, s.Run("restore", filepath.Join(shelf, "ladder.dump"))), "this directory runs stage v6")
	p := s.Launch()
	assert.Equal(t, want, standings(p.Client))
	p.Stop()
	require.NoError(t, os.Remove(filepath.Join(s.Dir(), "store.json")))
	refuses(t, s.Run(), "Ladder has used its database before")
}
