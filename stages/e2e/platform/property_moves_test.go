package platform_test

import (
	"maps"
	"time"
)

// The moves of a season. Each does the same to the server and to the model.

func (s *season) play(steps int) {
	s.submit(8)
	submit := func() { s.submit(1 + s.random.IntN(6)) }
	for range steps {
		pick(s, submit, submit, submit, s.toggleVoid, s.toggleVoid, s.toggleHidden, s.amend, s.amend,
			s.move, s.rename, s.toggleMerge, s.toggleMerge, s.renameTeam, s.regroup, s.toggleFreeze, s.toggleBan)()
	}
}

func pick[T any](s *season, from ...T) T { return from[s.random.IntN(len(from))] }

func (s *season) anyAttempt() *attempt { return &s.attempts[s.random.IntN(len(s.attempts))] }

// anyOwner returns someone who has played, and is not merged into another.
func (s *season) anyOwner() string { return s.owner(s.anyAttempt().user) }

func (s *season) anyTeam() string { return pick(s, "red", "blue", "blues", "green") }

// editPlayer returns the id of the change, or "-" if there was none.
func (s *season) editPlayer(user string, edit object) string {
	return s.Admin().Put(s.adminPath("/players/"+user), edit).OK().Text("change")
}

// submit draws from narrow ranges, so that ties are common.
func (s *season) submit(count int) {
	first, bodies := len(s.attempts), make([]object, count)
	for i := range bodies {
		user := s.anyPlayer()
		a := attempt{user: user, score: s.random.IntN(4) - 1, seconds: s.random.IntN(3), at: s.clock.Now(), number: first + i, held: s.frozen}
		bodies[i] = object{"user_id": user, "score": a.score}
		if a.seconds > 0 {
			bodies[i]["time_spent"] = a.seconds
		}
		s.drawTimeAndPart(&a, bodies[i])
		if s.random.IntN(3) == 0 {
			team := s.anyTeam()
			s.teams[a.user], bodies[i]["team"] = team, team
			if !s.frozen {
				s.publicTeams[a.user] = team
			}
		}
		s.attempts = append(s.attempts, a)
	}
	for i, id := range s.batch(bodies...).OK().List("receipts", "id") {
		s.attempts[first+i].id = id
	}
}

func (s *season) drawTimeAndPart(a *attempt, body object) {
	past := s.anyMoment()
	isLate := past.Before(a.at) && s.random.IntN(3) > 0
	switch {
	case s.byDay && isLate:
		year, month, date := past.In(s.zone).Date()
		if end := time.Date(year, month, date+1, 0, 0, 0, 0, s.zone).Add(-time.Millisecond); end.Before(a.at) {
			a.at = end
		}
		body["part"] = past.In(s.zone).Format(time.DateOnly)
	case isLate:
		a.at, body["submitted_at"] = past, past
	}
	if s.byDay {
		a.part = a.at.In(s.zone).Format(time.DateOnly)
	} else if s.scoreType == "cumulative" {
		a.part = pick(s, "", "first", "second")
		body["part"] = a.part
	}
}

func (s *season) toggleVoid() {
	a := s.anyAttempt()
	a.voided = !a.voided
	s.SetVoided(a.id, a.voided)
}

func (s *season) toggleHidden() {
	user := s.anyOwner()
	s.hidden[user] = !s.hidden[user]
	s.hide(user, s.hidden[user])
}

// toggleBan keeps to a few players, so that the boards of all the games are not left half empty.
func (s *season) toggleBan() {
	user := pick(s, "p0", "p1", "p2")
	s.banned[user] = !s.banned[user]
	ban(s.client, user, s.banned[user])
}

// undoAtRandom undoes one change in three, and reports whether it did.
func (s *season) undoAtRandom(change string) bool {
	if change == "-" || s.random.IntN(3) > 0 {
		return false
	}
	s.Admin().Post(s.adminPath("/changes/"+change+"/undo"), nil).OK()
	return true
}

func (s *season) amend() {
	a, score, seconds := s.anyAttempt(), s.random.IntN(4)-1, 1+s.random.IntN(2)
	reply := s.Admin().Patch("/api/admin/scores/"+a.id, object{"score": score, "time_spent": seconds}).OK()
	if !s.undoAtRandom(reply.Text("change")) {
		a.score, a.seconds = score, seconds
	}
}

func (s *season) move() {
	user, team := s.anyOwner(), pick(s, "", s.anyTeam(), s.anyTeam())
	change := s.editPlayer(user, object{"team": team})
	if team == s.teams[user] {
		return
	}
	if !s.undoAtRandom(change) {
		s.teams[user] = team
	}
	s.publicTeams[user] = s.teams[user]
}

func (s *season) rename() {
	user, name := s.anyOwner(), pick(s, "Ann", "Bob")
	if !s.undoAtRandom(s.editPlayer(user, object{"name": name})) {
		s.names[user] = name
	}
}

func (s *season) toggleMerge() {
	user, into := s.anyAttempt().user, s.anyOwner()
	switch {
	case s.mergedInto[user] != "":
		delete(s.mergedInto, user)
		s.editPlayer(user, object{"merge_into": ""})
	case user != into && !s.undoAtRandom(s.editPlayer(user, object{"merge_into": into})):
		s.mergedInto[user] = into
	}
}

func (s *season) renameTeam() {
	from, to := s.teams[s.anyOwner()], s.anyTeam()
	if from == "" {
		return
	}
	change := s.Admin().Put(s.adminPath("/groups/team/"+from), object{"name": to}).OK().Text("change")
	if !s.frozen && s.undoAtRandom(change) { // under a freeze, a player may be in one of the two on each board
		return
	}
	for _, teams := range []map[string]string{s.teams, s.publicTeams} {
		for user, team := range teams {
			if team == from {
				teams[user] = to
			}
		}
	}
}

func (s *season) regroup() {
	s.groupScore = groupScore{By: pick(s, "sum", "average"), MinMembers: pick(s, 0, 2)}
	if !s.partitioned {
		s.groupScore.Count = pick(s, 0, 1, 2)
	}
	s.edit(object{"group_score": s.groupScore}).OK()
}

func (s *season) toggleFreeze() {
	s.frozen = !s.frozen
	s.freeze(s.frozen)
	s.publicTeams = maps.Clone(s.teams)
	for i := range s.attempts {
		s.attempts[i].held = false
	}
}
