package intake

import (
	"cmp"
	"slices"
	"time"

	"ladder/backend"
	"ladder/backend/lookup"
	"ladder/backend/people"
	"ladder/backend/ranking"
)

// admission settles, once, all that depends on the order of submissions: repeats, whom a name stands for,
// bans, the opening times, the attempt cap and the limit on a total. A submission that fails never fails its batch.
type admission struct {
	batch  *backend.Batch
	people *people.Register // a draft, which learns of the batch's new players
	bans   people.BanList

	// Each look-up has its own error, since it fails only the submissions that need it.
	logged    map[string]backend.Record // repeatable scores, by id
	loggedErr error

	usage    map[string]ranking.Usage // nil when no limit is in sight
	usageErr error

	users    map[string]backend.User
	usersErr error

	hasDirectory bool

	entrants *entrants
}

func (w *writer) admit(batch *backend.Batch, jobs []*job, ahead *backend.PlannedAppend) error {
	register, err := w.tracker.People(w.work, batch.Head)
	if err != nil {
		return err
	}
	for _, j := range jobs {
		if j.submission.revision != batch.Game.Revision {
			j.err = w.check(w.work, batch.Game, j.submission)
		}
	}
	scores := scoresOf(jobs)
	batch.Records = make([]backend.Record, 0, len(scores))
	a := admission{batch: batch, people: register.Draft(), bans: w.options.Bans}
	a.logged, a.loggedErr = w.findLogged(repeatableIDs(scores), ahead)
	for _, j := range jobs {
		if j.err == nil {
			j.err = a.identify(j.submission)
		}
	}
	scores = scoresOf(jobs)
	if batch.Game.MaxAttempts > 0 {
		a.usage, a.usageErr = lookup.Usage(w.work, w.options.Log, batch.Game, a.asOwners(scores))
	} else if ranking.MayOverflow(batch.Head, scores) {
		a.usage, a.usageErr = w.volumes.usageOf(w.work, w.options.Log, batch.Head, a.asOwners(scores))
	}
	a.entrants = w.entrants.update(w.work, w.options.Log, batch.Head, register, jobs)
	a.users, a.usersErr = w.findUsers(w.usersNeeded(batch.Game, jobs), ahead)
	a.hasDirectory = w.options.Directory != nil
	for _, j := range jobs {
		if j.err == nil {
			j.err = a.admit(j.submission)
		}
	}
	return nil
}

// admit adds all of a submission's scores to the batch, or none.
func (a *admission) admit(sub *submission) error {
	if err := a.batch.CheckSeen(sub.Seen, nil); err != nil {
		return err
	}
	if err := a.applyUsers(sub); err != nil {
		return err
	}
	if a.isFromBanned(sub) {
		return backend.ErrBanned
	}
	if err := a.checkLimits(sub); err != nil {
		return err
	}
	if err := a.charge(sub); err != nil {
		return err
	}
	a.add(sub)
	return nil
}

// isFromBanned reports whether a banned player sends a submission themselves. What a trusted caller sends for them
// is logged, and shows only if the ban is lifted.
func (a *admission) isFromBanned(sub *submission) bool {
	if sub.Caller.IsTrusted() {
		return false
	}
	// Where players go by name, the holder of a token may type any.
	if sub.Caller.UserID != "" && a.people.IsBarred(a.bans, sub.Caller.UserID) {
		return true
	}
	return slices.ContainsFunc(sub.scores, func(score backend.Record) bool { return a.people.IsBarred(a.bans, score.UserID) })
}

// asOwners returns each score as that of the player whose limits it counts against.
func (a *admission) asOwners(scores []*backend.Record) []*backend.Record {
	owned := make([]*backend.Record, len(scores))
	for i, score := range scores {
		owned[i] = &backend.Record{UserID: a.people.Owner(score.UserID), Score: score.Score}
	}
	return owned
}

// scoresOf returns the scores of the submissions that have not failed.
func scoresOf(jobs []*job) []*backend.Record {
	scores := make([]*backend.Record, 0, len(jobs))
	for _, j := range jobs {
		if j.err == nil {
			for i := range j.submission.scores {
				scores = append(scores, &j.submission.scores[i])
			}
		}
	}
	return scores
}

// applyUsers keeps strangers from a registered user's id, and gives that user's scores their name and region.
func (a *admission) applyUsers(sub *submission) error {
	if err := a.confirmStaff(sub.Caller); err != nil {
		return err
	}
	for i := range sub.scores {
		score, caller := &sub.scores[i], sub.Caller
		user, registered := a.users[score.UserID]
		if !registered && a.usersErr != nil {
			return a.usersErr
		}
		if err := checkIdentity(a.batch.Game, caller, user, registered); err != nil {
			return err
		}
		score.Name = cmp.Or(score.Name, user.Name)
		score.Region = user.Region
		if a.batch.Game.IdentifyBy == backend.ByID && ranking.IsBlocked(a.batch.Game, score.Name) {
			score.Name = "" // the score still counts, under the name that the player had or their id
			score.Detail = new(score.Details())
			score.Detail.Renames = false
		}
	}
	return nil
}

// checkLimits decides whether all of a submission's scores may join the batch.
func (a *admission) checkLimits(sub *submission) error {
	game := a.batch.Game
	var own map[string]ranking.Usage // with the submission's earlier scores counted in
	counted := map[string]bool{}
	for i := range sub.scores {
		score := &sub.scores[i]
		if score.ID != "" && a.loggedErr != nil {
			return a.loggedErr
		}
		if _, repeat := a.logged[score.ID]; repeat {
			continue
		}
		if err := checkOpen(game, score, a.batch.Now); err != nil && !sub.ByOrganiser {
			return err
		}
		if a.usageErr != nil {
			return a.usageErr
		}
		if a.usage == nil || counted[score.ID] {
			continue
		}
		counted[score.ID] = score.ID != ""
		owner := a.people.Owner(score.UserID)
		used, ok := own[owner]
		if !ok {
			used = a.usage[owner]
		}
		if game.MaxAttempts > 0 && used.Attempts >= game.MaxAttempts && !sub.ByOrganiser {
			return backend.ErrAttemptsUsed.With(game.MaxAttempts)
		}
		used = used.Plus(score)
		if err := used.Check(game); err != nil {
			return err
		}
		if own == nil {
			own = map[string]ranking.Usage{}
		}
		own[owner] = used
	}
	return nil
}

func checkOpen(game *backend.Game, score *backend.Record, now time.Time) error {
	switch phase := game.PhaseAt(now); {
	case phase == backend.Closed:
		return backend.ErrClosed
	case phase == backend.Upcoming:
		return backend.ErrNotOpen
	case game.Parts.Days && game.OpensAt != nil && !ranking.DayOf(game, score).End.After(*game.OpensAt):
		return backend.ErrBadValue.On("part", backend.Text{English: "a day of the contest, which began later", Chinese: "比赛期间的日期"})
	default:
		return nil
	}
}

func (a *admission) add(sub *submission) {
	for i, score := range sub.scores {
		if first, repeat := a.logged[score.ID]; repeat {
			sub.scores[i], sub.repeated = first, true
			continue
		}
		a.people.AddBans(a.batch, a.bans, score.Person())
		sub.scores[i] = a.batch.Add(score)
		if score.ID != "" {
			a.logged[score.ID] = sub.scores[i]
		}
		if a.usage != nil {
			owner := a.people.Owner(score.UserID)
			a.usage[owner] = a.usage[owner].Plus(&score)
		}
		if sub.ByOrganiser {
			a.batch.Add(ranking.About(backend.KindEntry, &sub.scores[i]))
		}
	}
}
