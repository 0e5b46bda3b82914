package audit

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"ladder/backend"
	"ladder/backend/calendar"
	"ladder/backend/follower/partition"
	"ladder/backend/lookup"
	"ladder/backend/ranking"
)

// These bound one step, so that it neither blocks Redis for long nor takes much memory.
const (
	stretchRecords = 1000 // of the log, in which to look for newcomers
	stepPlayers    = 100
	historyRecords = 10_000 // unless they are all one player's
)

func (r *run) belongsHere(userID string) bool {
	return partition.Of(userID, r.home.Of) == r.home.Partition
}

// checkLoggedPlayers goes through everyone whom the log names up to the start, each of them once.
func (r *run) checkLoggedPlayers(ctx context.Context, start backend.Cursor) error {
	for after := r.game.RoundStart; after < start.Seq; after += stretchRecords {
		users, err := r.auditor.Log.Newcomers(ctx, r.game, after, min(after+stretchRecords, start.Seq))
		if err != nil {
			return fmt.Errorf("list the players: %w", err)
		}
		users = slices.DeleteFunc(users, func(userID string) bool { return !r.belongsHere(userID) })
		for some := range slices.Chunk(users, stepPlayers) {
			if err := r.checkLogged(ctx, some, start); err != nil {
				return err
			}
		}
		if err := r.auditor.pause(ctx, 0); err != nil {
			return err
		}
	}
	return nil
}

// checkLogged checks that players are stored as the log has them and are on their boards, and counts
// them as they were at the start.
func (r *run) checkLogged(ctx context.Context, users []string, start backend.Cursor) error {
	loaded, stored, err := r.ranks.Load(ctx, r.game, users)
	if err != nil {
		return fmt.Errorf("load players: %w", err)
	}
	if err := r.checkCursor(ctx, loaded.Cursor); err != nil {
		return err
	}
	located, misplaced, err := r.locate(ctx, stored)
	if err != nil {
		return err
	}
	atStart := make([]*backend.Player, len(users))
	err = r.verifyReads(ctx, loaded.Cursor, located, func() error {
		return r.eachHistory(ctx, users, located.Seq, func(i int, history []backend.Record) error {
			atStart[i] = r.replay(users[i], history, start.Seq, r.horizon())
			if err := r.checkPlayer(users[i], stored[i], history, loaded.Seq); err != nil {
				return err
			}
			playedSince := len(history) > 0 && history[len(history)-1].Seq > loaded.Seq
			if board, ok := misplaced[users[i]]; ok && !playedSince {
				return wrong("%q is missing from %s, or is there with another score", users[i], nameOf(board))
			}
			return nil
		})
	})
	if err != nil {
		return err
	}
	r.count(atStart)
	return r.auditor.pause(ctx, 0)
}

// checkStoredPlayers goes through everyone whom the ranks hold, to find those whom the log does not.
func (r *run) checkStoredPlayers(ctx context.Context) error {
	for token := uint64(0); ; {
		mark, players, next, err := r.ranks.Scan(ctx, r.game, token)
		if err != nil {
			return fmt.Errorf("scan the players: %w", err)
		}
		if err := r.checkCursor(ctx, mark.Cursor); err != nil {
			return err
		}
		for some := range slices.Chunk(players, stepPlayers) {
			if err := r.checkStored(ctx, some, mark.Cursor); err != nil {
				return err
			}
			if err := r.auditor.pause(ctx, 0); err != nil {
				return err
			}
		}
		if next == 0 {
			return nil
		}
		token = next
	}
}

func (r *run) checkStored(ctx context.Context, stored []*backend.Player, cursor backend.Cursor) error {
	users := make([]string, len(stored))
	for i, player := range stored {
		if !r.belongsHere(player.UserID) {
			return wrong("%q is in another partition than their own", player.UserID)
		}
		users[i] = player.UserID
	}
	return r.verify(ctx, cursor, func() error {
		return r.eachHistory(ctx, users, cursor.Seq, func(i int, history []backend.Record) error {
			return r.checkPlayer(users[i], stored[i], history, cursor.Seq)
		})
	})
}

// eachHistory calls visit with each user's index and their records of this round. It reads fewer users
// at a time when their histories are long.
func (r *run) eachHistory(ctx context.Context, users []string, upTo int64, visit func(int, []backend.Record) error) error {
	size := len(users)
	for done := 0; done < len(users); {
		some := users[done:min(done+size, len(users))]
		selection := backend.Selection{Game: r.game.Key, Users: some, After: r.game.RoundStart, UpTo: upTo}
		if len(some) > 1 {
			selection.Limit = historyRecords
		}
		records, err := r.auditor.Log.Read(ctx, selection)
		if err != nil {
			return fmt.Errorf("read the players' records: %w", err)
		}
		if len(some) > 1 && len(records) == historyRecords {
			size = len(some) / 2
			continue
		}
		histories, err := lookup.WithMerged(ctx, r.auditor.Log, selection, records)
		if err != nil {
			return err
		}
		for _, userID := range some {
			if err := visit(done, histories[userID]); err != nil {
				return err
			}
			done++
		}
	}
	return nil
}

// replay folds a player's records up to a position.
func (r *run) replay(userID string, history []backend.Record, upTo int64, horizon time.Time) *backend.Player {
	end, _ := slices.BinarySearchFunc(history, upTo+1, func(record backend.Record, seq int64) int { return cmp.Compare(record.Seq, seq) })
	return ranking.CurrentFolder(r.game, r.auditor.Layout.Dimensions(r.game), horizon).Replay(userID, history[:end], r.game.FrozenAt)
}

// checkPlayer compares a stored player, who may be nil, with their records up to a position.
func (r *run) checkPlayer(userID string, stored *backend.Player, history []backend.Record, upTo int64) error {
	horizon := r.horizon()
	logged := r.replay(userID, history, upTo, horizon)
	switch {
	case stored == nil && logged.IsBlank():
		return nil
	case stored == nil:
		return wrong("%q is in the log, but not in the ranks", userID)
	case logged.IsBlank():
		return wrong("%q is in the ranks, but has no score in the log", userID)
	case stored.Person != logged.Person, stored.Hidden != logged.Hidden:
		return wrong("the name, groups or visibility of %q", userID)
	}
	for _, entry := range slices.Concat(logged.Entries, stored.Entries) {
		got, want := stored.Entry(entry.Period), logged.Entry(entry.Period)
		agree := got != nil && want != nil && *got == *want
		if !agree && !r.hasExpired(entry.Period, horizon) {
			return wrong("the %s entry of %q", entry.Period, userID)
		}
	}
	return nil
}

func (r *run) hasExpired(period calendar.Period, horizon time.Time) bool {
	return r.game.Calendar.SpanOf(period).ExpiredAt(horizon)
}
