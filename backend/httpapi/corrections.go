package httpapi

import (
	"cmp"

	"ladder/backend"
	"ladder/backend/intake"
	"ladder/backend/organiser"
)

// defaultLimit is the length of a list of attempts or changes, unless the request gives one.
const defaultLimit = 100

func (a *api) attempts(r *request) (any, error) {
	search := organiser.AttemptSearch{
		UserID: r.query.Get("user_id"), Text: r.query.Get("q"),
		Before: int64(r.query.before), Limit: cmp.Or(r.query.limit, defaultLimit),
	}
	if search.UserID != "" {
		search.Limit = cmp.Or(r.query.limit, maxPageSize)
	}
	return a.services.Organiser.Attempts(r.ctx, r.gameID, search)
}

func (a *api) findPlayers(r *request) (any, error) {
	return a.services.Organiser.FindPlayers(r.ctx, r.gameID, r.query.Get("q"), r.query.page)
}

func (a *api) enterScore(r *request) (any, error) {
	return a.submitOne(r, intake.Submission{ByOrganiser: true, Wait: true, Seen: r.query.seen})
}

func (a *api) voidScore(r *request) (any, error) {
	return a.services.Organiser.SetVoided(r.ctx, r.scoreID(), true, r.query.seen...)
}

func (a *api) restoreScore(r *request) (any, error) {
	return a.services.Organiser.SetVoided(r.ctx, r.scoreID(), false, r.query.seen...)
}

func (a *api) setHidden(r *request) (any, error) {
	var body struct {
		Hidden *bool `json:"hidden"`
	}
	if err := r.bind(smallBody, &body); err != nil {
		return nil, err
	}
	if body.Hidden == nil {
		return nil, backend.ErrRequired.On("hidden")
	}
	err := a.services.Organiser.SetHidden(r.ctx, r.gameID, r.param("user"), *body.Hidden, r.query.seen...)
	return map[string]any{"user_id": r.param("user"), "hidden": *body.Hidden}, err
}

func (a *api) hidden(r *request) (any, error) {
	players, err := a.services.Organiser.Hidden(r.ctx, r.gameID)
	return list("players", players), err
}

func (a *api) changes(r *request) (any, error) {
	changes, err := a.services.Organiser.Changes(r.ctx, r.gameID, int64(r.query.before), cmp.Or(r.query.limit, defaultLimit))
	return list("changes", changes), err
}
