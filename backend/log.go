package backend

import (
	"cmp"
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

// Selection picks records from a Log. A zero field selects everything.
type Selection struct {
	Game         GameKey // may be 0 only together with IDs
	After, UpTo  int64
	IDs          []string
	Users        []string
	Positions    []int64 // within Game
	Only         Class
	Kinds        []RecordKind // no index has them, so narrow the search with Only too
	NotImported  bool         // leaves out the records whose Source is FromImport
	NameContains string       // part of ranking.SearchKey
	NewestFirst  bool
	Limit        int
}

// Position selects the one record at seq.
func Position(game GameKey, seq int64) Selection {
	return Selection{Game: game, After: seq - 1, UpTo: seq}
}

// Class divides records into scores, facts, the steps of screening and events.
type Class int

// The classes of record. Their numbers are stored.
const (
	Scores Class = iota + 1
	Facts
	Screening
	Events
)

// scanChunk bounds the memory that a pass over a log takes.
const scanChunk = 5000

// Scan yields the selected records in order, holding only a few thousand at a time. A Limit bounds only the first
// read. It is for a caller who expects to stop after so many.
func Scan(ctx context.Context, log Log, selection Selection) iter.Seq2[*Record, error] {
	return func(yield func(*Record, error) bool) {
		rest := selection
		rest.Limit = min(cmp.Or(selection.Limit, scanChunk), scanChunk)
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
			if len(records) < rest.Limit {
				return
			}
			rest.After, rest.Limit = records[len(records)-1].Seq, min(2*rest.Limit, scanChunk)
		}
	}
}
