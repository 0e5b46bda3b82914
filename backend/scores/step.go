package scores

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"ladder/backend"
	"ladder/backend/follower/partition"
	"ladder/backend/ranking"
)

// plan is one update of the ranks, before the players' states are known.
type plan struct {
	home  backend.Home
	game  *backend.Game
	to    backend.Cursor
	clear bool
	// fromLog is set if some of it was read from the log, and not just appended by this lane.
	fromLog bool

	users  []string                     // everyone it touches, in order of appearance
	scores map[string][]*backend.Record // to be folded in
	replay map[string]bool              // to be recomputed from the log instead
	// Replays read the log up to a point, and hold back the scores after a freeze.
	upTo, frozenAt int64
}

// touch reports whether the player is in this partition.
func (p *plan) touch(userID string) bool {
	if partition.Of(userID, p.home.Of) != p.home.Partition {
		return false
	}
	if _, seen := p.scores[userID]; !seen {
		p.users, p.scores[userID] = append(p.users, userID), nil
	}
	return true
}

func (p *plan) recompute(userID string) {
	if p.touch(userID) {
		p.replay[userID] = true
	}
}

// pass moves the plan's cursor over a record.
func (p *plan) pass(record *backend.Record) {
	p.to.Seq, p.to.RecordID, p.to.RecordAt = record.Seq, record.ID, record.At
	p.to.Thawed = 0
	detail := record.Details()
	if state := detail.State; state != nil {
		p.to.Revision, p.to.RoundStart, p.to.FrozenAt = state.Revision, state.RoundStart, state.FrozenAt
	}
	if detail.Spans > 0 {
		p.to.Owed = max(p.to.Owed, record.Seq+detail.Spans)
	}
	p.upTo, p.frozenAt = p.to.Seq, p.to.FrozenAt
	switch kind := record.Kind; {
	case kind == backend.KindScore:
		p.countToday(record.SubmittedAt)
	case kind == backend.KindProfile:
		p.to.Profiled = record.Seq
	case kind.Corrects(), kind == backend.KindReset, kind == backend.KindUnfreeze:
		p.to.Corrected = record.Seq
	}
}

func (p *plan) countToday(at backend.Millis) {
	if at >= p.to.Day.End {
		day := ranking.SpanAt(backend.Daily, at.Time(), ranking.ZoneOf(p.game))
		p.to.Day = backend.Day{Start: backend.MillisOf(day.Start), End: backend.MillisOf(day.End)}
	}
	if p.to.Day.Holds(at) {
		p.to.Day.Scores++
	}
}

// step applies the next records to the ranks, reading them from the log if none are given.
func (f *follower) step(ctx context.Context, head backend.Head, records []backend.Record) (err error) {
	fromLog := len(records) == 0
	if fromLog {
		next := backend.Selection{Game: f.key, After: f.mark.Seq, UpTo: min(head.Seq, f.mark.Seq+stepSize)}
		if records, err = f.Log.Read(ctx, next); err != nil {
			return err
		}
		if int64(len(records)) != next.UpTo-next.After {
			if _, err := f.refresh(ctx); err != nil {
				return err
			}
			return fmt.Errorf("the log lacks records between %d and %d", next.After, next.UpTo)
		}
	}
	if f.missedErasure(records) {
		if _, err := f.startAfresh(ctx, f.mark.Cursor, head); err != nil {
			return err
		}
		return backend.ErrCursorMoved
	}
	p := &plan{
		home: f.home, game: head.Game, to: f.mark.Cursor, fromLog: fromLog,
		scores: make(map[string][]*backend.Record, len(records)), replay: map[string]bool{},
	}
	switch first := &records[0]; first.Kind {
	case backend.KindReset:
		p.clear, p.to.Day = true, backend.Day{}
		p.pass(first)
	case backend.KindUnfreeze:
		if err := f.planThaw(ctx, p, first); err != nil {
			return err
		}
	default:
		p.cover(records)
	}
	if err := f.carryOut(ctx, head.Game, p); err != nil {
		return err
	}
	f.mark.Cursor = p.to
	if f.copying == nil {
		f.steps.Add(1)
		f.Applied(f.id)
	}
	f.logProgress(head)
	return nil
}

// missedErasure reports whether the ranks may hold a player whom the log no longer names.
func (f *follower) missedErasure(records []backend.Record) bool {
	return slices.ContainsFunc(records, func(r backend.Record) bool {
		return r.Kind == backend.KindErase && r.UserID == "" && r.Seq > f.mark.Since
	})
}

// cover plans records up to the next one that needs a step of its own.
func (p *plan) cover(records []backend.Record) {
	for i := range records {
		switch record := &records[i]; {
		case record.Kind == backend.KindReset, record.Kind == backend.KindUnfreeze:
			return
		case record.Kind == backend.KindScore && p.to.FrozenAt == 0:
			if p.touch(record.UserID) {
				p.scores[record.UserID] = append(p.scores[record.UserID], record)
			}
		case record.Kind.Corrects() && record.UserID != "":
			p.recompute(record.UserID)
		}
		p.pass(&records[i])
	}
}

// planThaw recomputes the players whose scores a freeze held back. If there are too many for one
// step, the cursor keeps the place, and the boards stay unreadable until the last.
func (f *follower) planThaw(ctx context.Context, p *plan, unfreeze *backend.Record) error {
	p.fromLog = true
	held, err := f.Log.Read(ctx, backend.Selection{
		Game: f.key, After: max(p.to.FrozenAt, p.to.Thawed), UpTo: unfreeze.Seq, Only: backend.Scores, Limit: stepSize,
	})
	for i := range held {
		p.recompute(held[i].UserID)
	}
	if len(held) < stepSize {
		p.pass(unfreeze)
	} else {
		p.to.Thawed, p.to.Owed, p.upTo = held[len(held)-1].Seq, max(p.to.Owed, unfreeze.Seq), unfreeze.Seq
	}
	return err
}

func (f *follower) carryOut(ctx context.Context, game *backend.Game, p *plan) error {
	mark, before, err := f.ranks.Load(ctx, game, p.users)
	if err != nil {
		return err
	}
	if mark != f.mark {
		return backend.ErrCursorMoved
	}
	histories, err := f.histories(ctx, slices.Collect(maps.Keys(p.replay)), p.to.RoundStart, p.upTo)
	if err != nil {
		return err
	}
	// Had the log been swapped meanwhile, this update would mix the records of two.
	if p.fromLog || len(p.replay) > 0 {
		if _, err := f.refresh(ctx); err != nil {
			return err
		}
	}
	now := f.Clock()
	update := backend.Update{From: mark.Cursor, To: p.to, Clear: p.clear}
	folder := ranking.CurrentFolder(game, game.KeptDimensions(f.Periods), now)
	differ := ranking.NewDiffer(game, f.Regions, now, &update)
	for i, userID := range p.users {
		if p.replay[userID] {
			differ.Change(before[i], folder.Replay(userID, histories[userID], p.frozenAt))
			continue
		}
		after := &backend.Player{Person: backend.Person{UserID: userID}}
		if before[i] != nil {
			*after = *before[i]
			after.Entries = slices.Clone(after.Entries)
		}
		for _, score := range p.scores[userID] {
			folder.Add(after, score)
		}
		differ.Change(before[i], after)
	}
	var waiting []*awaiting
	if _, status := f.snapshot(); f.home.Of == 1 && f.copying == nil && p.to.Seq >= max(p.to.Owed, status.floor) {
		waiting = f.awaitedBy(p.to.Seq)
		update.Then = placesWanted(waiting)
	}
	err = f.ranks.Apply(ctx, game, update)
	if then := update.Then; err == nil && then != nil && then.Answer != nil && then.Answer.Cursor == p.to && p.to.Revision <= game.Revision {
		f.placed, f.places = waiting, then.Answer
	}
	return err
}

// histories returns the users' records in a stretch of the log.
func (l *lane) histories(ctx context.Context, users []string, after, upTo int64) (map[string][]backend.Record, error) {
	if len(users) == 0 {
		return nil, nil
	}
	records, err := l.Log.Read(ctx, backend.Selection{Game: l.key, Users: users, After: after, UpTo: upTo})
	return ranking.ByUser(records), err
}
