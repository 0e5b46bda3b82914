package boards

import (
	"context"

	"ladder/backend"
	"ladder/backend/calendar"
	"ladder/backend/follower"
)

// Results knows which tables are final.
type Results interface {
	// Finality tells of a table that has ended: a period's, or with calendar.Always a round's. It says that a
	// table is final only if no change that the ranks have is missing from the revision, and the ranks lack
	// none that the revision has. It does not wait long, and says "not final" if it cannot tell.
	Finality(ctx context.Context, tracker *follower.Tracker, game *backend.Game, span calendar.Span) backend.Finality
}

// UseResults must be called before any read. It is not an option, because the results need the boards too.
func (s *Service) UseResults(results Results) { s.results = results }

// withBoard is withReader for an answer that says whether its board is final.
func withBoard[T any](ctx context.Context, s *Service, view View, do func(*reader) (T, error)) (T, error) {
	return withReader(ctx, s, view, func(r *reader) (T, error) {
		return withFinality(ctx, []*reader{r}, func() (T, error) { return do(r) })
	})
}

// withFinality tells each reader whether its board is final, and runs do. It asks again afterwards, so that
// rows are never given with the revision of other rows.
func withFinality[T any](ctx context.Context, readers []*reader, do func() (T, error)) (result T, err error) {
	for _, r := range readers {
		r.finality = r.readFinality(ctx)
	}
	for {
		for _, r := range readers {
			if r.finality.Final && r.past != nil { // the revision may be that of an erasure or a ban which is newer than the reader
				if r.past, err = findPast(ctx, r.tracker, r.game.Round); err != nil {
					return *new(T), err
				}
			}
		}
		result, err = do()
		if err != nil || !renewFinality(ctx, readers) {
			return result, err
		}
	}
}

// renewFinality asks again about the boards that were final, and reports whether any answer has changed.
func renewFinality(ctx context.Context, readers []*reader) (changed bool) {
	for _, r := range readers {
		if before := r.finality; before.Final {
			r.finality = r.readFinality(ctx)
			changed = changed || r.finality != before
		}
	}
	return changed
}

func (r *reader) readFinality(ctx context.Context) backend.Finality {
	if !r.canBeFinal() || r.service.results == nil {
		return backend.Finality{}
	}
	return r.service.results.Finality(ctx, r.tracker, r.game, r.span)
}

// canBeFinal reports whether a period's time is up, or for all time whether the round is closed or replaced.
func (r *reader) canBeFinal() bool {
	switch {
	case r.past != nil:
		return !r.past.Interrupts(r.span)
	case r.ofGroups: // while the round lasts, a player who changes group takes their old entries along
		return false
	case r.span.Period == calendar.Forever:
		return r.game.PhaseAt(r.now) == backend.Closed
	default:
		return r.span.EndedAt(r.now)
	}
}

// Rows is Table without asking whether the board is final, for the one who decides that.
func (s *Service) Rows(ctx context.Context, view View, page Page) (Table, error) {
	return withReader(ctx, s, view, func(r *reader) (Table, error) { return r.page(ctx, page) })
}
