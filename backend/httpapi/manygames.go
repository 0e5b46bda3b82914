package httpapi

import (
	"encoding/json"
	"errors"
	"log/slog"
	"net/http"

	"ladder/backend"
	"ladder/backend/boards"
	"ladder/backend/games"
	"ladder/backend/ranking"
)

func (a *api) registerBatch(r *request) (any, error) {
	var body struct {
		Games []json.RawMessage `json:"games"` // decoded one by one, so that an error can name its item
	}
	if err := r.bind(batchBody, &body); err != nil {
		return nil, err
	}
	registrations, err := decodeRegistrations(body.Games)
	if err != nil {
		return nil, err
	}
	registered, err := a.services.Registry.Register(r.ctx, registrations...)
	if faults, ok := errors.AsType[games.Faults](err); ok {
		return nil, explainFaults(faults)
	}
	if err != nil {
		return nil, err
	}
	infos := make([]backend.GameInfo, len(registered))
	for i, game := range registered {
		infos[i] = a.gameInfo(r, game)
	}
	r.status = http.StatusCreated
	return list("games", infos), nil
}

func decodeRegistrations(items []json.RawMessage) ([]games.Registration, error) {
	if len(items) == 0 {
		return nil, backend.ErrRequired.On("games")
	}
	if len(items) > games.MaxAtOnce {
		return nil, backend.ErrTooMany.On("games", games.MaxAtOnce)
	}
	registrations := make([]games.Registration, len(items))
	var faults games.Faults
	for i, item := range items {
		if problem := decodeObject(item, &registrations[i]); problem != nil {
			faults = append(faults, games.Fault{Index: i, Problem: problem})
		}
	}
	if len(faults) > 0 {
		return nil, explainFaults(faults)
	}
	return registrations, nil
}

// explainFaults returns the first fault, with all of them as its rows. A caller whose reply was lost can tell
// from those that every id is taken, and so that the earlier try went through.
func explainFaults(faults games.Faults) error {
	rows := make([]*backend.Error, len(faults))
	for i, fault := range faults {
		rows[i] = fault.Problem.In("games", fault.Index)
	}
	first := *rows[0]
	first.Rows = rows
	return &first
}

// standingsReply keeps the games that could not answer in a list of their own, so that no client can take
// one of them for a game in which the player is not ranked.
type standingsReply struct {
	UserID string         `json:"user_id"`
	Games  []gameStanding `json:"games"`
	Failed []gameFailure  `json:"failed"`
}

type gameStanding struct {
	GameID   string           `json:"game_id"`
	Standing *boards.Standing `json:"standing"`
}

type gameFailure struct {
	GameID string    `json:"game_id"`
	Error  errorBody `json:"error"`
}

func (a *api) userStandings(r *request) (any, error) {
	userID := r.param("user")
	if problem := ranking.CheckUserID(userID); problem != nil {
		return nil, problem
	}
	choice := games.Choice{
		IDs: r.query.Values["game"], Prefix: r.query.Get("prefix"), IsListed: r.caller.MayList,
		CheckVisible: func(gameID string) error { return a.checkVisible(r.ctx, r.caller, gameID) },
	}
	standings, err := a.services.Registry.Standings(r.ctx, choice, r.view(), userID)
	if err != nil {
		return nil, err
	}
	answer := standingsReply{UserID: userID, Games: []gameStanding{}, Failed: []gameFailure{}}
	for _, standing := range standings {
		if standing.Err == nil {
			answer.Games = append(answer.Games, gameStanding{GameID: standing.GameID, Standing: standing.Place})
			continue
		}
		known, status := classify(standing.Err)
		answer.Failed = append(answer.Failed, gameFailure{GameID: standing.GameID, Error: bodyOf(known, r.language())})
		if status >= http.StatusInternalServerError {
			outageLog.Do(func() {
				slog.Warn("a game is left out of a player's standings", "game", standing.GameID, "error", standing.Err)
			})
		}
	}
	return answer, nil
}
