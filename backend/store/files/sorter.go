package files

import (
	"context"
	"iter"

	"ladder/backend"
	"ladder/backend/calendar"
	"ladder/backend/ranking"
)

// ByPlayer yields a stretch of the log, one player's records after another's.
func (l *Log) ByPlayer(_ context.Context, game backend.GameKey, after, upTo int64) iter.Seq2[*backend.Record, error] {
	return func(yield func(*backend.Record, error) bool) {
		histories := map[string][]*backend.Record{}
		for _, record := range l.candidates(backend.Selection{Game: game, After: after, UpTo: upTo}) {
			histories[record.UserID] = append(histories[record.UserID], record)
		}
		for _, history := range histories {
			for _, record := range history {
				if !yield(record, nil) {
					return
				}
			}
		}
	}
}

// Sort yields players by their entries in a period, best first. It sorts in memory, where the whole log is anyway.
func (*Log) Sort(_ context.Context, game *backend.Game, period calendar.Period, players iter.Seq2[*backend.Player, error]) iter.Seq2[*backend.Player, error] {
	return func(yield func(*backend.Player, error) bool) {
		var all []*backend.Player
		for player, err := range players {
			if err != nil {
				yield(nil, err)
				return
			}
			all = append(all, player)
		}
		for _, player := range ranking.Sort(game, period, all) {
			if !yield(player, nil) {
				return
			}
		}
	}
}
