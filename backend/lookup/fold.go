package lookup

import (
	"context"
	"fmt"
	"iter"
	"maps"
	"slices"

	"ladder/backend"
	"ladder/backend/calendar"
	"ladder/backend/ranking"
)

// Sorter puts a game's worth of things in order, without Ladder having to hold them all at once.
type Sorter interface {
	// ByPlayer yields a stretch of a log, one player's records after another's.
	ByPlayer(ctx context.Context, game backend.GameKey, after, upTo int64) iter.Seq2[*backend.Record, error]
	// Sort yields players by their entries in a period, best first.
	Sort(ctx context.Context, game *backend.Game, period calendar.Period, players iter.Seq2[*backend.Player, error]) iter.Seq2[*backend.Player, error]
}

// Fold works out a round's players from the log alone, and so as of one moment. A freeze holds nothing back from it.
type Fold struct {
	Facts       []backend.Record
	Corrections *ranking.Corrections

	round  Round
	sorter Sorter
}

// NewFold reads a round's corrections. The sorter must see every record that has been read from the log.
func NewFold(ctx context.Context, log backend.Log, sorter Sorter, round Round) (*Fold, error) {
	facts, err := Facts(ctx, log, round)
	if err != nil {
		return nil, err
	}
	return &Fold{Facts: facts, Corrections: ranking.CorrectionsOf(facts), round: round, sorter: sorter}, nil
}

// Facts returns the facts that bear on a round's tables: its own, but for those that a large import holds back,
// and then the later bans.
func Facts(ctx context.Context, log backend.Log, round Round) ([]backend.Record, error) {
	facts, err := log.Read(ctx, round.Select(backend.Facts))
	if err != nil {
		return nil, fmt.Errorf("read the corrections: %w", err)
	}
	bans, err := laterBans(ctx, log, round)
	return append(round.Game.Shown(facts), bans...), err
}

// ByPlayer yields the round's records, one player's after another's.
func (f *Fold) ByPlayer(ctx context.Context) iter.Seq2[*backend.Record, error] {
	game := f.round.Game
	return game.EachShown(f.sorter.ByPlayer(ctx, game.Key, game.RoundStart, f.round.UpTo))
}

// Players yields those who are on a period's board, in no order.
func (f *Fold) Players(ctx context.Context, span calendar.Span) iter.Seq2[*backend.Player, error] {
	return ranking.FolderFor(f.round.Game, span).Players(f.ByPlayer(ctx), f.Corrections)
}

// Owners returns the player that each id stood for at the end of a round, after that round's merges.
func Owners(ctx context.Context, log backend.Log, round Round, userIDs []string) ([]string, error) {
	var corrections ranking.Corrections
	owners, known := slices.Clone(userIDs), map[string]bool{}
	for {
		unknown := map[string]bool{}
		for i, userID := range userIDs {
			owners[i] = corrections.Owner(userID)
			if !known[owners[i]] {
				unknown[owners[i]] = true
			}
		}
		if len(unknown) == 0 {
			return owners, nil
		}
		selection := round.Select(backend.Facts)
		selection.Users = slices.Collect(maps.Keys(unknown))
		facts, err := log.Read(ctx, selection)
		if err != nil {
			return nil, fmt.Errorf("read the merges: %w", err)
		}
		for i := range facts {
			corrections.Note(&facts[i])
		}
		maps.Copy(known, unknown)
	}
}
