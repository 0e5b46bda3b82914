// Package audit compares a game's ranks with its log. It is exact while scores keep coming:
// each part of the ranks is held against the log up to that read's own cursor.
package audit

import (
	"context"
	"errors"
	"fmt"
	"hash/maphash"
	"strings"
	"time"

	"ladder/backend"
	"ladder/backend/partition"
	"ladder/backend/ranking"
)

const (
	chunk = 500
	// logLag is how long a journal may take to reach the database.
	logLag = 6 * time.Second
)

// ErrNotBuilt means that there are no ranks to compare. A running server builds them from the log.
var ErrNotBuilt = errors.New("the ranks are not built")

// ErrDiffers means that the ranks are not the fold of the log.
var ErrDiffers = errors.New("the ranks differ from the log")

// Compare checks one partition's all-time board, and returns how many players it has compared.
func Compare(ctx context.Context, log backend.Log, ranks backend.Ranks, game *backend.Game, home backend.Home) (int, error) {
	a := &audit{log, ranks, game}
	if err := a.checkOrder(ctx); err != nil {
		return 0, err
	}
	seed, seen := maphash.MakeSeed(), map[uint64]struct{}{}
	var users []string
	for score, err := range backend.Scan(ctx, log, backend.Selection{Game: game.Key, After: game.RoundStart, Only: backend.Scores}) {
		if err != nil {
			return 0, err
		}
		hash := maphash.String(seed, score.UserID)
		if _, done := seen[hash]; done || partition.Of(score.UserID, home.Of) != home.Partition {
			continue
		}
		if seen[hash], users = struct{}{}, append(users, score.UserID); len(users) == chunk {
			if err := a.checkPlayers(ctx, users); err != nil {
				return 0, err
			}
			users = nil
		}
	}
	return len(seen), a.checkPlayers(ctx, users)
}

type audit struct {
	log   backend.Log
	ranks backend.Ranks
	game  *backend.Game
}

func (a *audit) read(ctx context.Context, queries ...backend.Query) (backend.Reading, error) {
	reading, err := a.ranks.Read(ctx, a.game, backend.Request{Queries: queries})
	if err == nil && (!strings.HasPrefix(reading.Lineage, fmt.Sprint(a.game.Key, "/")) || reading.Seq < reading.Owed) {
		err = ErrNotBuilt
	}
	return reading, err
}

// checkOrder pages through the board, with an overlap, and checks that each entry is behind the last.
func (a *audit) checkOrder(ctx context.Context) error {
	for offset := 0; ; offset += chunk - 1 {
		reading, err := a.read(ctx, backend.Query{Board: backend.Overall, Offset: offset, Size: chunk})
		if err != nil {
			return err
		}
		players := reading.Windows[0].Players
		for i, placed := range ranking.Sort(a.game, backend.Forever, players) {
			if placed.Player != players[i] {
				return fmt.Errorf("%w: %q is out of place at position %d", ErrDiffers, players[i].UserID, offset+i+1)
			}
		}
		if len(players) < chunk {
			return nil
		}
	}
}

func (a *audit) checkPlayers(ctx context.Context, users []string) error {
	if len(users) == 0 {
		return nil
	}
	queries := make([]backend.Query, len(users))
	for i, userID := range users {
		queries[i] = placeOf(userID)
	}
	reading, err := a.read(ctx, queries...)
	if err != nil {
		return err
	}
	if err := a.awaitLog(ctx, reading.Cursor); err != nil {
		return err
	}
	records, err := a.log.Read(ctx, backend.Selection{Game: a.game.Key, Users: users, After: reading.RoundStart, UpTo: reading.Seq})
	if err != nil {
		return err
	}
	histories, folder := ranking.ByUser(records), ranking.FolderFor(a.game, ranking.Always)
	for i, userID := range users {
		if !agree(folder.Replay(userID, histories[userID], reading.FrozenAt), reading.Windows[i].Players) {
			return fmt.Errorf("%w: the entry of %q", ErrDiffers, userID)
		}
	}
	return a.checkScores(ctx, reading.Windows)
}

// agree reports whether a board holds a player as the log has them, or not at all if it should not.
func agree(logged *backend.Player, ranked []*backend.Player) bool {
	if logged.Hidden || len(logged.Entries) == 0 {
		return len(ranked) == 0
	}
	return len(ranked) == 1 && ranked[0].Person == logged.Person && *ranked[0].Entry(backend.Forever) == logged.Entries[0]
}

func placeOf(userID string) backend.Query {
	return backend.Query{Board: backend.Overall, Anchor: backend.AtPlayer, UserID: userID, Size: 1}
}

// checkScores finds a player who is filed under another score than their own. The board may still be
// in order, but would put the next neighbour on the wrong side.
func (a *audit) checkScores(ctx context.Context, found []backend.Window) error {
	var queries []backend.Query
	for _, window := range found {
		for _, player := range window.Players {
			score := player.Entry(backend.Forever).Score
			queries = append(queries, placeOf(player.UserID),
				backend.Query{Board: backend.Overall, Anchor: backend.AtKey, Key: backend.Key{Score: score}},
				backend.Query{Board: backend.Overall, Anchor: backend.AtKey, Key: backend.Key{Score: score + 1}})
		}
	}
	reading, err := a.read(ctx, queries...)
	if err != nil {
		return err
	}
	for i := 0; i < len(queries); i += 3 {
		place, one, other := reading.Windows[i], reading.Windows[i+1].Ahead, reading.Windows[i+2].Ahead
		if len(place.Players) == 0 || place.Players[0].Entry(backend.Forever).Score != queries[i+1].Key.Score {
			continue // they have played again since
		}
		if place.Start < min(one, other) || place.Start >= max(one, other) {
			return fmt.Errorf("%w: %q is filed under another score", ErrDiffers, queries[i].UserID)
		}
	}
	return nil
}

// awaitLog returns once the log has the record that a cursor is at.
func (a *audit) awaitLog(ctx context.Context, cursor backend.Cursor) error {
	for started := time.Now(); time.Since(started) < logLag && ctx.Err() == nil; time.Sleep(50 * time.Millisecond) {
		records, err := a.log.Read(ctx, backend.Selection{Game: a.game.Key, After: cursor.Seq - 1, UpTo: cursor.Seq})
		switch {
		case err != nil:
			return err
		case len(records) == 1 && records[0].ID != cursor.RecordID:
			return ErrNotBuilt // they are of a log from before a restore
		case len(records) == 1:
			return nil
		}
	}
	return fmt.Errorf("%w: they are at record %d, which the database does not have yet; is a journal still waiting?", ErrDiffers, cursor.Seq)
}
