package platform_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"ladder/backend/backendtest"
	"ladder/stages/e2e/stagetest"
)

const friendStats = "/api/admin/friends/stats"

func friendPath(userID, friendID string) string {
	return userPath(userID) + strings.Replace(userPath(friendID), "/api/users", "/friends", 1)
}

func befriend(c *client, userID string, friendIDs ...string) {
	for _, friendID := range friendIDs {
		c.Admin().Put(friendPath(userID, friendID), nil).OK()
	}
}

func friendsOf(c *client, userID string) []string {
	return c.Admin().Get(userPath(userID)+"/friends").OK().List("friends", "user_id", "mutual")
}

func (g game) amongFriends(userID, more string) *stagetest.Reply {
	return g.via(g.Admin()).read("/friends?user_id=" + userID + more).OK()
}

// enrolAll registers users whose names are their ids in capitals.
func enrolAll(c *client, userIDs ...string) map[string]*client {
	tokens := map[string]*client{}
	for _, userID := range userIDs {
		tokens[userID] = enrol(c, userID, strings.ToUpper(userID))
	}
	return tokens
}

// seedFriendships stores many at once, given a query of pairs.
func seedFriendships(t testing.TB, s *server, pairs string) {
	backendtest.Exec(t, s.Settings["postgres.url"], "INSERT INTO friendships "+pairs, `
		INSERT INTO friend_circles SELECT user_id, 'friends' FROM friendships UNION SELECT friend_id, 'followers' FROM friendships
		ON CONFLICT (user_id, side) DO UPDATE SET stamp = DEFAULT`)
}

func TestManagingFriends(t *testing.T) {
	t.Parallel()
	s := stagetest.Start(t, "v6")
	as := enrolAll(s.Client, "al", "bo", "a/b c")
	register(s.Client, "race", unscreened).play("guest", 1)
	as["al"].Get("/api/users/al/friends").Has(`{"user_id": "al", "friends": [], "total": 0, "limit": 5000}`)
	for range 2 {
		as["al"].Put(friendPath("al", "bo"), nil).OK().Has(`{"user_id": "bo", "name": "BO", "mutual": false}`)
	}
	assert.Empty(t, friendsOf(s.Client, "bo"), "following is one-way")
	as["bo"].Put(friendPath("bo", "al"), nil).Has(`{"mutual": true}`)
	befriend(s.Client, "al", "guest", "a/b c")
	assert.Equal(t, []string{"a/b c false", "bo true", "guest false"}, friendsOf(s.Client, "al"))

	as["al"].Put(friendPath("al", "al"), nil).Fails(400, "self_friend")
	as["al"].Put(friendPath("al", "nobody"), nil).Fails(404, "unknown_user")
	as["al"].Put(friendPath("al", "a\x00"), nil).Fails(400, "invalid_text")
	s.Admin().Put(friendPath("nobody", "al"), nil).Fails(404, "unknown_user")
	as["bo"].Delete(friendPath("al", "bo")).Fails(403, "forbidden")
	as["bo"].Get("/api/games/race/leaderboard/friends?user_id=al").Fails(403, "forbidden")
	as["bo"].Get("/api/games/none/leaderboard/friends").Fails(404, "unknown_game")
	as["bo"].Get("/api/games/race/leaderboard/friends?dimension=hourly").Fails(400, "invalid_value")

	as["al"].Delete(friendPath("al", "bo")).Has(`{"user_id": "bo", "removed": true}`)
	as["al"].Delete(friendPath("al", "bo")).Has(`{"removed": false}`)
	assert.Equal(t, []string{"al false"}, friendsOf(s.Client, "bo"))

	t.Run("of those who race for the last place, one gets it", func(t *testing.T) {
		seedFriendships(t, s, "SELECT 'a/b c', 'p' || n FROM generate_series(1, 4999) n")
		var racers errgroup.Group
		statuses := make([]int, 3)
		for i, friendID := range []string{"al", "bo", "guest"} {
			racers.Go(func() error {
				reply, err := s.Admin().Try(http.MethodPut, friendPath("a/b c", friendID), nil)
				if err == nil {
					statuses[i] = reply.Status
				}
				return err
			})
		}
		require.NoError(t, racers.Wait())
		assert.ElementsMatch(t, []int{200, 409, 409}, statuses)
		assert.Len(t, friendsOf(s.For(t), "a/b c"), 5000)
		s.For(t).Admin().Put(friendPath("a/b c", "p1"), nil).OK()
	})
}

func TestAFriendsBoardRanksOnlyThemAndShowsWhoIsOnline(t *testing.T) {
	t.Parallel()
	s := stagetest.Start(t, "v6")
	as := enrolAll(s.Client, "al", "bo", "cy", "di", "ed")
	race := register(s.Client, "race", unscreened, object{"ties": "shared"})
	race.batch(object{"user_id": "stranger", "score": 99}, object{"user_id": "bo", "score": 75}, object{"user_id": "bo", "score": 90},
		object{"user_id": "cy", "score": 90}, object{"user_id": "al", "score": 0}).OK()
	race.amongFriends("ed", "").Has(`{"entries": [], "total": 0, "unranked": [], "me": null}`)
	befriend(s.Client, "al", "bo", "cy", "di", "ed")
	befriend(s.Client, "bo", "al")
	befriend(s.Client, "di", "al")

	race.via(as["al"]).read("/friends").Ranks("1 BO 90", "1 CY 90", "3 AL 0").Has(`{
		"entries": [{"score_change": 15}, {"score_change": 90}, {}], "total": 3, "me": {"rank": 3},
		"unranked": [{"user_id": "di", "name": "DI"}, {"user_id": "ed"}], "unranked_total": 2, "dimension": "alltime"}`)
	race.amongFriends("al", "&offset=2&top=2").Ranks("3 AL 0").Has(`{"unranked": [{"user_id": "di"}]}`)
	race.amongFriends("al", "&offset=4").Ranks().Has(`{"unranked": [{"user_id": "ed"}], "me": {"rank": 3}}`)

	presence := func() string {
		board := race.amongFriends("al", "")
		return fmt.Sprint(board.List("entries", "online"), board.List("unranked", "online"))
	}
	assert.Equal(t, "[false - -] [false -]", presence())
	for _, userID := range []string{"cy", "ed", "bo", "di"} {
		as[userID].Get("/api/games").OK()
	}
	backendtest.Until(t, "only mutual friends show as online", func() bool { return presence() == "[true - -] [true -]" })
	s.Clock.Advance(time.Minute)
	assert.Equal(t, "[false - -] [false -]", presence())
}

func TestACachedFriendsBoardIsDroppedByAllThatBearsOnItAndNothingElse(t *testing.T) {
	t.Parallel()
	a := stagetest.Start(t, "v6")
	b := a.Sibling()
	enrolAll(a.Client, "al", "bo", "cy", "di")
	race, other := register(a.Client, "race", unscreened), register(a.Client, "other", unscreened)
	race.play("al", 10)
	befriend(a.Client, "al", "bo", "cy")
	board := func() *stagetest.Reply { return race.via(b.Client).amongFriends("al", "&dimension=daily") }
	isHit := func() bool {
		before := b.Admin().Get(friendStats).Text("hits")
		board()
		return b.Admin().Get(friendStats).Text("hits") != before
	}
	// after makes a change on one instance, once the other has the board in its cache, and reads it there.
	after := func(change func()) *stagetest.Reply {
		backendtest.Until(t, "the board is cached", isHit)
		change()
		return board()
	}
	var scoreID string
	after(func() { scoreID = race.play("bo", 20).Text("id") }).Ranks("1 BO 20", "2 AL 10")
	after(func() { race.play("al", 30) }).Ranks("1 AL 30", "2 BO 20")
	after(func() { a.SetVoided(scoreID, true) }).Ranks("1 AL 30")
	after(func() { a.SetVoided(scoreID, false) }).Ranks("1 AL 30", "2 BO 20")
	after(func() { race.hide("bo", true) }).Ranks("1 AL 30")
	after(func() { race.hide("bo", false) }).Ranks("1 AL 30", "2 BO 20")
	after(func() { race.freeze(true) }).Has(`{"frozen": true}`)
	after(func() { race.play("bo", 40) }).Ranks("1 AL 30", "2 BO 20")
	after(func() { race.freeze(false) }).Ranks("1 BO 40", "2 AL 30")
	after(func() { enrol(a.Client, "bo", "Bob") }).Ranks("1 Bob 40", "2 AL 30")
	after(func() { enrol(a.Client, "cy", "Cyd") }).Has(`{"unranked": [{"name": "Cyd"}]}`)

	backendtest.Until(t, "the board is cached", isHit)
	race.play("di", 50)
	race.hide("di", true)
	race.hide("di", false)
	other.play("bo", 1)
	befriend(a.Client, "di", "al")
	a.Clock.Advance(29 * time.Second)
	assert.True(t, isHit(), "strangers, other games and new followers leave it alone")
	a.Clock.Advance(time.Second)
	assert.False(t, isHit(), "it is kept for 30 seconds")

	after(func() { befriend(a.Client, "al", "di") }).Ranks("1 DI 50", "2 Bob 40", "3 AL 30")
	after(func() { a.Admin().Delete(friendPath("al", "di")).OK() }).Ranks("1 Bob 40", "2 AL 30")
	after(func() {
		race.play("bo", 60)
		race.fill(2100, func(int) int { return 1 })
	}).Ranks("1 Bob 60", "2 AL 30")
	a.Clock.Set(moment(t, "2027-01-15T23:59:59+08:00"))
	after(func() { a.Clock.Advance(time.Second) }).Ranks().Has(`{"period": "2027-01-16", "unranked_total": 2}`)
	after(func() { race.play("al", 5) }).Ranks("1 AL 5")
	after(func() { race.Admin().Post(race.adminPath("/reset"), nil).OK() }).Ranks()

	stats := b.Admin().Get(friendStats)
	assert.Equal(t, stats.Text("hits"), fmt.Sprint(metric(t, b, `friend_board_reads_total{result="hit"}`)))
	assert.Equal(t, stats.Text("latency.count"), fmt.Sprint(metric(t, b, `friend_board_seconds_count`)))
}

func TestFriendsOutliveWhateverBefallsTheirRedis(t *testing.T) {
	t.Parallel()
	social := backendtest.NewRedis(t)
	s := stagetest.Start(t, "v6", settings{"redis.social_url": social.URL()})
	ctx, redis := t.Context(), backendtest.DialRedis(t, social)
	enrolAll(s.Client, "al", "bo", "cy", "di")
	befriend(s.Client, "al", "bo", "cy")
	befriend(s.Client, "cy", "al")
	assert.ElementsMatch(t, []string{"bo", "cy"}, redis.SMembers(ctx, "friends:al").Val())
	assert.Empty(t, backendtest.DialRedis(t, s.Redis).Keys(ctx, "f*").Val())
	require.NoError(t, redis.Save(ctx).Err())
	s.Admin().Delete(friendPath("al", "bo")).OK()
	s.Admin().Delete(friendPath("cy", "al")).OK()
	befriend(s.Client, "al", "di")
	befriend(s.Client, "di", "al")

	want := []string{"cy false", "di true"}
	for name, harm := range map[string]func(){
		"an old dump":    func() { crash(t, social) },
		"a flush":        func() { redis.FlushAll(ctx) },
		"an evicted set": func() { redis.Del(ctx, "friends:al", "followers_stamp:al") },
		"a change on top of an old dump": func() {
			crash(t, social)
			s.Admin().Delete(friendPath("al", "di")).OK()
			befriend(s.Client, "al", "di")
		},
	} {
		harm()
		backendtest.Until(t, "the sets are rebuilt after "+name, func() bool {
			require.Equal(t, want, friendsOf(s.Client, "al"), name)
			return slices.Equal([]string{"cy", "di"}, slices.Sorted(slices.Values(redis.SMembers(ctx, "friends:al").Val()))) &&
				slices.Equal([]string{"di"}, redis.SMembers(ctx, "followers:al").Val())
		})
	}

	require.NoError(t, social.Kill())
	befriend(s.Client, "al", "bo")
	assert.Equal(t, append([]string{"bo false"}, want...), friendsOf(s.Client, "al"))
	race := register(s.Client, "race", unscreened)
	race.play("di", 1)
	race.amongFriends("al", "").Ranks("1 DI 1").Has(`{"entries": [{"online": false}], "unranked_total": 2}`)
}

func TestErasureEndsFriendshipsBothWays(t *testing.T) {
	t.Parallel()
	s := stagetest.Start(t, "v6")
	enrolAll(s.Client, "al", "zeph-id", "cy")
	race := register(s.Client, "race", unscreened)
	race.play("zeph-id", 1)
	befriend(s.Client, "al", "zeph-id", "cy")
	befriend(s.Client, "zeph-id", "al")
	befriend(s.Client, "cy", "al")
	race.amongFriends("al", "").Ranks("1 ZEPH-ID 1")

	s.Admin().Delete(userPath("zeph-id")).OK()
	assert.Empty(t, tracesOf(t, s, "zeph-id"))
	assert.Empty(t, backendtest.DialRedis(t, s.Redis).SUnion(t.Context(), "friends:al", "followers:al").Val())
	race.amongFriends("al", "").Ranks().Has(`{"unranked": [{"user_id": "cy", "mutual": true}]}`)

	s.Flip("v5")
	s.Admin().Delete(userPath("cy")).OK()
	s.Flip("v6")
	enrolAll(s.Client, "zeph-id", "cy")
	for _, userID := range []string{"al", "zeph-id", "cy"} {
		assert.Empty(t, friendsOf(s.Client, userID))
	}
}

func TestAFriendshipMadeDuringAnErasureEndsWithIt(t *testing.T) {
	t.Parallel()
	s := stagetest.Start(t, "v6")
	enrolAll(s.Client, "al", "zeph")
	register(s.Client, "race", unscreened).play("zeph", 1)
	holdUp, err := databaseOf(t, s).Begin(t.Context())
	require.NoError(t, err)
	_, err = holdUp.Exec(t.Context(), "SELECT FROM leaderboard_registry WHERE game_id = 'race' FOR NO KEY UPDATE")
	require.NoError(t, err)

	erased := make(chan int, 1)
	go func() { erased <- s.Admin().Status(http.MethodDelete, userPath("zeph")) }()
	backendtest.Until(t, "only the scores are left", func() bool {
		return s.Admin().Status(http.MethodGet, userPath("zeph")) == http.StatusNotFound
	})
	befriend(s.Client, "al", "zeph")
	require.NoError(t, holdUp.Rollback(t.Context()))
	assert.Equal(t, http.StatusOK, <-erased)
	assert.Empty(t, friendsOf(s.Client, "al"))
}

func TestAStarsScoreDoesNoWorkForTheirFollowers(t *testing.T) {
	t.Parallel()
	social := backendtest.NewRedis(t)
	s := stagetest.Start(t, "v6", settings{"redis.social_url": social.URL()})
	race, redis := register(s.Client, "race", unscreened), backendtest.DialRedis(t, social)
	enrolAll(s.Client, "star", "p7")
	seedFriendships(t, s, "SELECT 'p' || n, 'star' FROM generate_series(1, 10000) n")
	befriend(s.Client, "star", "p7")
	assert.EqualValues(t, 10000, redis.SCard(t.Context(), "followers:star").Val())
	race.amongFriends("p7", "").Ranks()

	require.NoError(t, redis.ConfigResetStat(t.Context()).Err())
	race.play("star", 1)
	assert.Len(t, redis.InfoMap(t.Context(), "commandstats").Val()["Commandstats"], 1, "nothing but the reset")
	race.amongFriends("p7", "").Ranks("1 STAR 1")
}

// BenchmarkUncachedFriendsBoard reads, over HTTP, the first page of a board of 1,000 friends who all
// follow back, in a game of 20,000 players.
func BenchmarkUncachedFriendsBoard(b *testing.B) {
	s := stagetest.NewDeployment(b, "v6").Server()
	s.Pace = 1
	s.Restart()
	race := register(s.Client, "race", unscreened)
	race.fill(20_000, func(player int) int { return player * 7919 % 10_007 })
	seedFriendships(b, s, "SELECT unnest(ARRAY['p0', 'p' || n]), unnest(ARRAY['p' || n, 'p0']) FROM generate_series(10, 10000, 10) n")
	race.amongFriends("p0", "").Has(`{"total": 1001}`)
	var took []time.Duration
	for b.Loop() {
		s.Clock.Advance(30 * time.Second)
		started := time.Now()
		race.amongFriends("p0", "")
		took = append(took, time.Since(started))
	}
	s.Admin().Get(friendStats).Has(`{"hits": 0}`)
	slices.Sort(took)
	b.ReportMetric(took[len(took)/2].Seconds()*1000, "p50-ms")
	b.ReportMetric(took[len(took)*99/100].Seconds()*1000, "p99-ms")
}
