package backend

import (
	"context"
	"errors"
)

// Home is where one partition of a game keeps its ranks.
type Home struct {
	Shard         string
	Partition, Of int
}

// Router finds each game's ranks. Neither method may block.
type Router interface {
	// Homes returns one for each partition, in order.
	Homes(game *Game) []Home
	Ranks(home Home) Ranks
}

// OneHome is the Router of the stages that have a single store.
type OneHome struct{ Store Ranks }

// Homes implements Router.
func (OneHome) Homes(*Game) []Home { return []Home{{Of: 1}} }

// Ranks implements Router.
func (o OneHome) Ranks(Home) Ranks { return o.Store }

// Rehomer moves ranks between shards.
type Rehomer interface {
	// Rehome copies a partition to a new home, verifies it, switches every instance over and clears the
	// old one. Reads and writes go on throughout.
	Rehome(ctx context.Context, gameID string, to Home, progress func(done, of int64)) error
	// Evict clears what a home holds of a game.
	Evict(ctx context.Context, game *Game, home Home) error
}

// Place adds the fact that fixes where a game's partitions are.
func (b *Batch) Place(homes []Home) {
	b.Change(KindPlacement, func(game *Game) {
		game.Shards = make([]string, len(homes))
		for i, home := range homes {
			game.Shards[i] = home.Shard
		}
	})
}

// Shard is one Redis server.
type Shard struct {
	ID string `json:"shard_id"`
	// Location is the server's address and database, without its password.
	Location string `json:"location"`
	URL      string `json:"-"` // empty for each instance's own redis.url
	Drained  bool   `json:"drained"`
}

// ShardTable stores the list of shards.
type ShardTable interface {
	Shards(ctx context.Context) ([]Shard, error)
	// PutShard adds a shard, or gives the one at that location a new URL.
	PutShard(ctx context.Context, location, url string) (Shard, error)
	SetDrained(ctx context.Context, shardID string, drained bool) error
	// LockShards keeps every other instance from changing shards until unlock, or fails with ErrShardsBusy.
	LockShards(ctx context.Context) (unlock func(), err error)
}

// Shards is the operator's control of them.
type Shards interface {
	List(ctx context.Context) (ShardReport, error)
	// Add makes a server available to new games. Rebalancing brings it some of the existing ones.
	Add(ctx context.Context, url string, dryRun bool) (Shard, error)
	// Rearrange works out the moves that a request needs and, unless it is a dry run, makes them.
	Rearrange(ctx context.Context, request Rearrangement, report func(MoveEvent)) error
}

// ShardReport shows how evenly the shards are used.
type ShardReport struct {
	Shards []ShardLoad `json:"shards"`
	// Balance is the mean memory use of the shards in service over the largest: 1 is perfectly even.
	Balance float64 `json:"balance"`
}

// ShardLoad is a shard with what it holds and does.
type ShardLoad struct {
	Shard
	ServerInfo
	Games      []string `json:"games"`
	Partitions int      `json:"partitions"`
	Problem    string   `json:"problem,omitempty"` // why it cannot be used
}

// ErrNoWrites means that a Redis answers, but is full or read-only. Unlike ErrUnfitRedis, that passes.
var ErrNoWrites = errors.New("takes no writes")

// ServerInfo is what a Redis server says of itself.
type ServerInfo struct {
	Version      string `json:"version"`
	Keys         int64  `json:"keys"`
	Bytes        int64  `json:"bytes"`
	OpsPerSecond int64  `json:"ops_per_second"`
	// Identity is the same for two URLs that lead to one database.
	Identity string `json:"-"`
}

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
