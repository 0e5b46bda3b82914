package platform_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"ladder/backend/backendtest"
)

func TestAPartitionedGameGivesEveryAnswerThatAWholeOneDoes(t *testing.T) {
	t.Parallel()
	s := newSharded(t, 2, threeRegions).start()
	rules := merged(unscreened, everyDimension, object{"ties": "shared", "tiers": []object{{"name": "low", "min_score": 0}, {"name": "top", "min_score": 150}}})
	whole, split := register(s.Client, "whole", rules), register(s.Client, "split", rules, object{"partitions": 3})
	for player := range 12 {
		settle(s.Client, fmt.Sprint("p", player), []string{"shanghai", "tibet"}[player%2])
	}
	streams := []*stream{watch(t, whole), watch(t, split)}
	for _, g := range []game{whole, split} {
		g.fill(900, func(player int) int { return player * 37 % 211 })
		g.hide("p5", true)
	}
	split.edit(object{"partitions": 2}).Fails(409, "rule_locked")
	befriend(s.Client, "p1", "p2", "p3", "p4", "p5", "p212", "p800")
	same := func(view string) {
		for _, rest := range []string{
			"?top=1000", "?offset=700", "?offset=890", "/me?user_id=p7", "/around?user_id=p600", "/around?user_id=p0", "/players?user_id=p9&user_id=p220",
			"/friends?user_id=p1", "/region/shanghai?", "/region/tibet?", "/regions?", "/tiers?", "/tier/low?offset=400", "/history?user_id=p9", "/history?",
		} {
			rest += "&dimension=daily"
			if !strings.HasPrefix(rest, "/history") {
				rest += view
			}
			assert.JSONEq(t, string(whole.via(s.Admin()).read(rest).OK().Body), string(split.via(s.Admin()).read(rest).OK().Body), rest)
		}
	}
	same("")
	var top table
	whole.read("").Into(&top)
	for _, stream := range streams {
		stream.await(top.lines()...)
	}
	snapshot := func(g game) any { return s.Get("/api/leaderboard/snapshot/" + g.id + "/alltime").OK().Value("entries") }
	assert.Equal(t, snapshot(whole), snapshot(split))
	assert.Equal(t, whole.play("p3", 200).Value("rank"), split.play("p3", 200).Value("rank"))

	s.Clock.Advance(10 * day)
	for _, g := range []game{whole, split} {
		g.awaitFinal(t, "?dimension=daily&date=2027-01-15", 1)
	}
	same("&date=2027-01-15")
	stored := func(g game) []string {
		return column(t, databaseOf(t, s), `SELECT concat_ws(' ', rank, user_id, score) FROM leaderboard_snapshots
			WHERE game_id = $1 AND dimension = 'daily' ORDER BY rank, user_id`, g.id)
	}
	assert.Len(t, stored(split), 100)
	assert.Equal(t, stored(whole), stored(split))
}

func TestReadersOfAPartitionedGameSeeEachChangeWholeAndAreNotRefused(t *testing.T) {
	t.Parallel()
	a := newSharded(t, 2).start()
	b := a.Sibling()
	race := register(a.Client, "race", unscreened, object{"partitions": 4})
	race.play("first", 9)
	const rounds, rows = 12, 50
	var organiser errgroup.Group
	organiser.Go(func() error {
		for round := range rounds {
			sheet := []byte("user_id,name,score\n")
			for row := range rows {
				sheet = fmt.Appendf(sheet, "p%d-%d,P,1\n", round, row)
			}
			for _, request := range [][3]string{
				{http.MethodPut, "/players/first", `{"hidden": true}`}, {http.MethodPut, "/players/first", `{"hidden": false}`}, {http.MethodPost, "/import", string(sheet)},
			} {
				if _, err := a.Admin().Try(request[0], race.adminPath(request[1]), request[2]); err != nil {
					return err
				}
			}
		}
		return nil
	})
	backendtest.Until(t, "every import shows", func() bool {
		var got table
		for _, instance := range []*server{a, b} {
			race.via(instance.Client).read("/players?user_id=first").OK().Into(&got)
			require.Zero(t, (got.Total-len(got.Entries))%rows, "part of an import shows among %d players", got.Total)
		}
		return got.Total == rounds*rows+1
	})
	require.NoError(t, organiser.Wait())
}

func TestWithAPartitionDownReadsAreRefusedAndScoresStillTaken(t *testing.T) {
	t.Parallel()
	d := newSharded(t, 2)
	s := d.start()
	race := register(s.Client, "race", unscreened, threeTiers, object{"partitions": 2, "score_type": "cumulative"})
	race.fill(8, func(player int) int { return player })
	befriend(s.Client, "p0", strings.Fields("p1 p2 p3 p4 p5 p6 p7")...)

	awaitPlacement(t, s)
	require.NoError(t, d.shards["s2"].Kill())
	for player := range 8 {
		userID := fmt.Sprint("p", player)
		race.Admin().Post(race.path("/scores"), object{"user_id": userID, "score": 10}).Is(http.StatusAccepted)
		race.read("/me?user_id="+userID).Fails(503, "unavailable")
	}
	for _, rest := range []string{"", "/around?user_id=p1", "/tiers", "/regions", "/region/tibet?dimension=weekly", "/friends?user_id=p0"} {
		race.via(s.Admin()).read(rest).Fails(503, "unavailable")
	}
	require.NoError(t, d.shards["s2"].Restart(t.Context()))
	race.awaitRanks(t, "?offset=5", "6 p2 12", "7 p1 11", "8 p0 10")
}
