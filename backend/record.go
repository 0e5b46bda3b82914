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
	switch k {
	case KindVoid, KindRestore, KindHide, KindUnhide, KindProfile, KindErase:
		return true
	default:
		return false
	}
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
