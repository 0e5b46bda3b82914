package httpapi

import (
	"net/http"

	"ladder/backend"
	"ladder/backend/auth"
	"ladder/backend/calendar"
	"ladder/backend/games"
)

// gameInfo returns what the caller may know of a game. Only those who run it are shown whether it has scores,
// and only its organisers are shown its screening thresholds and blocked names.
func (a *api) gameInfo(r *request, game *backend.Game) backend.GameInfo {
	if !r.runs(game.ID) {
		return game.Info(a.options.Clock())
	}
	info := game.FullInfo(a.options.Clock())
	if !r.caller.May(auth.Organise) {
		info.HideDefences()
	}
	head, _ := a.services.Followers.KnownHead(r.ctx, game.ID) // a game that is gone has no scores
	info.HasScores = new(head.HasScores())
	info.RulesLocked = new(head.RoundHasScores())
	return info
}

// runs reports whether the caller works in a game's console.
func (r *request) runs(gameID string) bool {
	return r.caller.May(auth.Score) && r.caller.Covers(gameID)
}

// gameReply is the reply to a call that returned a game, or failed. Lists of games do without
// the versions, which would double their size.
func (a *api) gameReply(r *request, game *backend.Game, err error) (any, error) {
	if err != nil {
		return nil, err
	}
	info := a.gameInfo(r, game)
	if r.runs(game.ID) {
		info.Versions = game.Versions(a.options.Clock())
	}
	return info, nil
}

func (a *api) games(r *request) (any, error) {
	games := []backend.GameInfo{}
	for _, game := range a.services.Followers.AllGames() {
		if r.caller.MayList(game) {
			games = append(games, a.gameInfo(r, game))
		}
	}
	return map[string]any{"games": games, "now": a.now()}, nil
}

func (a *api) game(r *request) (any, error) {
	game, err := a.services.Boards.Game(r.ctx, r.gameID, r.query.round)
	return a.gameReply(r, game, err)
}

func (a *api) register(r *request) (any, error) {
	var body games.Registration
	if err := r.bind(smallBody, &body); err != nil {
		return nil, err
	}
	registered, err := a.services.Registry.Register(r.ctx, body)
	if err != nil {
		return nil, err
	}
	r.status = http.StatusCreated
	return a.gameReply(r, registered[0], nil)
}

func (a *api) registered(r *request) (any, error) {
	type listing struct {
		backend.GameInfo
		Participants *int `json:"participants"` // nil while the game's boards cannot be read
	}
	var listings []listing
	for _, overview := range a.services.Registry.Dashboard(r.ctx, r.caller.Covers) {
		item := listing{GameInfo: a.gameInfo(r, overview.Game)}
		if participants, ok := overview.Participants[calendar.AllTime]; ok {
			item.Participants = &participants
		}
		listings = append(listings, item)
	}
	return list("games", listings), nil
}

func (a *api) unregister(r *request) (any, error) {
	if isFrontPageGame(r.gameID) {
		return nil, backend.ErrBuiltIn
	}
	err := a.services.Registry.Unregister(r.ctx, r.gameID, r.query.seen...)
	return map[string]any{"game_id": r.gameID, "deleted": true}, err
}

func (a *api) dashboard(r *request) (any, error) {
	return list("games", a.services.Registry.Dashboard(r.ctx, r.caller.Covers)), nil
}
