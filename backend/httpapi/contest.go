package httpapi

import (
	"ladder/backend"
	"ladder/backend/ranking"
)

func (a *api) configure(r *request) (any, error) {
	var edit ranking.Edit
	if err := r.bind(batchBody, &edit); err != nil { // an import may have added thousands of departments
		return nil, err
	}
	game, err := a.services.Organiser.Configure(r.ctx, r.gameID, edit, r.query.seen...)
	return a.gameReply(r, game, err)
}

func (a *api) setState(r *request) (any, error) {
	var body struct {
		Frozen *bool `json:"frozen"`
		Closed *bool `json:"closed"`
	}
	if err := r.bind(smallBody, &body); err != nil {
		return nil, err
	}
	game, err := a.services.Organiser.SetState(r.ctx, r.gameID, body.Frozen, body.Closed, r.query.seen...)
	return a.gameReply(r, game, err)
}

func (a *api) setPodium(r *request) (any, error) {
	var podium backend.Podium
	if err := r.bind(smallBody, &podium); err != nil {
		return nil, err
	}
	game, err := a.services.Organiser.SetPodium(r.ctx, r.gameID, podium, r.query.seen...)
	return a.gameReply(r, game, err)
}

func (a *api) reset(r *request) (any, error) {
	game, err := a.services.Organiser.Reset(r.ctx, r.gameID, r.query.seen...)
	return a.gameReply(r, game, err)
}

func (a *api) rounds(r *request) (any, error) {
	rounds, err := a.services.Organiser.Rounds(r.ctx, r.gameID)
	return list("rounds", rounds), err
}

func (a *api) trueStandings(r *request) (any, error) {
	return a.services.Organiser.Standings(r.ctx, r.gameID, r.query.page)
}

func (a *api) podium(r *request) (any, error) {
	return a.services.Organiser.Reveal(r.ctx, r.gameID)
}
