package screening

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"ladder/backend"
)

// A simulated quiz has 20 questions of 5 points. No admin reviews anything, so a held score never joins
// its player's history.
const (
	questions     = 20
	playersOfKind = 1000
	playsEach     = 30
	warmUp        = 10 // honest plays before a player who turns to cheating does
)

// play is how one attempt is made.
type play struct {
	skill   float64        // the chance of a right answer
	seconds func() float64 // for each answer; nil sends no summary
	after   time.Duration  // since the last attempt
}

// person returns the usual play of someone with a fixed skill and pace, which a kind of player then alters.
func person(random *rand.Rand) play {
	pace := 3 + 9*random.Float64()
	return play{
		skill: 0.3 + 0.55*random.Float64(), after: 10 * time.Minute,
		seconds: func() float64 { return pace * math.Exp(0.5*random.NormFloat64()) },
	}
}

func between(random *rand.Rand, low, high float64) func() float64 {
	return func() float64 { return low + (high-low)*random.Float64() }
}

// kind is a kind of player. Its plays from the one numbered from are altered, and counted.
type kind struct {
	name   string
	from   int
	alter  func(p *play, n int, random *rand.Rand)
	caught float64 // the least share of a cheat's plays that must be stopped
}

var honestKinds = []kind{
	{name: "steady", alter: func(*play, int, *rand.Rand) {}},
	{name: "improving", alter: func(p *play, n int, _ *rand.Rand) { p.skill += (0.95 - p.skill) * (1 - math.Exp(-float64(n)/15)) }},
	{name: "erratic", alter: func(p *play, _ int, r *rand.Rand) { p.skill += 0.12 * r.NormFloat64() }},
	{name: "quick experts", alter: func(p *play, _ int, r *rand.Rand) {
		p.skill, p.seconds, p.after = 0.95, func() float64 { return 1.2 * math.Exp(0.35*r.NormFloat64()) }, 30*time.Second
	}},
}

var cheatingKinds = []kind{
	{"instant script", 0, func(p *play, _ int, r *rand.Rand) { p.skill, p.seconds = 1, between(r, 0.05, 0.3) }, 1},
	{"script with a fixed delay", 0, func(p *play, _ int, r *rand.Rand) { p.skill, p.seconds = 1, between(r, 3, 3.1) }, 1},
	{"flood without summaries", 0, func(p *play, _ int, _ *rand.Rand) { p.skill, p.seconds, p.after = 1, nil, time.Second }, 0.9},
	{"turns to looking answers up", warmUp, func(p *play, _ int, _ *rand.Rand) { p.skill = 1 }, 0.5},
	{"perfect from the start, at a human pace", 0, func(p *play, _ int, _ *rand.Rand) { p.skill = 1 }, 0},
}

func (p play) record(random *rand.Rand, at time.Time) *backend.Record {
	record, summary := &backend.Record{At: backend.MillisOf(at)}, &backend.Summary{}
	for range questions {
		answer := backend.Answer{Correct: random.Float64() < p.skill}
		if answer.Correct {
			record.Score += 100 / questions
		}
		if p.seconds != nil {
			answer.Seconds, record.Detail = p.seconds(), &backend.Detail{Summary: summary}
		}
		summary.Answers, record.TimeSpent = append(summary.Answers, answer), record.TimeSpent+int64(1000*answer.Seconds)
	}
	return record
}

// simulate returns the shares of a kind's plays that the default settings hold and reject.
func (k kind) simulate(t *testing.T) (held, rejected float64) {
	random, checker, counts := rand.New(rand.NewPCG(2027, 6)), newChecker(newGame()), map[backend.Status]float64{}
	for range playersOfKind {
		usual, player, now := person(random), &past{}, time.Unix(0, 0)
		for n := range playsEach {
			p := usual
			if n >= k.from {
				k.alter(&p, n, random)
			}
			now = now.Add(p.after)
			record := p.record(random, now)
			if verdict := checker.verdict(record, player, new(work)); verdict == nil {
				player.scores = append(player.scores, record.Score)
			} else if n >= k.from {
				counts[verdict.Status]++
			}
			player.received = append(player.received, record.At)
		}
	}
	plays := float64(playersOfKind * (playsEach - k.from))
	held, rejected = counts[backend.Suspicious]/plays, counts[backend.Rejected]/plays
	t.Logf("%-40s %6.0f plays, %6.2f%% held, %6.2f%% rejected", k.name, plays, 100*held, 100*rejected)
	return held, rejected
}

func TestSimulatedPlayers(t *testing.T) {
	for _, k := range honestKinds {
		held, rejected := k.simulate(t)
		assert.Zero(t, rejected, k.name)
		assert.Less(t, held, 0.01, k.name)
	}
	for _, k := range cheatingKinds {
		held, rejected := k.simulate(t)
		assert.GreaterOrEqual(t, held+rejected, k.caught, k.name)
	}
}
