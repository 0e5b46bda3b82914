package shards

import (
	"context"
	"errors"
)

// Shard is one Redis server.
type Shard struct {
	ID string `json:"shard_id"`
	// Location is the server's address and database, without its password.
	Location string `json:"location"`
	URL      string `json:"-"` // empty for each instance's own redis.url
	Drained  bool   `json:"drained"`
}

// Table stores the list of shards.
type Table interface {
	Shards(ctx context.Context) ([]Shard, error)
	// PutShard adds a shard, or gives the one at that location a new URL.
	PutShard(ctx context.Context, location, url string) (Shard, error)
	SetDrained(ctx context.Context, shardID string, drained bool) error
	// LockShards keeps every other instance from changing shards until unlock, or fails with ErrShardsBusy.
	LockShards(ctx context.Context) (unlock func(), err error)
}

// Report shows how evenly the shards are used.
type Report struct {
	Shards []Load `json:"shards"`
	// Balance is the mean memory use of the shards in service over the largest: 1 is perfectly even.
	Balance float64 `json:"balance"`
}

// Load is a shard with what it holds and does.
type Load struct {
	Shard
	ServerInfo
	Games      []string `json:"games"`
	Partitions int      `json:"partitions"`
	Problem    string   `json:"problem,omitempty"` // why it cannot be used
}

func (l Load) isUsable() bool { return !l.Drained && l.Problem == "" }

// ServerInfo is what a Redis server says of itself.
type ServerInfo struct {
	Version      string `json:"version"`
	Keys         int64  `json:"keys"`
	Bytes        int64  `json:"bytes"`
	OpsPerSecond int64  `json:"ops_per_second"`
	// Identity is the same for two URLs that lead to one database.
	Identity string `json:"-"`
}

// ErrNoWrites means that a Redis answers, but is full or read-only. Unlike ErrUnfitRedis, that passes.
var ErrNoWrites = errors.New("takes no writes")

// Rearrangement asks for games to move. Operation is "move" (a game, or one partition of it, to a
// shard), "drain" (everything off a shard) or "rebalance" (everything to where hashing puts it).
type Rearrangement struct {
	Operation string `json:"operation"`
	GameID    string `json:"game_id"`
	Partition *int   `json:"partition"`
	Shard     string `json:"shard_id"`
	DryRun    bool   `json:"dry_run"`
}

// Move takes one partition of a game from one shard to another.
type Move struct {
	GameID    string `json:"game_id"`
	Partition int    `json:"partition"`
	Of        int    `json:"partitions"`
	From      string `json:"from"`
	To        string `json:"to"`
}

// MoveEvent tells how a rearrangement is going. Its Type is "plan", with Moves, once; then "progress"
// and "moved" for each move; and "done" last.
type MoveEvent struct {
	Type  string `json:"type"`
	Moves []Move `json:"moves,omitempty"`
	Index int    `json:"index"` // into the plan's moves
	Done  int64  `json:"done,omitempty"`
	Of    int64  `json:"of,omitempty"`
}
