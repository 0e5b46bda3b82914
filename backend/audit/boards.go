package audit

import (
	"context"
	"maps"
	"slices"
	"time"

	"ladder/backend"
	"ladder/backend/ranking"
)

// stepRows bounds the rows of a board, or the sizes of boards, that one step reads.
const stepRows = 500

func nameOf(board backend.Board) string {
	return "the board " + string(board.Scope) + ":" + string(board.Period)
}

// updateFor returns the update that would put players, in that order, into empty ranks.
func (r *run) updateFor(players []*backend.Player, horizon time.Time) backend.Update {
	var update backend.Update
	differ := ranking.NewDiffer(r.game, r.auditor.Layout, horizon, &update)
	for _, player := range players {
		if player != nil {
			own := *player // the differ drops expired entries in place
			own.Entries, own.Parts = slices.Clone(player.Entries), nil
			differ.Change(nil, &own)
		}
	}
	return update
}

// locate looks for players on every board that they belong on. For each who is missing from one, or is
// filed there under another score than their own, it returns that board.
func (r *run) locate(ctx context.Context, players []*backend.Player) (backend.Cursor, map[string]backend.Board, error) {
	var queries []backend.Query
	for board, change := range r.updateFor(players, r.horizon()).Boards {
		for _, key := range change.Add {
			queries = append(queries,
				backend.PlayerQuery(board, ranking.UserOf(key)),
				backend.Query{Board: board, Anchor: backend.AtKey, Key: backend.Key{Score: key.Score}},
				backend.Query{Board: board, Anchor: backend.AtKey, Key: backend.Key{Score: key.Score + 1}})
		}
	}
	reading, err := r.read(ctx, queries)
	if err != nil {
		return backend.Cursor{}, nil, err
	}
	misplaced := map[string]backend.Board{}
	for i := 0; i < len(queries); i += 3 {
		// The entries with the player's score lie between the two keys.
		one, other := reading.Windows[i+1].Ahead, reading.Windows[i+2].Ahead
		place := reading.Windows[i]
		if len(place.Players) == 0 || place.Start < min(one, other) || place.Start >= max(one, other) {
			misplaced[queries[i].UserID] = queries[i].Board
		}
	}
	return reading.Cursor, misplaced, nil
}

// possibleBoards includes those that the log says are empty, since a row may have been left there.
func (r *run) possibleBoards() []backend.Board {
	periods := maps.Clone(r.periods)
	for _, dimension := range r.auditor.Layout.Dimensions(r.game) {
		periods[r.game.Calendar.SpanAt(dimension, r.auditor.Clock()).Period] = true
	}
	boards := map[backend.Board]bool{}
	for period := range periods {
		boards[backend.Board{Scope: backend.Global, Period: period}] = true
		for _, region := range r.auditor.Layout.Regions.IDs {
			boards[ranking.BoardOf(backend.Group{Kind: backend.Region, Name: region}, period)] = true
		}
		for group := range r.groups {
			boards[ranking.BoardOf(group, period)] = true
		}
	}
	return slices.Collect(maps.Keys(boards))
}

// checkBoards finds the rows that should not be there. The other checks find those that are missing.
func (r *run) checkBoards(ctx context.Context) error {
	for boards := range slices.Chunk(r.possibleBoards(), stepRows) {
		var sizes []backend.Query
		for _, board := range boards {
			if !r.hasExpired(board.Period, r.horizon()) { // reading an expired board would pass for a lost key
				sizes = append(sizes, backend.Query{Board: board})
			}
		}
		reading, err := r.read(ctx, sizes)
		if err != nil {
			return err
		}
		for i, window := range reading.Windows {
			if err := r.checkBoard(ctx, sizes[i].Board, window.Total); err != nil {
				return err
			}
		}
	}
	return r.auditor.pause(ctx, 0)
}

// checkBoard reads pages that overlap by a row, so that it sees every pair of neighbours.
func (r *run) checkBoard(ctx context.Context, board backend.Board, size int) error {
	for offset := 0; offset < size; offset += stepRows - 1 {
		if err := r.auditor.pause(ctx, 0); err != nil {
			return err
		}
		horizon := r.horizon()
		if r.hasExpired(board.Period, horizon) {
			return nil
		}
		reading, err := r.read(ctx, []backend.Query{{Board: board, Offset: offset, Size: stepRows}})
		if err != nil {
			return err
		}
		if err := r.checkPage(board, reading.Windows[0].Players, horizon); err != nil {
			return err
		}
	}
	return nil
}

func (r *run) checkPage(board backend.Board, players []*backend.Player, horizon time.Time) error {
	var keys []backend.Key
	if change := r.updateFor(players, horizon).Boards[board]; change != nil {
		keys = change.Add
	}
	for i, player := range players {
		if i >= len(keys) || ranking.UserOf(keys[i]) != player.UserID {
			return wrong("%q does not belong on %s", player.UserID, nameOf(board))
		}
		if i > 0 && ranking.Compare(r.game.Order, keys[i-1], keys[i]) >= 0 {
			return wrong("%q is out of place on %s, or is there twice", player.UserID, nameOf(board))
		}
	}
	return nil
}
