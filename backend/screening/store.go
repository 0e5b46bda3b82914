package screening

import (
	"context"
	"time"

	"ladder/backend"
	"ladder/backend/boards"
)

// Store is the log, with the further questions that screening asks of it.
type Store interface {
	backend.Log

	// Settled returns, for each of some games, a position up to which every pending record has its outcome.
	Settled(ctx context.Context, games ...backend.GameKey) (map[backend.GameKey]int64, error)
	// Settle moves that position on, unless another instance has.
	Settle(ctx context.Context, game backend.GameKey, from, to int64) error
	// Undecided returns the first pending records without an outcome in a stretch of the log. They have
	// only their ids and player.
	Undecided(ctx context.Context, game backend.GameKey, after, upTo int64, limit int) ([]backend.Record, error)

	// Histories returns, as of one moment, the records that are needed to screen some pending ones.
	Histories(ctx context.Context, query HistoryQuery) ([]backend.Record, error)
	// Touched reports whether anything but a submission has happened to the users after a position.
	Touched(ctx context.Context, game backend.GameKey, after int64, users []string) (bool, error)

	// Flagged returns the ids of the scores whose last verdict, in the current round, has such a status.
	Flagged(ctx context.Context, games []*backend.Game, statuses []backend.Status, page boards.Page) ([]string, error)
	CountFlagged(ctx context.Context, games []*backend.Game, statuses []backend.Status) (int64, error)
	// VerdictsVersion changes with every verdict and every new round.
	VerdictsVersion(ctx context.Context, games []*backend.Game) (string, error)
	CountScreened(ctx context.Context, games []*backend.Game) (Counts, error)

	SetAside(ctx context.Context, letters []DeadLetter) error
	DeadLetters(ctx context.Context) ([]DeadLetter, error)
	ClearDeadLetters(ctx context.Context) error
}

// HistoryQuery bounds what is read of some players' pasts, however long those are. It selects:
//   - all of their facts;
//   - every record from First on, except pending ones after Last;
//   - their latest Scores scores and Pendings pending records before First.
//
// Pending records, and scores before First, come without their detail.
type HistoryQuery struct {
	Game        backend.GameKey
	Users       []string
	First, Last int64
	Scores      int
	Pendings    int
	Since       time.Time // no pending record from before this is of use
}

// Counts sums up logs.
type Counts struct {
	Received, Undecided int64
	Held, Rejected      int64 // at first
	Rejections          int64 // by anyone, not counting those that were upheld on appeal
	Appeals, Overturned int64
	DeadLetters         int64
}
