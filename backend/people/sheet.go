package people

import (
	"cmp"

	"ladder/backend"
	"ladder/backend/ranking"
)

// Sheet finds the players that the rows of one roster or import are about.
type Sheet struct {
	game     *backend.Game
	register *Register           // a draft, which learns of each new player
	people   map[string]distinct // by comparable name
	numbered map[string]string   // by ranking.IDOfName, the id of a namesake who is the only one in their department

	// Facts say which of the sheet's ids stand for players who were known by name until now.
	Facts []backend.Record
}

// distinct says whether a sheet has one person with a name, or may have several.
type distinct struct {
	first   backend.Person
	several bool
}

// NewSheet takes the person of each row, since two rows that differ are two people whatever else is known.
func NewSheet(game *backend.Game, register *Register, rows []backend.Person) *Sheet {
	s := &Sheet{game: game, register: register.Draft(), people: map[string]distinct{}, numbered: map[string]string{}}
	if game.IdentifyBy != backend.ByName {
		return s
	}
	for _, row := range rows {
		key := ranking.Comparable(row.Name)
		if seen, found := s.people[key]; !found {
			s.people[key] = distinct{first: row}
		} else if seen.first.UserID != row.UserID || !sameName(seen.first.Department, row.Department) {
			s.people[key] = distinct{several: true}
		}
	}
	for _, row := range rows {
		if !s.people[ranking.Comparable(row.Name)].several {
			continue
		}
		key := ranking.IDOfName(row.Name, row.Department)
		if userID, found := s.numbered[key]; found && userID != row.UserID {
			row.UserID = ""
		}
		s.numbered[key] = row.UserID
	}
	return s
}

// Identify gives a row's record the id of the player whom it counts for.
func (s *Sheet) Identify(row *backend.Record) *backend.Error {
	problem := s.identify(row)
	row.UserID = s.register.Owner(row.UserID)
	return problem
}

// identify gives a row's record the id of the person whom it names, even if they were merged into another.
func (s *Sheet) identify(row *backend.Record) *backend.Error {
	alone := !s.people[ranking.Comparable(row.Name)].several
	switch {
	case s.game.IdentifyBy != backend.ByName:
	case row.UserID == "":
		candidates := s.register.Within(row.Name, row.Department)
		if alone {
			candidates = s.register.Candidates(row.Name, row.Department)
		}
		userID, problem := s.register.Choose(row.Person(), candidates)
		if problem != nil {
			return problem
		}
		s.register.Assign(row, userID)
	case s.register.Member(row.UserID) != nil:
	case alone || s.numbered[ranking.IDOfName(row.Name, row.Department)] == row.UserID:
		s.adoptID(row)
	}
	row.UserID = s.register.Unalias(row.UserID)
	if s.game.IdentifyBy == backend.ByName && s.register.Member(row.UserID) == nil {
		row.Name = cmp.Or(row.Name, row.UserID)
		s.register.put(Member{Person: row.Person()})
	}
	return nil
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
		if row.Name == "" || row.UserID == "" && !sameName(row.Name, member.Name) {
			person.Name = member.Name
		}
		person.Groups = person.Or(member.Groups)
	}
	return person, nil
}

// Complete is Register.Complete, for a row that has been identified.
func (s *Sheet) Complete(score *backend.Record) { s.register.Complete(score) }

// adoptID makes a new id stand for the player who has the row's name and department, if they have had no id
// until now. They keep their scores, their link and the id that they had.
func (s *Sheet) adoptID(row *backend.Record) {
	name := cmp.Or(row.Name, row.UserID)
	known := s.register.Within(name, row.Department)
	if len(known) != 1 || known[0].hasOwnID() {
		return
	}
	newcomer := row.Person()
	newcomer.Name = name
	for _, fact := range Merge(newcomer, known[0].Person, backend.SheetRead) {
		s.register.Note(&fact)
		s.Facts = append(s.Facts, fact)
	}
}
