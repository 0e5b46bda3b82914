package results

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"

	"ladder/backend"
	"ladder/backend/boards"
)

// eventRows is how much of its table an event has.
const eventRows = 100

// announce logs a result for each table that has changed, and the events that tell of them. It leaves a table
// to the next check if the log has meanwhile gained a record that may change it again.
func (c *check) announce(ctx context.Context) error {
	if len(c.changed) == 0 {
		return nil
	}
	if !awaitRanks(ctx, c.options, c.tracker, c.head.Seq) {
		return backend.ErrCatchingUp
	}
	markShared(c.changed)
	for _, t := range c.changed {
		if t.sharesEvent {
			continue
		}
		if err := c.describe(ctx, t); err != nil {
			return err
		}
	}
	// Most of the newer records are read here, so that scores need not wait while the log is locked.
	readTo := c.tracker.Head().Seq
	tables, err := withoutChanged(ctx, c.options.Log, c.changed, c.head.Seq, readTo)
	if err != nil {
		return err
	}
	var logged map[*table]result
	_, err = c.options.Intake.CommitOn(ctx, c.tracker, func(batch *backend.Batch) error {
		unchanged, err := withoutChanged(ctx, c.options.Log, tables, readTo, batch.Seq)
		isAlone := batch.Seq == c.head.Seq
		logged = addResults(batch, unchanged)
		if isAlone { // the only newer records are this check's own, and need no further one
			c.outcome.seq = batch.Seq
		}
		return err
	})
	if err != nil {
		return fmt.Errorf("log the results: %w", err)
	}
	for t, current := range logged {
		c.noteCurrent(t, current)
	}
	return nil
}

// markShared picks the tables that get no event of their own: those that an import has made final, since a
// game's server would pay for them, and those of which it has changed several.
func markShared(tables []*table) {
	inBulk := map[int]int{} // by round
	for _, t := range tables {
		if t.period.InBulk {
			inBulk[t.game.Round]++
		}
	}
	for _, t := range tables {
		t.sharesEvent = t.period.InBulk && (t.last.Revision == 0 || inBulk[t.game.Round] > 1)
	}
}

// describe gives a table its event, with the rows that a reader of its board gets.
func (c *check) describe(ctx context.Context, t *table) error {
	view := boards.View{GameID: t.game.ID, Round: t.game.Round, Dimension: t.span.Dimension, Period: t.span.Period.Label()}
	top, err := c.options.Boards.Rows(ctx, view, boards.Page{Size: eventRows})
	if err != nil {
		return fmt.Errorf("read the top of %s: %w", t.span.Period, err)
	}
	t.event = backend.Event{Type: t.eventType(), TableRevision: t.nextRevision(), Total: top.Total}
	t.event.Entries, err = json.Marshal(top.Entries)
	return err
}

func (t *table) eventType() backend.EventType {
	switch {
	case t.last.Revision > 0:
		return backend.ResultsRevised
	case t.isRound():
		return backend.RoundFinal
	default:
		return backend.PeriodFinal
	}
}

func (t *table) nextRevision() backend.TableRevision {
	revision := backend.TableRevision{Revision: t.next().Revision}
	if !t.isRound() {
		revision.Dimension, revision.Period = t.span.Dimension, t.span.Period.Label()
	}
	return revision
}

// addResults gives each table its result and an event, except that the shared ones of a round get one together.
func addResults(batch *backend.Batch, tables []*table) map[*table]result {
	logged := map[*table]result{}
	shared := make([][]*table, batch.Game.Round+1) // by round
	for _, t := range tables {
		if t.isRound() && t.game.Round > endedRounds(batch.Game, batch.Now) {
			continue // it has been opened again
		}
		record := batch.Add(backend.Record{Kind: backend.KindResult, ID: t.id, Detail: &backend.Detail{Result: new(t.next())}})
		logged[t] = result{Result: t.next(), seq: record.Seq, checkedTo: record.Seq}
		if t.sharesEvent {
			shared[t.game.Round] = append(shared[t.game.Round], t)
		} else {
			addEvent(batch, t.event, t)
		}
	}
	for _, together := range slices.DeleteFunc(shared, func(tables []*table) bool { return len(tables) == 0 }) {
		event := backend.Event{Type: backend.ResultsRevised, Entries: json.RawMessage("[]")}
		for _, t := range together {
			event.Periods = append(event.Periods, t.nextRevision())
		}
		addEvent(batch, event, together...)
	}
	return logged
}

// addEvent makes the id from what the event says. So if a restore loses the event, and it is logged again, a
// receiver who has had it can tell.
func addEvent(batch *backend.Batch, event backend.Event, tables ...*table) {
	parts := []string{"event"}
	for _, t := range tables {
		parts = append(parts, t.id, strconv.Itoa(t.next().Revision), t.digest)
	}
	event.ID, event.At = batch.Game.RepeatableID(parts...), batch.Now
	event.GameID, event.Round = batch.Game.ID, tables[0].game.Round
	batch.Add(backend.Record{Kind: backend.KindEvent, ID: event.ID, Detail: &backend.Detail{Event: &event}})
}
