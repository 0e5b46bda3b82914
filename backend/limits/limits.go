// Package limits bounds what callers without a key can make the server keep.
//
// Rates slow each address down, so that one of them needs hours to use up what all share. They are kept in the
// memory of each instance. Ceilings stop the growth, whatever the number of addresses. They are judged from what
// is stored, and so hold across restarts and instances.
package limits

import (
	"sync/atomic"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/sync/semaphore"

	"ladder/backend"
)

// friendshipsPerAccount makes the ceiling on friendships from the one on accounts.
const friendshipsPerAccount = 10

// Options wire a Service.
type Options struct {
	// PeoplePerAddress is the size of the crowd that one address's rates allow for.
	PeoplePerAddress int
	// Round is the ceiling for each round of each game.
	Round backend.Charge
	// Accounts is the ceiling on those that are made by signing up.
	Accounts int64
	// Counter is nil at a stage that has no accounts.
	Counter Counter
	Clock   backend.Clock
	Meters  *backend.Meters
}

// Service holds the limits of one instance.
type Service struct {
	options Options
	rates   rates
	buckets buckets

	openBytes   atomic.Int64 // charged to the current rounds of the games that are not closed
	accounts    rowLimit
	friendships rowLimit
	inFlight    inFlight
	longReads   *semaphore.Weighted
	refusals    *lru.Cache[string, *refusalCount] // by game
}

// New returns a service that is usable at once.
func New(options Options) *Service {
	s := &Service{
		options:   options,
		rates:     ratesFor(options.PeoplePerAddress),
		buckets:   buckets{table: newCache[bucketKey, *bucket](maxBuckets), clock: options.Clock},
		inFlight:  inFlight{byParty: map[Party]int64{}},
		longReads: semaphore.NewWeighted(maxLongReads),
		refusals:  newCache[string, *refusalCount](maxRefusedGames),
	}
	if options.Counter != nil {
		s.accounts = rowLimit{count: options.Counter.CountSelfMadeAccounts, ceiling: options.Accounts}
		s.friendships = rowLimit{count: options.Counter.CountSelfMadeFriendships, ceiling: options.Accounts * friendshipsPerAccount}
	}
	return s
}

func newCache[K comparable, V any](size int) *lru.Cache[K, V] {
	cache, _ := lru.New[K, V](size) // it fails only for a size below 1
	return cache
}

// getOrAdd returns the same value to callers who race for a key.
func getOrAdd[K comparable, V any](cache *lru.Cache[K, V], key K, create func() V) V {
	if value, found := cache.Get(key); found {
		return value
	}
	value := create()
	if earlier, found, _ := cache.PeekOrAdd(key, value); found {
		return earlier
	}
	return value
}
