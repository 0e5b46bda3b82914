package audit

import (
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"ladder/backend"
	"ladder/backend/calendar"
	"ladder/backend/ranking"
)

const pollInterval = 50 * time.Millisecond

// The verdicts on ranks that are not level with the log.
var (
	ErrAdvancing = errors.New("still catching up")
	ErrStuck     = errors.New("not catching up")
)

func (r *run) reachesHead(cursor backend.Cursor) bool {
	return cursor.Lineage == r.lineage && cursor.Covers(r.head.Seq)
}

// awaitHead returns the all-time table of each kind of group, once the ranks cover the head, and are at a record of this log.
func (r *run) awaitHead(ctx context.Context) (reading backend.Reading, err error) {
	var tables backend.Request
	for _, kind := range backend.GroupKinds {
		tables.Queries = append(tables.Queries, backend.Query{Board: ranking.TableOf(kind, calendar.Forever), Size: math.MaxInt32})
	}
	err = r.auditor.await(ctx, func() (progress, error) {
		reading, err = r.ranks.Read(ctx, r.game, tables)
		if err != nil {
			return progress{}, fmt.Errorf("read the cursor: %w", err)
		}
		gap := fmt.Sprintf("the ranks are at record %d of %d", reading.Seq, max(r.head.Seq, reading.ReadableAt))
		if reading.Lineage != r.lineage {
			gap = "not in Redis, or built for another stage or other regions"
		}
		return progress{done: r.reachesHead(reading.Cursor), position: reading.Seq + reading.UnfrozenTo + int64(reading.Chunks), gap: gap}, nil
	})
	if err != nil {
		return reading, err
	}
	return reading, r.awaitRecord(ctx, reading.Cursor)
}

// awaitRecord returns once the database has the record that a cursor is at. Where a journal
// acknowledges, the ranks get each record before the database does.
func (r *run) awaitRecord(ctx context.Context, cursor backend.Cursor) error {
	err := r.auditor.await(ctx, func() (progress, error) {
		head, err := r.auditor.Log.Head(ctx, r.game.ID)
		if err != nil {
			return progress{}, fmt.Errorf("read the head of the log: %w", err)
		}
		gap := fmt.Sprintf("the ranks are at record %d, but the database ends at %d", cursor.Seq, head.Seq)
		return progress{done: head.Seq >= cursor.Seq, position: head.Seq, gap: gap}, nil
	})
	if err != nil {
		return err
	}
	records, err := r.auditor.Log.Read(ctx, backend.Position(r.game.Key, cursor.Seq))
	if err != nil {
		return fmt.Errorf("read record %d: %w", cursor.Seq, err)
	}
	if len(records) == 1 && cursor.IsAt(&records[0]) {
		return nil
	}
	return r.awaitRebuild(ctx, cursor)
}

// awaitRebuild gives a server the time to notice that the ranks are those of another version of the log.
func (r *run) awaitRebuild(ctx context.Context, foreign backend.Cursor) error {
	err := r.auditor.await(ctx, func() (progress, error) {
		mark, _, err := r.ranks.Load(ctx, r.game, nil)
		if err != nil {
			return progress{}, fmt.Errorf("read the cursor: %w", err)
		}
		return progress{done: mark.Cursor != foreign}, nil
	})
	switch {
	case err == nil:
		return ErrChanged
	case errors.Is(err, ErrStuck):
		return fmt.Errorf("%w (%w)", wrong("they end with a record that is not in this log"), ErrStuck)
	default:
		return err
	}
}

// progress is one look at something that has to catch up.
type progress struct {
	done     bool
	position int64
	gap      string // what is still missing, in words
}

// await looks again and again until the thing has caught up. It gives up with ErrStuck if the position
// stands still for the auditor's patience, and with ErrAdvancing if it still moves after that long.
func (a *Auditor) await(ctx context.Context, look func() (progress, error)) error {
	began := time.Now()
	lastMove := began
	var last *progress
	for {
		now, err := look()
		if err != nil || now.done {
			return err
		}
		if last != nil && now.position != last.position {
			lastMove = time.Now()
		}
		last = &now
		if lastMove.Sub(began) > a.Patience {
			return fmt.Errorf("%s (%w)", now.gap, ErrAdvancing)
		}
		if time.Since(lastMove) >= a.Patience {
			return fmt.Errorf("%s (%w)", now.gap, ErrStuck)
		}
		if err := a.pause(ctx, pollInterval); err != nil {
			return err
		}
	}
}
