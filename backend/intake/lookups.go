package intake

import (
	"slices"

	"ladder/backend"
	"ladder/backend/ranking"
)

// Admitting a batch takes two look-ups: which of its scores are repeats, and which of its players are
// registered. A RemoteLog makes them ahead, as it locks the game. The ids seldom change after that, but do
// where a name must be turned into one, or the game has changed meanwhile.

// fewScores are as many as other games may be kept waiting for.
const fewScores = 100

// admitsQuickly rules out large batches, and reading players' histories, which may be of any length.
func admitsQuickly(head backend.Head, scores []*backend.Record) bool {
	return len(scores) <= fewScores && head.Game.MaxAttempts == 0 && !ranking.MayOverflow(head, scores)
}

// planAppend says what an append will need, going by the last head that is known.
func (w *writer) planAppend(ahead *backend.PlannedAppend, known backend.Head, jobs []*job) {
	if jobs[0].isDecision() {
		ahead.IsQuick = jobs[0].isSmall && known.Game.RosterAt == 0 // it may have to rewrite a roster
		return
	}
	scores := scoresOf(jobs)
	ahead.IsQuick = admitsQuickly(known, scores)
	ahead.RecordIDs = repeatableIDs(scores)
	ahead.UserIDs = w.usersNeeded(known.Game, jobs)
}

// repeatableIDs returns the ids of the scores that came with a submission_id. The others have none yet.
func repeatableIDs(scores []*backend.Record) (ids []string) {
	for _, score := range scores {
		if score.ID != "" {
			ids = append(ids, score.ID)
		}
	}
	return ids
}

// findLogged returns, by id, the scores that the log has already.
func (w *writer) findLogged(ids []string, ahead *backend.PlannedAppend) (_ map[string]backend.Record, err error) {
	if len(ids) == 0 {
		return nil, nil
	}
	records := ahead.Records
	if !slices.Equal(ids, ahead.RecordIDs) {
		records, err = w.options.Log.Read(w.work, backend.Selection{Game: w.key, IDs: ids})
	}
	logged := make(map[string]backend.Record, len(ids))
	for _, record := range slices.Backward(records) { // the first with each id is the submission itself
		logged[record.ID] = record
	}
	return logged, err
}

// needsUsers reports whether a registered user can bear on a game's scores. Where players go by name, being
// registered gives only a region.
func (w *writer) needsUsers(game *backend.Game) bool {
	hasRegions := len(w.options.Followers.Layout().Regions.IDs) > 0
	return w.options.Directory != nil && (game.IdentifyBy == backend.ByID || hasRegions)
}

// usersNeeded returns the staff who send some submissions, and their players if the game needs those.
func (w *writer) usersNeeded(game *backend.Game, jobs []*job) []string {
	if w.options.Directory == nil {
		return nil
	}
	userIDs := staffOf(jobs)
	if !w.needsUsers(game) {
		return userIDs
	}
	scores := scoresOf(jobs)
	userIDs = slices.Grow(userIDs, len(scores))
	for _, score := range scores {
		if score.UserID != "" {
			userIDs = append(userIDs, score.UserID)
		}
	}
	return userIDs
}

// findUsers returns those of the users who are registered.
func (w *writer) findUsers(userIDs []string, ahead *backend.PlannedAppend) (map[string]backend.User, error) {
	if len(userIDs) == 0 || slices.Equal(userIDs, ahead.UserIDs) {
		return ahead.Users, nil
	}
	return w.options.Directory.Lookup(w.work, userIDs)
}
