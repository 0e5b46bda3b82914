package follower_test

import (
	"cmp"
	"context"
	"iter"
	"slices"

	"ladder/backend"
	"ladder/backend/follower"
)

// storedCheckpoint is a checkpoint or a draft in the simulation's database.
type storedCheckpoint struct {
	follower.Checkpoint
	chunks map[int][]*backend.Player
}

// damageCheckpoint deletes one chunk, or the whole checkpoint if it has no such chunk.
func (d *database) damageCheckpoint(chunk int) {
	if d.checkpoint != nil && chunk < d.checkpoint.Chunks {
		delete(d.checkpoint.chunks, chunk)
	} else {
		d.checkpoint = nil
	}
}

func (l remoteLog) ByPlayer(ctx context.Context, _ backend.GameKey, after, upTo int64) iter.Seq2[*backend.Record, error] {
	return func(yield func(*backend.Record, error) bool) {
		records, err := l.Read(ctx, backend.Selection{After: after, UpTo: upTo})
		if err != nil {
			yield(nil, err)
		}
		slices.SortStableFunc(records, func(a, b backend.Record) int { return cmp.Compare(a.UserID, b.UserID) })
		for i := range records {
			if records[i].UserID != "" && !yield(&records[i], nil) {
				return
			}
		}
	}
}

// scrub blanks the player of an erasure, unless the log has lost that.
func (l remoteLog) scrub(erasure backend.Record, upTo int64) error {
	return l.link.roundTrip("scrub", func() error {
		t := l.db.current()
		if !slices.ContainsFunc(t.records, func(r backend.Record) bool { return r.ID == erasure.ID }) {
			return errLost
		}
		t.scrubs, l.db.draft = append(t.scrubs, scrub{erasure.UserID, upTo}), nil
		if stored := l.db.checkpoint; stored != nil && stored.Seq <= upTo {
			for number, players := range stored.chunks {
				stored.chunks[number] = slices.DeleteFunc(players, func(p *backend.Player) bool { return p.UserID == erasure.UserID })
			}
		}
		return nil
	})
}

// remoteCheckpoints is the database's checkpoints as one instance reaches them.
type remoteCheckpoints struct{ remoteLog }

func (c remoteCheckpoints) Latest(context.Context, backend.GameKey) (latest *follower.Checkpoint, err error) {
	err = c.link.roundTrip("latest checkpoint", func() error {
		latest = nil
		if c.db.checkpoint != nil {
			latest = new(c.db.checkpoint.Checkpoint)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return latest, nil
}

func (c remoteCheckpoints) Chunk(_ context.Context, id string, number int) (players []*backend.Player, err error) {
	err = c.link.roundTrip("read chunk", func() error {
		stored := c.db.checkpoint
		if stored == nil || stored.ID != id || stored.chunks[number] == nil {
			return follower.ErrCheckpointLost
		}
		players = nil
		for _, player := range stored.chunks[number] {
			own := *player
			own.Entries = slices.Clone(player.Entries)
			players = append(players, &own)
		}
		return nil
	})
	return players, err
}

// Save takes over any draft, as the real store does with one that has been left for some time.
func (c remoteCheckpoints) Save(_ context.Context, _ backend.GameKey, _ string, write follower.WriteCheckpoint) error {
	draft := &storedCheckpoint{chunks: map[int][]*backend.Player{}}
	err := c.link.roundTrip("begin draft", func() error {
		c.db.draft = draft
		return nil
	})
	if err != nil {
		return err
	}
	checkpoint, err := write(func(number int, players []*backend.Player) error {
		draft.chunks[number] = players
		return nil
	})
	if err != nil {
		return err
	}
	return c.link.roundTrip("end draft", func() error {
		if c.db.draft != draft {
			return follower.ErrNoDraft
		}
		draft.Checkpoint = *checkpoint
		c.db.checkpoint, c.db.draft = draft, nil
		return nil
	})
}

func (c remoteCheckpoints) Drop(context.Context, backend.GameKey) error {
	return c.link.roundTrip("drop checkpoint", func() error {
		c.db.checkpoint, c.db.draft = nil, nil
		return nil
	})
}
