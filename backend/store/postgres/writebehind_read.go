package postgres

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"ladder/backend"
)

// journalPlace is where in the journal a game's record was found.
type journalPlace struct {
	game     backend.GameKey
	seq      int64
	position uint64
}

// Read returns the selected records in order. It does without the database for the two reads that taking
// scores can need: whether an id is new, and the next records for the ranks.
func (w *WriteBehind) Read(ctx context.Context, selection backend.Selection) ([]backend.Record, error) {
	if err := w.divergence(); err != nil {
		return nil, err
	}
	if len(selection.IDs) > 0 {
		selection.IDs = slices.DeleteFunc(slices.Clone(selection.IDs), func(id string) bool {
			return backend.IsRepeatable(id) && !w.repeatable.Load().mayHave(id)
		})
		if len(selection.IDs) == 0 {
			return nil, nil
		}
	}
	game, head := w.heads.get(selection.Game)
	if game != nil {
		upTo := min(cmp.Or(selection.UpTo, head.Seq), head.Seq)
		switch stored := game.stored.Load(); {
		case selection.After >= upTo:
			return nil, nil
		case upTo <= stored:
			return w.readStored(ctx, game, selection)
		case selection.After >= stored && isPlainRange(selection):
			if records := w.fromJournal(selection.Game, selection.After, upTo); records != nil {
				return records, nil
			}
		}
	}
	if err := w.Flush(ctx); err != nil {
		return nil, err
	}
	return w.readStored(ctx, game, selection)
}

// readStored reads from the database, and then makes sure that it was not an older copy, which Run may take
// a second to notice. An older copy lacks some scores, so one that is sent again would be counted twice.
func (w *WriteBehind) readStored(ctx context.Context, game *journalGame, selection backend.Selection) ([]backend.Record, error) {
	if game == nil {
		return w.store.Read(ctx, selection)
	}
	stored := game.stored.Load()
	records, err := w.store.Read(ctx, selection)
	if err != nil {
		return nil, err
	}
	head, err := w.store.headByKey(ctx, selection.Game)
	if game.deleting.Load() {
		return records, nil
	}
	if tracked, _ := w.heads.get(selection.Game); tracked == nil {
		return nil, nil // it has been deleted since
	}
	wentBack := err == nil && head.Seq < stored
	if wentBack || errors.Is(err, backend.ErrUnknownGame) {
		return nil, unavailable(ErrDiverged)
	}
	return records, err
}

func isPlainRange(s backend.Selection) bool {
	hasLists := len(s.IDs)+len(s.Users)+len(s.Positions)+len(s.Kinds) > 0
	hasConditions := s.Only != 0 || s.NotImported || s.NameContains != ""
	return !hasLists && !hasConditions && !s.NewestFirst && s.Limit == 0
}

// fromJournal returns nil unless the journal still has all of the range.
func (w *WriteBehind) fromJournal(game backend.GameKey, after, upTo int64) []backend.Record {
	var from uint64
	if last := w.lastRead.Load(); last != nil && last.game == game && last.seq <= after {
		from = last.position - 1 // catching up reads range after range, and must not start over each time
	}
	var records []backend.Record
	for entry, err := range w.journal.Replay(from) {
		if err != nil {
			return nil
		}
		for _, record := range entry.Records {
			if record.Game != game || record.Seq <= after {
				continue
			}
			if record.Seq != after+1+int64(len(records)) {
				return nil
			}
			records = append(records, record)
			if record.Seq == upTo {
				w.lastRead.Store(&journalPlace{game, upTo, entry.Position})
				return records
			}
		}
	}
	return nil
}
