package backend

import (
	"context"
	"iter"
)

// Log keeps every game's records, in order and durably.
type Log interface {
	// Heads returns the head of every game's log.
	Heads(ctx context.Context) ([]Head, error)
	// Head returns the head of one game's log, or ErrUnknownGame.
	Head(ctx context.Context, gameID string) (Head, error)
	// Create starts a game with its first record, or fails with ErrGameExists.
	Create(ctx context.Context, first Record) error
	// Append stores what decide returns, all or nothing, and returns once that is durable. No other
	// append to the game runs meanwhile, so whatever decide reads from the log is current.
	Append(ctx context.Context, game GameKey, decide Decide) error
	// Read returns the selected records in order. It sees every append that has returned.
	Read(ctx context.Context, selection Selection) ([]Record, error)
}

// Decide returns the records that are to follow a head.
type Decide = func(Head) ([]Record, error)

// SharingLog is a Log in which several games can share the cost of a commit.
type SharingLog interface {
	// AppendShared is Append for a decide that is quick, since other games wait for it.
	AppendShared(ctx context.Context, game GameKey, decide Decide) error
}

// Selection picks records from a Log. A zero field selects everything.
type Selection struct {
	Game         GameKey // may be 0 only together with IDs
	After, UpTo  int64
	IDs          []string
	Users        []string
	Only         Class
	NameContains string // part of ranking.SearchKey
	NewestFirst  bool
	Limit        int
}

// Class divides records into scores, facts and the steps of screening.
type Class int

// The classes of record. Their numbers are stored.
const (
	Scores Class = iota + 1
	Facts
	Screening
)

// scanChunk bounds the memory that a pass over a log takes.
const scanChunk = 5000

// Scan yields the selected records in order, holding only a few thousand at a time.
func Scan(ctx context.Context, log Log, selection Selection) iter.Seq2[*Record, error] {
	return func(yield func(*Record, error) bool) {
		rest := selection
		rest.Limit = scanChunk
		for {
			records, err := log.Read(ctx, rest)
			if err != nil {
				yield(nil, err)
				return
			}
			for i := range records {
				if !yield(&records[i], nil) {
					return
				}
			}
			if len(records) < scanChunk {
				return
			}
			rest.After = records[len(records)-1].Seq
		}
	}
}

// FindScore returns the score with that id, in whichever game, or ErrUnknownScore.
func FindScore(ctx context.Context, log Log, id string) (Record, error) {
	if !IsID(id) {
		return Record{}, ErrUnknownScore
	}
	records, err := log.Read(ctx, Selection{IDs: []string{id}, Only: Scores})
	if err != nil {
		return Record{}, err
	}
	if len(records) == 0 {
		return Record{}, ErrUnknownScore
	}
	return records[0], nil
}

// RosterOf returns the people on a game's roster.
func RosterOf(ctx context.Context, log Log, game *Game) ([]Person, error) {
	if game.RosterAt == 0 {
		return nil, nil
	}
	records, err := log.Read(ctx, Selection{Game: game.Key, After: game.RosterAt - 1, UpTo: game.RosterAt})
	if err != nil || len(records) == 0 {
		return nil, err
	}
	return records[0].Details().Roster, nil
}

// Sorter puts a game's worth of things in order, without Ladder having to hold them all at once.
type Sorter interface {
	// ByPlayer yields a stretch of a log, one player's records after another's.
	ByPlayer(ctx context.Context, game GameKey, after, upTo int64) iter.Seq2[*Record, error]
	// Sort yields players by their all-time entries, best first.
	Sort(ctx context.Context, game *Game, players iter.Seq2[*Player, error]) iter.Seq2[*Player, error]
}

// Journal is a write-ahead file that holds records until a slower store has them.
type Journal interface {
	// Append returns once the records are on disk, with their position. Positions only grow.
	Append(records []Record) (position uint64, err error)
	// Replay yields each append after a position, oldest first.
	Replay(after uint64) iter.Seq2[JournalEntry, error]
	// Release drops every append up to and including a position.
	Release(upTo uint64) error
	// Pin keeps each head in place of its game's earlier one. It says where the game's records in the
	// journal go on from, and so under which round, freeze and rules they were written.
	Pin(heads []Head) error
	// Pinned returns the latest head that was pinned for each game.
	Pinned() (map[GameKey]Head, error)
}

// JournalEntry is one append to a Journal.
type JournalEntry struct {
	Position uint64
	Records  []Record
}
