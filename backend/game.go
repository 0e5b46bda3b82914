package backend

import (
	"cmp"
	"encoding/json"
	"iter"
	"slices"
	"time"

	"ladder/backend/calendar"
)

// QuizID names the built-in game, the only one before the platform stage. It differs from other games only
// in its defaults.
const QuizID = "quiz"

// GameKey tells a game from an earlier one with the same ID. It is never reused.
type GameKey int64

// ScoreType says how a player's attempts become one entry.
type ScoreType string

// The score types.
const (
	Highest    ScoreType = "highest"
	Latest     ScoreType = "latest"
	Cumulative ScoreType = "cumulative"
)

// Order says which end of the scale wins.
type Order string

// The orders.
const (
	Descending Order = "desc"
	Ascending  Order = "asc"
)

// Ties says how entries equal in score and time are numbered.
type Ties string

// The tie modes.
const (
	EarliestWins Ties = "earliest" // 1, 2, 3, 4
	SharedRank   Ties = "shared"   // 1, 2, 2, 4
)

// Policy says who may enter scores, besides the organiser.
type Policy string

// The policies.
const (
	OpenToAll  Policy = "open"
	RosterOnly Policy = "roster"
	PlayerOnly Policy = "player"
	ServerOnly Policy = "server"
)

// Visibility says who may read a game.
type Visibility string

// The visibilities.
const (
	Public   Visibility = "public"
	Unlisted Visibility = "unlisted" // anyone who knows its id
	Private  Visibility = "private"  // only those with a credential for it
)

// Phase says whether a game takes scores.
type Phase string

// The phases.
const (
	Upcoming Phase = "upcoming"
	Open     Phase = "open"
	Closed   Phase = "closed"
)

// Identity says what makes two scores the same player's.
type Identity string

// The identities.
const (
	ByID   Identity = "id"   // the user_id that the game or a token gives
	ByName Identity = "name" // a name within a department, unless the organiser or a sheet gives an id
)

// Timing says whether a score comes with the time that it took, which then settles equal scores.
type Timing string

// The timings.
const (
	TimeRequired Timing = "required" // of a submission, though not of a row in a sheet
	TimeOptional Timing = "optional"
	Untimed      Timing = "none" // a time is passed over, so that it cannot beat those who were not asked
)

// ScoreFormat says how people type and read a score. The API's replies always have a number.
type ScoreFormat string

// The formats of a score.
const (
	AsNumber ScoreFormat = "number"
	AsTime   ScoreFormat = "time" // seconds, as in 1:23.456
)

// Rules say what a round's scores mean. They are free until its first score, and free again in the next
// round. Ties may always change, and a list of parts may always grow. IdentifyBy is fixed when the game is made.
type Rules struct {
	ScoreType ScoreType   `json:"score_type"`
	Order     Order       `json:"order"`
	Ties      Ties        `json:"ties"`
	Decimals  int         `json:"decimals"`
	Timing    Timing      `json:"timing"`
	Format    ScoreFormat `json:"score_format"`
	Parts     Parts       `json:"parts"`
	calendar.Calendar
	Partitions int      `json:"partitions"` // how many shards its players are spread over
	IdentifyBy Identity `json:"identify_by"`
}

// Settings are what the organiser may change at any time.
type Settings struct {
	Name        string     `json:"game_name"`
	Description string     `json:"description"`
	Departments []string   `json:"departments"` // empty accepts any
	Submit      Policy     `json:"submit"`
	Visibility  Visibility `json:"visibility"`
	MaxAttempts int        `json:"max_attempts"` // 0 is no cap
	OpensAt     *time.Time `json:"opens_at"`
	ClosesAt    *time.Time `json:"closes_at"`
	Prizes      int        `json:"prizes"`
	Tiers       []Tier     `json:"tiers"`
	GroupScore  GroupScore `json:"group_score"`
	Accent      string     `json:"accent"` // #rrggbb, or empty for Ladder's own colour
	Logo        string     `json:"logo"`   // the version of its image, or empty for none
	// BlockedNames are kept off the boards, in every department and round. Only the admin is shown them.
	BlockedNames []string `json:"blocked_names,omitzero"`
}

// Podium is the state of the prize-giving. Places are revealed from third to first.
type Podium struct {
	Shown    bool      `json:"shown"`
	Revealed int       `json:"revealed"`
	Groups   GroupKind `json:"groups,omitempty"` // the kind of group that stands on it, or "" for players
}

// PodiumPlaces is the number of places on the podium.
const PodiumPlaces = 3

// Game is a game's whole state at one point of its log. A published Game is never modified.
type Game struct {
	Key       GameKey   `json:"key,string"`
	ID        string    `json:"game_id"`
	Secret    string    `json:"secret"` // keys receipt ids and invitations; never shown
	CreatedAt time.Time `json:"created_at"`
	Rules
	Settings
	MinScore  int64     `json:"min_score"` // in units of the last decimal, as all scores are
	MaxScore  int64     `json:"max_score"`
	Round     int       `json:"round"`
	Closed    bool      `json:"closed"`
	Podium    Podium    `json:"podium"`
	Anticheat Anticheat `json:"anticheat"`
	Shards    []string  `json:"shards,omitempty"` // where each partition is, once that has been fixed
	// HeldDepartments counts those at the end of Departments that imports have added during this freeze.
	HeldDepartments int `json:"held_departments,omitempty"`

	// Importer is the instance that is making a large import, while there is one.
	Importer *Lease `json:"importer,omitempty"`
	// Edition numbers the game's copies of the ranks. A large import is ranked in the next one, which takes the
	// place of this one when the import ends.
	Edition int `json:"edition,omitempty"`

	// Positions in the log, 0 for none.
	Revision    int64 `json:"revision"` // the record that made this state
	RoundStart  int64 `json:"round_start"`
	FrozenAt    int64 `json:"frozen_at"`
	RosterAt    int64 `json:"roster_at"`
	PeopleAt    int64 `json:"people_at,omitempty"`    // the last KindPeople
	RegroupedAt int64 `json:"regrouped_at,omitempty"` // the last change of GroupScore
	ImportAt    int64 `json:"import_at,omitempty"`    // where the Importer began
}

// Lease lets one instance do a job. Once it has run out, another may take the job over.
type Lease struct {
	Holder string `json:"holder"`
	Until  Millis `json:"until"`
}

// HoldsBack reports whether a record is of a large import that has not ended, and so must not show yet.
func (g *Game) HoldsBack(record *Record) bool {
	return g.ImportAt != 0 && record.Seq > g.ImportAt && record.IsImported()
}

// Shown returns those of some records that are not held back. It reuses their slice.
func (g *Game) Shown(records []Record) []Record {
	if g.ImportAt == 0 {
		return records
	}
	return slices.DeleteFunc(records, func(record Record) bool { return g.HoldsBack(&record) })
}

// EachShown is Shown for records that are read one by one.
func (g *Game) EachShown(records iter.Seq2[*Record, error]) iter.Seq2[*Record, error] {
	return func(yield func(*Record, error) bool) {
		for record, err := range records {
			if (err != nil || !g.HoldsBack(record)) && !yield(record, err) {
				return
			}
		}
	}
}

// InEdition returns the game as the ranks of another edition know it. They hold nothing back.
func (g *Game) InEdition(edition int) *Game {
	other := *g
	other.Edition = edition
	other.SetImporter(nil)
	return &other
}

// Points shows a stored score as the number that was submitted.
func (g *Game) Points(units int64) Decimal { return Decimal{units, g.Decimals} }

// PhaseAt reports whether the game takes scores at that moment.
func (g *Game) PhaseAt(now time.Time) Phase {
	switch {
	case g.Closed, g.ClosesAt != nil && !now.Before(*g.ClosesAt):
		return Closed
	case g.OpensAt != nil && now.Before(*g.OpensAt):
		return Upcoming
	default:
		return Open
	}
}

// These five edit the copy that Batch.Change hands out, whose Revision is the change's own position.

// StartRound begins the next round, which is open and not frozen.
func (g *Game) StartRound() {
	g.Round++
	g.RoundStart = g.Revision
	g.Closed = false
	g.Podium = Podium{}
	g.EndFreeze()
}

// StartFreeze holds back the scores that follow.
func (g *Game) StartFreeze() { g.FrozenAt = g.Revision }

// EndFreeze publishes what was held back.
func (g *Game) EndFreeze() { g.FrozenAt, g.HeldDepartments = 0, 0 }

// NoteGroupScore has the ranks built again, if groups were scored in another way before this change.
func (g *Game) NoteGroupScore(before *Game) {
	if g.GroupScore != before.GroupScore {
		g.RegroupedAt = g.Revision
	}
}

// SetImporter begins a large import or prolongs it, or with nil ends it.
func (g *Game) SetImporter(lease *Lease) {
	g.Importer, g.ImportAt = lease, cmp.Or(g.ImportAt, g.Revision)
	if lease == nil {
		g.ImportAt = 0
	}
}

// LacksFreezeOf reports whether an earlier state of the same round was frozen, and this one is not.
func (g *Game) LacksFreezeOf(earlier *Game) bool {
	return g.Round == earlier.Round && g.FrozenAt == 0 && earlier.FrozenAt != 0
}

// LacksPrivacyOf reports whether an earlier state was private, and this one is not.
func (g *Game) LacksPrivacyOf(earlier *Game) bool {
	return g.Visibility != Private && earlier.Visibility == Private
}

// Tier is a named band of scores, from MinScore up to the next tier's.
type Tier struct {
	Name     string      `json:"name"`
	MinScore json.Number `json:"min_score"`
}

// Clock tells the time. Tests supply their own.
type Clock func() time.Time
