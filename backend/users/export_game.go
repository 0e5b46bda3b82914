package users

import (
	"context"
	"fmt"
	"slices"

	"ladder/backend"
	"ladder/backend/auth"
	"ladder/backend/lookup"
	"ladder/backend/ranking"
)

// attemptsPerRead bounds the attempts that an export holds in memory.
const attemptsPerRead = 2000

// playedGame is what one game holds of a player, as of one head. Of their attempts it has only the ids.
type playedGame struct {
	head   backend.Head
	rounds []lookup.Round
	userID string // the game's own id for them

	attemptIDs  []string
	changes     []backend.Record
	corrections map[string][]backend.Record // those of the changes that are about an attempt, by its id
	roster      []RosterRow
	places      []Place
}

func (e *export) readGame(ctx context.Context, gameID string) (*playedGame, error) {
	s := e.service
	head, register, err := s.registerOf(ctx, gameID)
	if err != nil {
		return nil, err
	}
	g := &playedGame{head: head, userID: register.Unalias(e.userID), corrections: map[string][]backend.Record{}}
	if g.rounds, err = lookup.Rounds(ctx, s.Log, head); err != nil {
		return nil, err
	}
	if err := g.readRecords(ctx, s.Log, e.userID); err != nil {
		return nil, err
	}
	if g.roster, err = s.Holdings.RosterRows(ctx, head.Game.Key, g.userID); err != nil {
		return nil, fmt.Errorf("read the rosters: %w", err)
	}
	if g.places, err = s.Archive.PlacesOf(ctx, head, g.userID); err != nil {
		return nil, fmt.Errorf("read the finished periods: %w", err)
	}
	return g, nil
}

// readRecords sorts the player's records into attempts and changes. askedID may be a sheet's id for them.
func (g *playedGame) readRecords(ctx context.Context, log backend.Log, askedID string) error {
	game := g.head.Game
	selection := backend.Selection{Game: game.Key, UpTo: g.head.Seq, Users: slices.Compact([]string{g.userID, askedID})}
	screened := map[string]bool{}
	for record, err := range game.EachShown(backend.Scan(ctx, log, selection)) {
		if err != nil {
			return fmt.Errorf("read the player's records: %w", err)
		}
		switch record.Kind {
		case backend.KindPending:
			screened[record.ID] = true
			g.attemptIDs = append(g.attemptIDs, record.ID)
		case backend.KindScore:
			if !screened[record.ID] {
				g.attemptIDs = append(g.attemptIDs, record.ID)
			}
		case backend.KindVerdict, backend.KindEntry, backend.KindRecount, backend.KindStaff: // the attempts say all that these do
		default:
			g.changes = append(g.changes, *record)
			if target := record.Details().Target; target != "" {
				g.corrections[target] = append(g.corrections[target], *record)
			}
		}
	}
	return nil
}

func (e *export) writeGame(ctx context.Context, g *playedGame) error {
	d := e.document
	d.field("game_id", g.head.Game.ID)
	d.field("game_name", g.head.Game.Name)
	d.field("user_id", g.userID)
	d.field("roster", g.rosterRows())
	d.field("periods", g.standings())
	err := d.list("changes", func() error {
		for i := range g.changes {
			d.value(changeOf(g.roundAt(g.changes[i].Seq), &g.changes[i]))
		}
		return nil
	})
	if err != nil {
		return err
	}
	return d.list("attempts", func() error { return e.writeAttempts(ctx, g) })
}

func (e *export) writeAttempts(ctx context.Context, g *playedGame) error {
	for ids := range slices.Chunk(g.attemptIDs, attemptsPerRead) {
		records, err := e.service.Log.Read(ctx, backend.Selection{Game: g.head.Game.Key, UpTo: g.head.Seq, IDs: ids})
		if err != nil {
			return fmt.Errorf("read the attempts: %w", err)
		}
		for _, id := range ids {
			records = append(records, g.corrections[id]...)
		}
		ranking.SortByPosition(records)
		histories := ranking.HistoriesOf(records)
		for _, id := range ids {
			if history := histories[id]; history != nil && !history.Erased {
				e.document.value(g.attemptOf(history, e.caller.May(auth.Administer)))
			}
		}
		if e.document.err != nil { // the reader has left
			return e.document.err
		}
	}
	return nil
}

// roundAt returns the game as it was in the round that holds a position, whose decimals its scores have.
func (g *playedGame) roundAt(seq int64) *backend.Game { return lookup.RoundAt(g.rounds, seq).Game }
