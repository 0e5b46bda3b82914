package quiz_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/backend/backendtest"
	"ladder/stages/datadir"
	"ladder/stages/e2e/stagetest"
)

const (
	divergenceLine = `level=ERROR msg="PostgreSQL has gone back or forked`
	coinsAdmin     = "/api/admin/games/coins"
)

// behindLine is a v4 whose PostgreSQL can be cut off, and can fail over.
type behindLine struct {
	*stagetest.Process
	t       *testing.T
	primary *backendtest.Primary
	line    *backendtest.Proxy
}

func launchBehindLine(t *testing.T) *behindLine {
	primary := backendtest.NewPrimary(t)
	line := backendtest.NewProxy(t, primary.URL(), nil)
	p := stagetest.Launch(t, "v4", settings{"postgres.url": line.URL.String()})
	registerCoins(p.Client)
	return &behindLine{p, t, primary, line}
}

// emptyJournal returns once only the database has what was written so far. Deleting a game sees to that.
func (b *behindLine) emptyJournal() {
	b.Admin().Post("/api/admin/leaderboards", `{"game_id": "spare", "game_name": "Spare"}`).Is(http.StatusCreated)
	b.Admin().Delete("/api/admin/leaderboards/spare").OK()
}

func (b *behindLine) awaitLogged(text string) {
	backendtest.Until(b.t, "the log says "+text, func() bool { return strings.Contains(b.Output().Stderr, text) })
}

func (b *behindLine) awaitTable(path string, want ...string) {
	backendtest.Until(b.t, "the table is right", func() bool {
		reply := b.Admin().Get(path)
		return reply.Status == http.StatusOK && assert.ObjectsAreEqual(want, reply.List("entries", "rank", "name", "score"))
	})
}

func generationOf(t *testing.T, dir string) int64 {
	state, err := datadir.ReadState(dir)
	require.NoError(t, err)
	return state.Generation
}

func awaitGenerationPast(t *testing.T, dir string, generation int64) {
	backendtest.Until(t, "the directory has noted the database", func() bool { return generationOf(t, dir) > generation })
}

func TestALoneInstanceCarriesOnFromAnOlderCopy(t *testing.T) {
	t.Parallel()
	b := launchBehindLine(t)
	earn(b.Client, "a", 100).OK()
	b.emptyJournal()
	oldest := b.primary.Copy()

	// Nothing is written after this failover, so only the server's own looks can find it.
	earnSurely(t, b.Client, "lost", 50)
	b.Admin().Put("/api/users/mei", `{"name": "Mei"}`).OK()
	b.Admin().Put(coinsAdmin+"/state", `{"frozen": true}`).OK()
	b.emptyJournal()
	b.primary.FailOverTo(oldest)
	b.awaitTable(coinsBoard, "1 a 100")
	backendtest.Until(t, "the freeze is kept", func() bool { return b.Get(coinsBoard).Text("frozen") == "true" })
	b.Admin().Get("/api/users/mei").Is(http.StatusNotFound)
	assert.Equal(t, 1, strings.Count(b.Output().Stderr, divergenceLine))
	assert.Contains(t, metricsOf(b.Client), "ladder_log_rollbacks_total 1\n")

	// This one finds scores in the journal, of a round that the copy does not have.
	older := b.primary.Copy()
	earn(b.Client, "b", 7).Is(http.StatusOK)
	b.Admin().Post(coinsAdmin+"/reset", nil).OK()
	earn(b.Client, "lost", 5).OK()
	b.emptyJournal()
	b.line.Cut()
	earn(b.Client, "a", 1).OK()
	b.primary.FailOverTo(older)
	b.line.Mend()
	b.awaitTable(coinsBoard, "1 a 1")
	earnSurely(t, b.Client, "lost", 50).Has(`{"rank": 1, "total": 2}`)
	assert.Equal(t, 2, strings.Count(b.Output().Stderr, divergenceLine))

	b.Restart()
	b.Get(coinsBoard).Ranks("1 lost 50", "2 a 1")
	b.Get("/api/games/coins").OK().Has(`{"round": 2, "frozen": false}`)
}

func TestARepeatStraightAfterAFailoverCountsOnce(t *testing.T) {
	t.Parallel()
	b := launchBehindLine(t)
	earn(b.Client, "a", 100).OK()
	b.emptyJournal()
	older := b.primary.Copy()
	earnSurely(t, b.Client, "b", 7)
	earnSurely(t, b.Client, "b", 7) // whose look-up stores the first, but leaves it in the journal too
	b.line.Cut()
	b.primary.FailOverTo(older)
	b.line.Mend()
	earnSurely(t, b.Client, "b", 7)
	b.awaitLogged(divergenceLine)
	earnSurely(t, b.Client, "c", 1)
	b.Get(coinsBoard).Ranks("1 a 100", "2 b 7", "3 c 1")
}

func TestALoneInstanceUnderLoadEndsWithTheLogAsItNowIs(t *testing.T) {
	t.Parallel()
	b := launchBehindLine(t)
	load := startLoad(t, b.Client)
	load.awaitHealth()
	older := b.primary.Copy()
	load.awaitHealth()
	b.emptyJournal()
	b.primary.FailOverTo(older)
	b.awaitLogged(divergenceLine)
	load.awaitHealth()
	load.stop()
	served := tableIn(b.Get(coinsBoard))
	b.Stop()
	assert.Equal(t, newLogHistory([][]loggedScore{finalLog(t, b.primary.URL())}).final, served)
}

func TestALoneInstanceRefusesAForkInALaterRound(t *testing.T) {
	t.Parallel()
	b := launchBehindLine(t)
	earn(b.Client, "a", 100).OK()
	b.emptyJournal()
	right := b.primary.Copy()
	b.line.Cut()
	earn(b.Client, "b", 1).OK()
	direct := stagetest.Start(t, "v4", settings{"postgres.url": b.primary.URL()})
	direct.Admin().Post(coinsAdmin+"/reset", nil).OK()
	direct.Stop()
	b.line.Mend()

	b.awaitLogged("game coins is in round 2 in the database, but the journal has records of round 1")
	awaitStatus(t, b.Client, coinsBoard, http.StatusServiceUnavailable)
	earn(b.Client, "c", 1).Is(http.StatusServiceUnavailable)

	b.primary.FailOverTo(right)
	b.awaitTable(coinsBoard, "1 a 100", "2 b 1")
	earn(b.Client, "c", 2).OK().Has(`{"rank": 2, "total": 3}`)
}

func TestALoneInstanceTakesARestartOfPostgresForNoMoreThanThat(t *testing.T) {
	t.Parallel()
	b := launchBehindLine(t)
	earn(b.Client, "a", 100).OK()
	b.emptyJournal()
	before := generationOf(t, b.Dir())
	require.NoError(t, b.primary.Kill())
	earn(b.Client, "b", 1).OK()
	require.NoError(t, b.primary.Restart(t.Context()))
	awaitGenerationPast(t, b.Dir(), before)
	b.Get(coinsBoard).Ranks("1 a 100", "2 b 1")
	assert.NotContains(t, b.Stop().Stderr, "level=ERROR")
}

func TestAFailoverThatOneInstanceHasSeenIsAcceptedForAll(t *testing.T) {
	t.Parallel()
	primary := backendtest.NewPrimary(t)
	running := stagetest.Start(t, "v5", settings{"postgres.url": primary.URL()})
	stopped := running.Sibling()
	registerCoins(running.Client)
	older := primary.Copy()
	earn(running.Client, "lost", 1).OK()
	for range 5 { // so that its generation is well ahead of the other's
		stopped.Restart()
	}
	stopped.Stop()

	primary.FailOverTo(older)
	earnSurely(t, running.Client, "a", 2).Has(`{"rank": 1, "total": 1}`)
	awaitGenerationPast(t, running.Dir(), generationOf(t, stopped.Dir()))
	running.Restart()
	stopped.Restart()
	stopped.Get(coinsBoard).Ranks("1 a 2")
}
