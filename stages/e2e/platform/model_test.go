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

	attempts []attempt // in the order that they were sent
	hidden   map[string]bool
}

type attempt struct {
	id, user       string
	score, seconds int // 0 seconds is absent
	at             time.Time
	number         int
	voided         bool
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

type standing struct {
	entry
	Total      int
	Percentile float64
}

// standings returns the whole board of the period that holds a moment.
func (m *model) standings(dimension string, at time.Time) []standing {
	byUser := map[string][]attempt{}
	for _, a := range m.attempts {
		if !a.voided && !m.hidden[a.user] && m.periodOf(dimension, a.at) == m.periodOf(dimension, at) {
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
			len(results), float64(behind*10000/len(results)) / 100,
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
