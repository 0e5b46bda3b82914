package backend

import (
	"context"
	"time"
)

// Review decides on screened scores. Each change may be repeated safely.
type Review interface {
	Appeal(ctx context.Context, scoreID, message string, caller Caller) error
	// Rule confirms or rejects a score, whatever was decided before, and returns once that is ranked.
	Rule(ctx context.Context, scoreID string, confirm bool, note string) (Case, error)
	Case(ctx context.Context, scoreID string) (Case, error)
	// Cases lists the current rounds' scores that have one of the statuses, the newest verdict first.
	// An empty gameID is every game.
	Cases(ctx context.Context, gameID string, statuses []Status, page Page) (Cases, error)
	// Notices waits a few seconds for its version to differ from the one given.
	Notices(ctx context.Context, after string) (Notices, error)
	Stats(ctx context.Context, gameID string) (ScreeningStats, error)
	DeadLetters
}

// AwaitingReview are the statuses of the scores in the admin's queue.
var AwaitingReview = []Status{Suspicious, Appealed}

// Case is a score with all that the admin needs to rule on it.
type Case struct {
	ID     string `json:"id"`
	GameID string `json:"game_id"`
	Person
	Score       Decimal   `json:"score"`
	TimeSpent   Decimal   `json:"time_spent,omitzero"`
	SubmittedAt time.Time `json:"submitted_at"`
	Status      Status    `json:"status"`
	Explanation
	Stage     int       `json:"stage,omitempty"`
	Evidence  Evidence  `json:"evidence,omitempty"`
	Summary   *Summary  `json:"summary,omitempty"`
	History   []Decimal `json:"history,omitempty"`
	Appeal    *Appeal   `json:"appeal,omitempty"`
	Note      string    `json:"note,omitempty"`
	UpdatedAt time.Time `json:"updated_at"`
}

// Explanation is a Reason with its words, once the reader's language is known.
type Explanation struct {
	Reason Reason `json:"reason_code,omitempty"`
	Words  string `json:"reason,omitempty"`
}

// Translate fills in the words.
func (e *Explanation) Translate(language string) { e.Words = e.Reason.Text().In(language) }

// Appeal is what a player said against a rejection.
type Appeal struct {
	Message string    `json:"message"`
	At      time.Time `json:"at"`
}

// Cases is one page of a list.
type Cases struct {
	Scores []Case `json:"scores"`
	Total  int64  `json:"total"`
}

// Notices are the newest scores that screening has stopped.
type Notices struct {
	Version string `json:"version"`
	Waiting int64  `json:"waiting"`
	Scores  []Case `json:"scores"`
}

// ScreeningStats has counts from the log, which cover every instance, and this instance's own timings.
type ScreeningStats struct {
	Screened   int64 `json:"screened"`
	Pending    int64 `json:"pending"`
	Passed     int64 `json:"passed"`
	Held       int64 `json:"held"`
	Rejected   int64 `json:"rejected"`
	Appeals    int64 `json:"appeals"`
	Overturned int64 `json:"overturned"`
	Waiting    int64 `json:"waiting"`
	SetAside   int64 `json:"set_aside"`

	PassRate   float64 `json:"pass_rate"`
	HoldRate   float64 `json:"hold_rate"`
	RejectRate float64 `json:"reject_rate"`
	AppealRate float64 `json:"appeal_rate"`

	Stages         []StageStats `json:"stages"`
	LookupLatency  float64      `json:"lookup_ms"`
	VerdictLatency float64      `json:"verdict_latency_ms"`
	ConsumerLag    *int64       `json:"consumer_lag"`
	QueueProblem   string       `json:"queue_problem,omitempty"`
}

// StageStats is what one stage of screening has done on this instance.
type StageStats struct {
	Stage    int     `json:"stage"`
	Name     string  `json:"name"`
	Checked  int64   `json:"checked"`
	Passed   int64   `json:"passed"`
	Held     int64   `json:"held"`
	Rejected int64   `json:"rejected"`
	PassRate float64 `json:"pass_rate"`
	Latency  float64 `json:"latency_ms"`
}

// Message is one item on a MessageQueue. Only a delivered one has a partition and an offset.
type Message struct {
	Key, Value []byte
	Partition  int
	Offset     int64
}

// MessageQueue carries messages between instances, in order for each key. It may repeat or lose some.
type MessageQueue interface {
	Send(ctx context.Context, messages []Message) error
	// Consume hands this instance's share to handle, several batches at a time, until ctx ends. A batch
	// is delivered again unless handle succeeds.
	Consume(ctx context.Context, handle func(context.Context, []Message) error) error
	// Lag counts the messages that no instance has handled yet.
	Lag(ctx context.Context) (int64, error)
}

// DeadLetter is a message that could not be processed.
type DeadLetter struct {
	Partition int       `json:"partition"`
	Offset    int64     `json:"offset"`
	Value     string    `json:"value"`
	Problem   string    `json:"problem"`
	At        time.Time `json:"at"`
	Times     int64     `json:"times"`
}

// DeadLetters shows the messages that were set aside, the newest first.
type DeadLetters interface {
	DeadLetters(ctx context.Context) ([]DeadLetter, error)
	ClearDeadLetters(ctx context.Context) error
}

// Outbox finds the pending records that have no outcome yet.
type Outbox interface {
	// Settled returns, for each game, a position up to which there are none.
	Settled(ctx context.Context) (map[GameKey]int64, error)
	// Settle moves that position on, unless another instance has.
	Settle(ctx context.Context, game GameKey, from, to int64) error
	// Undecided returns the first of them in a stretch of the log, with only their ids and player.
	Undecided(ctx context.Context, game GameKey, after, upTo int64, limit int) ([]Record, error)
}

// ScreeningLog answers what screening asks of the log, beyond Log.Read.
type ScreeningLog interface {
	// Histories returns, as of one moment, the records that bear on some pending ones.
	Histories(ctx context.Context, query HistoryQuery) ([]Record, error)
	// Touched reports whether anything but a submission has happened to the users after a position.
	Touched(ctx context.Context, game GameKey, after int64, users []string) (bool, error)
	// Flagged returns the ids of the scores whose last verdict, in the current round, has such a status.
	Flagged(ctx context.Context, games []*Game, statuses []Status, page Page) ([]string, error)
	CountFlagged(ctx context.Context, games []*Game, statuses []Status) (int64, error)
	// VerdictsVersion changes with every verdict and every new round.
	VerdictsVersion(ctx context.Context, games []*Game) (string, error)
	CountScreened(ctx context.Context, games []*Game) (ScreeningCounts, error)
	SetAside(ctx context.Context, letters []DeadLetter) error
}

// HistoryQuery bounds what is read of some players' pasts, however long those are. It selects all of
// their facts, all else from First on but for pending records after Last, and their latest scores and
// pending records before First. Pending records and earlier scores come without their detail.
type HistoryQuery struct {
	Game        GameKey
	Users       []string
	First, Last int64
	Scores      int
	Pendings    int
	Since       time.Time // no pending record from before this is of use
}

// ScreeningCounts sums up logs.
type ScreeningCounts struct {
	Received, Undecided int64
	Held, Rejected      int64 // at first
	Rejections          int64 // by anyone, not counting those that were upheld on appeal
	Appeals, Overturned int64
	DeadLetters         int64
}
