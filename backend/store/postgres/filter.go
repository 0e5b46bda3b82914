package postgres

import (
	"context"
	"sync"

	"github.com/bits-and-blooms/bloom/v3"
	"github.com/jackc/pgx/v5"
)

// filter can tell for certain that a key was never stored, in a fixed amount of memory. It lets a lone
// instance take new scores without asking a database that may be down.
type filter struct {
	mu   sync.RWMutex
	bits *bloom.BloomFilter
}

// loadFilter fills a filter of 16 MiB from a query. Once it holds ten million keys, it is unsure of one new
// key in 500, which only costs a look-up.
func (s *Store) loadFilter(ctx context.Context, sql string, args ...any) (*filter, error) {
	f := &filter{bits: bloom.New(1<<27, 5)}
	rows, _ := s.writes.Query(ctx, sql, args...) // unlike the reads, it may scan the whole table, which is faster here
	var key []byte
	_, err := pgx.ForEachRow(rows, []any{&key}, func() error {
		f.bits.Add(key)
		return nil
	})
	return f, unavailable(err)
}

func (f *filter) add(key string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.bits.AddString(key)
}

// addIfNew reports whether a key was certainly never stored. Of two callers with one key, only one is told so.
func (f *filter) addIfNew(key string) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	return !f.bits.TestAndAddString(key)
}

func (f *filter) mayHave(key string) bool {
	f.mu.RLock()
	defer f.mu.RUnlock()
	return f.bits.TestString(key)
}
