// Package partition reads a game whose players are spread over several stores as if it were in one.
// The top is a merge of each partition's top; a rank is the sum of each one's count of better entries.
package partition

import (
	"context"
	"errors"
	"hash/crc32"
	"sync"

	"golang.org/x/sync/errgroup"

	"ladder/backend"
)

// Of returns the partition that a player belongs to. Stored ranks depend on it.
func Of(userID string, partitions int) int {
	if partitions == 1 {
		return 0
	}
	return int(crc32.ChecksumIEEE([]byte(userID)) % uint32(partitions))
}

// Reader reads one partition.
type Reader func(context.Context, backend.Request) (backend.Reading, error)

// errShifted means that the partitions changed between two rounds in a way that would show.
var errShifted = errors.New("the board changed while it was being read")

const (
	maxTries = 8
	// concurrentQueries is how many of a request's queries are under way at once. They share round trips.
	concurrentQueries = 128
)

// Read answers a request from all partitions, or fails if any of them does. Each player is in exactly
// one, so although new scores may arrive between its rounds, nobody is ever missed or counted twice.
func Read(ctx context.Context, game *backend.Game, readers []Reader, request backend.Request) (backend.Reading, error) {
	for range maxTries {
		a := &attempt{game: game, readers: readers, withParts: request.Parts, samples: make([]backend.Sample, len(readers))}
		if reading, err := a.read(ctx, request); !errors.Is(err, errShifted) {
			return reading, err
		}
	}
	return backend.Reading{}, backend.ErrCatchingUp.Because(errShifted)
}

// attempt is one try at a request.
type attempt struct {
	game      *backend.Game
	readers   []Reader
	withParts bool

	mu      sync.Mutex
	oldest  *backend.Mark
	barrier int64            // the furthest of any partition
	samples []backend.Sample // each partition's Cursor.Overall
}

func (a *attempt) read(ctx context.Context, request backend.Request) (backend.Reading, error) {
	reading := backend.Reading{Windows: make([]backend.Window, len(request.Queries))}
	var work errgroup.Group
	work.SetLimit(concurrentQueries)
	for i, query := range request.Queries {
		work.Go(func() (err error) {
			reading.Windows[i], err = a.answer(ctx, query)
			return err
		})
	}
	if len(request.Queries) == 0 {
		work.Go(func() error {
			_, err := a.scatter(ctx, backend.Request{})
			return err
		})
	}
	if err := work.Wait(); err != nil {
		return backend.Reading{}, err
	}
	reading.Mark = *a.oldest
	reading.Overall = backend.Sample{}
	for _, sample := range a.samples {
		reading.Overall = reading.Overall.Plus(sample)
	}
	return reading, nil
}

// ask reads one partition, and makes sure that none has been read from before another's barrier.
func (a *attempt) ask(ctx context.Context, partition int, request backend.Request) (backend.Reading, error) {
	request.Parts = a.withParts
	reading, err := a.readers[partition](ctx, request)
	if err != nil {
		return reading, err
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	a.samples[partition] = reading.Overall
	if a.oldest == nil || reading.Seq < a.oldest.Seq {
		a.oldest = &reading.Mark
	}
	a.barrier = max(a.barrier, reading.Barrier())
	if a.oldest.Seq < a.barrier {
		return reading, errShifted
	}
	return reading, nil
}

// scatter asks every partition the same, at once.
func (a *attempt) scatter(ctx context.Context, request backend.Request) ([]backend.Reading, error) {
	return a.scatterExcept(ctx, noPartition, request)
}

func (a *attempt) scatterExcept(ctx context.Context, skipped int, request backend.Request) ([]backend.Reading, error) {
	readings := make([]backend.Reading, len(a.readers))
	var work errgroup.Group
	for i := range a.readers {
		if i != skipped {
			work.Go(func() (err error) {
				readings[i], err = a.ask(ctx, i, request)
				return err
			})
		}
	}
	return readings, work.Wait()
}
