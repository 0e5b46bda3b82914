package platform_test

import (
	"encoding/base64"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"ladder/backend/auth"
	"ladder/backend/backendtest"
	"ladder/backend/live/livetest"
	"ladder/stages/e2e/stagetest"
)

var private = object{"visibility": "private"}

func TestListsNameOnlyTheGamesThatTheCallerMayKnowOf(t *testing.T) {
	t.Parallel()
	s := stagetest.Start(t, "v4")
	for _, visibility := range []string{"unlisted", "private"} {
		register(s.Client, visibility, object{"visibility": visibility}).play("ann", 10)
	}
	selfMade := s.As(s.Post("/api/users", object{"name": "Eve"}).Is(http.StatusCreated).Text("token"))
	for c, want := range map[*client][]string{
		s.Client:                         {"quiz"},
		selfMade:                         {"quiz"},
		s.As(s.NewKey(auth.RoleMetrics)): {"quiz"},
		s.As(s.NewKey(auth.RoleReader, "private")): {"quiz", "private"},
		s.Admin(): {"quiz", "unlisted", "private"},
	} {
		assert.ElementsMatch(t, want, c.Get("/api/games").OK().List("games", "game_id"))
		assert.ElementsMatch(t, want, c.Get(annsStandings).OK().Has(`{"failed": []}`).List("games", "game_id"))
	}
	s.Get(annsStandings + "?game=unlisted&game=private").OK().Has(`{
		"games": [{"game_id": "unlisted", "standing": {"rank": 1}}],
		"failed": [{"game_id": "private", "error": {"code": "private_game"}}]}`)
	selfMade.Post(userPath(selfMade.Get("/api/me").Text("user_id"))+"/token", object{"games": []string{"private"}}).Fails(403, "forbidden")
}

func TestNoCacheOrPastRoundGivesAPrivateGameAway(t *testing.T) {
	t.Parallel()
	s := stagetest.Start(t, "v4")
	g := register(s.Client, "race")
	g.play("ann", 10)
	g.Admin().Post(g.adminPath("/reset"), nil).OK()
	g.read("?round=1").Ranks("1 ann 10")
	g.edit(private).OK()
	for _, query := range []string{"", "?round=1"} {
		assert.Equal(t, "no-store", g.via(s.Admin()).read(query).OK().Header.Get("Cache-Control"))
		g.read(query).Fails(401, "private_game")
	}
	g.Admin().Post(g.adminPath("/reset"), nil).OK()
	s.Restart()
	g.read("").Fails(401, "private_game")
}

// assertShutOut reads a stream to its end, and checks that it never carried a player.
func assertShutOut(t *testing.T, stream *livetest.Stream, userID string) {
	t.Helper()
	message := stream.Next()
	for ; message.ErrorCode() != "private_game"; message = stream.Next() {
		assert.NotContains(t, strings.Join(message.Ranks(), " "), userID)
	}
	stream.AwaitEnd()
}

func TestAStreamEndsWhenItsHolderIsNoLongerLetIn(t *testing.T) {
	t.Parallel()
	a := stagetest.Start(t, "v5")
	b := a.Sibling()
	g := register(a.Client, "race")
	g.play("ann", 10)
	watch := func(header ...string) *livetest.Stream {
		stream := livetest.Open(t, http.DefaultClient, b.URL()+g.path("/leaderboard/live"), header...)
		stream.AwaitRanks("1 ann 10")
		return stream
	}
	key := makeKey(a.Client, auth.RoleReader, "race")
	enrol(a.Client, "ann", "ann")
	token := a.Admin().Post(userPath("ann")+"/token", object{"games": []string{"race"}}).OK().Text("token")
	stranger, player := watch(), watch("Authorization", "Bearer "+token)
	wall := livetest.Dial(t, http.DefaultClient, b.URL()+"/ws/leaderboard/race",
		"Sec-WebSocket-Protocol", "bearer."+base64.RawURLEncoding.EncodeToString([]byte(key.credential)))

	g.edit(private).OK()
	g.play("bob", 20)
	assertShutOut(t, stranger, "bob")
	wall.AwaitRanks("1 bob 20", "2 ann 10")

	key.revoke(a.Client).OK()
	assertShutOut(t, wall, "nobody")
	player.AwaitRanks("1 bob 20", "2 ann 10")
	a.Clock.Advance(31 * 24 * time.Hour)
	assertShutOut(t, player, "nobody")
}

func TestAnErasedPlayersTokenOpensNoPrivateGame(t *testing.T) {
	t.Parallel()
	a := stagetest.Start(t, "v5")
	b := a.Sibling()
	g := register(a.Client, "race", private)
	g.play("bob", 20)
	enrol(a.Client, "ann", "Ann")
	token := a.Admin().Post(userPath("ann")+"/token", object{"games": []string{"race"}}).OK().Text("token")
	g.via(a.As(token)).read("").OK()
	stream := livetest.Open(t, http.DefaultClient, b.URL()+g.path("/leaderboard/live"), "Authorization", "Bearer "+token)
	stream.AwaitRanks("1 bob 20")

	a.Admin().Delete(userPath("ann")).OK()
	g.via(a.As(token)).read("").Fails(401, "unauthorized")
	assertShutOut(t, stream, "nobody")
	g.via(b.As(token)).read("").Fails(401, "unauthorized")
}

func TestAPrivateGamesPlayerCannotBeFoundAsAFriend(t *testing.T) {
	t.Parallel()
	s := stagetest.Start(t, "v6")
	club, race := register(s.Client, "club", private), register(s.Client, "race")
	players := enrolAll(s.Client, "ann", "bob", "newcomer", "stranger")
	for _, userID := range []string{"ann", "bob", "E1042"} {
		club.play(userID, 10)
	}
	race.play("bob", 10)
	for _, hidden := range []string{"ann", "E1042", "E1043"} {
		players["stranger"].Put(friendPath("stranger", hidden), nil).Fails(404, "unknown_user")
	}
	for _, known := range []string{"bob", "newcomer"} {
		players["stranger"].Put(friendPath("stranger", known), nil).OK()
	}
	member := s.As(s.Admin().Post(userPath("bob")+"/token", object{"games": []string{"club"}}).OK().Text("token"))
	member.Put(friendPath("bob", "ann"), nil).OK().Has(`{"name": "ANN"}`)
}

func TestAGameStaysPrivateWhenTheDatabaseGoesBack(t *testing.T) {
	t.Parallel()
	primary := backendtest.NewPrimary(t)
	s := stagetest.Start(t, "v5", settings{"postgres.url": primary.URL()})
	g := register(s.Client, "race")
	g.play("ann", 10)
	key := makeKey(s.Client, auth.RoleReader)
	older := primary.Copy()
	g.edit(object{"visibility": "private", "game_name": "Lost"}).OK()
	key.revoke(s.Client).OK()

	primary.FailOverTo(older)
	backendtest.Until(t, "the older log has been made private", func() bool {
		assert.NotEqual(t, http.StatusOK, g.read("").Status)
		game := s.Admin().Get(g.path(""))
		return game.Status == http.StatusOK && game.Text("game_name") == "The race" && game.Text("visibility") == "private"
	})
	assert.False(t, key.worksAt(s.Client))
	awaitRevokedInDatabase(t, s)
	g.edit(object{"visibility": "public"}).OK()
	g.awaitRanks(t, "", "1 ann 10")
}
