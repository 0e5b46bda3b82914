package boards

import (
	"context"
	"errors"
	"maps"
	"reflect"
	"slices"
	"sync/atomic"
	"time"

	"ladder/backend"
	"ladder/backend/follower"
)

// playersPerRecord is how many players a scan reads in the time that catching up takes for one record.
const playersPerRecord = 3

// filtered is a board that the ranks do not keep. One scan of the game's players fills it. From then on each
// read brings it up to date, by looking again at just the players whom the log's newer records name. That of
// a past round needs none.
type filtered struct {
	key    filteredKey
	reader *reader // of everyone's board, under the rules that this one is filled by

	updates atomic.Int64  // how many have begun
	lock    chan struct{} // a mutex that a reader can stop waiting for; it guards the rest

	selection selection      // nil while it takes a scan to fill it
	cursor    backend.Cursor // the selection reflects every record up to here, and may reflect later scores
	scanned   int            // how many players the last scan read
	asOf      time.Time      // when the last update began
	err       error          // of the last update
}

func newFiltered(key filteredKey, r *reader) *filtered {
	everyone := *r
	everyone.group = backend.Everyone
	everyone.board.Scope = backend.Global
	return &filtered{key: key, reader: &everyone, lock: make(chan struct{}, 1)}
}

// suits reports whether a reader would fill the board in the same way.
func (f *filtered) suits(r *reader) bool {
	own := f.reader
	if own.past != nil || r.past != nil {
		return own.past != nil && r.past != nil && own.past.hasSameBoards(r.past)
	}
	return own.game.RegroupedAt == r.game.RegroupedAt && own.leftRanks == r.leftRanks && reflect.DeepEqual(own.game.Rules, r.game.Rules)
}

// readFiltered answers queries from a filtered board, which lacks nothing that the ranks had before the call.
func (r *reader) readFiltered(ctx context.Context, wanted filter, queries []backend.Query) (answer, error) {
	s := r.service
	board := s.filtered.get(filteredKey{r.tracker.Series(), r.game.Round, r.span.Period, wanted}, r, s.options.Clock())
	earlierUpdates := board.updates.Load()
	select {
	case board.lock <- struct{}{}:
		defer func() { <-board.lock }()
	case <-ctx.Done():
		return answer{}, backend.ErrCatchingUp.Because(ctx.Err())
	}
	// Any update that began while this read was waiting will do for it. So one serves all who wait together,
	// and it goes on even if its own caller leaves.
	scanned := false
	if board.updates.Load() == earlierUpdates {
		board.updates.Add(1)
		scanned, board.err = board.update(r.tracker.Context())
		s.filtered.noteUpdate(board, s.options.Clock())
	}
	if board.err != nil {
		return answer{}, board.err
	}
	s.use.count(wanted.group, r.span.Dimension, func(use *RegionUse) { use.note(scanned) })
	windows, err := board.selection.read(ctx, r.game, queries)
	return answer{windows: windows, frozen: board.cursor.FrozenAt != 0, asOf: board.asOf}, err
}

// update brings the board level with the ranks, and reports whether that took a scan.
func (f *filtered) update(ctx context.Context) (scanned bool, err error) {
	tracker, service := f.reader.tracker, f.reader.service
	if f.reader.past != nil {
		if f.selection != nil {
			return false, nil
		}
		return true, service.scans.run(func() error { return f.scan(ctx) })
	}
	f.asOf = backend.MillisOf(service.options.Clock()).Time()
	ranks, err := tracker.Read(ctx, backend.Request{})
	if err != nil {
		return false, err
	}
	for needed := ranks.Seq; f.selection == nil || f.cursor.Seq < needed; {
		if f.selection == nil || f.cursor.Edition != ranks.Edition {
			scanned = true
			err = service.scans.run(func() error { return f.scan(ctx) })
		} else {
			err = f.catchUp(ctx, ranks.Cursor)
		}
		if err != nil {
			return scanned, err
		}
		f.cursor = ranks.Cursor
		if f.selection != nil && !f.selection.isWhole() {
			f.selection = nil
		}
		// The players were not read at one moment. Scores that came meanwhile can wait for the next read, but
		// an import or an unfreeze must not show in part.
		ranks, err = tracker.Read(ctx, backend.Request{})
		if err != nil {
			return scanned, err
		}
		needed = max(ranks.Revision, ranks.ReadableAt)
	}
	return scanned, nil
}

// scan fills the board afresh.
func (f *filtered) scan(ctx context.Context) error {
	for {
		selection := f.reader.newSelection(f.key.filter)
		f.scanned = 0
		err := f.reader.eachPlayer(ctx, func(player *backend.Player) {
			f.scanned++
			selection.put(player)
		})
		if err == nil {
			f.selection = selection
		}
		if !errors.Is(err, follower.ErrMoved) {
			return err
		}
	}
}

// catchUp takes in the records up to a cursor. It drops the selection instead if a scan is quicker or needed.
func (f *filtered) catchUp(ctx context.Context, to backend.Cursor) error {
	after := f.cursor.Seq
	if f.cursor.FrozenAt != 0 && f.cursor.FrozenAt != to.FrozenAt {
		after = f.cursor.FrozenAt // the scores that the freeze held back count only now
	}
	reload := func() error { return f.reloadPlayers(ctx, after, to.Seq) }
	switch records := int(to.Seq - after); {
	case records <= follower.StepSize:
		return reload()
	case records <= f.scanned/playersPerRecord:
		return f.reader.service.scans.run(reload) // as it may take nearly as long as a scan
	default:
		f.selection = nil
		return nil
	}
}

// reloadPlayers gives the selection the present state of everyone whom a stretch of the log names.
func (f *filtered) reloadPlayers(ctx context.Context, after, upTo int64) error {
	userIDs, known := f.reader.playersNamed(ctx, after, upTo)
	if !known {
		f.selection = nil
		return nil
	}
	for chunk := range slices.Chunk(userIDs, follower.StepSize) {
		players, _, err := f.reader.findPlayers(ctx, chunk)
		if err != nil {
			return err
		}
		for _, userID := range chunk {
			f.selection.remove(userID) // which is all there is to do for those who were not found
		}
		for _, player := range players {
			f.selection.put(player)
		}
	}
	return nil
}

// playersNamed returns the players that a stretch of the log is about. They are not known if one has been
// erased from it, or if the log is out of reach. A scan then gets by with the ranks alone.
func (r *reader) playersNamed(ctx context.Context, after, upTo int64) (userIDs []string, known bool) {
	named := map[string]bool{}
	for ; after < upTo; after += follower.StepSize {
		step := backend.Selection{Game: r.game.Key, After: after, UpTo: min(upTo, after+follower.StepSize)}
		limited, cancel := context.WithTimeout(ctx, follower.MaxLag)
		records, err := r.service.options.Log.Read(limited, step)
		cancel()
		if err != nil || int64(len(records)) != step.UpTo-step.After {
			return nil, false
		}
		for i := range records {
			switch record := &records[i]; {
			case record.UserID != "":
				named[record.UserID] = true
			case record.Kind == backend.KindErase, record.Kind == backend.KindErased:
				return nil, false
			}
		}
	}
	return slices.Collect(maps.Keys(named)), true
}
