package backendtest

import (
	"fmt"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/backend"
	"ladder/backend/calendar"
	"ladder/backend/ranking"
)

func department(name string) backend.Group {
	return backend.Group{Kind: backend.Department, Name: name}
}

func (s *ranksModel) member(id, department string, score int64) *backend.Player {
	player := s.player(id, score)
	player.Department = department
	return player
}

// departments returns rows of the table of departments, each as "RANK NAME SCORE MEMBERS".
func (s *ranksModel) departments(query backend.Query) (rows []string) {
	query.Board = ranking.TableOf(backend.Department, calendar.Forever)
	for _, row := range ranking.GroupRows(s.game, calendar.Forever, s.read(query).Windows[0]) {
		rank := "-"
		if row.Rank != nil {
			rank = fmt.Sprint(*row.Rank)
		}
		rows = append(rows, fmt.Sprint(rank, " ", row.Name, " ", row.Score, " ", row.Members))
	}
	return rows
}

func ranksTallyDepartments(s *ranksModel) {
	s.game.Ties = backend.SharedRank // which is not for groups
	salesBoard := backend.Query{Board: ranking.BoardOf(department("Sales"), calendar.Forever), Size: 10}
	s.put(s.member("a", "Sales", 10), s.member("b", "技:术", 0), s.member("c", "", 5))
	s.put(s.member("d", "SALES", 30), s.member("a", "Sales", 20))
	assert.Equal(s, []string{"1 SALES 25 2", "2 技:术 0 1"}, s.departments(everyone))
	assert.Equal(s, []string{"2 技:术 0 1"}, s.departments(backend.Query{Offset: 1, Size: 5}))
	assert.Equal(s, []string{"2 技:术 0 1"}, s.departments(backend.PlayerQuery(backend.Board{}, ranking.TallyID(s.game.Order, department("技:术")))))
	assert.Empty(s, s.departments(backend.PlayerQuery(backend.Board{}, "a")))

	outsider := salesBoard
	outsider.Anchor, outsider.UserID = backend.AtPlayer, "b"
	windows := s.read(salesBoard, outsider).Windows
	assert.Equal(s, []string{"d", "a"}, userIDs(windows[0].Players))
	assert.Empty(s, windows[1].Players, "a player of another department")

	s.put(&backend.Player{Person: backend.Person{UserID: "b"}}, &backend.Player{Person: backend.Person{UserID: "d"}, Hidden: true})
	assert.Equal(s, []string{"1 Sales 20 1"}, s.departments(everyone))

	respelt := *s.players["a"] // as when the score that gave the spelling is voided, and the best one stays
	respelt.Department = "sales"
	s.put(&respelt)
	assert.Equal(s, []string{"1 sales 20 1"}, s.departments(everyone))
	assert.Equal(s, []string{"a"}, userIDs(s.read(salesBoard).Windows[0].Players))

	s.clear()
	assert.Empty(s, s.departments(everyone))
	assert.Zero(s, s.read(salesBoard).Windows[0].Total)
}

// ranksOrderGroups has each level of the order decide somewhere: enough members, the exact score, size, name.
func ranksOrderGroups(s *ranksModel, want ...string) {
	s.game.GroupScore.MinMembers = 2
	for name, scores := range map[string][]int64{
		"alone": {7}, "third": {0, 0, 1}, "ab": {-1, -1}, "abc": {-1, -1}, "b": {-1, -1}, "large": {-1, -1, -1},
		"max": {backend.MaxScore, backend.MaxScore}, "nearly": {backend.MaxScore, backend.MaxScore, backend.MaxScore - 1},
	} {
		for i, score := range scores {
			s.put(s.member(fmt.Sprint(name, i), name, score))
		}
	}
	assert.Equal(s, want, s.departments(everyone))
}

func ranksOrderGroupsDownwards(s *ranksModel) {
	ranksOrderGroups(s, "1 max 9007199254740991 2", "2 nearly 9007199254740990.67 3", "3 third 0.33 3",
		"4 large -1 3", "5 ab -1 2", "6 abc -1 2", "7 b -1 2", "- alone 7 1")
}

func ranksOrderGroupsUpwards(s *ranksModel) {
	s.game.Order, s.game.GroupScore.By = backend.Ascending, backend.Total
	ranksOrderGroups(s, "1 large -3 3", "2 ab -2 2", "3 abc -2 2", "4 b -2 2", "5 third 1 3",
		"6 max 18014398509481982 2", "7 nearly 27021597764222972 3", "- alone 7 1")
}

func ranksKeepParts(s *ranksModel) {
	s.game.Parts.Names = []string{"Round 1", "第二轮"}
	first, second := backend.PartID{UserID: "a", Key: "round 1"}, backend.PartID{UserID: "b", Key: "第二轮"}
	part := backend.Part{{Period: calendar.Forever, Score: -7, TimeSpent: 10, SubmittedAt: 1, ReceivedAt: 3}, {Period: "daily:2027-01-15", Score: 2, SubmittedAt: 5}}
	update := s.update(s.player("a", 2), s.player("b", 1))
	update.Parts = map[backend.PartID]backend.Part{first: part, second: part[:1]}
	s.apply(update)

	reading, err := s.ranks.Read(s.Context(), s.game, backend.Request{Parts: true, Queries: []backend.Query{everyone, backend.PlayerQuery(backend.Overall, "b")}})
	require.NoError(s, err)
	assert.Equal(s, map[string]backend.Part{"round 1": part, "第二轮": nil}, reading.Windows[0].Players[0].Parts)
	assert.Equal(s, map[string]backend.Part{"round 1": nil, "第二轮": part[:1]}, reading.Windows[1].Players[0].Parts)
	assert.Nil(s, s.read(everyone).Windows[0].Players[0].Parts, "they come only when asked for")

	update = s.update()
	update.Parts = map[backend.PartID]backend.Part{second: nil}
	s.apply(update)
	found, err := s.ranks.Lookup(s.Context(), s.game, []backend.PartID{second, first}, nil)
	require.NoError(s, err)
	assert.Equal(s, s.cursor, found.Cursor)
	assert.Equal(s, []backend.Part{nil, part}, found.Parts)

	s.clear()
	found, err = s.ranks.Lookup(s.Context(), s.game, []backend.PartID{first}, nil)
	require.NoError(s, err)
	assert.Equal(s, []backend.Part{nil}, found.Parts)
}
