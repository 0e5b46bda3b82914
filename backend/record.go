package backend

import (
	"cmp"
	"time"
)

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
	KindAmend   RecordKind = "amend" // a score has other figures, and keeps its place in time
	KindHide    RecordKind = "hide"
	KindUnhide  RecordKind = "unhide"
	KindProfile RecordKind = "profile" // a new name or region
	KindErase   RecordKind = "erase"   // loses its user id once it has been applied

	// Facts about who a player is. They follow a KindPeople in one append.
	KindEdit   RecordKind = "edit"   // the organiser gives them another name or group
	KindMerge  RecordKind = "merge"  // their scores are now Detail.Other's, or their own again if that is empty
	KindAbsorb RecordKind = "absorb" // the other side of a merge, by which the owner's history finds Detail.Other's
	KindLink   RecordKind = "link"   // their personal link is replaced
	KindStaff  RecordKind = "staff"  // they have played with a work account in an earlier round

	// A ban hides a player in every round, earlier ones too, whatever the organiser does. These follow a KindPeople.
	KindBan   RecordKind = "ban"
	KindUnban RecordKind = "unban"

	// KindWithdraw has the register forget a player, or a sheet's id for one, whom only an undone import had brought.
	KindWithdraw RecordKind = "withdraw"

	// KindRecount has a player computed again, because something has happened to one who was merged into them.
	KindRecount RecordKind = "recount"

	// KindErased is what is left of a record about an erased player.
	KindErased RecordKind = "erased"

	// KindImage holds a logo, which a state of the game names. It is no fact, so that readers of facts do not load it.
	KindImage RecordKind = "image"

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
	KindPeople    RecordKind = "people"    // facts about who players are follow
	KindPlacement RecordKind = "placement" // its ranks are on other shards
	KindImporting RecordKind = "importing" // an import that takes many appends begins, goes on or ends

	// Facts that only tell the organiser what was done.
	KindImport RecordKind = "import" // the records of an import, or of its undoing, follow
	KindEntry  RecordKind = "entry"

	// What Ladder has concluded from the records before.
	KindResult RecordKind = "result" // a table is final, or has changed since it was
	KindEvent  RecordKind = "event"  // the feed tells of the results just before it
)

// StateKinds are the facts that carry a game's new state. KindPlacement is left out, since it changes nothing
// that a past round shows.
var StateKinds = []RecordKind{
	KindCreate, KindSettings, KindFreeze, KindUnfreeze, KindClose, KindReopen, KindPodium, KindReset, KindRoster, KindPeople, KindImporting,
}

// Class returns the class of records of this kind.
func (k RecordKind) Class() Class {
	switch k {
	case KindScore:
		return Scores
	case KindPending, KindVerdict:
		return Screening
	case KindEvent:
		return Events
	case KindErased, KindProfile, KindPlacement, KindRecount, KindResult: // none of the organiser's doing
		return 0
	case KindImage:
		return 0
	default:
		return Facts
	}
}

// HasScore reports whether records of this kind bring a score, which may still await its verdict.
func (k RecordKind) HasScore() bool { return k == KindScore || k == KindPending }

// HasVolume reports whether the Score of a record of this kind may come to count in a total.
func (k RecordKind) HasVolume() bool { return k.HasScore() || k == KindAmend }

// Corrects reports whether records of this kind change what a player's scores add up to.
func (k RecordKind) Corrects() bool {
	switch k {
	case KindVoid, KindRestore, KindAmend, KindHide, KindUnhide, KindBan, KindUnban,
		KindProfile, KindErase, KindEdit, KindMerge, KindAbsorb, KindRecount:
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
	Charge      Charge `json:"charge,omitzero"`

	Detail *Detail `json:"detail,omitempty"`
}

// Detail holds what only some records have.
type Detail struct {
	State    *Game     `json:"state,omitempty"`
	Fields   []string  `json:"fields,omitempty"` // the settings, or the attributes of a player, that changed
	Target   string    `json:"target,omitempty"` // the id of the score that a fact is about
	Count    int       `json:"count,omitempty"`  // rows imported
	Spans    int64     `json:"spans,omitempty"`  // how many of the next records must show all at once
	Roster   []Invitee `json:"roster,omitempty"`
	Columns  []string  `json:"columns,omitempty"`  // the headers of a roster's other columns
	Metadata string    `json:"metadata,omitempty"` // a score's own JSON object
	Renames  bool      `json:"renames,omitempty"`  // the score's name replaces the player's
	Summary  *Summary  `json:"summary,omitempty"`  // of a pending score
	Verdict  *Verdict  `json:"verdict,omitempty"`
	Part     string    `json:"part,omitempty"`
	Result   *Result   `json:"result,omitempty"`
	Event    *Event    `json:"event,omitempty"`
	Image    *Image    `json:"image,omitempty"`
	// PendingAt is where a screened score for a part was first logged, which tells the later of two.
	PendingAt int64 `json:"pending_at,omitempty"`
	// Listed has the groups that the roster or the organiser gives a score's player. They hold unless the player is in others.
	Listed  Groups `json:"listed,omitzero"`
	ByLink  bool   `json:"by_link,omitempty"`  // the score came through a personal link
	ByStaff bool   `json:"by_staff,omitempty"` // its player was signed in with a work account

	Other  string       `json:"other,omitempty"` // the other player of a merge
	Link   string       `json:"link,omitempty"`  // what sets a player's new link apart from their first
	Group  *GroupRename `json:"group,omitempty"`
	Cause  Cause        `json:"cause,omitempty"`
	Was    *Former      `json:"was,omitempty"`
	Undoes string       `json:"undoes,omitempty"` // the id of the fact that this one takes back

	Replaces    bool     `json:"replaces,omitempty"`      // the import makes the table equal to its sheet
	Departments []string `json:"departments,omitempty"`   // that the import adds to the game's list
	AllTimeOnly bool     `json:"all_time_only,omitempty"` // the score counts in no period
	// Withdrawn marks the void by which an import is undone. Its score leaves no trace, not even a player's group.
	Withdrawn bool `json:"withdrawn,omitempty"`
}

// Image is a picture, as it was uploaded.
type Image struct {
	MediaType string `json:"media_type"`
	Content   []byte `json:"content"`
}

// Cause names the larger change that a fact about one player is a part of.
type Cause string

// The causes.
const (
	GroupRenamed Cause = "group"
	SheetRead    Cause = "sheet" // a roster or an import
	CarriedOver  Cause = "round" // it repeats a fact of an earlier round
	Scored       Cause = "score" // it tells the register what a score has told the boards
)

// Former is what a fact has replaced, so that it can be shown and undone.
type Former struct {
	Name string `json:"name,omitempty"`
	Groups
	Score     int64  `json:"score,omitempty"`
	TimeSpent int64  `json:"time_spent_ms,omitempty"`
	Link      string `json:"link,omitempty"`
}

// GroupRename is a change of a group's name. A fact for each of its members follows.
type GroupRename struct {
	Kind   GroupKind `json:"kind"`
	From   string    `json:"from"`
	To     string    `json:"to"`
	Merges bool      `json:"merges,omitempty"` // the new name was that of another group with members
	// These say whether each name was on the game's list of departments before.
	FromListed bool `json:"from_listed,omitempty"`
	ToListed   bool `json:"to_listed,omitempty"`
}

// Details returns the record's detail, or an empty one.
func (r *Record) Details() Detail {
	if r.Detail == nil {
		return Detail{}
	}
	return *r.Detail
}

// IsImported reports whether an import, or the undoing of one, has logged the record. A score from a backup keeps
// its first source, and has the cause instead.
func (r *Record) IsImported() bool {
	return r.Source == FromImport || r.Kind == KindScore && r.Detail != nil && r.Detail.Cause == SheetRead
}

// EndsLease reports whether the record ends a large import.
func (r *Record) EndsLease() bool { return r.Kind == KindImporting && r.Detail.State.Importer == nil }

// ChangesBan reports whether the record begins or ends a ban, and does not just repeat one in a new round.
func (r *Record) ChangesBan() bool {
	return r.Kind == KindUnban || r.Kind == KindBan && r.Details().Cause != CarriedOver
}

// ReceivedAt returns the position at which a score arrived.
func (r *Record) ReceivedAt() int64 { return cmp.Or(r.Details().PendingAt, r.Seq) }

// Person returns the player that the record is about.
func (r *Record) Person() Person { return Person{r.UserID, r.Name, r.Groups} }

// About returns a fact about a player.
func (p Person) About(kind RecordKind, detail *Detail) Record {
	return Record{Kind: kind, UserID: p.UserID, Name: p.Name, Groups: p.Groups, Detail: detail}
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

// Invitee is a person on a roster.
type Invitee struct {
	Person
	// GivenID is the roster's id for someone who already had another, and keeps that.
	GivenID string   `json:"given_id,omitempty"`
	Cells   []string `json:"cells,omitempty"` // of the roster's other columns, kept for a mail merge
}

// Roster lists the people who get a personal link.
type Roster struct {
	People  []Invitee
	Columns []string // the headers of their Cells
}
