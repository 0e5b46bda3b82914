package follower

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"ladder/backend"
	"ladder/backend/calendar"
	"ladder/backend/lookup"
	"ladder/backend/ranking"
)

// checkpointPass makes a checkpoint from the last one and a stretch of the log. Both come in the order of the
// players' ids, so it merges them, and holds only a chunk of each at a time.
type checkpointPass struct {
	service    *Service
	log        SortedLog
	head       backend.Head
	base, next *Checkpoint
	add        func(number int, players []*backend.Player) error
	chunkSize  int

	now     time.Time
	folder  *ranking.Folder
	today   plan // counts the scores of the latest day
	expired map[calendar.Period]bool

	chunksRead int               // of the base
	unread     []*backend.Player // the rest of the last of those

	unwritten []*backend.Player // the next chunk
	size      int               // of that
	replay    map[string]bool   // those in it who must be recomputed from the log
}

func (c *Checkpointer) newPass(head backend.Head, base, next *Checkpoint, add func(int, []*backend.Player) error) *checkpointPass {
	game, now := head.Game, c.service.options.Clock()
	return &checkpointPass{
		service: c.service, log: c.options.Log, head: head, base: base, next: next, add: add,
		chunkSize: cmp.Or(c.options.ChunkSize, StepSize),
		now:       now,
		folder:    ranking.CurrentFolder(game, c.service.options.Layout.Dimensions(game), now),
		today:     plan{game: game, to: backend.Cursor{Day: base.Day}},
		expired:   map[calendar.Period]bool{},
		replay:    map[string]bool{},
	}
}

// run writes the chunks of the next checkpoint, and fills in its description.
func (p *checkpointPass) run(ctx context.Context) error {
	game := p.head.Game
	if err := p.merge(ctx); err != nil {
		return err
	}
	last, err := p.log.Read(ctx, backend.Position(game.Key, p.next.Seq))
	if err != nil {
		return fmt.Errorf("read the checkpoint's last record: %w", err)
	}
	head, err := p.log.Head(ctx, game.ID)
	if err != nil {
		return fmt.Errorf("read the head of the log again: %w", err)
	}
	if len(last) == 0 || !head.Continues(p.head) {
		return ErrReplaced
	}
	p.next.Lineage, p.next.FoldedAt = checkpointLineage(game, p.service.options.Layout), backend.MillisOf(p.now)
	p.next.RecordID, p.next.RecordAt, p.next.Day = last[0].ID, last[0].At, p.today.to.Day
	return nil
}

func (p *checkpointPass) merge(ctx context.Context) error {
	player := &backend.Player{}
	for record, err := range p.log.ByPlayer(ctx, p.head.Game.Key, p.base.Seq, p.next.Seq) {
		if err != nil {
			return fmt.Errorf("read the log by player: %w", err)
		}
		if record.UserID != player.UserID {
			if player, err = p.moveOn(ctx, player, record.UserID); err != nil {
				return err
			}
		}
		switch {
		case record.Kind == backend.KindScore:
			p.folder.Add(player, record)
			p.today.countToday(record.SubmittedAt)
		case record.Kind.Corrects():
			p.replay[record.UserID] = true
		}
	}
	const afterAllIDs = "\xff" // which no UTF-8 has
	if _, err := p.moveOn(ctx, player, afterAllIDs); err != nil {
		return err
	}
	return p.flush(ctx)
}

// moveOn writes a player who is done, and those in the base who come before another id. It returns the player who
// has that id, as of the base.
func (p *checkpointPass) moveOn(ctx context.Context, done *backend.Player, userID string) (*backend.Player, error) {
	if userID < done.UserID {
		return nil, errors.New("the log's players came out of order")
	}
	for {
		if err := p.write(ctx, done); err != nil {
			return nil, err
		}
		if err := p.refill(ctx); err != nil {
			return nil, err
		}
		if len(p.unread) == 0 || p.unread[0].UserID > userID {
			return &backend.Player{Person: backend.Person{UserID: userID}}, nil
		}
		done, p.unread = p.unread[0], p.unread[1:]
		if done.UserID == userID {
			return done, nil
		}
	}
}

// refill leaves nobody unread only at the end of the base.
func (p *checkpointPass) refill(ctx context.Context) (err error) {
	for len(p.unread) == 0 && p.chunksRead < p.base.Chunks && err == nil {
		p.unread, err = p.service.readChunk(ctx, p.head.Game, p.base, p.chunksRead)
		p.chunksRead++
	}
	return err
}

func (p *checkpointPass) write(ctx context.Context, player *backend.Player) error {
	p.unwritten = append(p.unwritten, player)
	p.size += 1 + len(player.Parts)
	if p.size < p.chunkSize {
		return nil
	}
	return p.flush(ctx)
}

// flush recomputes those of the unwritten players who have had a correction, and stores them all as a chunk.
func (p *checkpointPass) flush(ctx context.Context) error {
	game := p.head.Game
	histories, err := lookup.ByUser(ctx, p.log, backend.Selection{
		Game: game.Key, Users: slices.Collect(maps.Keys(p.replay)), After: game.RoundStart, UpTo: p.next.Seq,
	})
	if err != nil {
		return err
	}
	var players []*backend.Player
	for _, player := range p.unwritten {
		if p.replay[player.UserID] {
			player = p.folder.Replay(player.UserID, histories[player.UserID], 0)
		}
		p.dropExpired(player)
		if !player.IsBlank() {
			players = append(players, player)
			p.next.Size += int64(1 + len(player.Parts))
		}
	}
	p.unwritten, p.size = nil, 0
	clear(p.replay)
	if len(players) == 0 {
		return nil
	}
	if err := p.add(p.next.Chunks, players); err != nil {
		return fmt.Errorf("write the checkpoint: %w", err)
	}
	p.next.Chunks++
	return nil
}

// dropExpired keeps a player from growing with every day on which they have played.
func (p *checkpointPass) dropExpired(player *backend.Player) {
	player.Entries = slices.DeleteFunc(player.Entries, func(e backend.Entry) bool { return p.hasExpired(e.Period) })
	for key, part := range player.Parts {
		player.Parts[key] = slices.DeleteFunc(part, func(s backend.PartScore) bool { return p.hasExpired(s.Period) })
	}
}

func (p *checkpointPass) hasExpired(period calendar.Period) bool {
	expired, known := p.expired[period]
	if !known {
		expired = p.head.Game.Calendar.SpanOf(period).ExpiredAt(p.now)
		p.expired[period] = expired
	}
	return expired
}
