package follower

import (
	"fmt"

	"ladder/backend"
	"ladder/backend/ranking"
)

// Home is where one partition of a game keeps its ranks.
type Home struct {
	Shard         string
	Partition, Of int
}

// Router finds each game's ranks. Neither method may block.
type Router interface {
	// Homes returns one for each partition, in order.
	Homes(game *backend.Game) []Home
	Ranks(home Home) backend.Ranks
}

// OneHome is the Router of the stages that have a single store.
type OneHome struct{ Store backend.Ranks }

// Homes implements Router.
func (OneHome) Homes(*backend.Game) []Home { return []Home{{Of: 1}} }

// Ranks implements Router.
func (o OneHome) Ranks(Home) backend.Ranks { return o.Store }

// Lineage names a game and the set of boards that one home keeps for it. It starts with the game's key.
func Lineage(game backend.GameKey, layout ranking.Layout, home Home) string {
	return fmt.Sprintf("%d/%s/%d of %d", game, layout.Digest(), home.Partition+1, home.Of)
}

// namesAnotherGame is false for a lineage that cannot be read, such as one that another version wrote.
func namesAnotherGame(lineage string, game backend.GameKey) bool {
	var named backend.GameKey
	_, err := fmt.Sscanf(lineage, "%d/", &named)
	return err == nil && named != game
}
