package limits

import (
	"math"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/time/rate"

	"ladder/backend"
)

// maxBuckets bounds the table. Whoever has been quiet for longest is forgotten, and starts afresh.
const maxBuckets = 100_000

// allowance is the size of a bucket, and how quickly it fills again.
type allowance struct {
	atOnce  int
	perHour int
}

// rates lists the allowances.
type rates struct {
	addressWrites allowance // in bytes, as a charge counts them
	personWrites  allowance
	joining       allowance // in new players of one round, or in new accounts
}

// ratesFor lets everyone behind an address sign up, send a score and repeat it, all at once and with room to
// spare. After that each of them may write about once a minute.
func ratesFor(people int) rates {
	return rates{
		addressWrites: allowance{atOnce: people * 8 * requestBytes, perHour: people * 60 * requestBytes},
		personWrites:  allowance{atOnce: 5000 * requestBytes, perHour: 7200 * requestBytes},
		joining:       allowance{atOnce: 2 * people, perHour: people},
	}
}

// activity is what a bucket is for.
type activity uint8

const (
	writing activity = iota
	joiningRound
	signingUp
)

type bucketKey struct {
	activity activity
	party    Party
	game     backend.GameKey
	round    int
}

type buckets struct {
	table *lru.Cache[bucketKey, *bucket]
	clock backend.Clock
}

func (b buckets) get(key bucketKey, size allowance) *bucket {
	return getOrAdd(b.table, key, func() *bucket {
		perSecond := rate.Limit(float64(size.perHour) / time.Hour.Seconds())
		return &bucket{limiter: rate.NewLimiter(perSecond, size.atOnce), clock: b.clock}
	})
}

type bucket struct {
	limiter *rate.Limiter
	clock   backend.Clock
}

// take takes an amount, or else nothing, and returns the refusal filled in with the seconds to wait.
func (b *bucket) take(amount int, refusal *backend.Error) error {
	now := b.clock()
	if b.limiter.AllowN(now, amount) {
		return nil
	}
	missing := float64(amount) - b.limiter.TokensAt(now)
	seconds := max(1, int(math.Ceil(missing/float64(b.limiter.Limit()))))
	return refusal.With(seconds).After(time.Duration(seconds) * time.Second)
}

// owe takes an amount even if the bucket lacks it. Later requests then wait for longer.
func (b *bucket) owe(amount int) {
	b.limiter.ReserveN(b.clock(), min(amount, b.limiter.Burst()))
}
