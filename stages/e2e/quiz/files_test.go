package quiz_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/backend/backendtest"
	"ladder/stages/e2e/stagetest"
)

// everything returns all that a server shows of the quiz, to players and to the organiser.
func everything(c *stagetest.Client) string {
	var views []string
	for _, path := range []string{
		"/api/leaderboard", "/api/stats", "/api/games/quiz", "/api/games/quiz/podium", quizAdmin + "/standings",
		quizAdmin + "/hidden", quizAdmin + "/changes", quizAdmin + "/rounds", quizAdmin + "/export?format=json",
	} {
		views = append(views, string(c.Admin().Get(path).OK().Body))
	}
	return strings.Join(append(views, c.Admin().Get(quizAdmin+"/roster").List("people", "name")...), "\n")
}

// corrections returns steps that each leave a different kind of record at the end of the log.
func corrections(c *stagetest.Client) []func() {
	var score *stagetest.Reply
	return []func(){
		func() { score = c.Play("typo", 100, 5) },
		func() { c.SetVoided(score.Text("id"), true) },
		func() { c.SetVoided(score.Text("id"), false) },
		func() { c.SetHidden(score.Text("user_id"), true) },
		func() { c.SetState("frozen", true) },
		func() { c.Admin().Post(quizAdmin+"/scores", stagetest.Score("entered", "", 70, 5.5)).OK() },
		func() { c.Import("name,department,score,submitted_at\nimported,Legal,0,2020-01-01\n").OK() },
		func() { c.Admin().Put(quizAdmin+"/roster", "name\nMei\n").OK() },
		func() { c.SetState("closed", true) },
		func() { c.Admin().Put(quizAdmin+"/podium", `{"shown": true, "revealed": 3}`).OK() },
		func() { c.Admin().Post(quizAdmin+"/reset", nil).OK() },
	}
}

var damages = map[string]func(path string) error{
	"deleted":   os.Remove,
	"emptied":   func(path string) error { return os.WriteFile(path, []byte("[]"), 0o600) },
	"cut short": func(path string) error { return os.Truncate(path, 2) },
}

// scoresIn returns the scores in a scores.json, or nil while it cannot be read.
func scoresIn(dir string) (scores []map[string]any) {
	if content, err := os.ReadFile(filepath.Join(dir, "scores.json")); err != nil || json.Unmarshal(content, &scores) != nil {
		return nil
	}
	return scores
}

func TestEachCorrectionSurvivesKillAndADamagedFile(t *testing.T) {
	t.Parallel()
	for _, file := range []string{"scores.json", "contest.json"} {
		for name, damage := range damages {
			t.Run(file+" "+name, func(t *testing.T) {
				t.Parallel()
				p := stagetest.Launch(t, "v2")
				p.Play("early", 50, 5)
				for i, correct := range corrections(p.Client) {
					if i%3 == 0 { // a clean stop empties the journal, so that the backup has to serve
						p.Stop()
						p.Restart()
					}
					correct()
					want := everything(p.Client)
					p.Kill()
					require.NoError(t, damage(filepath.Join(p.Dir(), file)))
					p.Restart()
					require.Equal(t, want, everything(p.Client), "step %d", i)
					require.FileExists(t, filepath.Join(p.Dir(), file))
				}
				aside, _ := filepath.Glob(filepath.Join(p.Dir(), file+".damaged-*"))
				assert.Equal(t, name == "deleted", len(aside) == 0, "a damaged file is set aside")
			})
		}
	}
}

func TestEachCorrectionSurvivesKill(t *testing.T) {
	stagetest.EachStage(t, "v3", func(t *testing.T, stage string) {
		// The twin makes the same changes and is never killed; reading a server would store its journal.
		p, twin := stagetest.Launch(t, stage), stagetest.Start(t, "v2")
		steps, twinSteps := corrections(p.Client), corrections(twin.Client)
		for i := range steps {
			steps[i]()
			twinSteps[i]()
			if i%3 == 1 {
				p.Restart()
				p.Board().Ranks(twin.Board().List("entries", "rank", "name", "score")...)
				assert.Equal(t, twin.Admin().Get(quizAdmin+"/changes").List("changes", "kind", "name"),
					p.Admin().Get(quizAdmin+"/changes").List("changes", "kind", "name"))
			}
		}
	})
}

func TestScoresJSONIsWholeAfterConcurrentWritesAndComesBackIfDeleted(t *testing.T) {
	t.Parallel()
	s := stagetest.Start(t, "v2")
	c := startCrowd(t, workloads[0], []*stagetest.Client{s.Client})
	c.await("scores are confirmed", &c.confirmed, 50)
	c.finish()
	for range 2 {
		backendtest.Until(t, "scores.json has every score", func() bool { return len(scoresIn(s.Dir())) == len(c.ids) })
		for _, field := range []string{"name", "department", "score", "time_spent", "submitted_at"} {
			assert.Contains(t, scoresIn(s.Dir())[0], field)
		}
		require.NoError(t, os.Remove(filepath.Join(s.Dir(), "scores.json")))
	}
}

func TestATornJournalTailLosesNothing(t *testing.T) {
	t.Parallel()
	p := stagetest.Launch(t, "v2")
	p.Play("A", 90, 5)
	p.Kill()
	journal, err := os.OpenFile(filepath.Join(p.Dir(), "journal.db"), os.O_APPEND|os.O_WRONLY, 0)
	require.NoError(t, err)
	_, err = journal.WriteString(`[{"seq":3,"kind":"sco`)
	require.NoError(t, err)
	require.NoError(t, journal.Close())
	p.Restart()
	p.Play("B", 80, 5)
	p.Restart()
	p.Board().Ranks("1 A 90", "2 B 80")
}

func TestAFullDiskAnswers503AndLosesNothing(t *testing.T) {
	t.Parallel()
	p := stagetest.Launch(t, "v2")
	p.Wrapper = []string{"sh", "-c", `ulimit -f 256 && exec "$0"`}
	p.Restart()
	submit := func(number int) *stagetest.Reply {
		body := stagetest.Score(fmt.Sprint(number), stagetest.Tech, 50, 5)
		body["metadata"] = stagetest.Object{"padding": strings.Repeat("x", 2000)}
		return p.Post("/api/scores", body)
	}
	var want []string
	reply := submit(1)
	for ; reply.Status == http.StatusOK && len(want) < 900; reply = submit(len(want) + 1) {
		want = append(want, fmt.Sprintf("%d %[1]d 50", len(want)+1))
	}
	require.NotEmpty(t, want)
	assert.NotEmpty(t, reply.Fails(503, "unavailable").Header.Get("Retry-After"))
	p.Board().Ranks(want...)

	p.Wrapper = nil
	p.Restart()
	p.Board().Ranks(want...)
	submit(len(want) + 1).OK()
}

func contentsOf(t *testing.T, dir string) map[string]string {
	entries, err := os.ReadDir(dir)
	require.NoError(t, err)
	contents := map[string]string{}
	for _, entry := range entries {
		content, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		require.NoError(t, err)
		contents[entry.Name()] = string(content)
	}
	return contents
}

func TestAFileAndItsBackupBothLostRefuseTheStart(t *testing.T) {
	t.Parallel()
	for _, file := range []string{"scores.json", "contest.json"} {
		for name, damage := range damages {
			t.Run(file+" "+name, func(t *testing.T) {
				p := stagetest.Launch(t, "v2")
				p.Play("A", 90, 5)
				p.Stop()
				require.NoError(t, damage(filepath.Join(p.Dir(), file)))
				require.NoError(t, damage(filepath.Join(p.Dir(), file+".bak")))
				before := contentsOf(t, p.Dir())
				for _, command := range [][]string{nil, {"check"}, {"export"}} {
					outcome := p.Run(command...)
					assert.Equal(t, 1, outcome.Status)
					assert.Contains(t, outcome.Stdout+outcome.Stderr, file+".bak is ")
					assert.Contains(t, outcome.Stdout+outcome.Stderr, "Restore them from a backup")
				}
				assert.Equal(t, before, contentsOf(t, p.Dir()))
			})
		}
	}
}
