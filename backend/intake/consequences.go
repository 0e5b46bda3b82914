package intake

import (
	"slices"

	"ladder/backend"
	"ladder/backend/people"
)

// hasPeople reports whether a game's log has a roster, or any fact about who its players are.
func hasPeople(game *backend.Game) bool { return game.PeopleAt != 0 || game.RosterAt != 0 }

// addBans makes the log agree with the list of bans about each player whom a decision's records name, as those
// records leave them. head is where the log ended before the batch.
func (w *writer) addBans(batch *backend.Batch, head backend.Head) error {
	records, list := batch.Records, w.options.Bans
	if !mayNeedBans(head.Game, list, records) {
		return nil
	}
	register, err := w.tracker.People(w.work, head)
	if err != nil {
		return err
	}
	draft := register.Draft()
	for i := range records {
		draft.Note(&records[i])
	}
	for i := range records {
		if records[i].UserID != "" {
			draft.AddBans(batch, list, records[i].Person())
		}
	}
	return nil
}

// mayNeedBans spares most decisions the reading of the register. It also rules out an erasure, after which no
// record may name the player.
func mayNeedBans(game *backend.Game, list people.BanList, records []backend.Record) bool {
	if slices.ContainsFunc(records, func(record backend.Record) bool { return record.Kind == backend.KindErase }) {
		return false
	}
	return slices.ContainsFunc(records, func(record backend.Record) bool {
		if record.UserID == "" {
			return false
		}
		return hasPeople(game) || list != nil && list(record.UserID)
	})
}

// addConsequences adds what follows from a batch's records for the players whom the register knows. head is
// where the log ended before the batch.
func (w *writer) addConsequences(batch *backend.Batch, head backend.Head) error {
	if !hasPeople(head.Game) || len(batch.Records) == 0 {
		return nil
	}
	register, err := w.tracker.People(w.work, head)
	if err != nil {
		return err
	}
	records := batch.Records
	for _, fact := range register.Recounts(batch.Game, records) {
		batch.Add(fact)
	}
	if moves := register.Moves(records); len(moves) > 0 {
		batch.ChangePeople(moves...)
	}
	if batch.Game.RoundStart == head.Game.RoundStart {
		return nil
	}
	if facts := register.StaffFacts(); len(facts) > 0 {
		batch.ChangePeople(facts...)
	}
	return nil
}
