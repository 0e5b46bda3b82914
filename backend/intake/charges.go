package intake

import (
	"context"
	"hash/maphash"
	"time"

	"ladder/backend"
	"ladder/backend/limits"
	"ladder/backend/people"
)

// charge marks a submission's new scores with what they add to the round, or refuses them at a limit. A repeat
// adds nothing, and so gets its receipt however full the round is.
func (a *admission) charge(sub *submission) error {
	if sub.sender == nil {
		return nil
	}
	for i := range sub.scores {
		score := &sub.scores[i]
		if _, repeat := a.logged[score.ID]; repeat {
			continue
		}
		isNewPlayer := sub.sender.IsStranger() && !a.entrants.has(score.UserID)
		score.Charge = limits.ChargeFor(score, isNewPlayer)
		if err := sub.sender.Spend(a.batch.Head, score.Charge); err != nil {
			return err
		}
		if isNewPlayer {
			a.entrants.add(score.UserID)
		}
	}
	return nil
}

// chargeFacts is charge for a decision that a limited caller has asked for, such as a new name or an appeal.
func chargeFacts(ctx context.Context, batch *backend.Batch) error {
	sender := limits.SenderOf(ctx)
	if sender == nil {
		return nil
	}
	for i := range batch.Records {
		fact := &batch.Records[i]
		fact.Charge = limits.ChargeFor(fact, false)
		if err := sender.Spend(batch.Head, fact.Charge); err != nil {
			return err
		}
		batch.Charged = batch.Charged.Plus(fact.Charge) // the head has passed the record already
	}
	return nil
}

// These bound the look-up of entrants, during which the game takes no other score.
const (
	entrantsPatience   = time.Second
	maxEntrantsRecords = 20_000
)

var entrantSeed = maphash.MakeSeed()

// entrants tells who has played in the round. Where players go by name the register knows. Elsewhere only the log
// does, and reading it would cost each batch a round trip. So a player is counted once by each instance, and again
// after a restart, until the round is crowded. From then on the log is asked, so that counting twice can never
// fill a round. Only the writer's appends touch it, one at a time.
type entrants struct {
	register   *people.Register
	roundStart int64
	seen       map[uint64]struct{} // digests of user ids
}

func (e *entrants) has(userID string) bool {
	_, seen := e.seen[maphash.String(entrantSeed, userID)]
	return seen || e.register.Member(userID) != nil
}

func (e *entrants) add(userID string) { e.seen[maphash.String(entrantSeed, userID)] = struct{}{} }

// update gets ready for a batch, and returns e.
func (e *entrants) update(ctx context.Context, log backend.Log, head backend.Head, register *people.Register, jobs []*job) *entrants {
	if e.seen == nil || e.roundStart != head.Game.RoundStart {
		*e = entrants{roundStart: head.Game.RoundStart, seen: map[uint64]struct{}{}}
	}
	e.register = register
	unsure := e.unsureOf(head, jobs)
	if len(unsure) == 0 {
		return e
	}
	ctx, cancel := context.WithTimeout(ctx, entrantsPatience)
	defer cancel()
	// Whoever is not found counts as new, also if the log is out of reach.
	records, _ := log.Read(ctx, backend.Selection{Game: head.Game.Key, After: e.roundStart, Users: unsure, Limit: maxEntrantsRecords})
	for i := range records {
		e.add(records[i].UserID)
	}
	return e
}

// unsureOf returns the players of a batch whom the log must be asked about.
func (e *entrants) unsureOf(head backend.Head, jobs []*job) (userIDs []string) {
	if head.Game.IdentifyBy == backend.ByName {
		return nil
	}
	for _, j := range jobs {
		sender := j.submission.sender
		if j.err != nil || sender == nil || !sender.IsStranger() || !sender.IsCrowded(head) {
			continue
		}
		for i := range j.submission.scores {
			if userID := j.submission.scores[i].UserID; !e.has(userID) {
				userIDs = append(userIDs, userID)
			}
		}
	}
	return userIDs
}
