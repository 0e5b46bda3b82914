package platform_test

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"
)

// model ranks a game the plain way, from the rules alone. It shares no code with the server.
type model struct {
	scoreType, order, ties string
	zone                   *time.Location

	attempts   []attempt // in the order that they were sent
	hidden     map[string]bool
	banned     map[string]bool // shared by all games
	mergedInto map[string]string
	names      map[string]string
	// teams has everyone's team. The public boards have others, while a freeze holds back the scores that moved them.
	teams, publicTeams map[string]string
	frozen             bool
	groupScore         groupScore
}

type groupScore struct {
	By         string `json:"by"`
	Count      int    `json:"count"`
	MinMembers int    `json:"min_members"`
}

// owner returns the player whom a user's scores count for.
func (m *model) owner(user string) string {
	for m.mergedInto[user] != "" {
		user = m.mergedInto[user]
	}
	return user
}

// isBarred reports whether a user is banned, or anyone on the way to their owner.
func (m *model) isBarred(user string) bool {
	return user != "" && (m.banned[user] || m.isBarred(m.mergedInto[user]))
}

type attempt struct {
	id, user, part string
	score, seconds int // 0 seconds is absent
	at             time.Time
	number         int
	voided, held   bool
}

func (m *model) periodOf(dimension string, at time.Time) string {
	at = at.In(m.zone)
	year, week := at.ISOWeek()
	return map[string]string{"daily": at.Format(time.DateOnly), "weekly": fmt.Sprint(year, week), "monthly": at.Format("2006-01")}[dimension]
}

func earlier(a, b attempt) int { return cmp.Or(a.at.Compare(b.at), a.number-b.number) }

// byResult is 0 for results that may share a rank.
func (m *model) byResult(a, b attempt) int {
	better := cmp.Compare(b.score, a.score)
	if m.order == "asc" {
		better = -better
	}
	return cmp.Or(better, cmp.Compare(cmp.Or(a.seconds, math.MaxInt), cmp.Or(b.seconds, math.MaxInt)))
}

func (m *model) byPlace(a, b attempt) int { return cmp.Or(m.byResult(a, b), earlier(a, b)) }

func (m *model) resultOf(attempts []attempt) attempt {
	switch m.scoreType {
	case "highest":
		return slices.MinFunc(attempts, m.byPlace)
	case "latest":
		return slices.MaxFunc(attempts, earlier)
	}
	attempts = differences(attempts)
	slices.SortFunc(attempts, earlier)
	total := attempts[0]
	for _, a := range attempts[1:] {
		total.score, total.seconds = total.score+a.score, total.seconds+a.seconds
		if a.score != 0 {
			total.at, total.number = a.at, a.number
		}
	}
	return total
}

// differences turns each score for a part into what it adds to the total: its difference from the one that it
// replaces. One that was submitted before the part's present score adds nothing.
func differences(attempts []attempt) (added []attempt) {
	present := map[string]attempt{}
	for _, a := range attempts {
		old := present[a.part]
		if a.at.Before(old.at) {
			continue
		}
		if a.part != "" {
			present[a.part] = a
		}
		a.score, a.seconds = a.score-old.score, a.seconds-old.seconds
		added = append(added, a)
	}
	return added
}

type standing struct {
	entry
	Total      int
	Percentile float64
	Name, Team string
}

// standings returns the whole public board of the period that holds a moment, of one team or of everyone.
func (m *model) standings(dimension string, at time.Time, team string) []standing {
	byUser := map[string][]attempt{}
	for _, a := range m.attempts {
		if m.isBarred(a.user) {
			continue
		}
		a.user = m.owner(a.user)
		isShown := !a.voided && !a.held && !m.hidden[a.user] && (team == "" || m.publicTeams[a.user] == team)
		if isShown && m.periodOf(dimension, a.at) == m.periodOf(dimension, at) {
			byUser[a.user] = append(byUser[a.user], a)
		}
	}
	var results []attempt
	for _, attempts := range byUser {
		results = append(results, m.resultOf(attempts))
	}
	slices.SortFunc(results, m.byPlace)
	compare := m.byPlace
	if m.ties == "shared" {
		compare = m.byResult
	}
	board := make([]standing, len(results))
	for i, own := range results {
		rank, behind := 1, 0
		for _, other := range results {
			if order := compare(other, own); order < 0 {
				rank++
			} else if order > 0 {
				behind++
			}
		}
		board[i] = standing{
			entry{rank, own.user, float64(own.score), float64(own.seconds), own.at.UTC().Format(time.RFC3339Nano)},
			len(results), float64(behind*10000/len(results)) / 100, cmp.Or(m.names[own.user], own.user), m.publicTeams[own.user],
		}
	}
	return board
}

// window returns so many entries of a board, from a position.
func window(board []standing, start, size int) table {
	part := table{Entries: []entry{}, Total: len(board)}
	for i := start; i < min(start+size, len(board)); i++ {
		part.Entries = append(part.Entries, board[i].entry)
	}
	return part
}

type groupRow struct {
	Rank    int // 0 is unranked
	Name    string
	Score   float64
	Members int
}

// groups ranks the groups that the lines of a board are in.
func (m *model) groups(board []standing, groupOf func(standing) string) []groupRow {
	scores := map[string][]float64{} // best first
	for _, line := range board {
		scores[groupOf(line)] = append(scores[groupOf(line)], line.Score)
	}
	delete(scores, "")
	rows := []groupRow{}
	for name, all := range scores {
		row := groupRow{Name: name, Members: len(all)}
		counted := all[:min(len(all), cmp.Or(m.groupScore.Count, len(all)))]
		for _, score := range counted {
			row.Score += score
		}
		if m.groupScore.By == "average" {
			row.Score /= float64(len(counted))
		}
		if row.Members >= m.groupScore.MinMembers {
			row.Rank = 1
		}
		rows = append(rows, row)
	}
	slices.SortFunc(rows, func(a, b groupRow) int {
		better := cmp.Compare(b.Score, a.Score)
		if m.order == "asc" {
			better = -better
		}
		return cmp.Or(b.Rank-a.Rank, better, b.Members-a.Members, cmp.Compare(a.Name, b.Name))
	})
	for i := range rows {
		rows[i].Rank *= i + 1
	}
	return rows
}
