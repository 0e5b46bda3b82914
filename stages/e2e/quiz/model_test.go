package quiz_test

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"
)

// model is one round of the quiz, as plainly as the rules can be put. It shares no code with the server.
type model struct {
	attempts []*attempt      // in order of arrival
	hidden   map[string]bool // by attempt.player
	frozen   bool
	shared   bool // ties share a rank
}

type attempt struct {
	id, userID       string
	name, department string
	score, seconds   int // 0 seconds is none
	at               time.Time
	voided, held     bool
}

func (a *attempt) player() string { return strings.ToLower(a.name) + "/" + a.department }

// line is one line of a table.
type line struct {
	attempt
	rank, behind int
}

// table returns the public table or the true one, of a department or of everyone.
func (m *model) table(public bool, department string) []line {
	var counted []*attempt
	names := map[string]string{}
	for _, a := range m.attempts {
		if a.voided || m.hidden[a.player()] || public && a.held || department != "" && a.department != department {
			continue
		}
		counted, names[a.player()] = append(counted, a), cmp.Or(names[a.player()], a.name)
	}
	slices.SortStableFunc(counted, func(a, b *attempt) int {
		return cmp.Or(b.score-a.score, cmp.Or(a.seconds, math.MaxInt32)-cmp.Or(b.seconds, math.MaxInt32), a.at.Compare(b.at))
	})
	var lines []line
	for _, a := range counted {
		if name, first := names[a.player()]; first {
			delete(names, a.player())
			lines = append(lines, line{attempt: *a})
			lines[len(lines)-1].name = name
		}
	}
	for i := range lines {
		lines[i].rank = 1
		for j := range lines {
			switch tied := m.shared && lines[i].score == lines[j].score && lines[i].seconds == lines[j].seconds; {
			case j < i && !tied:
				lines[i].rank++
			case j > i && !tied:
				lines[i].behind++
			}
		}
	}
	return lines
}

// rowFields are those of an entry that rows shows.
var rowFields = []string{"rank", "name", "department", "score", "time_spent", "submitted_at"}

func rows(lines []line) []string {
	rows := make([]string, len(lines))
	for i, l := range lines {
		seconds := "-"
		if l.seconds > 0 {
			seconds = fmt.Sprint(l.seconds)
		}
		rows[i] = fmt.Sprintf("%d %s %s %d %s %s", l.rank, l.name, cmp.Or(l.department, "-"), l.score, seconds, l.at.Format(time.RFC3339))
	}
	return rows
}

// place returns a pattern for the player's place in a table, or "" if they have none.
func place(lines []line, player string) string {
	for _, l := range lines {
		if l.player() == player {
			return fmt.Sprintf(`"rank": %d, "total": %d, "percentile": %v`, l.rank, len(lines), float64(l.behind*10000/len(lines))/100)
		}
	}
	return ""
}

func average(lines []line) float64 {
	sum := 0
	for _, l := range lines {
		sum += l.score
	}
	return float64(sum) / float64(len(lines))
}

func rounded(x float64) float64 { return math.Round(x*100+1e-9) / 100 }

// stats returns a pattern for /api/stats.
func stats(lines []line) string {
	n := len(lines)
	if n == 0 {
		return `{"participants": 0, "average": null, "median": null, "departments": []}`
	}
	groups := map[string][]line{}
	for _, l := range lines {
		groups[l.department] = append(groups[l.department], l)
	}
	delete(groups, "")
	var departments []string
	for i, name := range slices.SortedFunc(maps.Keys(groups), func(a, b string) int {
		return cmp.Or(cmp.Compare(average(groups[b]), average(groups[a])), len(groups[b])-len(groups[a]), cmp.Compare(a, b))
	}) {
		departments = append(departments, fmt.Sprintf(`{"rank": %d, "name": %q, "participants": %d, "average": %v}`,
			i+1, name, len(groups[name]), rounded(average(groups[name]))))
	}
	return fmt.Sprintf(`{"participants": %d, "average": %v, "median": %v, "highest": %d, "lowest": %d, "departments": [%s]}`,
		n, rounded(average(lines)), average(lines[(n-1)/2:n/2+1]), lines[0].score, lines[n-1].score, strings.Join(departments, ","))
}
