package boards

import (
	"context"
	"slices"
	"strings"

	"ladder/backend"
	"ladder/backend/ranking"
)

const (
	// maxContenders is how many of a region's best are kept, so that the next is known when a leader falls.
	maxContenders = 64
	// idsPerPlayer is how many bare ids take the memory of one player.
	idsPerPlayer = 10
)

// leaders knows the size and the best players of each region whose board the ranks do not keep. Of the other
// players it holds only the ids, since together the regions may have the whole game.
type leaders struct {
	reader   *reader
	regions  map[backend.Scope]*regionTop
	regionOf map[string]*regionTop // by user id
}

type regionTop struct {
	total      int
	contenders []contender // best first
	// Every member who is ahead of the cutoff is a contender, and no other is. It is zero while all are.
	cutoff backend.Key
}

type contender struct {
	key    backend.Key
	player *backend.Player
}

func newLeaders(r *reader) *leaders {
	l := &leaders{reader: r, regions: map[backend.Scope]*regionTop{}, regionOf: map[string]*regionTop{}}
	for _, region := range r.service.regions() {
		if !r.isKept(region) {
			l.regions[ranking.ScopeOf(region)] = &regionTop{}
		}
	}
	return l
}

func (l *leaders) put(player *backend.Player) {
	l.remove(player.UserID)
	region := l.regions[ranking.ScopeOf(player.Group(backend.Region))]
	if region == nil || !l.reader.isRanked(player) {
		return
	}
	l.regionOf[strings.Clone(player.UserID)] = region // the original may be part of a much larger string
	region.total++

	key := l.reader.keyOf(player)
	if region.cutoff != (backend.Key{}) && !l.reader.isAhead(key, region.cutoff) {
		return
	}
	place, _ := slices.BinarySearchFunc(region.contenders, key, func(c contender, key backend.Key) int {
		return ranking.Compare(l.reader.game.Order, c.key, key)
	})
	region.contenders = slices.Insert(region.contenders, place, contender{key, player})
	if len(region.contenders) > maxContenders {
		region.cutoff = region.contenders[maxContenders].key
		region.contenders = slices.Delete(region.contenders, maxContenders, maxContenders+1)
	}
}

func (l *leaders) remove(userID string) {
	if region := l.regionOf[userID]; region != nil {
		delete(l.regionOf, userID)
		region.total--
		region.contenders = slices.DeleteFunc(region.contenders, func(c contender) bool { return c.player.UserID == userID })
	}
}

func (l *leaders) isWhole() bool {
	for _, region := range l.regions {
		if region.total > 0 && len(region.contenders) == 0 {
			return false
		}
	}
	return true
}

func (l *leaders) size() int {
	size := len(l.regionOf) / idsPerPlayer
	for _, region := range l.regions {
		size += len(region.contenders)
	}
	return size
}

// read answers each query with the size and the first row of its board, whichever rows it asks for.
func (l *leaders) read(_ context.Context, _ *backend.Game, queries []backend.Query) ([]backend.Window, error) {
	windows := make([]backend.Window, len(queries))
	for i, query := range queries {
		if region := l.regions[query.Board.Scope]; region != nil && region.total > 0 {
			windows[i] = backend.Window{Total: region.total, Players: []*backend.Player{region.contenders[0].player}}
		}
	}
	return windows, nil
}
