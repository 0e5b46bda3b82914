package people

import (
	"cmp"
	"hash/maphash"
	"iter"

	"ladder/backend"
	"ladder/backend/ranking"
)

// Sheet finds the players that the rows of one roster or import are about. It keeps little for a name that only one
// person in the sheet has, as there may be a million of them.
type Sheet struct {
	game     *backend.Game
	register *Register         // a draft, which learns of each new player who has a namesake in the sheet
	several  map[string]bool   // the comparable names that the sheet may give to more than one person
	numbered map[string]string // by ranking.IDOfName, the id of a namesake who is the only one in their department
	newIDs   map[uint64]bool   // digests of the sheet's ids that have made a new player

	// Replaces says that the sheet takes the table's place. Someone whom it gives another department has then moved,
	// where otherwise they would be a namesake.
	Replaces bool
	// Facts say which of the sheet's ids stand for players who were known by name until now.
	Facts []backend.Record
}

// NewSheet goes through the person of each row, since two rows that differ are two people whatever else is known.
func NewSheet(game *backend.Game, register *Register, rows iter.Seq[backend.Person]) *Sheet {
	s := &Sheet{game: game, register: register.Draft(), several: map[string]bool{}, numbered: map[string]string{}, newIDs: map[uint64]bool{}}
	if game.IdentifyBy != backend.ByName {
		return s
	}
	details := map[uint64]uint64{} // digests, of a name and of the rest that its first row says
	for row := range rows {
		name := ranking.Comparable(row.Name)
		key, rest := maphash.String(seed, name), maphash.String(seed, row.UserID+"\n"+ranking.Comparable(row.Department))
		if first, found := details[key]; !found {
			details[key] = rest
		} else if first != rest && name != "" {
			s.several[name] = true
		}
	}
	if len(s.several) > 0 {
		s.numberNamesakes(rows)
	}
	return s
}

func (s *Sheet) numberNamesakes(rows iter.Seq[backend.Person]) {
	for row := range rows {
		if !s.several[ranking.Comparable(row.Name)] {
			continue
		}
		key := ranking.IDOfName(row.Name, row.Department)
		if userID, found := s.numbered[key]; found && userID != row.UserID {
			row.UserID = ""
		}
		s.numbered[key] = row.UserID
	}
}

// Identify returns the id of the player whom a row counts for.
func (s *Sheet) Identify(row backend.Person) (string, *backend.Error) {
	record := row.About("", nil)
	problem := s.identify(&record)
	return s.register.Owner(record.UserID), problem
}

// identify gives a row's record the id of the person whom it names, even if they were merged into another.
func (s *Sheet) identify(row *backend.Record) *backend.Error {
	alone := !s.several[ranking.Comparable(row.Name)]
	switch {
	case s.game.IdentifyBy != backend.ByName:
	case row.UserID == "":
		userID, problem := s.register.Choose(row.Person(), s.candidates(row, alone))
		if problem != nil {
			return problem
		}
		s.register.Assign(row, userID)
	case s.register.Member(row.UserID) != nil:
	case s.newIDs[maphash.String(seed, row.UserID)]:
		return nil // an earlier row has said who they are
	case alone || s.numbered[ranking.IDOfName(row.Name, row.Department)] == row.UserID:
		s.adoptID(row)
	}
	row.UserID = s.register.Unalias(row.UserID)
	if s.game.IdentifyBy == backend.ByName && s.register.Member(row.UserID) == nil {
		row.Name = cmp.Or(row.Name, row.UserID)
		if !alone {
			s.register.put(Member{Person: row.Person()})
		}
	}
	return nil
}

func (s *Sheet) candidates(row *backend.Record, alone bool) []*Member {
	if !alone {
		return s.register.Within(row.Name, row.Department)
	}
	candidates := s.register.Candidates(row.Name, row.Department)
	if len(candidates) == 0 && s.Replaces {
		if namesakes := s.register.Namesakes(row.Name); len(namesakes) == 1 {
			return namesakes
		}
	}
	return candidates
}

// Invitee returns the person that a roster's row stands for. What the row leaves out stays as it is, and only a
// row with an id can change a name.
func (s *Sheet) Invitee(row backend.Person) (backend.Person, *backend.Error) {
	record := row.About("", nil)
	if problem := s.identify(&record); problem != nil {
		return backend.Person{}, problem
	}
	person := record.Person()
	if member := s.register.Member(person.UserID); member != nil {
		if row.Name == "" || row.UserID == "" && !ranking.SameName(row.Name, member.Name) {
			person.Name = member.Name
		}
		person.Groups = person.Or(member.Groups)
	}
	return person, nil
}

// Complete makes a row's score that of the player whom Identify has found for it.
func (s *Sheet) Complete(score *backend.Record, userID string) {
	if score.UserID == "" {
		s.register.keepDepartment(score, userID)
	}
	score.UserID = userID
	s.register.Complete(score)
	if s.game.IdentifyBy == backend.ByName {
		score.Name = cmp.Or(score.Name, userID)
	}
}

// IsOwnID reports whether an id in the sheet is that very player's, and not that of someone merged into them.
func (s *Sheet) IsOwnID(given, userID string) bool { return s.register.Unalias(given) == userID }

// adoptID makes a new id stand for the player who has the row's name and department, if they have had no id
// until now. They keep their scores, their link and the id that they had.
func (s *Sheet) adoptID(row *backend.Record) {
	name := cmp.Or(row.Name, row.UserID)
	known := s.register.Within(name, row.Department)
	if len(known) != 1 || known[0].hasOwnID() {
		s.newIDs[maphash.String(seed, row.UserID)] = true
		return
	}
	newcomer := row.Person()
	newcomer.Name = name
	for _, fact := range Merge(newcomer, known[0].Person, backend.SheetRead) {
		s.register.Note(&fact)
		s.Facts = append(s.Facts, fact)
	}
}
