package boards

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"ladder/backend"
	"ladder/backend/calendar"
	"ladder/backend/follower"
)

// Archive answers for finished periods, in the same order that the ranks gave.
type Archive interface {
	// Read answers the same queries, whatever boards they name, for each selected period that has anyone
	// ranked, oldest first. It reflects every record that was logged before the call. Its players have
	// only their ids and entries.
	Read(ctx context.Context, game backend.GameKey, selection PeriodSelection, queries []backend.Query) ([]ArchivedPeriod, error)
}

// MaxPeriods bounds one read of an Archive.
const MaxPeriods = 1000

// PeriodSelection picks the periods of one dimension that lie wholly between two moments.
type PeriodSelection struct {
	Dimension  calendar.Dimension
	Start, End time.Time
}

// ArchivedPeriod answers queries of one finished period.
type ArchivedPeriod struct {
	Period  calendar.Period
	Windows []backend.Window
}

// readArchived answers queries of the reader's period, which has left the ranks.
func (r *reader) readArchived(ctx context.Context, queries []backend.Query) ([]backend.Window, error) {
	periods, err := r.readArchive(ctx, PeriodSelection{Dimension: r.span.Dimension, Start: r.span.Start, End: r.span.End}, queries)
	if err != nil || len(periods) == 0 {
		return make([]backend.Window, len(queries)), err
	}
	return periods[0].Windows, nil
}

// readArchive gives the archive's players the names and groups that they have now, which only the ranks know.
func (r *reader) readArchive(ctx context.Context, selection PeriodSelection, queries []backend.Query) ([]ArchivedPeriod, error) {
	periods, err := r.service.options.Archive.Read(ctx, r.game.Key, selection, queries)
	if err != nil {
		return nil, fmt.Errorf("read finished periods: %w", err)
	}
	players := map[string][]*backend.Player{}
	for _, period := range periods {
		for _, window := range period.Windows {
			for _, player := range window.Players {
				players[player.UserID] = append(players[player.UserID], player)
			}
		}
	}
	for userIDs := range slices.Chunk(slices.Collect(maps.Keys(players)), follower.StepSize) {
		found, _, err := r.tracker.Players(ctx, userIDs)
		if err != nil {
			return nil, err
		}
		for _, current := range found {
			for _, player := range players[current.UserID] {
				player.Person = current.Person
			}
		}
	}
	return periods, nil
}
