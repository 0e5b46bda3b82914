// Package games is the registry: it adds games, removes them, and reads many of them at once.
package games

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"ladder/backend"
	"ladder/backend/boards"
	"ladder/backend/follower"
)

const (
	// MaxAtOnce is how many games one request may register, or read a player's standings in.
	MaxAtOnce = 1000
	// fanOutWidth is how many games are read at once. Their reads share round trips.
	fanOutWidth = 250
)

var idRule = backend.Text{English: "1 to 64 characters from a-z, 0-9, _ and -", Chinese: " 1 到 64 个小写字母、数字、_ 或 -"}

// Log is a log that games come to and go from.
type Log interface {
	// CreateAll starts a game with each of the records, or with none, and returns their heads in that order.
	// It fails with TakenIDs if any id is in use.
	CreateAll(ctx context.Context, firsts []backend.Record) ([]backend.Head, error)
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

// Dashboard sums up the games that a test picks, the oldest first.
func (r *Registry) Dashboard(ctx context.Context, picks func(gameID string) bool) []boards.Overview {
	games := slices.DeleteFunc(r.Followers.AllGames(), func(game *backend.Game) bool { return !picks(game.ID) })
	overviews := make([]boards.Overview, len(games))
	fanOut(len(games), func(i int) {
		game := games[i]
		overviews[i], _ = r.Boards.Overview(ctx, game.ID) // one game's trouble must not hide the others
		overviews[i].GameID, overviews[i].Name, overviews[i].Game = game.ID, game.Name, game
		overviews[i].Visibility = game.Visibility
	})
	return overviews
}

// fanOut calls do with each index below count, many at once, and returns when all the calls have.
func fanOut(count int, do func(i int)) {
	var calls errgroup.Group
	calls.SetLimit(fanOutWidth)
	for i := range count {
		calls.Go(func() error {
			do(i)
			return nil
		})
	}
	_ = calls.Wait()
}
