package httpapi

import (
	"slices"
	"strings"

	"ladder/backend"
	"ladder/backend/auth"
)

// Route is one endpoint, with the permission that it needs. Some handlers ask for more.
type Route struct {
	Method, Path string
	Needs        auth.Permission    // empty for none
	Capability   backend.Capability // empty for those of every stage
	Parameters   []Parameter        // any other in the query is refused

	handle    handler
	findGame  func(*request) (string, error) // nil for a route that is about no one game
	isCached  bool
	isStream  bool // it takes its connection over, and so cannot answer HEAD
	dateAlone bool // it takes a date without a dimension
}

// Parameter is a query parameter that a route takes.
type Parameter struct {
	Name string
	List bool // it may be given more than once
}

// Routes lists the endpoints of all stages.
func Routes() []Route { return new(api).routes() }

func (a *api) routes() []Route {
	streamParameters := []string{"dimension", "department", "team", "top", "user_id", "changes", "deltas", "last_event_id"}
	gameOfScore, gameOfImport := a.gameOfRecord(backend.ErrUnknownScore), a.gameOfRecord(backend.ErrUnknownChange)
	return slices.Concat(
		[]Route{
			public("GET /healthz", a.health),
			public("GET /readyz", a.readiness),
			public("GET /api/capabilities", a.capabilities),
		},
		a.quizRoutes(),
		needing(backend.CanScore,
			public("GET /api/me", a.me),
			public("GET /api/scores/:id", a.receipt).in(gameOfScore),
			public("GET /api/games", a.games),
			public("GET /api/games/:game", a.game).taking("round"),
			public("GET /api/join", a.join).in(gameToJoin).taking("game"),
			public("GET /api/join/qr.png", a.joinCode).in(gameToJoin).taking("game"),
			public("GET /api/games/:game/invitation", a.invitee),
			cached("GET /api/games/:game/groups", a.groupCounts).ofAnyPeriod(),
			cached("GET /api/games/:game/groups/:kind", a.groups).ofAnyPeriod().taking("top", "offset"),
			cached("GET /api/games/:game/groups/:kind/:group", a.groupStanding).ofAnyPeriod(),
			public("GET /api/games/:game/parts", a.inTurn(a.parts)).taking("user_id"),
			scorekeeper("GET /api/admin/addresses", a.addresses),
			public("GET /api/openapi.json", a.openAPI),
		),
		needing(backend.CanOrganise,
			organising("PATCH /api/admin/leaderboards/:game", a.configure).taking("seen"),
			organising("PUT /api/admin/games/:game/state", a.setState).taking("seen"),
			organising("PUT /api/admin/games/:game/podium", a.setPodium).taking("seen"),
			organising("POST /api/admin/games/:game/reset", a.reset).taking("seen"),
			scorekeeper("GET /api/admin/games/:game/rounds", a.rounds),
			scorekeeper("GET /api/admin/games/:game/limits", a.limitsReport),
			scorekeeper("GET /api/admin/games/:game/standings", a.trueStandings).taking("top", "offset"),
			scorekeeper("GET /api/admin/games/:game/groups/:kind", a.trueGroups).taking("top", "offset"),
			cached("GET /api/games/:game/podium", a.podium),
			public("GET /api/games/:game/logo", a.logo).taking("version"),
			organising("PUT /api/admin/games/:game/logo", a.setLogo).taking("seen"),
			organising("DELETE /api/admin/games/:game/logo", a.removeLogo).taking("seen"),
			admin("GET /api/admin/internals", a.internals),
			admin("GET /api/admin/pprof/:profile", runtimeProfile).taking("seconds"),
			admin("GET /api/admin/events", a.events).taking("after", "limit"),

			scorekeeper("GET /api/admin/games/:game/scores", a.attempts).taking("user_id", "q", "without_link", "limit", "before"),
			scorekeeper("POST /api/admin/games/:game/scores", a.enterScore).taking("seen"),
			scorekeeper("PATCH /api/admin/scores/:id", a.amendScore).in(gameOfScore).taking("seen"),
			scorekeeper("DELETE /api/admin/scores/:id", a.voidScore).in(gameOfScore).taking("seen"),
			scorekeeper("POST /api/admin/scores/:id/restore", a.restoreScore).in(gameOfScore).taking("seen"),
			scorekeeper("GET /api/admin/games/:game/players", a.findPlayers).taking("q", "top", "offset"),
			scorekeeper("GET /api/admin/games/:game/players/:user", a.onePlayer),
			organising("PUT /api/admin/games/:game/players/:user", a.editPlayer).taking("seen"),
			organising("POST /api/admin/games/:game/players/:user/link", a.replaceLink).taking("seen"),
			organising("PUT /api/admin/games/:game/groups/:kind/:group", a.renameGroup).taking("seen"),
			scorekeeper("GET /api/admin/games/:game/hidden", a.hidden),
			scorekeeper("GET /api/admin/games/:game/changes", a.changes).taking("before", "limit"),
			organising("POST /api/admin/games/:game/changes/:id/undo", a.undo).taking("seen"),

			organising("POST /api/admin/games/:game/import", a.importScores).readingSheet().taking("mode", "all_time", "dry_run", "seen"),
			organising("DELETE /api/admin/imports/:id", a.undoImport).in(gameOfImport).taking("seen"),
			organising("GET /api/admin/games/:game/export", a.export).ofAnyPeriod().taking("format", "department", "team", "groups"),
			organising("PUT /api/admin/games/:game/roster", a.setRoster).readingSheet().taking("dry_run", "seen"),
			organising("PATCH /api/admin/games/:game/roster", a.addToRoster).readingSheet().taking("seen"),
			organising("GET /api/admin/games/:game/roster", a.roster).taking("format"),

			admin("POST /api/admin/api-keys", a.createKey),
			admin("GET /api/admin/api-keys", a.listKeys),
			admin("DELETE /api/admin/api-keys/:id", a.revokeKey),
			admin("GET /api/admin/audit", a.auditTrail).taking("game", "actor", "key_id", "actor_id", "action", "user_id", "cursor", "limit"),

			admin("POST /api/admin/webhooks", a.addWebhook),
			admin("GET /api/admin/webhooks", a.webhooks),
			admin("DELETE /api/admin/webhooks/:id", a.deleteWebhook),
			admin("POST /api/admin/webhooks/:id/test", a.testWebhook),
			admin("POST /api/admin/webhooks/:id/retry", a.retryWebhook),
			admin("GET /api/admin/webhooks/:id/deliveries", a.deliveries).taking("status", "top", "offset"),
			admin("POST /api/admin/webhooks/:id/deliveries/:event/resend", a.resendDelivery),
		),
		needing(backend.CanPush,
			stream("GET /api/games/:game/leaderboard/live", a.eventStream).taking(streamParameters...),
			stream("GET /ws/leaderboard/:game", a.webSocket).taking(streamParameters...),
		),
		needing(backend.CanMeasure,
			monitor("GET /api/admin/performance", a.performance),
			monitor("GET /metrics", a.prometheus),
		),
		needing(backend.CanHostGames,
			admin("POST /api/admin/leaderboards", a.register),
			admin("POST /api/admin/leaderboards/batch", a.registerBatch),
			scorekeeper("GET /api/admin/leaderboards", a.registered),
			admin("DELETE /api/admin/leaderboards/:game", a.unregister).taking("seen"),
			scorekeeper("GET /api/admin/dashboard", a.dashboard),

			public("POST /api/games/:game/scores", a.submitScore).taking("wait"),
			server("POST /api/games/:game/scores/batch", a.submitBatch).taking("wait"),

			cached("GET /api/games/:game/leaderboard", a.table).ofAnyBoard().taking("top", "offset"),
			public("GET /api/games/:game/leaderboard/me", a.profile).ofAnyBoard().taking("user_id").allowingDateAlone(),
			public("GET /api/games/:game/leaderboard/around", a.around).ofAnyBoard().taking("user_id", "size"),
			public("GET /api/games/:game/leaderboard/players", a.players).ofAnyBoard().takingList("user_id"),
			public("GET /api/users/:user/standings", a.userStandings).ofAnyPeriod().taking("prefix").takingList("game"),
		),
		needing(backend.CanKeepHistory,
			cached("GET /api/games/:game/leaderboard/history", a.history).taking("dimension", "from", "to", "user_id"),
		),
		needing(backend.CanKnowUsers,
			public("POST /api/users", limitingAccounts(a.signUp)),
			player("GET /api/users/:user", a.forUser(a.user)),
			player("PUT /api/users/:user", a.forUser(a.setUser)),
			player("POST /api/users/:user/token", a.forUser(a.mintToken)),
			player("GET /api/users/:user/export", a.forUser(a.limitingDownloads(a.exportUser))),
			player("POST /api/users/:user/recovery-code", a.forUser(a.replaceRecoveryCode)),
			public("POST /api/recover", a.recoverAccount),
			newRoute(auth.Erase, "DELETE /api/users/:user", a.erase),
			admin("GET /api/admin/keys", a.serverKey),
			admin("POST /api/admin/keys/:name/rotate", a.rotate).taking("seen"),
		),
		needing(backend.CanFanOut,
			cached("GET /api/leaderboard/snapshot/:game/:dimension", a.snapshot).taking("department", "team", "top"),
		),
		needing(backend.CanScreen,
			public("POST /api/scores/:id/appeal", a.appeal).in(gameOfScore),
			organising("GET /api/admin/anticheat/stats", a.screeningStats).in(gameInQuery).taking("game"),
			organising("GET /api/admin/anticheat/suspicious", a.cases).in(gameInQuery).taking("game", "status", "top", "offset"),
			organising("GET /api/admin/anticheat/notices", a.notices).taking("after"),
			organising("GET /api/admin/anticheat/scores/:id", a.oneCase).in(gameOfScore),
			organising("PUT /api/admin/anticheat/scores/:id/verdict", a.giveVerdict).in(gameOfScore).taking("seen"),
			admin("GET /api/admin/anticheat/set-aside", a.deadLetters),
			admin("DELETE /api/admin/anticheat/set-aside", a.clearDeadLetters),
		),
		needing(backend.CanBefriend,
			player("GET /api/users/:user/friends", a.forUser(a.friends)),
			player("PUT /api/users/:user/friends/:friend", a.forUser(limitingFriendships(a.addFriend))),
			player("DELETE /api/users/:user/friends/:friend", a.forUser(a.removeFriend)),
			player("GET /api/games/:game/leaderboard/friends", a.friendBoard).ofAnyPeriod().taking("user_id", "top", "offset"),
			admin("GET /api/admin/friends/stats", a.friendStats),
		),
		needing(backend.CanLocate,
			public("GET /api/regions", a.regions),
			public("GET /api/regions/map", a.regionMap),
			cached("GET /api/games/:game/leaderboard/region/:region", a.table).ofAnyPeriod().taking("top", "offset"),
			cached("GET /api/games/:game/leaderboard/composite", a.table).ofAnyBoard().taking("tier", "top", "offset"),
			cached("GET /api/games/:game/leaderboard/regions", a.regionLeaders).ofAnyPeriod().taking("order"),
			admin("GET /api/admin/regions/use", a.regionUse),
		),
		needing(backend.CanTier,
			cached("GET /api/games/:game/leaderboard/tiers", a.tiers).ofAnyBoard(),
			cached("GET /api/games/:game/leaderboard/tier/:tier", a.table).ofAnyBoard().taking("top", "offset"),
		),
		needing(backend.CanShard,
			admin("GET /api/admin/shards", a.shards),
			admin("POST /api/admin/shards", a.addShard),
			admin("POST /api/admin/shards/moves", a.rearrange),
		),
	)
}

// needing marks routes as part of a capability.
func needing(capability backend.Capability, routes ...Route) []Route {
	for i := range routes {
		routes[i].Capability = capability
	}
	return routes
}

// newRoute takes a pattern such as "GET /healthz".
func newRoute(needs auth.Permission, pattern string, handle handler) Route {
	method, path, _ := strings.Cut(pattern, " ")
	route := Route{Method: method, Path: path, Needs: needs, handle: handle}
	if strings.Contains(path, "/:game") {
		route.findGame = gameInPath
	}
	return route
}

// Each of these makes a route that needs one permission.

func public(pattern string, h handler) Route      { return newRoute("", pattern, h) }
func player(pattern string, h handler) Route      { return newRoute(auth.Play, pattern, h) }
func server(pattern string, h handler) Route      { return newRoute(auth.Serve, pattern, h) }
func scorekeeper(pattern string, h handler) Route { return newRoute(auth.Score, pattern, h) }
func organising(pattern string, h handler) Route  { return newRoute(auth.Organise, pattern, h) }
func monitor(pattern string, h handler) Route     { return newRoute(auth.Monitor, pattern, h) }
func admin(pattern string, h handler) Route       { return newRoute(auth.Administer, pattern, h) }

// in says how to find the game of a route whose path does not name it.
func (r Route) in(findGame func(*request) (string, error)) Route {
	r.findGame = findGame
	return r
}

// cached is a public read of a game, whose reply is shared by all who ask the same. So the reply must not
// depend on the caller or the headers.
func cached(pattern string, handle handler) Route {
	r := public(pattern, handle)
	r.isCached = true
	return r
}

func stream(pattern string, handle handler) Route {
	r := public(pattern, handle)
	r.isStream = true
	return r
}

// taking names query parameters that have one value each.
func (r Route) taking(names ...string) Route {
	for _, name := range names {
		r.Parameters = append(r.Parameters, Parameter{Name: name})
	}
	return r
}

// ofAnyPeriod names the query parameters that pick a round, and a period of it.
func (r Route) ofAnyPeriod() Route { return r.taking("round", "dimension", "date", "period") }

// ofAnyBoard adds those that pick a group.
func (r Route) ofAnyBoard() Route { return r.ofAnyPeriod().taking("department", "team", "region") }

// takingList names a query parameter that is repeated for each of its values.
func (r Route) takingList(name string) Route {
	r.Parameters = append(r.Parameters, Parameter{Name: name, List: true})
	return r
}

// allowingDateAlone is for a route that answers for every dimension at once.
func (r Route) allowingDateAlone() Route {
	r.dateAlone = true
	return r
}

// readingSheet adds the parameters that say how an uploaded file is read.
func (r Route) readingSheet() Route { return r.taking(readingParameters...).takingList("column") }
