package backend

import "time"

// Head is where a game's log ends, with all that an append needs to know of what came before.
type Head struct {
	Game *Game
	// Epoch changes whenever the log may have been swapped for an older copy of itself, as by a failover
	// or a restore. While it stays the same the log only grows. Instances that share a log agree on it.
	Epoch  string
	Seq    int64
	At     Millis // of the last record
	Scores int64  // how many were ever logged
	// Volume is at least the sum of the round's absolute scores, pending ones too, capped just past MaxScore.
	// Until it gets there no player's sum can, so cumulative games need not look anyone up. It is 0 only
	// while the round has no score.
	Volume int64
	// Charged is the sum of the charges of the round's records.
	Charged Charge
}

// HasScores reports whether any round has had a score.
func (h *Head) HasScores() bool { return h.Scores > 0 || h.RoundHasScores() }

// RoundHasScores reports whether the round has a score, ranked or pending, that new rules would distort.
func (h *Head) RoundHasScores() bool { return h.Volume > 0 }

// Continues reports whether the log has only grown since it had an earlier head. That one must have been
// known before this one was asked for, as two replies can overtake each other.
func (h *Head) Continues(earlier Head) bool {
	if h.Game.Key != earlier.Game.Key || h.Epoch != earlier.Epoch {
		return false
	}
	// A server that is resumed from a snapshot of its memory goes back within its epoch.
	return h.Seq > earlier.Seq || h.Seq == earlier.Seq && h.At == earlier.At
}

// Advance moves the head past the next record.
func (h *Head) Advance(r *Record) {
	h.Seq, h.At = r.Seq, r.At
	if r.Kind == KindScore {
		h.Scores++
	}
	if r.Kind.HasVolume() {
		h.Volume = max(1, AddVolume(h.Volume, r.Score))
	}
	h.Charged = h.Charged.Plus(r.Charge)
	if r.Kind == KindReset {
		h.Volume = 0
		h.Charged = Charge{}
	}
	if state := r.Details().State; state != nil {
		h.Game = state
	}
}

// AddVolume adds a score's size to a sum, stopping just past MaxScore so that it cannot overflow.
func AddVolume(volume, score int64) int64 { return min(volume+max(score, -score), MaxScore+1) }

// Batch gathers the records of one append. They become durable together or not at all.
type Batch struct {
	Head
	Now     time.Time
	Records []Record
}

// clockSlack is how far a clock may step back, or lag another instance's, and still leave a log's
// times in order. A larger step is taken as a correction.
const clockSlack = time.Minute

// NewBatch starts a batch at the head of a log.
func NewBatch(head Head, now time.Time) *Batch {
	if behind := head.At.Time().Sub(now); behind > 0 && behind < clockSlack {
		now = head.At.Time()
	}
	return &Batch{Head: head, Now: MillisOf(now).Time()}
}

// Add numbers and stamps a record, and returns it as it will be stored.
func (b *Batch) Add(r Record) Record {
	r.Seq, r.At = b.Seq+1, MillisOf(b.Now)
	if r.ID == "" {
		r.ID = NewID(r.At)
	}
	if r.Kind.HasScore() && r.SubmittedAt == 0 {
		r.SubmittedAt = r.At
	}
	b.Advance(&r)
	r.Game = b.Game.Key
	b.Records = append(b.Records, r)
	return r
}

// Change adds a fact that gives the game a new state, and returns its detail for more to be added.
// edit receives a copy, whose Revision is already the fact's own position.
func (b *Batch) Change(kind RecordKind, edit func(*Game)) *Detail {
	state := *b.Game
	state.Revision = b.Seq + 1
	edit(&state)
	return b.Add(Record{Kind: kind, Detail: &Detail{State: &state}}).Detail
}

// SetRoster adds the fact that replaces the game's roster.
func (b *Batch) SetRoster(roster Roster) {
	detail := b.Change(KindRoster, func(game *Game) { game.RosterAt = game.Revision })
	detail.Roster, detail.Columns = roster.People, roster.Columns
}

// ChangePeople adds facts about who players are, which show all at once. The game gets a new state before
// them, which is how every instance learns that it must read them. It returns that state's detail.
func (b *Batch) ChangePeople(facts ...Record) *Detail {
	detail := b.Change(KindPeople, func(game *Game) { game.PeopleAt = game.Revision })
	detail.Spans = int64(len(facts))
	for _, fact := range facts {
		b.Add(fact)
	}
	return detail
}
