package httpapi

import (
	"net/http"
	"slices"
	"strings"

	"ladder/backend/auth"
	"ladder/backend/users"
)

// action says how the audit trail records a route.
type action struct {
	name string
	// facts are all that is kept of a request and its reply, so no secret is ever kept by accident. Each is
	// "SOURCE" or "SOURCE as NAME". SOURCE is a parameter, a field of the reply or the body, or "fields" for the
	// names of the body's fields. A player's id and name must be kept as user_id and user_name.
	facts []string
	// isActFor is nil if the route is an act for every request.
	isActFor func(*request) bool
	isPolled bool
	// flag is a field of the body that gives the act another name when it is true, and when it is false.
	flag, ifTrue, ifFalse string
}

var (
	attemptFacts = []string{"id as score_id", "user_id", "name as user_name", "score", "time_spent", "part"}
	playerFacts  = []string{"user as user_id", "name as user_name"}
	importFacts  = []string{"id as import_id", "mode", "imported", "corrected", "duplicates"}
)

// actions lists the administrative acts. Their names are part of the API. Each is also in docs/audit.md, and
// has its words in static/admin/trail/words.js.
var actions = map[string]action{
	"POST /api/admin/leaderboards":         act("game.create", "game_id", "visibility"),
	"POST /api/admin/leaderboards/batch":   act("game.create_many", "games.game_id as games"),
	"PATCH /api/admin/leaderboards/:game":  act("game.configure", "fields", "visibility"),
	"DELETE /api/admin/leaderboards/:game": act("game.delete"),
	"PUT /api/admin/games/:game/state":     act("game.set_state", "fields", "frozen", "closed"),
	"PUT /api/admin/games/:game/podium":    act("game.set_podium", "shown", "revealed"),
	"PUT /api/admin/games/:game/logo":      act("game.set_logo"),
	"DELETE /api/admin/games/:game/logo":   act("game.remove_logo"),
	"POST /api/admin/games/:game/reset":    act("game.reset", "round"),
	"GET /api/admin/games/:game/export":    act("game.export", "format", "round", "dimension", "date", "period", "department", "team", "groups"),

	"POST /api/admin/games/:game/scores": act("score.enter", attemptFacts...),
	"POST /api/games/:game/scores":       act("score.enter", attemptFacts...).onlyFor(keepsScore),
	"POST /api/scores":                   act("score.enter", attemptFacts...).onlyFor(keepsScore),
	"POST /api/games/:game/scores/batch": act("score.enter_many", "receipts.id as score_ids").onlyFor(isPerson),
	"PATCH /api/admin/scores/:id":        act("score.amend", attemptFacts...),
	"DELETE /api/admin/scores/:id":       act("score.void", attemptFacts...),
	"POST /api/admin/scores/:id/restore": act("score.restore", attemptFacts...),

	"PUT /api/admin/games/:game/players/:user":       act("player.edit", playerFacts...).and("fields", "merge_into").or("hidden", "player.hide", "player.show"),
	"POST /api/admin/games/:game/players/:user/link": act("player.replace_link", playerFacts...),
	"PUT /api/admin/games/:game/groups/:kind/:group": act("group.rename", "kind", "group", "name", "members"),
	"POST /api/admin/games/:game/changes/:id/undo":   act("change.undo", "id as change_id"),

	"POST /api/admin/games/:game/import":  act("import.apply", importFacts...),
	"DELETE /api/admin/imports/:id":       act("import.undo", "id as import_id"),
	"PUT /api/admin/games/:game/roster":   act("roster.replace"),
	"PATCH /api/admin/games/:game/roster": act("roster.add"),
	"GET /api/admin/games/:game/roster":   act("roster.read", "format").polled(),

	"PUT /api/users/:user":                act("user.edit", playerFacts...).and("fields").or("banned", "user.ban", "user.unban").onlyFor(administersUser),
	"GET /api/users/:user/export":         act("user.export", "user as user_id").onlyFor(actsForOthers),
	"POST /api/users/:user/recovery-code": act("user.recovery_code", "user as user_id").onlyFor(actsForOthers),
	"POST /api/users/:user/token":         act("user.token", "user as user_id", "games").onlyFor(isPerson),
	"DELETE /api/users/:user":             act("user.erase"),

	"POST /api/admin/api-keys":          act("key.create", "id as key_id", "name", "role", "games"),
	"DELETE /api/admin/api-keys/:id":    act("key.revoke", "id as key_id", "name"),
	"GET /api/admin/keys":               act("secret.read").polled(),
	"POST /api/admin/keys/:name/rotate": act("secret.rotate", "name"),

	"POST /api/admin/webhooks":                              act("webhook.create", "id as webhook_id", "types", "games"),
	"DELETE /api/admin/webhooks/:id":                        act("webhook.delete", "id as webhook_id"),
	"POST /api/admin/webhooks/:id/test":                     act("webhook.test", "id as webhook_id"),
	"POST /api/admin/webhooks/:id/retry":                    act("webhook.retry", "id as webhook_id"),
	"POST /api/admin/webhooks/:id/deliveries/:event/resend": act("webhook.resend", "id as webhook_id", "event as event_id"),

	"PUT /api/admin/anticheat/scores/:id/verdict": act("review.verdict", attemptFacts...).and("verdict"),
	"DELETE /api/admin/anticheat/set-aside":       act("review.clear_set_aside"),
	"POST /api/admin/shards":                      act("shard.add", "shard_id"),
	"POST /api/admin/shards/moves":                act("shard.move", "operation", "game_id", "partition", "shard_id"),
}

func act(name string, facts ...string) action { return action{name: name, facts: facts} }

// and keeps more facts.
func (a action) and(facts ...string) action {
	a.facts = slices.Concat(a.facts, facts)
	return a
}

// or names the act after a field of its body, if that is given.
func (a action) or(flag, ifTrue, ifFalse string) action {
	a.flag, a.ifTrue, a.ifFalse = flag, ifTrue, ifFalse
	return a
}

// onlyFor is for a route that players or game servers use too.
func (a action) onlyFor(isActFor func(*request) bool) action {
	a.isActFor = isActFor
	return a
}

// polled is for a read that the console repeats while it shows the answer.
func (a action) polled() action {
	a.isPolled = true
	return a
}

// keepsScore is true of scorekeepers and organisers, who could otherwise enter scores unrecorded through the
// players' routes. An admin's credential may be a game server's, whose scores are no acts.
func keepsScore(r *request) bool { return r.caller.May(auth.Score) && !r.caller.May(auth.Serve) }

// isPerson tells an admin who has signed in from a credential that may be a game server's.
func isPerson(r *request) bool { return r.caller.IsStaff && r.caller.May(auth.Administer) }

func actsForOthers(r *request) bool { return r.caller.May(auth.Serve) }

// administersUser leaves out the names and regions that a game's server sets, which it may do at every sign-in.
func administersUser(r *request) bool {
	if r.caller.May(auth.Administer) {
		return true
	}
	var edit users.Edit
	return r.caller.May(auth.Erase) && r.bind(smallBody, &edit) == nil && edit.Banned != nil
}

// actionOf reports whether a route is an act. A write under /api/admin always is, even before it has a name.
func actionOf(route Route) (action, bool) {
	pattern := route.Method + " " + route.Path
	if named, found := actions[pattern]; found {
		return named, true
	}
	return act(pattern), route.Method != http.MethodGet && strings.HasPrefix(route.Path, "/api/admin/")
}
