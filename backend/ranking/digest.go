package ranking

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"iter"

	"ladder/backend"
	"ladder/backend/calendar"
)

// Digest sums up a table, so that a change to any row's player, score, time or rank shows. Names and groups
// are not part of it. The rows may be added in any order, and so need no sorting. Its text is a stored format.
type Digest struct {
	game   *backend.Game
	period calendar.Period
	sum    [2]uint64
}

// NewDigest returns the digest of an empty table.
func NewDigest(game *backend.Game, period calendar.Period) *Digest {
	return &Digest{game: game, period: period}
}

// Add takes in one player's row.
func (d *Digest) Add(player *backend.Player) {
	entry := player.Entry(d.period)
	row := make([]byte, 0, 128)
	for _, number := range []int64{entry.Score, entry.TimeSpent, int64(entry.ReachedAt), entry.Seq} {
		row = binary.AppendVarint(row, number)
	}
	row = append(row, d.game.Ties...)
	hash := sha256.Sum256(append(row, player.UserID...))
	d.sum[0] += binary.BigEndian.Uint64(hash[:])
	d.sum[1] += binary.BigEndian.Uint64(hash[8:])
}

// Adding passes players on, and adds each.
func (d *Digest) Adding(players iter.Seq2[*backend.Player, error]) iter.Seq2[*backend.Player, error] {
	return func(yield func(*backend.Player, error) bool) {
		for player, err := range players {
			if err == nil {
				d.Add(player)
			}
			if !yield(player, err) {
				return
			}
		}
	}
}

func (d *Digest) String() string { return fmt.Sprintf("%016x%016x", d.sum[0], d.sum[1]) }
