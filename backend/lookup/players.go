package lookup

import (
	"context"
	"fmt"
	"slices"

	"ladder/backend"
	"ladder/backend/ranking"
)

// ByUser returns the history of each of the selection's users: their own selected records, and those of anyone
// who was ever merged into them. With no users it reads nothing.
func ByUser(ctx context.Context, log backend.Log, selection backend.Selection) (map[string][]backend.Record, error) {
	if len(selection.Users) == 0 {
		return nil, nil
	}
	records, err := log.Read(ctx, selection)
	if err != nil {
		return nil, fmt.Errorf("read the players' records: %w", err)
	}
	return WithMerged(ctx, log, selection, records)
}

// WithMerged is ByUser for a caller who has read the users' own records.
func WithMerged(ctx context.Context, log backend.Log, selection backend.Selection, records []backend.Record) (map[string][]backend.Record, error) {
	own := ranking.ByUser(records)
	histories := make(map[string][]backend.Record, len(selection.Users))
	for _, userID := range selection.Users {
		history, included := own[userID], []string{userID}
		for absorbed := absorbedIn(history, included); len(absorbed) > 0; absorbed = absorbedIn(history, included) {
			more, err := log.Read(ctx, backend.Selection{Game: selection.Game, After: selection.After, UpTo: selection.UpTo, Users: absorbed})
			if err != nil {
				return nil, fmt.Errorf("read the records of merged players: %w", err)
			}
			history = slices.Concat(history, more)
			ranking.SortByPosition(history)
			included = append(included, absorbed...)
		}
		histories[userID] = history
	}
	return histories, nil
}

// absorbedIn returns the players that a history says were merged into it, but whose records it does not include.
// It passes over a merge that is only an alias of a sheet's, whose player has no records.
func absorbedIn(history []backend.Record, included []string) (absorbed []string) {
	for i := range history {
		if history[i].Kind != backend.KindAbsorb {
			continue
		}
		detail := history[i].Detail
		if detail.Other != "" && detail.Cause != backend.SheetRead && !slices.Contains(included, detail.Other) {
			absorbed = append(absorbed, detail.Other)
		}
	}
	return absorbed
}
