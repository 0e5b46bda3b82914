// Package games is the registry: it adds games, removes them and sums them up.
package games

import (
	"context"
	"errors"
	"fmt"

	"golang.org/x/sync/errgroup"

	"ladder/backend"
	"ladder/backend/boards"
	"ladder/backend/follower"
	"ladder/backend/ranking"
)

// dashboardReaders is how many games are read at once. Their reads share round trips.
const dashboardReaders = 250

// Log is a log that games come to and go from.
type Log interface {
	Create(ctx context.Context, first backend.Record) error
	// Delete removes a game with all that is stored of it.
	Delete(ctx context.Context, game backend.GameKey) error
}

// Registry adds and removes games, for every instance that shares the log.
type Registry struct {
	Followers *follower.Service
	Boards    *boards.Service
	Log       Log
	Clock     backend.Clock
	Timezone  string // of new games
}

// Register starts a game with the default rules, changed by edit. It fails with ErrGameExists for an id in use.
func (r *Registry) Register(ctx context.Context, gameID string, edit ranking.Edit) (*backend.Game, error) {
	switch {
	case gameID == "":
		return nil, backend.ErrRequired.On("game_id")
	case !ranking.IsGameID(gameID):
		return nil, backend.ErrBadValue.On("game_id",
			backend.Text{English: "1 to 64 characters from a-z, 0-9, _ and -", Chinese: " 1 到 64 个小写字母、数字、_ 或 -"})
	case edit.Name == nil:
		return nil, backend.ErrRequired.On("game_name")
	}
	game, _, err := ranking.ApplyEdit(ranking.NewGame(gameID, r.Timezone, r.Clock()), edit.WithDefaultZone(r.Timezone), false)
	if err != nil {
		return nil, err
	}
	if err := r.Log.Create(ctx, ranking.FirstRecord(game)); err != nil {
		return nil, fmt.Errorf("create the game: %w", err)
	}
	r.Followers.Reload(ctx, gameID)
	return game, nil
}

// Unregister deletes a game with all of its scores, unless it is another game than the caller has seen.
func (r *Registry) Unregister(ctx context.Context, gameID string, seen ...backend.Seen) error {
	head, err := r.Followers.Head(ctx, gameID)
	if err != nil {
		return err
	}
	// A deletion is no append, so only this part is safe to check: the game is deleted by its key.
	identity := backend.Versions{backend.PartGame: head.Game.Versions(r.Clock())[backend.PartGame]}
	if err := identity.Check(seen); err != nil {
		return err
	}
	ctx = context.WithoutCancel(ctx) // half a deletion would leave keys behind
	if err := r.Log.Delete(ctx, head.Game.Key); err != nil && !errors.Is(err, backend.ErrUnknownGame) {
		return fmt.Errorf("delete the game: %w", err)
	}
	r.Followers.Forget(ctx, head.Game)
	return nil
}

// Dashboard sums up every game, the oldest first.
func (r *Registry) Dashboard(ctx context.Context) []boards.Overview {
	games := r.Followers.AllGames()
	overviews := make([]boards.Overview, len(games))
	var readers errgroup.Group
	readers.SetLimit(dashboardReaders)
	for i, game := range games {
		readers.Go(func() error {
			overviews[i], _ = r.Boards.Overview(ctx, game.ID) // one game's trouble must not hide the others
			overviews[i].GameID, overviews[i].Name, overviews[i].Game = game.ID, game.Name, game
			return nil
		})
	}
	_ = readers.Wait()
	return overviews
}
