package backend

import "time"

// RecordKind says what a Record stands for.
type RecordKind string

// The kinds of record.
const (
	KindScore RecordKind = "score"

	// Screening. A pending record, its verdicts and the score that confirms it all have one id.
	KindPending RecordKind = "pending"
	KindVerdict RecordKind = "verdict"

	// Facts about one player.
	KindVoid    RecordKind = "void"
	KindRestore RecordKind = "restore"
	KindHide    RecordKind = "hide"
	KindUnhide  RecordKind = "unhide"
	KindProfile RecordKind = "profile" // a new name or region
	KindErase   RecordKind = "erase"   // loses its user id once it has been applied

	// KindErased is what is left of a record about an erased player.
	KindErased RecordKind = "erased"

	// Facts that carry the game's new state.
	KindCreate    RecordKind = "create"
	KindSettings  RecordKind = "settings"
	KindFreeze    RecordKind = "freeze"
	KindUnfreeze  RecordKind = "unfreeze"
	KindClose     RecordKind = "close"
	KindReopen    RecordKind = "reopen"
	KindPodium    RecordKind = "podium"
	KindReset     RecordKind = "reset"
	KindRoster    RecordKind = "roster"
	KindPlacement RecordKind = "placement" // its ranks are on other shards

	// Facts that only tell the organiser what was done.
	KindImport RecordKind = "import"
	KindEntry  RecordKind = "entry"
)

// Class returns the class of records of this kind.
func (k RecordKind) Class() Class {
	switch k {
	case KindScore:
		return Scores
	case KindPending, KindVerdict:
		return Screening
	case KindErased, KindProfile, KindPlacement: // none of the organiser's doing
		return 0
	default:
		return Facts
	}
}

// HasScore reports whether records of this kind bring a score, which may still await its verdict.
func (k RecordKind) HasScore() bool { return k == KindScore || k == KindPending }

// Corrects reports whether records of this kind change what a player's scores add up to.
func (k RecordKind) Corrects() bool {
	return k == KindVoid || k == KindRestore || k == KindHide || k == KindUnhide || k == KindProfile || k == KindErase
}

// Millis is a moment, in milliseconds since 1970.
type Millis int64

// MillisOf drops what is finer than a millisecond.
func MillisOf(t time.Time) Millis { return Millis(t.UnixMilli()) }

// Time returns the moment in UTC.
func (m Millis) Time() time.Time { return time.UnixMilli(int64(m)).UTC() }

// Record is one line of a game's log. Its JSON form is a stored format.
type Record struct {
	Game GameKey    `json:"game,string"`
	Seq  int64      `json:"seq"` // from 1, without gaps
	ID   string     `json:"id"`
	Kind RecordKind `json:"kind"`
	At   Millis     `json:"at"` // when it was logged

	UserID      string `json:"user_id,omitempty"`
	Name        string `json:"name,omitempty"`
	Groups             // the player's, when this was logged
	Score       int64  `json:"score,omitempty"`
	TimeSpent   int64  `json:"time_spent_ms,omitempty"` // 0 is absent
	SubmittedAt Millis `json:"submitted_at,omitempty"`  // when a score counts as received
	Source      Source `json:"source,omitempty"`

	Detail *Detail `json:"detail,omitempty"`
}

// Detail holds what only some records have.
type Detail struct {
	State    *Game    `json:"state,omitempty"`
	Fields   []string `json:"fields,omitempty"` // the settings that changed
	Target   string   `json:"target,omitempty"` // the id of the score that a fact is about
	Count    int      `json:"count,omitempty"`  // rows imported
	Spans    int64    `json:"spans,omitempty"`  // how many of the next records must show all at once
	Roster   []Person `json:"roster,omitempty"`
	Metadata string   `json:"metadata,omitempty"` // a score's own JSON object
	Renames  bool     `json:"renames,omitempty"`  // the score's name replaces the player's
	Summary  *Summary `json:"summary,omitempty"`  // of a pending score
	Verdict  *Verdict `json:"verdict,omitempty"`
}

// Details returns the record's detail, or an empty one.
func (r *Record) Details() Detail {
	if r.Detail == nil {
		return Detail{}
	}
	return *r.Detail
}

// Person returns the player that the record is about.
func (r *Record) Person() Person { return Person{r.UserID, r.Name, r.Groups} }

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
	if r.Kind.HasScore() {
		h.Volume = max(1, AddVolume(h.Volume, r.Score))
	}
	if r.Kind == KindReset {
		h.Volume = 0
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
func (b *Batch) SetRoster(people []Person) {
	b.Change(KindRoster, func(game *Game) { game.RosterAt = game.Revision }).Roster = people
}

// Status says how far a submission has come.
type Status string

// The states of a submission.
const (
	Accepted  Status = "accepted" // durable, not yet ranked
	Confirmed Status = "confirmed"
	Voided    Status = "voided"

	Pending    Status = "pending" // durable, not yet screened
	Suspicious Status = "suspicious"
	Rejected   Status = "rejected"
	Appealed   Status = "appealed"
)

// Source says who entered a score.
type Source string

// The sources of a score.
const (
	FromPlayer    Source = "player"
	FromOrganiser Source = "organiser"
	FromImport    Source = "import"
)

// Person names a player.
type Person struct {
	UserID string `json:"user_id"`
	Name   string `json:"name"`
	Groups
}
