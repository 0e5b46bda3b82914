package httpapi

import (
	"cmp"
	"log/slog"
	"net/http"

	"ladder/backend/trail"
)

func (a *api) auditTrail(r *request) (any, error) {
	return a.services.Trail.Read(r.ctx, trail.Filter{
		GameID: r.query.Get("game"), Action: r.query.Get("action"), UserID: r.query.Get("user_id"),
		Actor: r.query.Get("actor"), KeyID: r.query.Get("key_id"), ActorID: r.query.Get("actor_id"),
		Before: r.query.Get("cursor"), Limit: cmp.Or(r.query.limit, defaultLimit),
	})
}

// recorded returns a route's handler, which writes the audit trail too if the route is an act.
func (a *api) recorded(route Route) handler {
	action, isAct := actionOf(route)
	if !isAct {
		return route.handle
	}
	return func(r *request) (any, error) {
		changesNothing := r.query.dryRun || r.echo.Request().Method == http.MethodHead
		isExempt := action.isActFor != nil && !action.isActFor(r)
		if changesNothing || isExempt {
			return route.handle(r)
		}
		return a.record(action, r, route.handle)
	}
}

// record runs a handler between the two writes of its entry.
func (a *api) record(action action, r *request, handle handler) (any, error) {
	entry := trail.Entry{
		Actor: cmp.Or(r.caller.Name, r.caller.UserID), Role: r.caller.Role, KeyID: r.caller.KeyID, ActorID: r.caller.UserID,
		Action: action.name, GameID: r.gameID,
	}
	parameters := parameterFacts(r)
	action.note(&entry, parameters)
	if action.isPolled && a.services.Trail.IsRepeat(entry) {
		return handle(r)
	}
	if err := a.services.Trail.Begin(&entry); err != nil {
		return nil, err
	}

	value, err := handle(r)

	body := bodyFacts(r)
	outcome := outcomeOf(r, body, err)
	var reply facts
	if outcome == trail.Done && len(action.facts) > 0 && !action.isPolled {
		reply = replyFacts(value)
	}
	entry.Action = action.nameFor(body)
	action.note(&entry, parameters, reply, body)
	if outcome == trail.Done {
		a.namePlayer(r, &entry)
	}
	if err := a.services.Trail.End(entry, outcome); err != nil {
		// The act has an entry all the same, and its reply may be the only copy of a new key.
		slog.Warn("an entry of the audit trail keeps the outcome unknown", "id", entry.ID, "outcome", outcome, "error", err)
	} else if action.isPolled && outcome == trail.Done {
		a.services.Trail.Remember(entry)
	}
	return value, err
}

// namePlayer adds the player's name, if the request and its reply had only their id.
func (a *api) namePlayer(r *request, entry *trail.Entry) {
	if entry.UserName != "" || entry.UserID == "" || r.gameID == "" {
		return
	}
	player, err := a.services.Organiser.Player(r.ctx, r.gameID, entry.UserID)
	if err == nil { // otherwise the id must do
		entry.Note("user_name", player.Name)
	}
}

func outcomeOf(r *request, body facts, err error) trail.Outcome {
	switch {
	case body["dry_run"] == true:
		return trail.Refused
	case r.isCutShort:
		return trail.Unknown
	case err == nil:
		return trail.Done
	}
	if _, status := classify(err); status >= http.StatusInternalServerError || r.echo.Response().Committed {
		return trail.Unknown
	}
	return trail.Refused
}
