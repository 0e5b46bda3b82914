package backend

import (
	"context"
	"errors"
	"strings"
	"time"

	"ladder/backend/calendar"
)

// Ranks keeps each game's boards in order. It holds no rules: it stores what the follower of the log
// tells it to, and may lose everything at any time. Each Game.Edition is kept apart from the others.
type Ranks interface {
	// Load returns each user's state, nil where there is none, and the mark that it stood at.
	Load(ctx context.Context, game *Game, userIDs []string) (Mark, []*Player, error)
	// Lookup is Load for parts and tallies.
	Lookup(ctx context.Context, game *Game, parts []PartID, tallyIDs []string) (Found, error)
	// Apply makes an update in one atomic step. It fails with ErrCursorMoved, and changes nothing,
	// unless the cursor is at update.From. A retry is therefore harmless. A store that is full takes an
	// update that clears. It refuses any other, even an empty one, and so does one that is read-only.
	Apply(ctx context.Context, game *Game, update Update) error
	// Scan returns some players and a token to go on from, which is 0 at first and again at the end.
	// Everyone who is there throughout is returned at least once.
	Scan(ctx context.Context, game *Game, token uint64) (Mark, []*Player, uint64, error)
	// Read answers all of a request from one moment.
	Read(ctx context.Context, game *Game, request Request) (Reading, error)
}

// Found answers a Lookup. Each list has an item for each id, which is nil where the ranks have none.
type Found struct {
	Mark
	Parts   []Part
	Tallies []*Tally
}

// ErrCursorMoved means that an update was computed for a state that the ranks are no longer in.
var ErrCursorMoved = errors.New("the cursor has moved")

// ErrWrongRanks means that the ranks are not the fold of the log, as after someone has edited them.
var ErrWrongRanks = errors.New("the ranks differ from the log")

// Cursor says which prefix of a game's log its boards are the fold of. The zero Cursor is "nothing".
type Cursor struct {
	Lineage string `json:"lineage"` // the game and the set of boards that it was kept for
	Seq     int64  `json:"seq"`
	// The id and time of the record at Seq expose a log that was restored and has since grown differently.
	RecordID string `json:"record"`
	RecordAt Millis `json:"record_at"`
	// LogEpoch is the Head.Epoch in which the log was last seen to hold that record.
	LogEpoch string `json:"log_epoch"`

	// The game's state as of Seq.
	Revision   int64 `json:"revision"`
	RoundStart int64 `json:"round_start"`
	FrozenAt   int64 `json:"frozen_at"`
	Edition    int   `json:"edition,omitempty"`

	// ReadableAt is where a change that takes several updates ends. Until then the boards may not be read.
	ReadableAt int64 `json:"readable_at"`
	// UnfrozenTo is how far an unfreeze has got through the records that were held back.
	UnfrozenTo int64 `json:"unfrozen_to"`
	// Checkpoint names the checkpoint that the boards are being loaded from, and Chunks counts those of its chunks
	// that they have. Seq moves only once they have all.
	Checkpoint string `json:"checkpoint,omitempty"`
	Chunks     int    `json:"chunks,omitempty"`
	// Since is where the log ended when these boards were begun.
	Since int64 `json:"since"`
	// Corrected is the last record that changed the global boards' order other than by adding a score.
	Corrected int64 `json:"corrected"`

	Day Day `json:"day"`
	// Overall sums up the entries on the overall board.
	Overall Sample `json:"overall"`
}

// Covers reports whether the boards are whole, and hold the log at least up to seq.
func (c Cursor) Covers(seq int64) bool { return c.Seq >= max(seq, c.ReadableAt) }

// IsAt reports whether the boards end with that record. The id alone would not do: a score that is sent
// again after a restore gets the same id, and may get the same position.
func (c Cursor) IsAt(record *Record) bool {
	return c.Seq == record.Seq && c.RecordID == record.ID && c.RecordAt == record.At
}

// Barrier is the end of the last change that a game's partitions must show together or not at all: new
// settings, a correction or an import.
func (c Cursor) Barrier() int64 { return max(c.Revision, c.Corrected, c.ReadableAt) }

// Day counts the scores of the latest day that has any.
type Day struct {
	Start  Millis `json:"start"`
	End    Millis `json:"end"`
	Scores int64  `json:"scores"`
}

// Holds reports whether a moment falls within the day.
func (d Day) Holds(at Millis) bool { return at >= d.Start && at < d.End }

// Mark is a cursor as one reader found it.
type Mark struct {
	Cursor
	// Epoch changes whenever the store may have been swapped for an older copy of itself.
	Epoch uint64
}

// Scope is the name that the boards of a Group are stored under.
type Scope string

// Global is the scope of all players.
const Global Scope = "global"

// TablePrefix starts the scope of a table of groups, whose rows are tallies and not players.
const TablePrefix = "groups:"

// HoldsGroups reports whether the scope is that of a table of groups.
func (s Scope) HoldsGroups() bool { return strings.HasPrefix(string(s), TablePrefix) }

// Board names one of a game's tables.
type Board struct {
	Scope  Scope
	Period calendar.Period
}

// Overall is the board that every ranked player is on.
var Overall = Board{Global, calendar.Forever}

// Player is the fold of one player's records. A stored Player is never modified.
type Player struct {
	Person
	Hidden bool // by the organiser, by a ban, or because they were merged into another player
	// Introduced is set if their name or groups come from elsewhere than a score that counts, and so must be
	// kept while they have no entry.
	Introduced bool
	Entries    []Entry // one for each current period in which they have a score
	// Parts holds, by key, those of their parts that were asked for. It is not stored with the player.
	Parts map[string]Part
}

// Entry is a player's result in one period.
type Entry struct {
	Period     calendar.Period
	Score      int64
	TimeSpent  int64 // milliseconds; 0 is absent
	ReachedAt  Millis
	Seq        int64 // of the attempt that reached it
	ImprovedBy int64 // the last attempt that made it better
	Moved      bool  // a cumulative total has had a score other than 0
	Change     int64 // by how much the score last changed
	Metadata   string
}

// Entry returns the player's entry for a period, or nil.
func (p *Player) Entry(period calendar.Period) *Entry {
	for i := range p.Entries {
		if p.Entries[i].Period == period {
			return &p.Entries[i]
		}
	}
	return nil
}

// IsBlank reports whether there is nothing to remember about the player.
func (p *Player) IsBlank() bool { return len(p.Entries) == 0 && !p.Hidden && !p.Introduced }

// Key is an entry's place in a board: boards sort by Score, then by the bytes of Member.
type Key struct {
	Score  int64
	Member string
}

// Update is one step of the ranks along the log.
type Update struct {
	From, To Cursor
	Clear    bool            // first forget all of the game
	Players  []*Player       // new states; a blank one is forgotten
	Tallies  []*Tally        // likewise
	Parts    map[PartID]Part // likewise
	Boards   map[Board]*BoardChange
	Then     *FollowUp // nil for no read
}

// FollowUp is a read to make straight after an update, by a store that can save a round trip so.
type FollowUp struct {
	Request
	Answer *Reading // nil unless the store has made it
}

// BoardChange lists the keys that leave a board and those that then join it.
type BoardChange struct {
	Remove, Add []Key
	Lifetime    time.Duration // how much longer the board is needed; 0 is for ever
}

// Anchor says which part of a board a Query wants.
type Anchor int

// The anchors.
const (
	AtOffset Anchor = iota
	AtPlayer        // centred on a player, kept full at either end; empty if they are unranked
	AtMiddle        // starting at position (total-1)/2
	AtBottom
	AtKey // Offset, which may be negative, from the first entry that is not ahead of a key
)

// Query asks for consecutive entries of a board.
type Query struct {
	Board  Board
	Anchor Anchor
	Offset int
	UserID string // in a table of groups, the ID of a Tally
	Key    Key
	Size   int
}

// PlayerQuery asks for just one player's place on a board.
func PlayerQuery(board Board, userID string) Query {
	return Query{Board: board, Anchor: AtPlayer, UserID: userID, Size: 1}
}

// Start returns the position of the query's first entry, given the board's size and, for AtPlayer,
// the player's position or, for AtKey, how many entries are ahead of the key.
func (q Query) Start(total, position int) int {
	switch q.Anchor {
	case AtPlayer:
		return max(0, min(position-q.Size/2, total-q.Size))
	case AtKey:
		return max(0, position+q.Offset)
	case AtMiddle:
		return max(0, total-1) / 2
	case AtBottom:
		return max(0, total-q.Size)
	default:
		return q.Offset
	}
}

// Request is what one read wants of a game.
type Request struct {
	Queries []Query
	Parts   bool // give each player the parts on the game's list
}

// Reading answers a Request.
type Reading struct {
	Mark
	Windows []Window // one for each query
}

// Window answers a Query. Positions count from 0.
type Window struct {
	Total   int
	Start   int
	Players []*Player
	Tallies []*Tally // in place of players, in a table of groups
	Ahead   int      // of the key, for AtKey

	// Where ranks are shared, TieStart is the first position that ties with the first entry, and
	// TieEnd is one past the last position that ties with it. Otherwise they are Start and Start+1.
	TieStart, TieEnd int
}
