package platform_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/backend/backendtest"
	"ladder/stages/e2e/stagetest"
)

var threeRegions = settings{"regions.ids": "shanghai,hainan,tibet", "regions.cold": "tibet"}

func settle(c *client, userID, region string) {
	c.Admin().Put(userPath(userID), object{"region_id": region}).OK()
}

// bands are those of the tiers that the seasons play with, from the highest scores down. Below them is none.
var bands = []struct {
	name        string
	low, beyond float64
}{{"gold", 2, 1e9}, {"silver", 1, 2}, {"bronze", 0, 1}}

var threeTiers = object{"tiers": []object{{"name": "silver", "min_score": 1}, {"name": "gold", "min_score": 2}, {"name": "bronze", "min_score": 0}}}

func TestRegionsAndTiersAgreeWithAPlainModel(t *testing.T) {
	t.Parallel()
	s := newSharded(t, 2, threeRegions).start()
	s.Clock.Set(moment(t, "2027-01-30T20:30:00+08:00"))
	random, homes := rand.New(rand.NewPCG(5, 6)), map[string]string{}
	move := func(userID string) {
		homes[userID] = []string{"shanghai", "shanghai", "tibet", "tibet", "hainan", ""}[random.IntN(6)]
		settle(s.Client, userID, homes[userID])
	}
	for player := range seasonPlayers {
		move(fmt.Sprint("p", player))
	}
	// Every order and tie mode, with and without partitions.
	seasons := startSeasons(t, s, 7, merged(unscreened, threeTiers))[4:]
	for _, season := range seasons[4:] {
		season.edit(object{"partitions": 3}).OK()
		season.partitioned = true
	}
	for _, wait := range []time.Duration{5 * time.Minute, 70 * day} {
		for _, season := range seasons {
			season.play(5)
		}
		s.Clock.Advance(wait)
		move(seasons[0].anyPlayer())
		for _, season := range seasons {
			for _, dimension := range []string{"daily", "monthly", "alltime"} {
				season.checkRegions(dimension, homes)
			}
		}
	}
}

// within returns the standings that some of the players would have if nobody else had played.
func (s *season) within(dimension string, at time.Time, includes func(userID string) bool) []standing {
	m := s.model
	m.attempts = slices.DeleteFunc(slices.Clone(m.attempts), func(a attempt) bool { return !includes(m.owner(a.user)) })
	return m.standings(dimension, at, "")
}

func (s *season) expectTable(rest string, want table) {
	var got table
	s.read(rest).OK().Into(&got)
	require.Equal(s.t, want, got, "%s%s", s.id, rest)
}

func (s *season) checkRegions(dimension string, homes map[string]string) {
	at := s.attempts[s.random.IntN(len(s.attempts))].at
	view := fmt.Sprintf("?dimension=%s&date=%s", dimension, at.In(s.zone).Format(time.DateOnly))
	everyone := s.standings(dimension, at, "")
	s.checkTiers(view, dimension, at, everyone)
	var regions struct{ Entries []groupRow }
	s.Get(s.path("/groups/region" + view)).OK().Into(&regions)
	require.Equal(s.t, s.rounded(s.groups(everyone, func(line standing) string { return homes[line.UserID] })), regions.Entries, s.id+view)
	var leaders []string
	for _, region := range []string{"shanghai", "hainan", "tibet"} {
		board := s.within(dimension, at, func(userID string) bool { return homes[userID] == region })
		s.expectTable("/region/"+region+view, window(board, 0, len(board)))
		if leaders = append(leaders, region+" 0 -"); len(board) > 0 {
			leaders[len(leaders)-1] = fmt.Sprint(region, " ", len(board), " ", window(board, 0, 1).Entries[0].UserID)
		}
		if region != "hainan" {
			s.checkTiers(view+"&region="+region, dimension, at, board)
		}
	}
	require.Equal(s.t, leaders, s.read("/regions"+view).OK().List("regions", "region_id", "total", "leader.user_id"), "%s%s", s.id, view)
}

func (s *season) checkTiers(view, dimension string, at time.Time, board []standing) {
	var counts []string
	places, chosen := map[string]string{}, s.random.IntN(len(bands))
	for i, band := range bands {
		tier := s.within(dimension, at, func(userID string) bool {
			return slices.ContainsFunc(board, func(line standing) bool {
				return line.UserID == userID && line.Score >= band.low && line.Score < band.beyond
			})
		})
		counts = append(counts, fmt.Sprint(band.name, " ", len(tier)))
		for _, line := range tier {
			places[line.UserID] = fmt.Sprint(band.name, " ", line.Rank, " ", len(tier))
		}
		if offset, size := s.random.IntN(len(tier)+1)/2, 1+s.random.IntN(5); i == chosen {
			s.expectTable(fmt.Sprintf("/composite%s&tier=%s&offset=%d&top=%d", view, band.name, offset, size), window(tier, offset, size))
		}
	}
	if s.order == "asc" {
		slices.Reverse(counts)
	}
	require.Equal(s.t, counts, s.read("/tiers"+view).OK().Has(`{"total": %d}`, len(board)).List("tiers", "name", "count"), "%s%s", s.id, view)
	if len(board) > 0 {
		offset := s.random.IntN(len(board))
		line := board[offset]
		own := s.read("/me" + view + "&user_id=" + line.UserID).OK()
		field := func(name string) string { return own.Text("dimensions." + dimension + "." + name) }
		require.Equal(s.t, fmt.Sprint(line.Rank), field("rank"), own)
		require.Equal(s.t, fmt.Sprint(offset), field("offset"), own)
		require.Equal(s.t, places[line.UserID], strings.Trim(field("tier")+" "+field("tier_rank")+" "+field("tier_total"), "- "), own)
	}
}

// registerPlaced is for tests that count reads. A start gives each game its shard. Otherwise that happens a moment
// later, and a read that it overtakes is made again.
func registerPlaced(s *server, fields ...object) game {
	race := register(s.Client, "race", fields...)
	s.Restart()
	return race
}

func TestHotRegionsAreKeptAndTheOthersScannedEveryFiveMinutes(t *testing.T) {
	t.Parallel()
	s := stagetest.Start(t, "v6", threeRegions)
	race := registerPlaced(s, unscreened, everyDimension)
	for userID, region := range map[string]string{"al": "shanghai", "bo": "tibet", "cy": "tibet"} {
		settle(s.Client, userID, region)
		race.play(userID, 10*int(userID[0]-'a'+1))
	}
	const hot = "leaderboard:race:region:shanghai:"
	assert.ElementsMatch(t, []string{hot + "alltime", hot + "daily:2027-01-15", hot + "weekly:2027-W02"},
		backendtest.DialRedis(t, s.Redis).Keys(t.Context(), "*race:region:*").Val())
	first := s.Clock.Now().Format(time.RFC3339)
	race.read("/region/tibet").Ranks("1 cy 30", "2 bo 20").Has(`{"as_of": %q, "entries": [{"region": "tibet"}, {}]}`, first)
	race.read("/region/shanghai?dimension=monthly").Ranks("1 al 10").Has(`{"as_of": %q}`, first)
	race.read("/regions").Has(`{"regions": [{"leader": {"score": 10}}, {"total": 0, "leader": null}, {"total": 2, "as_of": %q}]}`, first)

	s.Clock.Advance(5*time.Minute - time.Second)
	race.play("al", 50)
	race.play("bo", 60)
	assert.Nil(t, race.read("/region/shanghai").Ranks("1 al 50").Value("as_of"))
	later := s.Clock.Now().Format(time.RFC3339)
	race.read("/region/shanghai?dimension=monthly").Ranks("1 al 50")
	race.read("/composite?region=tibet").Ranks("1 bo 60", "2 cy 30").Has(`{"as_of": %q}`, later)
	race.read("/regions").Has(`{"regions": [{"leader": {"score": 50}}, {}, {"leader": {"score": 60}, "as_of": %q}]}`, later)
	s.Clock.Advance(time.Second)
	race.read("/region/tibet").Ranks("1 bo 60", "2 cy 30").Has(`{"as_of": %q}`, s.Clock.Now().Format(time.RFC3339))
	race.read("/around?region=tibet&user_id=cy&size=1").Ranks("2 cy 30")
	race.read("/players?region=tibet&user_id=al&user_id=cy").Ranks("2 cy 30")

	assert.Equal(t, []string{"shanghai alltime 1 0 0", "shanghai monthly 0 1 1", "tibet alltime 0 3 2"},
		s.Admin().Get("/api/admin/regions/use").List("boards", "region_id", "dimension", "kept", "hits", "misses"))
	assert.Equal(t, 2, metric(t, s, `region_reads_total{dimension="alltime",region="tibet",result="miss"}`))
	race.read("/region/mars").Fails(404, "unknown_region")
	s.Admin().Put(userPath("al"), object{"region_id": "mars"}).Fails(400, "invalid_value")

	s.Settings["regions.cold"] = "shanghai"
	s.Restart()
	assert.Nil(t, race.awaitRead(t, "/region/tibet").Ranks("1 bo 60", "2 cy 30").Value("as_of"))
	assert.NotNil(t, race.read("/region/shanghai").Ranks("1 al 50").Value("as_of"))
}

func TestACorrectionOrAMoveShowsOnEveryRegionalBoardAtOnce(t *testing.T) {
	t.Parallel()
	a := newSharded(t, 2, threeRegions).start()
	b := a.Sibling()
	for _, region := range []string{"shanghai", "tibet"} {
		for _, partitions := range []int{1, 2} {
			race := register(a.Client, fmt.Sprint(region, partitions), unscreened, everyDimension, object{"partitions": partitions})
			// Another instance's shared replies may lag by a tenth of a second.
			shows := func(want ...string) {
				t.Helper()
				a.Clock.Advance(time.Second)
				race.via(b.Client).read("/region/" + region).Ranks(want...)
				race.via(b.Client).read("/region/" + region + "?dimension=monthly").Ranks(want...)
				assert.Contains(t, race.via(b.Client).read("/regions").List("regions", "region_id", "total"), fmt.Sprint(region, " ", len(want)))
			}
			scores, ids := map[string]int{"al": 4, "bo": 3, "cy": 2, "di": 1}, map[string]string{}
			for _, userID := range slices.Sorted(maps.Keys(scores)) {
				settle(a.Client, userID, region)
				ids[userID] = race.play(userID, scores[userID]).Text("id")
			}
			shows("1 al 4", "2 bo 3", "3 cy 2", "4 di 1")
			race.hide("al", true)
			shows("1 bo 3", "2 cy 2", "3 di 1")
			a.SetVoided(ids["bo"], true)
			shows("1 cy 2", "2 di 1")
			a.Admin().Delete(userPath("cy")).OK()
			shows("1 di 1")
			settle(a.Client, "di", "hainan")
			shows()
			race.read("/region/hainan?dimension=weekly").Ranks("1 di 1")
			settle(a.Client, "di", region)
			shows("1 di 1")
			race.Admin().Post(race.adminPath("/reset"), nil).OK()
			shows()
		}
	}
}

func TestARegionsBoardFollowsCorrectionsAfterItsPeriodHasExpired(t *testing.T) {
	t.Parallel()
	s := stagetest.Start(t, "v6", threeRegions)
	race := registerPlaced(s, unscreened)
	ids := map[string]string{}
	for userID, score := range map[string]int{"al": 3, "bo": 2, "cy": 1} {
		settle(s.Client, userID, "shanghai")
		ids[userID] = race.play(userID, score).Text("id")
	}
	const then = "?dimension=daily&date=2027-01-15"
	shows := func(leader string, want ...string) {
		t.Helper()
		race.read("/region/shanghai" + then).Ranks(want...)
		assert.Equal(t, leader, race.read("/regions"+then).List("regions", "total", "leader.user_id")[0])
	}
	s.Clock.Set(moment(t, "2027-01-16T23:58:00+08:00"))
	shows("3 al", "1 al 3", "2 bo 2", "3 cy 1")
	s.Clock.Advance(3 * time.Minute) // the day leaves Redis while its map is cached
	race.play("cy", 9)
	shows("3 al", "1 al 3", "2 bo 2", "3 cy 1")
	s.SetVoided(ids["al"], true)
	shows("2 bo", "1 bo 2", "2 cy 1")
	settle(s.Client, "bo", "tibet")
	shows("1 cy", "1 cy 1")
	s.SetVoided(ids["al"], false)
	shows("2 al", "1 al 3", "2 cy 1")
	assert.Equal(t, []string{"1 3 1"}, s.Admin().Get("/api/admin/regions/use").List("boards", "kept", "hits", "misses"))
}

func TestRegionsRankAsTheirLeadersDoOnTheGlobalBoard(t *testing.T) {
	t.Parallel()
	s := stagetest.Start(t, "v6", settings{"regions.ids": "vacant,slow,second,first,fast,low", "regions.cold": "first"})
	race := register(s.Client, "race", unscreened, everyDimension)
	for _, leader := range []struct {
		region         string
		score, seconds int
	}{{"low", 900, 5}, {"slow", 950, 90}, {"first", 950, 60}, {"second", 950, 60}, {"fast", 950, 20}} {
		settle(s.Client, leader.region, leader.region)
		race.play(leader.region, leader.score, object{"time_spent": leader.seconds})
	}
	race.play("homeless", 999)
	ranks := func(query string) []string {
		return race.read("/regions"+query).OK().List("regions", "rank", "region_id")
	}

	byRank := []string{"1 fast", "2 first", "3 second", "4 slow", "5 low", "- vacant"}
	assert.Equal(t, byRank, ranks("?order=rank"))
	assert.Equal(t, byRank, ranks("?order=rank&dimension=monthly"))
	assert.Equal(t, []string{"- vacant", "4 slow", "3 second", "2 first", "1 fast", "5 low"}, ranks(""))
	race.edit(object{"ties": "shared"}).OK()
	assert.Equal(t, []string{"1 fast", "2 first", "2 second", "4 slow", "5 low", "- vacant"}, ranks("?order=rank"))
	race.read("/regions?order=name").Fails(400, "invalid_value")
}

func TestTiersCanBeChangedAtAnyTime(t *testing.T) {
	t.Parallel()
	s := stagetest.Start(t, "v6")
	race := register(s.Client, "race", unscreened, object{"decimals": 1})
	race.batch(object{"user_id": "al", "score": 9.5}, object{"user_id": "bo", "score": 9.4}, object{"user_id": "cy", "score": -1}).OK()
	race.read("/tiers").Has(`{"tiers": [], "total": 3}`)
	race.edit(object{"tiers": []object{{"name": "王者 A/B", "min_score": 9.5}, {"name": "Rest", "min_score": 0}}}).OK()
	race.read("/tier/%E7%8E%8B%E8%80%85%20A%2FB").Ranks("1 al 9.5")
	race.read("/tier/rest").Ranks("1 bo 9.4").Has(`{"total": 1}`)
	race.read("/tier/gold").Fails(404, "unknown_tier")
	for code, tiers := range map[string][]object{
		"invalid_value": {{"name": "a", "min_score": 1}, {"name": "A", "min_score": 2}},
		"too_precise":   {{"name": "a", "min_score": 1.25}},
	} {
		race.edit(object{"tiers": tiers}).Fails(400, code)
	}

	s.Configure(merged(unscreened, object{"tiers": []object{{"name": "pass", "min_score": 60}, {"name": "top", "min_score": 90}}}))
	for name, score := range map[string]int{"Al": 95, "Bo": 70, "Cy": 60} {
		s.Admin().Post(stagetest.QuizAdmin+"/scores", stagetest.Score(name, stagetest.Tech, score, 30)).OK()
	}
	s.Me("Cy", stagetest.Tech).Has(`{"rank": 3, "tier": "pass", "tier_rank": 2, "tier_total": 2}`)
}
