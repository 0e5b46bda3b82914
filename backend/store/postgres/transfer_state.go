package postgres

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"reflect"
	"slices"

	"ladder/backend"
	"ladder/backend/ranking"
)

// catchUp makes again the changes that led to base, if they were lost with the database. Settings that
// someone has since made in the database stay as they are.
func (t *transfer) catchUp(ctx context.Context, base backend.Head) error {
	state, stored := base.Game, t.batch.Head
	if stored.Game.Round > state.Round {
		return nil
	}
	lastChange, err := t.store.recordAt(ctx, stored.Game.Key, stored.Game.Revision)
	if err != nil {
		return err
	}
	databaseIsOlder := lastChange.Seq < state.Revision && lastChange.At <= base.At
	for t.batch.Game.Round < state.Round {
		t.batch.Change(backend.KindReset, (*backend.Game).StartRound)
	}
	freezeEnded := state.FrozenAt == 0 || state.FrozenAt > stored.Seq
	if databaseIsOlder && freezeEnded && t.batch.Game.FrozenAt != 0 {
		t.batch.Change(backend.KindUnfreeze, (*backend.Game).EndFreeze)
	}
	if state.FrozenAt != 0 && t.batch.Game.FrozenAt == 0 {
		freeze, err := t.store.recordAt(ctx, stored.Game.Key, state.FrozenAt)
		if err != nil {
			return err
		}
		// If the database has this very freeze, then the organiser has since ended it there.
		if freeze.Kind != backend.KindFreeze || freeze.At > base.At {
			t.batch.Change(backend.KindFreeze, (*backend.Game).StartFreeze)
		}
	}
	if !databaseIsOlder {
		return nil
	}
	if state.RosterAt > stored.Seq {
		slog.Warn("the latest roster was lost with the database; upload it again", "game", state.ID)
	}
	merged, fields, err := t.merge(t.batch.Game, state)
	if err != nil || reflect.DeepEqual(merged, t.batch.Game) {
		return err
	}
	t.place(merged)
	t.batch.Add(backend.Record{Kind: backend.KindSettings, Detail: &backend.Detail{State: merged, Fields: fields}})
	return nil
}

// repeatChange adds a record that changed the game from the state before, with positions in this log.
func (t *transfer) repeatChange(record *backend.Record, before *backend.Game) error {
	if t.alreadyMade(record) {
		return nil
	}
	detail := record.Details()
	state, _, err := t.merge(before, detail.State)
	if err != nil {
		return err
	}
	t.place(state)
	switch record.Kind {
	case backend.KindReset:
		state.StartRound()
	case backend.KindFreeze:
		state.StartFreeze()
	case backend.KindUnfreeze:
		state.EndFreeze()
	case backend.KindRoster:
		state.RosterAt = state.Revision
	case backend.KindPeople:
		state.PeopleAt = state.Revision
	}
	detail.State = state
	change := *record
	change.Detail = &detail
	t.batch.Add(change)
	return nil
}

// place gives a state the position of the batch's next record.
func (t *transfer) place(state *backend.Game) {
	state.Revision = t.batch.Seq + 1
	state.NoteGroupScore(t.batch.Game)
	state.SetImporter(state.Importer)
}

// alreadyMade reports whether the database has had the same change from elsewhere.
func (t *transfer) alreadyMade(record *backend.Record) bool {
	switch game := t.batch.Game; record.Kind {
	case backend.KindReset:
		return game.Round == record.Detail.State.Round
	case backend.KindFreeze:
		return game.FrozenAt != 0
	case backend.KindUnfreeze:
		return game.FrozenAt == 0
	default:
		return false
	}
}

// merge returns the game with each field that differs between before and after set as in after. It also
// names the rules and settings among them. The round, the shards and positions stay those of this log.
func (t *transfer) merge(before, after *backend.Game) (*backend.Game, []string, error) {
	game, merged := t.batch.Game, *t.batch.Game
	var names []string
	for _, field := range reflect.VisibleFields(reflect.TypeFor[backend.Game]()) {
		of := func(state *backend.Game) reflect.Value {
			return reflect.ValueOf(state).Elem().FieldByIndex(field.Index)
		}
		if field.Anonymous || reflect.DeepEqual(of(before).Interface(), of(after).Interface()) {
			continue
		}
		of(&merged).Set(of(after))
		if len(field.Index) > 1 { // it is in Rules or Settings
			names = append(names, field.Tag.Get("json"))
		}
	}
	merged.Round, merged.Shards = game.Round, game.Shards
	merged.Revision, merged.RoundStart = game.Revision, game.RoundStart
	merged.FrozenAt, merged.RosterAt = game.FrozenAt, game.RosterAt
	merged.PeopleAt, merged.RegroupedAt, merged.ImportAt = game.PeopleAt, game.RegroupedAt, game.ImportAt
	merged.HeldDepartments = min(merged.HeldDepartments, len(merged.Departments))

	locked := merged.Rules
	locked.Ties = game.Ties // which may change after a round's first score, as a list of parts may grow
	if ranking.ExtendsParts(game.Parts, locked.Parts) {
		locked.Parts = game.Parts
	}
	// A round that was made again after a rollback brings its rules in the reset itself.
	startsRound := after.Round > before.Round
	if t.batch.RoundHasScores() && !startsRound && !reflect.DeepEqual(locked, game.Rules) {
		return nil, nil, conflict(game, fmt.Sprintf("has scores in the database that were made under other rules than the journal's %v", names))
	}
	return &merged, names, nil
}

// inferBase stands in for the pin that a journal from an older Ladder lacks. Its first change of state
// tells the round, freeze and rules of the records before. With none, the database's state will do, unless
// records are missing in between.
func inferBase(stored backend.Head, records []backend.Record) (backend.Head, error) {
	first := slices.IndexFunc(records, func(r backend.Record) bool { return r.Details().State != nil })
	if first < 0 && records[0].Seq > stored.Seq+1 {
		return stored, conflict(stored.Game, "has lost records, and the journal does not say whether a new round or a freeze was among them")
	}
	if first < 0 {
		return stored, nil
	}
	change := &records[first]
	after := change.Detail.State
	state := *stored.Game
	state.Rules, state.Round, state.FrozenAt, state.Revision = after.Rules, after.Round, after.FrozenAt, after.Revision
	switch change.Kind {
	case backend.KindReset:
		state.Round--
		state.FrozenAt = stored.Game.FrozenAt
	case backend.KindFreeze:
		state.FrozenAt = 0
	case backend.KindUnfreeze:
		state.FrozenAt = cmp.Or(stored.Game.FrozenAt, change.Seq)
	}
	return backend.Head{Game: &state, At: change.At}, nil
}
