package follower

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"ladder/backend"
	"ladder/backend/lookup"
	"ladder/backend/ranking"
)

// errPartsUnknown means that a player's scores were blanked before the ranks had dropped their parts.
var errPartsUnknown = errors.New("the log no longer names an erased player's parts")

// compute loads a plan's players, folds its records into them, and returns the difference.
func (f *follower) compute(ctx context.Context, p *plan) (backend.Update, error) {
	mark, before, err := f.ranks.Load(ctx, p.game, p.users)
	if err != nil {
		return backend.Update{}, fmt.Errorf("load players: %w", err)
	}
	if mark != f.mark {
		return backend.Update{}, backend.ErrCursorMoved
	}
	parts, err := f.loadParts(ctx, p)
	if err != nil {
		return backend.Update{}, err
	}
	histories, err := f.readHistories(ctx, p)
	if err != nil {
		return backend.Update{}, err
	}
	now, layout := f.options.Clock(), f.options.Layout
	update := backend.Update{From: mark.Cursor, To: p.to, Clear: p.clear}
	folder := ranking.CurrentFolder(p.game, layout.Dimensions(p.game), now)
	differ := ranking.NewDiffer(p.game, layout, now, &update)
	for i, userID := range p.users {
		switch {
		case !p.replay[userID]:
			differ.Change(before[i], p.addScores(folder, userID, before[i], parts[userID]))
		case mayHaveUnknownParts(p.game, before[i], histories[userID]):
			return backend.Update{}, errPartsUnknown
		default:
			differ.Change(before[i], folder.Replay(userID, p.game.Shown(histories[userID]), p.frozenAt))
		}
	}
	return update, f.updateGroups(ctx, p.game, differ)
}

// readHistories returns the records of those whom a plan replays.
func (f *follower) readHistories(ctx context.Context, p *plan) (map[string][]backend.Record, error) {
	replayed := backend.Selection{Game: p.game.Key, Users: slices.Collect(maps.Keys(p.replay)), After: p.to.RoundStart, UpTo: p.upTo}
	histories, err := lookup.ByUser(ctx, f.options.Log, replayed)
	if err == nil && (p.fromLog || len(p.replay) > 0) {
		_, err = f.tracker.Refresh(ctx) // had the log been swapped meanwhile, this update would mix the records of two
	}
	return histories, err
}

// mayHaveUnknownParts reports whether a player has entries in a game with parts, but no score left in the log.
func mayHaveUnknownParts(game *backend.Game, stored *backend.Player, history []backend.Record) bool {
	if game.ScoreType != backend.Cumulative || stored == nil || len(stored.Entries) == 0 {
		return false
	}
	return !slices.ContainsFunc(history, func(r backend.Record) bool { return r.Kind == backend.KindScore })
}

// loadParts returns, for each player, those of their parts that a plan's scores name.
func (f *follower) loadParts(ctx context.Context, p *plan) (map[string]map[string]backend.Part, error) {
	ids := p.namedParts()
	if len(ids) == 0 {
		return nil, nil
	}
	found, err := f.lookup(ctx, p.game, ids, nil)
	if err != nil {
		return nil, err
	}
	parts := map[string]map[string]backend.Part{}
	for i, id := range ids {
		if parts[id.UserID] == nil {
			parts[id.UserID] = map[string]backend.Part{}
		}
		parts[id.UserID][id.Key] = slices.Clone(found.Parts[i])
	}
	return parts, nil
}

// updateGroups adds to an update what its players change in the tables of groups.
func (f *follower) updateGroups(ctx context.Context, game *backend.Game, differ *ranking.Differ) error {
	tallyIDs, queries := differ.GroupsNeed()
	if len(tallyIDs) == 0 {
		return nil
	}
	found, err := f.lookup(ctx, game, nil, tallyIDs)
	if err != nil {
		return err
	}
	var tops []backend.Window
	for some := range slices.Chunk(queries, topsPerRead) {
		reading, err := f.ranks.Read(ctx, game, backend.Request{Queries: some})
		if err != nil {
			return fmt.Errorf("read the groups' best members: %w", err)
		}
		if reading.Mark != f.mark {
			return backend.ErrCursorMoved
		}
		tops = append(tops, reading.Windows...)
	}
	differ.UpdateGroups(found.Tallies, tops)
	return nil
}

// topsPerRead keeps one read of the groups' best members short.
const topsPerRead = 200

func (f *follower) lookup(ctx context.Context, game *backend.Game, parts []backend.PartID, tallyIDs []string) (backend.Found, error) {
	found, err := f.ranks.Lookup(ctx, game, parts, tallyIDs)
	if err != nil {
		return found, fmt.Errorf("load parts and tallies: %w", err)
	}
	if found.Mark != f.mark {
		return found, backend.ErrCursorMoved
	}
	return found, nil
}
