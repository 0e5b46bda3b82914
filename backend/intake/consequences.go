package intake

import "ladder/backend"

// addConsequences adds what follows from a batch's records for the players whom the register knows. head is
// where the log ended before the batch.
func (w *writer) addConsequences(batch *backend.Batch, head backend.Head) error {
	hasPeople := head.Game.PeopleAt != 0 || head.Game.RosterAt != 0
	if !hasPeople || len(batch.Records) == 0 {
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
