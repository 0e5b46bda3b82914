package follower

import (
	"slices"

	"ladder/backend"
	"ladder/backend/calendar"
	"ladder/backend/follower/partition"
	"ladder/backend/ranking"
)

// plan is one update of the ranks, before the players' states are known.
type plan struct {
	home  Home
	game  *backend.Game
	to    backend.Cursor
	clear bool
	// fromLog is set if some of it was read from the log, and not just appended by this instance.
	fromLog bool

	users  []string                     // everyone it touches, in order of appearance
	scores map[string][]*backend.Record // to be folded in, with any plain erasure among them
	replay map[string]bool              // to be recomputed from the log instead
	// Replays read the log up to a point, and hold back the scores after a freeze.
	upTo, frozenAt int64
}

// addRecords plans records up to the next one that needs a step of its own.
func (p *plan) addRecords(records []backend.Record) {
	for i := range records {
		switch record := &records[i]; {
		case record.Kind == backend.KindReset, record.Kind == backend.KindUnfreeze:
			return
		case p.game.HoldsBack(record):
		case record.Kind == backend.KindScore && p.to.FrozenAt == 0, p.isPlainErasure(record):
			if p.touch(record.UserID) {
				p.scores[record.UserID] = append(p.scores[record.UserID], record)
			}
		case record.Kind.Corrects():
			p.recompute(record.UserID)
		}
		p.moveOver(&records[i])
	}
}

// isPlainErasure reports whether a record erases a player in a game without parts or merges. Only the log could
// tell of those, so elsewhere the player is recomputed.
func (p *plan) isPlainErasure(record *backend.Record) bool {
	isErasure := record.Kind == backend.KindErase && record.UserID != ""
	return isErasure && p.game.ScoreType != backend.Cumulative && p.game.PeopleAt == 0
}

// touch adds a player to the plan, and reports whether they are in this partition.
func (p *plan) touch(userID string) bool {
	if partition.Of(userID, p.home.Of) != p.home.Partition {
		return false
	}
	if _, seen := p.scores[userID]; !seen {
		p.users = append(p.users, userID)
		p.scores[userID] = nil
	}
	return true
}

func (p *plan) recompute(userID string) {
	if userID != "" && p.touch(userID) {
		p.replay[userID] = true
	}
}

// moveOver moves the plan's cursor over a record.
func (p *plan) moveOver(record *backend.Record) {
	p.to.Seq, p.to.RecordID, p.to.RecordAt = record.Seq, record.ID, record.At
	p.to.UnfrozenTo = 0
	detail := record.Details()
	if state := detail.State; state != nil {
		p.to.Revision, p.to.RoundStart, p.to.FrozenAt = state.Revision, state.RoundStart, state.FrozenAt
		p.to.Edition = state.Edition
	}
	if detail.Spans > 0 {
		p.to.ReadableAt = max(p.to.ReadableAt, record.Seq+detail.Spans)
	}
	p.upTo, p.frozenAt = p.to.Seq, p.to.FrozenAt
	switch kind := record.Kind; {
	case p.game.HoldsBack(record):
	case kind == backend.KindScore:
		p.countToday(record.SubmittedAt)
	case kind == backend.KindProfile: // changes no global rank, so partitions need not show it together
	case kind.Corrects(), kind == backend.KindReset, kind == backend.KindUnfreeze:
		p.to.Corrected = record.Seq
	}
}

func (p *plan) countToday(at backend.Millis) {
	if at >= p.to.Day.End {
		day := p.game.Calendar.SpanAt(calendar.Daily, at.Time())
		p.to.Day = backend.Day{Start: backend.MillisOf(day.Start), End: backend.MillisOf(day.End)}
	}
	if p.to.Day.Holds(at) {
		p.to.Day.Scores++
	}
}

// namedParts returns the parts that the planned scores are for.
func (p *plan) namedParts() (ids []backend.PartID) {
	for _, userID := range p.users {
		for _, score := range p.scores[userID] {
			if part := score.Details().Part; part != "" && !p.replay[userID] {
				ids = append(ids, backend.PartID{UserID: userID, Key: ranking.Comparable(part)})
			}
		}
	}
	return ids
}

// addScores returns what a player becomes through their planned scores. before is nil for a newcomer.
func (p *plan) addScores(folder *ranking.Folder, userID string, before *backend.Player, parts map[string]backend.Part) *backend.Player {
	after := &backend.Player{Person: backend.Person{UserID: userID}}
	if before != nil {
		*after = *before
		after.Entries = slices.Clone(before.Entries)
	}
	after.Parts = parts
	for _, score := range p.scores[userID] {
		if score.Kind == backend.KindErase {
			after = &backend.Player{Person: backend.Person{UserID: userID}}
		} else {
			folder.Add(after, score)
		}
	}
	return after
}
