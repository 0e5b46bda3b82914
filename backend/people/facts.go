package people

import (
	"ladder/backend"
	"ladder/backend/ranking"
)

// Merge returns the facts that make one player's scores another's. cause is empty for the organiser's own merge.
func Merge(player, into backend.Person, cause backend.Cause) []backend.Record {
	return []backend.Record{
		player.About(backend.KindMerge, &backend.Detail{Other: into.UserID, Cause: cause}),
		into.About(backend.KindAbsorb, &backend.Detail{Other: player.UserID, Cause: cause}),
	}
}

// Unmerge returns the facts that give a player their scores back from the one they were merged into.
func Unmerge(player backend.Person, owner string) []backend.Record {
	return []backend.Record{player.About(backend.KindMerge, &backend.Detail{}), {Kind: backend.KindRecount, UserID: owner}}
}

// Edit returns the fact that turns one person into the other, and whether they differ at all.
func Edit(before, after backend.Person) (_ backend.Record, differ bool) {
	detail := &backend.Detail{Was: &backend.Former{}}
	if after.Name != before.Name {
		detail.Fields = append(detail.Fields, ranking.NameField)
		detail.Was.Name = before.Name
	}
	for _, kind := range backend.NamedKinds {
		if after.Group(kind) != before.Group(kind) {
			detail.Fields = append(detail.Fields, string(kind))
			detail.Was.Join(before.Group(kind))
		}
	}
	return after.About(backend.KindEdit, detail), len(detail.Fields) > 0
}

// Recounts returns the facts that must follow some records, for the sake of those whom their players were merged
// into. The follower computes only the players whom a record names, so each owner needs a recount. And the fold
// sees only one round, so a merge from an earlier one is logged again.
func (r *Register) Recounts(game *backend.Game, records []backend.Record) (facts []backend.Record) {
	isLogged, isRecounted := map[string]bool{}, map[string]bool{}
	for i := range records {
		if records[i].Kind == backend.KindMerge { // which has the last word on its player
			isLogged[records[i].UserID] = true
		}
	}
	for i := range records {
		userID := records[i].UserID
		for _, owner := range r.Owners(userID) {
			member, into := r.Member(userID), r.Member(owner)
			if member.mergedAt < game.RoundStart && !member.isAlias && !isLogged[userID] && into != nil {
				isLogged[userID] = true
				facts = append(facts, Merge(member.Person, into.Person, backend.CarriedOver)...)
			}
			if !isRecounted[owner] {
				isRecounted[owner] = true
				facts = append(facts, backend.Record{Kind: backend.KindRecount, UserID: owner})
			}
			userID = owner
		}
	}
	return facts
}

// Moves returns the edits that keep a register of ids level with some scores, which it does not read itself. It
// needs them only for the groups that it gives a player by default.
func (r *Register) Moves(records []backend.Record) (edits []backend.Record) {
	if r.identity != backend.ByID {
		return nil
	}
	moved := r.Draft()
	for i := range records {
		score := &records[i]
		member := moved.Member(score.UserID)
		if score.Kind != backend.KindScore || member == nil || !member.OnRoster && member.Groups == (backend.Groups{}) {
			continue
		}
		after := member.Person
		ranking.JoinGroups(&after, score, backend.NamedKinds)
		if edit, differ := Edit(member.Person, after); differ {
			edit.Detail.Cause = backend.Scored
			moved.Note(&edit)
			edits = append(edits, edit)
		}
	}
	return edits
}
