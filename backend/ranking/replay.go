package ranking

import (
	"cmp"
	"iter"
	"slices"

	"ladder/backend"
)

// NameField is in the Fields of an edit that renames a player. The other fields are kinds of group.
const NameField = "name"

// Replay computes a player from all of their records in a round, and those of anyone who was merged into
// them. What a freeze at frozenAt holds back is left out, unless that is 0.
func (f *Folder) Replay(userID string, records []backend.Record, frozenAt int64) *backend.Player {
	public := BeforeFreeze(records, frozenAt)
	corrections := CorrectionsOf(public)
	player := corrections.NewPlayer(userID)
	for i := range public {
		f.Count(player, &public[i], corrections)
	}
	blankLapsedParts(player, records)
	return player
}

// BeforeFreeze returns the records that a frozen board shows. It holds back later scores, and all that a later import
// does, since a sheet may bring new results as corrections. The organiser's own corrections show at once.
func BeforeFreeze(records []backend.Record, frozenAt int64) []backend.Record {
	if frozenAt == 0 {
		return records
	}
	return slices.DeleteFunc(slices.Clone(records), func(record backend.Record) bool {
		return record.Seq >= frozenAt && (record.Kind == backend.KindScore || record.IsImported())
	})
}

// Count folds any record of a player's history into them: a score only if the corrections let it stand.
func (f *Folder) Count(player *backend.Player, record *backend.Record, corrections *Corrections) {
	isScore := record.Kind == backend.KindScore
	switch {
	case isScore && corrections.Stands(record, player.UserID):
		f.Add(player, corrections.Amended(record))
	case record.UserID != player.UserID, corrections.Withdrawn(record.ID):
	case isScore:
		f.keepGroups(player, record)
	case record.Kind == backend.KindProfile && (len(player.Entries) > 0 || player.Introduced):
		player.Name, player.Region = cmp.Or(record.Name, player.Name), record.Region
	case record.Kind == backend.KindEdit && record.Detail.Cause != backend.Scored:
		ApplyPlayerEdit(&player.Person, record)
		player.Introduced = true
	case record.Kind == backend.KindAbsorb:
		introduce(player, record)
	case record.Kind == backend.KindErase:
		*player = *corrections.NewPlayer(player.UserID)
	}
}

// keepGroups leaves a player in the groups that a voided score named, since their later scores need not name
// them again. Where players go by name, each score does, and the first that counts gives the spelling.
func (f *Folder) keepGroups(player *backend.Player, voided *backend.Record) {
	if f.game.IdentifyBy == backend.ByName && len(player.Entries) == 0 {
		return
	}
	if JoinGroups(&player.Person, voided, backend.NamedKinds) {
		player.Introduced = true
	}
}

// introduce fills in what a player's own scores have not said of them, as they may have none.
func introduce(player *backend.Player, record *backend.Record) {
	player.Name = cmp.Or(player.Name, record.Name)
	player.Groups = player.Or(record.Groups)
	player.Introduced = true
}

// ApplyPlayerEdit sets the attributes that an edit names. Its record holds the others only to be shown. A
// group's rename moves only someone who is in that group, which under a freeze is not the same for every reader.
func ApplyPlayerEdit(person *backend.Person, edit *backend.Record) {
	detail := edit.Details()
	for _, field := range detail.Fields {
		switch kind := backend.GroupKind(field); {
		case field == NameField:
			person.Name = edit.Name
		case detail.Cause != backend.GroupRenamed || SameGroup(person.Group(kind), detail.Was.Group(kind)):
			person.Join(edit.Group(kind))
		}
	}
}

// Players folds records that come one player after another, and yields those who end up on a board. The few
// who have a part in a merge come last, since their records are not together.
func (f *Folder) Players(records iter.Seq2[*backend.Record, error], corrections *Corrections) iter.Seq2[*backend.Player, error] {
	return func(yield func(*backend.Player, error) bool) {
		owners := map[string][]backend.Record{}
		for userID := range corrections.merged {
			owners[corrections.Owner(userID)] = nil
		}
		player := &backend.Player{}
		next := func(userID string) bool {
			finished := player
			player = corrections.NewPlayer(userID)
			return finished.Hidden || len(finished.Entries) == 0 || yield(finished, nil)
		}
		for record, err := range records {
			if err != nil {
				yield(nil, err)
				return
			}
			owner := corrections.Owner(record.UserID)
			if history, merged := owners[owner]; merged {
				owners[owner] = append(history, *record)
				continue
			}
			if record.UserID != player.UserID && !next(record.UserID) {
				return
			}
			f.Count(player, record, corrections)
		}
		for owner, history := range owners {
			if !next(owner) {
				return
			}
			SortByPosition(history)
			for i := range history {
				f.Count(player, &history[i], corrections)
			}
		}
		next("")
	}
}

// SortByPosition puts records of one game in the order of its log.
func SortByPosition(records []backend.Record) {
	slices.SortFunc(records, func(a, b backend.Record) int { return cmp.Compare(a.Seq, b.Seq) })
}

// ByUser groups records by player, keeping their order.
func ByUser(records []backend.Record) map[string][]backend.Record {
	byUser := map[string][]backend.Record{}
	for _, record := range records {
		byUser[record.UserID] = append(byUser[record.UserID], record)
	}
	return byUser
}
