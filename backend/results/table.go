package results

import (
	"context"
	"fmt"
	"slices"

	"ladder/backend"
	"ladder/backend/calendar"
)

// table is the board of everyone in one period, or with calendar.Always in a whole round.
type table struct {
	game *backend.Game // as it was at the end of the round, or as it is now
	span calendar.Span
	id   string // of its results

	// What a check has found.
	endedAt int64 // the position of the reset that has ended its round, or 0
	last    result
	digest  string
	period  Period // zero for a round

	// How it is announced.
	sharesEvent bool
	event       backend.Event // its own, unless it shares one
}

// result is a table's result, with where it is in the log. It is zero if the table has none.
type result struct {
	backend.Result
	seq       int64
	checkedTo int64 // the table is known to be the same up to here
}

func newTable(game *backend.Game, span calendar.Span) *table {
	return &table{game: game, span: span, id: game.ResultID(game.Round, span.Period)}
}

func (t *table) isRound() bool { return t.span.Period == calendar.Forever }

// next returns the result that announces what the check has found.
func (t *table) next() backend.Result {
	return backend.Result{Round: t.game.Round, Period: t.span.Period, Revision: t.last.Revision + 1, Digest: t.digest}
}

// mayChangeBy reports whether a record could change the table, or is a newer result of it.
func (t *table) mayChangeBy(record *backend.Record) bool {
	switch kind := record.Kind; {
	case kind == backend.KindResult:
		return record.ID == t.id
	case kind == backend.KindErase, record.ChangesBan():
		return true
	case t.endedAt != 0 && record.Seq > t.endedAt:
		return false
	case kind.HasScore():
		return t.span.Holds(record.SubmittedAt.Time())
	case kind == backend.KindSettings:
		return slices.Contains(record.Detail.Fields, "ties")
	default:
		return kind.Corrects() && kind != backend.KindProfile && kind != backend.KindEdit // those two give only names and groups
	}
}

// withoutChanged drops the tables that a stretch of the log may have changed.
func withoutChanged(ctx context.Context, log backend.Log, tables []*table, after, upTo int64) ([]*table, error) {
	if after >= upTo || len(tables) == 0 {
		return tables, nil
	}
	tables = slices.Clone(tables)
	for record, err := range backend.Scan(ctx, log, backend.Selection{Game: tables[0].game.Key, After: after, UpTo: upTo}) {
		if err != nil {
			return nil, fmt.Errorf("read the latest records: %w", err)
		}
		tables = slices.DeleteFunc(tables, func(t *table) bool { return t.mayChangeBy(record) })
		if len(tables) == 0 {
			break
		}
	}
	return tables, nil
}

// lastResult reads a table's latest result up to a position, or with 0 in the whole log.
func lastResult(ctx context.Context, log backend.Log, t *table, upTo int64) (result, error) {
	records, err := log.Read(ctx, backend.Selection{Game: t.game.Key, IDs: []string{t.id}, UpTo: upTo, NewestFirst: true, Limit: 1})
	if err != nil {
		return result{}, fmt.Errorf("read the last result: %w", err)
	}
	if len(records) == 0 {
		return result{}, nil
	}
	return result{Result: *records[0].Detail.Result, seq: records[0].Seq, checkedTo: records[0].Seq}, nil
}

// awaitsVerdict is false for an earlier round, since no verdict can add a score to one.
func awaitsVerdict(ctx context.Context, options *Options, present *backend.Game, t *table) (bool, error) {
	if options.Screening == nil || t.game.Round != present.Round {
		return false, nil
	}
	return options.Screening.AwaitsVerdict(ctx, present, t.span)
}
