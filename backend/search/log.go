package search

import (
	"cmp"
	"context"
	"math"
	"slices"

	"ladder/backend"
)

// The positions in one read of the log. There are more each time, since a selection may refuse most of them.
const (
	fewestPositions = 64
	mostPositions   = 5000
)

// indexedLog is one game's log, with the names of a stretch of it. The names only say where to look. The log itself
// checks each record that is found there, and searches whatever has been appended since.
type indexedLog struct {
	backend.Log
	game  backend.GameKey
	names *names
}

// Read returns just what the log itself would.
func (l indexedLog) Read(ctx context.Context, selection backend.Selection) ([]backend.Record, error) {
	hasList := len(selection.IDs) > 0 || len(selection.Users) > 0 || len(selection.Positions) > 0
	isCovered := selection.Game == l.game && selection.After >= l.names.after
	if selection.NameContains == "" || hasList || !isCovered {
		return l.Log.Read(ctx, selection)
	}
	indexed, rest := selection, selection
	indexed.UpTo = min(cmp.Or(selection.UpTo, math.MaxInt64), l.names.upTo())
	rest.After = max(selection.After, l.names.upTo())

	found := gatherer{log: l.Log, limit: cmp.Or(selection.Limit, math.MaxInt)}
	steps := []func() error{
		func() error { return found.readIndexed(ctx, indexed, l.names) },
		func() error { return found.read(ctx, rest) },
	}
	if selection.NewestFirst {
		slices.Reverse(steps)
	}
	for _, step := range steps {
		if err := step(); err != nil {
			return nil, err
		}
	}
	return found.records, nil
}

// gatherer puts the records of several reads together, up to a limit.
type gatherer struct {
	log     backend.Log
	limit   int
	records []backend.Record
}

func (g *gatherer) lacks() int { return g.limit - len(g.records) }

func (g *gatherer) read(ctx context.Context, selection backend.Selection) error {
	if g.lacks() == 0 || selection.UpTo != 0 && selection.After >= selection.UpTo {
		return nil
	}
	if selection.Limit > 0 {
		selection.Limit = g.lacks()
	}
	records, err := g.log.Read(ctx, selection)
	g.records = append(g.records, records...)
	return err
}

func (g *gatherer) readIndexed(ctx context.Context, selection backend.Selection, names *names) error {
	if g.lacks() == 0 || selection.After >= selection.UpTo {
		return nil
	}
	size := min(max(g.lacks(), fewestPositions), mostPositions)
	for seq := range names.find(selection) {
		selection.Positions = append(selection.Positions, seq)
		if len(selection.Positions) < size {
			continue
		}
		if err := g.read(ctx, selection); err != nil || g.lacks() == 0 {
			return err
		}
		selection.Positions = nil
		size = min(2*size, mostPositions)
	}
	if len(selection.Positions) == 0 {
		return nil
	}
	return g.read(ctx, selection)
}
