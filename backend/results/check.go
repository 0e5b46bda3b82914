package results

import (
	"context"
	"fmt"
	"time"

	"ladder/backend"
	"ladder/backend/calendar"
	"ladder/backend/follower"
	"ladder/backend/lookup"
	"ladder/backend/ranking"
)

// erasureWait is how long a check keeps away from an erasure that is under way, whose player it could otherwise
// put into an event. One that takes longer has been interrupted, and its repeat will reach the new events too.
const erasureWait = 5 * time.Minute

// check is one look at all of a game's tables that have ended, as of one head.
type check struct {
	options  *Options
	tracker  *follower.Tracker
	head     backend.Head
	timeline lookup.Timeline

	outcome *outcome
	changed []*table // those that differ from their last result
	checked []Period // those that do not, or no longer
}

// run announces what is new. It leaves no outcome if it cannot tell.
func (c *check) run(ctx context.Context, last *outcome) (err error) {
	now := c.options.Clock() // before the head, which then has the scores that were in time
	if c.head, err = c.tracker.Refresh(ctx); err != nil {
		return err
	}
	if c.timeline, err = c.tracker.Timeline(ctx, c.head); err != nil {
		return err
	}
	if erasing := c.timeline.Erasing; erasing != 0 && now.Sub(erasing.Time()) < erasureWait {
		return nil
	}
	c.outcome = &outcome{seq: c.head.Seq, at: now, rounds: make([]result, endedRounds(c.head.Game, now)), waiting: map[string]bool{}}
	copy(c.outcome.rounds, last.rounds)
	if err := c.comparePeriods(ctx); err != nil {
		return err
	}
	for i := range c.outcome.rounds {
		if c.outcome.rounds[i], err = c.compareRound(ctx, c.timeline.Rounds[i], c.outcome.rounds[i]); err != nil {
			return err
		}
	}
	return c.announce(ctx)
}

// markChecked spares the next check the periods whose results are up to date.
func (c *check) markChecked(ctx context.Context) error {
	if len(c.checked) == 0 {
		return nil
	}
	return c.options.Archive.MarkChecked(ctx, c.checked)
}

func newTableIn(round lookup.Round, span calendar.Span) *table {
	t := newTable(round.Game, span)
	if round.EndedAt != nil {
		t.endedAt = round.UpTo
	}
	return t
}

func (c *check) comparePeriods(ctx context.Context) error {
	if c.options.Archive == nil {
		return nil
	}
	periods, err := c.options.Archive.Unchecked(ctx, c.head, c.outcome.at)
	if err != nil {
		return fmt.Errorf("read the periods that have ended: %w", err)
	}
	for _, period := range periods {
		if period.Round > c.head.Game.Round {
			continue // it has begun since the head was read
		}
		if err := c.comparePeriod(ctx, period); err != nil {
			return err
		}
	}
	return nil
}

func (c *check) comparePeriod(ctx context.Context, period Period) (err error) {
	round := c.timeline.Rounds[period.Round-1]
	t := newTableIn(round, round.Game.Calendar.SpanOf(period.Period))
	t.period, t.digest = period, period.Digest
	if round.Interrupts(t.span) { // only the round that reaches the end has the period's result, or two would be paid
		c.checked = append(c.checked, period)
		return nil
	}
	c.outcome.waiting[t.id] = true
	if period.IsPartial {
		return nil
	}
	if t.last, err = lastResult(ctx, c.options.Log, t, c.head.Seq); err != nil {
		return err
	}
	neverHadRows := t.last.Revision == 0 && period.Total == 0
	if neverHadRows || t.last.Digest == t.digest {
		c.noteCurrent(t, t.last)
		return nil
	}
	waits, err := c.waitsForVerdict(ctx, t)
	if err == nil && !waits {
		c.changed = append(c.changed, t)
	}
	return err
}

// waitsForVerdict holds back only a table's first result. After that, a late verdict is a revision.
func (c *check) waitsForVerdict(ctx context.Context, t *table) (bool, error) {
	if t.last.Revision > 0 {
		return false, nil
	}
	return awaitsVerdict(ctx, c.options, c.head.Game, t)
}

// compareRound returns the round's result if that is still right, and otherwise none. known is what the last
// check returned.
func (c *check) compareRound(ctx context.Context, round lookup.Round, known result) (_ result, err error) {
	t := newTableIn(round, calendar.Always)
	t.last = known
	unchanged, err := c.isUnchanged(ctx, t)
	if err == nil && !unchanged { // another instance may have announced the change
		if t.last, err = lastResult(ctx, c.options.Log, t, c.head.Seq); err == nil {
			unchanged, err = c.isUnchanged(ctx, t)
		}
	}
	if err == nil && !unchanged {
		unchanged, err = c.foldRound(ctx, round, t)
	}
	if err != nil || !unchanged {
		return result{}, err
	}
	t.last.checkedTo = c.head.Seq
	return t.last, nil
}

// isUnchanged reports whether a round has a result, and no record since that could change its table.
func (c *check) isUnchanged(ctx context.Context, t *table) (bool, error) {
	if t.last.Revision == 0 || c.timeline.RevisedAt(t.game.Round) > t.last.checkedTo {
		return false, nil
	}
	upTo := c.timeline.Rounds[t.game.Round-1].UpTo
	kept, err := withoutChanged(ctx, c.options.Log, []*table{t}, t.last.checkedTo, upTo)
	return len(kept) > 0, err
}

// foldRound works a round's table out from the log. If it can be announced and differs, it is noted as changed.
func (c *check) foldRound(ctx context.Context, round lookup.Round, t *table) (unchanged bool, err error) {
	if round.EndedAt == nil && (round.Game.FrozenAt != 0 || round.Game.Importer != nil) {
		return false, nil
	}
	if waits, err := c.waitsForVerdict(ctx, t); err != nil || waits {
		return false, err
	}
	fold, err := lookup.NewFold(ctx, c.options.Log, c.options.Sorter, round)
	if err != nil {
		return false, err
	}
	digest, isEmpty := ranking.NewDigest(round.Game, calendar.Forever), true
	for player, err := range fold.Players(ctx, calendar.Always) {
		if err != nil {
			return false, fmt.Errorf("fold round %d: %w", round.Number, err)
		}
		digest.Add(player)
		isEmpty = false
	}
	if isEmpty && t.last.Revision == 0 && round.EndedAt == nil { // it was closed before it began, and its real end is to come
		return false, nil
	}
	t.digest = digest.String()
	if t.digest != t.last.Digest {
		c.changed = append(c.changed, t)
	}
	return t.digest == t.last.Digest, nil
}

// noteCurrent takes in that a result describes a table as it is.
func (c *check) noteCurrent(t *table, current result) {
	if t.isRound() {
		c.outcome.rounds[t.game.Round-1] = current
		return
	}
	delete(c.outcome.waiting, t.id)
	c.checked = append(c.checked, t.period)
}
