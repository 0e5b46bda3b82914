package httpapi_test

import (
	"fmt"
	"strings"
	"time"

	"github.com/stretchr/testify/assert"

	"ladder/backend"
	"ladder/backend/backendtest"
	"ladder/stages/e2e/stagetest"
)

// playEverything calls each operation of the stage, mostly with the document's own examples. It fills
// lists and optional fields before it reads them, since an empty reply would prove nothing.
func (c *checker) playEverything() {
	for _, act := range []struct {
		needs backend.Capability
		play  func()
	}{
		{backend.CanScore, c.playTheQuiz},
		{backend.CanPush, c.watchTheQuiz},
		{backend.CanOrganise, c.organise},
		{backend.CanOrganise, c.changeTheLogo},
		{backend.CanOrganise, c.readResults},
		{backend.CanOrganise, c.sendWebhooks},
		{backend.CanOrganise, c.handOutAKey},
		{backend.CanHostGames, c.playAGame},
		{backend.CanFanOut, c.resumeStreams},
		{backend.CanLocate, c.readRegionsAndTiers},
		{backend.CanBefriend, c.makeFriends},
		{backend.CanScreen, c.screenScores},
		{backend.CanShard, c.moveShards},
		{backend.CanHostGames, c.lookBackAndLeave},
	} {
		if c.can(act.needs) {
			act.play()
		}
	}
}

var (
	asStranger = with{"as": ""}
	noSuchGame = with{"game_id": "missing"}
)

func body(format string, args ...any) with { return with{"body": fmt.Sprintf(format, args...)} }

func firstOf(reply stagetest.Object, list string) stagetest.Object {
	return reply[list].([]any)[0].(stagetest.Object)
}

func (c *checker) playTheQuiz() {
	for _, id := range []string{"checkHealth", "checkReadiness", "getCapabilities", "getOpenAPI", "listGames", "getGame", "getQuizStats"} {
		c.ok(id)
	}
	c.fails("getQuizStanding", 404, "not_ranked")
	c.ok("getReceipt", with{"id": c.ok("submitQuizScore", asStranger)["id"]})
	c.ok("getQuizBoard", with{"department": stagetest.Tech})
	c.ok("getQuizStanding")
	c.ok("getQuizPlayer")
	c.ok("getQuizStats")

	c.fails("getGame", 404, "unknown_game", noSuchGame)
	c.fails("getReceipt", 404, "unknown_score")
	c.fails("getQuizBoard", 400, "out_of_range", with{"top": 0})
	c.fails("getQuizBoard", 401, "unauthorized", with{"as": "nobody's"})
	c.fails("submitQuizScore", 400, "unknown_field", body(`{"points": 1}`))
	c.fails("submitQuizScore", 413, "too_large", body(`{"name": %q}`, strings.Repeat("a", 64<<10)))
}

func (c *checker) watchTheQuiz() {
	c.ok("watchQuiz", with{"name": "Ann", "department": stagetest.Tech, "messages": 2})
	c.ok("watchQuizStanding")
	c.ok("watchBoard", with{"game_id": "quiz", "changes": true, "messages": 2})
	c.ok("watchBoardOverWebSocket", with{"game_id": "quiz"})
	c.ok("watchQuizStanding", with{"name": "Nobody"})
	c.ok("getPerformance")
	c.ok("getMetrics")
}

func (c *checker) organise() {
	c.ok("configureGame")
	c.ok("configureGame", body(`{"prizes": 1, "opens_at": "2027-01-01T00:00:00Z", "closes_at": null}`))
	c.fails("configureGame", 409, "rule_locked", body(`{"order": "asc"}`))
	c.fails("configureGame", 401, "unauthorized", asStranger)

	_, invitation, _ := strings.Cut(firstOf(c.ok("setRoster"), "people")["link"].(string), "#invitation=")
	c.ok("addToRoster")
	c.ok("getInvitee", with{"as": invitation})
	c.fails("getInvitee", 401, "unauthorized", asStranger)
	c.ok("importScores", with{"dry_run": true})
	c.ok("importScores", body("name,score,time_spent\nTied,95,50\n"))
	c.ok("undoImport", with{"id": c.ok("importScores", body("name,score\nTied,96\nTied,97\nAverage,96\n"))["id"]})
	c.fails("undoImport", 404, "unknown_change")
	c.fails("importScores", 400, "invalid_rows", body("name,score\nBad,many\n"))

	receipt := c.ok("enterScore")
	c.ok("voidScore", with{"id": receipt["id"]})
	c.ok("restoreScore", with{"id": receipt["id"]})
	c.ok("setHidden", with{"user_id": receipt["user_id"]})
	c.fails("setHidden", 404, "unknown_player")
	assert.NotNil(c.t, c.ok("getTrueStandings")["tie"])
	for _, format := range []string{"csv", "xlsx", "json"} {
		c.ok("exportScores", with{"format": format})
		c.ok("getRoster", with{"format": format})
	}

	c.fails("setPodium", 409, "not_closed")
	c.ok("setState")
	c.fails("submitQuizScore", 409, "closed", asStranger)
	for _, id := range []string{
		"setPodium", "getPodium", "listAttempts", "findPlayers", "listHidden", "getJoinAddress", "getJoinCode", "listAddresses",
		"getInternals", "getRuntimeProfile", "startRound", "listRounds", "getLimits", "listChanges",
	} {
		c.ok(id)
	}
	c.fails("voidScore", 409, "past_round", with{"id": receipt["id"]})
	c.fails("exportScores", 404, "unknown_round", with{"round": 9})
	c.playTheQuizByOtherRules()
	c.playInTeamsAndParts()
}

func (c *checker) playTheQuizByOtherRules() {
	c.ok("configureGame", body(`{"order": "asc", "decimals": 1, "max_score": 1000, "timing": "none"}`))
	c.ok("submitQuizScore", body(`{"name": "Ann", "department": %q, "score": 250.5}`, stagetest.Tech))
	assert.Equal(c.t, 250.5, c.ok("getQuizStats")["highest"])
	c.ok("getQuizBoard")
	c.ok("getQuizStanding")
	c.fails("configureGame", 409, "rule_locked", body(`{"decimals": 2}`))
}

func (c *checker) playInTeamsAndParts() {
	c.ok("startRound")
	c.ok("configureGame", body(`{"score_type": "cumulative", "parts": ["Swim", "Run"], "score_format": "time", "timing": "optional",
		"group_score": {"by": "sum", "count": 2, "min_members": 2}, "blocked_names": ["Rude"]}`))
	roster := c.ok("setRoster", body("staff id,name,department,team\nann,Ann,技术部,Owls\nlee1,Lee,技术部,Owls\nlee2,Lee,技术部,Foxes\n"))
	ann := with{"user_id": firstOf(roster, "people")["user_id"]}
	link := c.ok("replaceLink", ann)
	_, invitation, _ := strings.Cut(link["link"].(string), "#invitation=")
	receipt := c.ok("submitQuizScore", with{"as": invitation}, body(`{"part": "Swim", "score": "1:23.4", "time_spent": 5}`))
	c.ok("importScores", body("user_id,Swim,Run\nlee1,1:00,2:00\nlee2,,3:00\n"))
	c.fails("submitQuizScore", 409, "ambiguous_player", body(`{"name": "Lee", "department": "技术部", "part": "Run", "score": 1}`))
	c.fails("submitQuizScore", 400, "unknown_part", body(`{"name": "Ann", "department": "技术部", "part": "Ride", "score": 1}`))
	c.fails("submitQuizScore", 400, "blocked_name", asStranger, body(`{"name": "Rude", "department": "技术部", "part": "Run", "score": 1}`))
	c.fails("getQuizStanding", 409, "ambiguous_player", with{"name": "Lee"})
	c.ok("getQuizStanding", with{"name": nil, "department": nil, "user_id": "lee1"})
	c.ok("getQuizBoard", with{"team": "Owls"})
	c.ok("getParts", ann)
	c.ok("getPlayer", ann)
	teams := with{"kind": "team"}
	c.ok("countGroups")
	c.ok("getGroups", teams)
	c.ok("getTrueGroups", teams)
	c.ok("getGroupStanding")
	c.fails("getGroupStanding", 404, "unknown_group", teams)
	c.ok("exportScores", with{"format": "json", "groups": "team"})

	c.ok("correctScore", with{"id": receipt["id"]})
	c.ok("setHidden", ann, body(`{"name": "Anne", "department": "", "team": "Foxes"}`))
	c.ok("setHidden", with{"user_id": "lee2"}, body(`{"merge_into": "lee1"}`))
	c.fails("setHidden", 409, "merged", with{"user_id": "lee2"}, body(`{"name": "Leo"}`))
	rename := with{"id": c.ok("renameGroup")["change"]}
	c.ok("undoChange", rename)
	c.fails("undoChange", 409, "cannot_undo", rename)
	c.fails("undoChange", 404, "unknown_change")
	c.ok("listAttempts", with{"without_link": true})
	c.ok("listAttempts", with{"q": "lee"})
	c.ok("exportScores", with{"format": "json"})
	c.ok("setState")
	c.ok("setPodium", body(`{"shown": true, "revealed": 3, "groups": "department"}`))
	for _, id := range []string{"getPodium", "findPlayers", "listAttempts", "listChanges"} {
		c.ok(id)
	}
}

func (c *checker) readResults() {
	backendtest.Until(c.t, "a round is final", func() bool { return len(c.ok("listEvents")["events"].([]any)) > 0 })
	c.ok("getQuizBoard", with{"round": 1})
}

func (c *checker) sendWebhooks() {
	hook := with{"id": c.ok("addWebhook", body(`{"url": %q, "games": ["later"]}`, backendtest.NewReceiver(c.t, 500).URL))["id"]}
	test := with{"event_id": c.ok("testWebhook", hook)["id"]}
	backendtest.Until(c.t, "the test has failed", func() bool { return c.ok("listDeliveries", hook, with{"status": "failed"})["total"] == 1.0 })
	c.ok("resendDelivery", hook, test)
	c.fails("resendDelivery", 404, "unknown_delivery", hook)
	c.ok("retryWebhook", hook)
	c.ok("listWebhooks")
	c.ok("deleteWebhook", hook)
	c.fails("deleteWebhook", 404, "unknown_webhook", with{"id": "\x00"})
}

func (c *checker) handOutAKey() {
	key := c.ok("createKey")
	c.ok("listKeys")
	c.ok("getCaller", with{"as": key["key"]})
	c.ok("configureGame", body(`{"visibility": "private"}`))
	c.fails("getQuizBoard", 401, "private_game")
	c.ok("getQuizBoard", with{"as": key["key"]})
	c.ok("configureGame", body(`{"visibility": "public"}`))
	c.ok("revokeKey", with{"id": key["id"]})
	c.fails("revokeKey", 404, "unknown_key")
	c.ok("readAuditTrail")
}

func (c *checker) playAGame() {
	c.ok("registerGame")
	c.fails("registerGame", 409, "game_exists")
	asServer := with{"as": c.ok("getServerKey")["server_key"]}
	c.ok("setUser", asServer)
	asAnn := with{"as": c.ok("mintToken", asServer)["token"]}
	c.ok("getUser", asAnn)
	c.fails("recoverAccount", 401, "wrong_recovery_code")
	c.ok("recoverAccount", body(`{"recovery_code": %q}`, c.ok("replaceRecoveryCode", asServer)["recovery_code"]))
	c.fails("getUser", 403, "forbidden", asAnn, with{"user_id": c.ok("signUp")["user_id"]})

	c.ok("submitScore", asAnn)
	c.ok("submitScore", asServer, with{"wait": false}, body(`{"user_id": "dee", "score": 5, "submitted_at": "2027-01-01T00:00:00Z"}`))
	c.ok("submitScore", asAnn, body(`{"score": 99, "time_spent": 12.5, "metadata": {"level": 7}}`))
	c.fails("submitScore", 401, "unauthorized", asStranger)
	c.fails("submitScores", 403, "forbidden", asAnn)
	c.ok("submitScores", asServer)
	for _, id := range []string{"getBoard", "getStandings", "getNeighbours", "getPlayers", "listRegisteredGames", "getDashboard"} {
		c.ok(id)
	}
	c.ok("getBoard", with{"dimension": "weekly", "date": "2027-01-15", "offset": 1})
	c.ok("getStandings", with{"user_id": "nobody"})
	c.ok("registerGames")
	c.fails("registerGames", 409, "game_exists")
	c.ok("getStandingsInGames")
	assert.NotEmpty(c.t, c.ok("getStandingsInGames", with{"game": "missing"})["failed"])
	c.ok("listAttempts", with{"game_id": "arcade"})
	c.fails("getNeighbours", 404, "not_ranked", with{"user_id": "nobody"})
	c.ok("watchBoard", with{"user_id": "ann", "messages": 2})
	assert.Subset(c.t, c.ok("watchBoard", with{"dimension": "weekly"}), stagetest.Object{"first_day": "2027-01-11", "last_day": "2027-01-17"})
	c.fails("watchBoard", 404, "unknown_game", noSuchGame)
}

func (c *checker) resumeStreams() {
	assert.Equal(c.t, "delta", c.ok("watchBoard", with{"last_event_id": c.ok("getSnapshot")["id"]})["type"])

	stream, err := c.server.Open("GET", "/api/games/arcade/leaderboard/live", nil)
	if assert.NoError(c.t, err) {
		defer stream.Body.Close()
		assert.NotEmpty(c.t, c.ok("getPerformance")["sse_groups"])
	}
}

func (c *checker) readRegionsAndTiers() {
	c.ok("configureGame", with{"game_id": "arcade"}, body(`{"tiers": [{"name": "gold", "min_score": 90}]}`))
	for _, id := range []string{"listRegions", "getRegionMap", "getRegionBoard", "listRegionLeaders", "listTiers", "getTierBoard", "getStandings", "getRegionUse"} {
		c.ok(id)
	}
	c.ok("getCompositeBoard", with{"region": "shanghai", "tier": "gold"})
	c.fails("getRegionBoard", 404, "unknown_region", with{"region_id": "atlantis"})
	c.fails("getTierBoard", 404, "unknown_tier", with{"tier": "lead"})
}

func (c *checker) makeFriends() {
	c.ok("addFriend")
	c.ok("addFriend", with{"user_id": "bo", "friend_id": "ann"})
	c.ok("addFriend", with{"friend_id": c.ok("signUp")["user_id"]})
	c.fails("addFriend", 404, "unknown_user", with{"friend_id": "nobody"})
	for _, id := range []string{"listFriends", "getFriendsBoard", "getFriendStats", "removeFriend"} {
		c.ok(id)
	}
}

func (c *checker) screenScores() {
	c.ok("configureGame", with{"game_id": "arcade"}, body(`{"anticheat": {"max_score": 500, "max_per_minute": 0}}`))
	rejected := c.ok("submitScore", body(`{"user_id": "bo", "score": 900, "summary": {"answers": [{"seconds": 2, "correct": true}]}}`))
	score := with{"id": rejected["id"]}
	backendtest.Until(c.t, "the score is rejected", func() bool { return c.ok("getReceipt", score)["status"] == "rejected" })
	c.ok("appealScore", score)
	c.fails("appealScore", 409, "already_appealed", score)
	assert.NotEmpty(c.t, c.ok("listCases")["scores"])
	c.ok("awaitNotices")
	c.ok("giveVerdict", score)
	c.ok("getCase", score)
	c.ok("giveVerdict", score, body(`{"verdict": "reject"}`))
	c.fails("getCase", 404, "unknown_score")
	for _, id := range []string{"getScreeningStats", "listSetAside", "clearSetAside"} {
		c.ok(id)
	}
}

func (c *checker) moveShards() {
	shard := c.ok("addShard", body(`{"url": %q}`, backendtest.NewRedis(c.t).URL()))["shard_id"]
	c.ok("moveGames")
	assert.NotEmpty(c.t, c.ok("moveGames", body(`{"operation": "move", "game_id": "arcade", "shard_id": %q}`, shard))["moves"])
	c.fails("moveGames", 404, "unknown_shard", body(`{"operation": "drain", "shard_id": "s99"}`))
	c.ok("listShards")
}

func (c *checker) lookBackAndLeave() {
	asAnn := with{"as": c.ok("mintToken")["token"]}
	c.server.Clock.Advance(40 * 24 * time.Hour)
	assert.NotEmpty(c.t, c.ok("getHistory")["periods"])
	c.fails("getUser", 401, "token_expired", asAnn)

	c.ok("setUser", body(`{"banned": true}`))
	c.ok("exportUser")
	c.ok("eraseUser")
	c.fails("exportUser", 404, "unknown_user")
	c.fails("eraseUser", 404, "unknown_user")
	c.ok("listChanges", with{"game_id": "arcade"})
	c.ok("rotateKey")
	c.ok("rotateKey", with{"name": "player_tokens"})
	c.fails("rotateKey", 409, "key_configured", with{"name": "admin_token"})
	c.ok("deleteGame")
	c.fails("deleteGame", 409, "built_in", with{"game_id": "quiz"})
}
