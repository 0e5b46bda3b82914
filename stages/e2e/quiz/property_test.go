package quiz_test

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"ladder/backend/backendtest"
	"ladder/stages/e2e/stagetest"
)

func TestEveryViewAgreesWithAPlainModel(t *testing.T) {
	stagetest.EachServer(t, "v2", func(t *testing.T, s *stagetest.Server) {
		day := newContestDay(t, s, uint64(s.Stage()[1]))
		day.play(120)
		day.thawMany()
	})
}

func TestScreeningThatPassesEverythingChangesNoView(t *testing.T) {
	t.Parallel()
	s := stagetest.Start(t, "v6", stagetest.Screened)
	s.Configure(`{"anticheat": {"max_per_minute": 0, "min_seconds": 0, "sigmas": 0}}`)
	newContestDay(t, s, 7).play(120)
	assert.NotEqual(t, "0", s.Admin().Get("/api/admin/anticheat/stats").OK().Text("passed"))
}

// contestDay does random things to a server and to the model, and compares them after each.
type contestDay struct {
	*stagetest.Server
	model
	t        *testing.T
	random   *rand.Rand
	imported map[string]int // how often the round has each row
	history  []string
}

func newContestDay(t *testing.T, s *stagetest.Server, seed uint64) *contestDay {
	d := &contestDay{Server: s, t: t, random: rand.New(rand.NewPCG(seed, 0))}
	d.hidden, d.imported = map[string]bool{}, map[string]int{}
	t.Cleanup(func() {
		if t.Failed() {
			t.Logf("seed %d, after: %s", seed, strings.Join(d.history, ", "))
		}
	})
	return d
}

func (d *contestDay) play(steps int) {
	moves := []struct {
		name   string
		weight int
		do     func()
	}{
		{"submit", 40, d.submit}, {"import", 8, func() { d.importRows(1+d.random.IntN(6), 6) }},
		{"void", 18, d.toggleVoid}, {"hide", 8, d.toggleHidden}, {"freeze", 8, d.toggleFrozen}, {"ties", 3, d.toggleTies},
		{"wait", 8, func() { d.Clock.Advance(time.Second) }}, {"reset", 2, d.reset}, {"restart", 2, d.Restart}, {"flush", 3, d.flushRedis},
	}
	for range steps {
		draw := d.random.IntN(100)
		for _, move := range moves {
			if draw -= move.weight; draw < 0 {
				d.history = append(d.history, move.name)
				move.do()
				break
			}
		}
		d.check()
	}
}

// thawMany holds back more scores than the ranks take in one step, with corrections among them.
func (d *contestDay) thawMany() {
	if !d.frozen {
		d.toggleFrozen()
	}
	d.importRows(1300, 100)
	for range 3 {
		d.toggleVoid()
		d.toggleHidden()
	}
	d.check()
	d.toggleFrozen()
	d.check()
	d.flushRedis()
	d.Restart()
	d.check()
}

func pick[T any](d *contestDay, from ...T) T { return from[d.random.IntN(len(from))] }

// draw takes from few values, so that ties are common. Those with no department have names of their own, since
// a name alone finds the one person who has it.
func (d *contestDay) draw(names int) *attempt {
	a := &attempt{
		name: fmt.Sprint(pick(d, "p", "P"), d.random.IntN(names)), department: pick(d, stagetest.Tech, stagetest.Market, ""),
		score: pick(d, 0, 33, 50, 50, 67, 100), seconds: pick(d, 5, 5, 40), at: d.Clock.Now(), held: d.frozen,
	}
	if a.department == "" {
		a.name += " alone"
	}
	return a
}

func (d *contestDay) submit() {
	a := d.draw(6)
	client, path := d.Client, "/api/scores"
	if a.department == "" { // only the organiser may leave it out
		client, path = d.Admin(), quizAdmin+"/scores"
	}
	receipt := client.Post(path, stagetest.Score(a.name, a.department, a.score, a.seconds)).OK()
	a.id, a.userID, d.attempts = receipt.Text("id"), receipt.Text("user_id"), append(d.attempts, a)
	lines := d.table(true, "")
	if d.frozen || d.hidden[a.player()] {
		receipt.Has(`{"rank": null, "total": null, "percentile": null, "improved": null}`)
	} else {
		receipt.Has(`{%s, "improved": %t}`, place(lines, a.player()), slices.ContainsFunc(lines, func(l line) bool { return l.id == a.id }))
	}
}

func (d *contestDay) importRows(count, names int) {
	sheet, before, seen := []byte("name,department,score,time_spent,submitted_at\n"), len(d.attempts), map[string]int{}
	for range count {
		a := d.draw(names)
		seconds, date := fmt.Sprint(a.seconds), ""
		if d.random.IntN(4) == 0 {
			a.seconds, seconds = 0, ""
		}
		if d.random.IntN(3) == 0 {
			a.at = backendtest.Epoch.Add(-pick(d, 0, time.Second, 72*time.Hour))
			date = a.at.Format(time.RFC3339)
		}
		row := fmt.Sprintf("%s,%s,%d,%s,%s\n", a.name, a.department, a.score, seconds, date)
		sheet, row = append(sheet, row...), strings.ToLower(row)
		known := d.imported[row]
		if date != "" { // such a row may have come from an export, so any equal attempt is the same one
			known = len(slices.DeleteFunc(slices.Clone(d.attempts[:before]), func(b *attempt) bool {
				return b.score != a.score || b.seconds != a.seconds || !b.at.Equal(a.at) || b.player() != a.player()
			}))
		}
		if seen[row]++; seen[row] > known {
			d.imported[row], d.attempts = seen[row], append(d.attempts, a)
		}
	}
	added := len(d.attempts) - before
	d.Import(sheet).OK().Has(`{"imported": %d, "duplicates": %d}`, added, count-added)

	var logged []struct {
		ID     string `json:"id"`
		UserID string `json:"user_id"`
	}
	d.Admin().Get(quizAdmin + "/export?format=json").OK().Into(&logged)
	require.Len(d.t, logged, len(d.attempts))
	for i := before; i < len(logged); i++ {
		d.attempts[i].id, d.attempts[i].userID = logged[i].ID, logged[i].UserID
	}
}

func (d *contestDay) toggleVoid() {
	if len(d.attempts) > 0 {
		a := pick(d, d.attempts...)
		a.voided = !a.voided
		d.SetVoided(a.id, a.voided)
	}
}

func (d *contestDay) toggleHidden() {
	if len(d.attempts) == 0 {
		return
	}
	a := pick(d, d.attempts...)
	if i := slices.IndexFunc(d.attempts, func(a *attempt) bool { return d.hidden[a.player()] }); i >= 0 && pick(d, true, false) {
		a = d.attempts[i]
	}
	d.hidden[a.player()] = !d.hidden[a.player()]
	d.SetHidden(a.userID, d.hidden[a.player()])
}

func (d *contestDay) toggleFrozen() {
	d.frozen = !d.frozen
	d.SetState("frozen", d.frozen)
	for _, a := range d.attempts {
		a.held = false
	}
}

func (d *contestDay) toggleTies() {
	d.shared = !d.shared
	d.Configure(stagetest.Object{"ties": map[bool]string{true: "shared", false: "earliest"}[d.shared]})
}

func (d *contestDay) reset() {
	d.Admin().Post(quizAdmin+"/reset", nil).OK()
	d.model, d.imported = model{hidden: map[string]bool{}, shared: d.shared}, map[string]int{}
}

func (d *contestDay) flushRedis() {
	if d.Redis != nil {
		require.NoError(d.t, backendtest.DialRedis(d.t, d.Redis).FlushAll(d.t.Context()).Err())
		d.AwaitReady()
	}
}

func (d *contestDay) check() {
	public, truth := d.table(true, ""), d.table(false, "")
	expect := func(reply *stagetest.Reply, lines []line, from, to int) {
		d.t.Helper()
		reply.OK().Has(`{"total": %d, "frozen": %t}`, len(lines), d.frozen)
		require.Equal(d.t, rows(lines[min(from, len(lines)):min(to, len(lines))]), reply.List("entries", rowFields...), reply)
	}
	expect(d.Board(), public, 0, 1000)
	department := pick(d, stagetest.Tech, stagetest.Market)
	offset, size := d.random.IntN(len(public)/2+1), 1+d.random.IntN(8)
	page := fmt.Sprintf("?offset=%d&top=%d", offset, size)
	expect(d.Get("/api/leaderboard"+page+"&department="+url.QueryEscape(department)), d.table(true, department), offset, offset+size)
	expect(d.Admin().Get(quizAdmin+"/standings"+page), truth, offset, offset+size)
	d.Get("/api/stats").OK().Has("%s", stats(public))
	require.Equal(d.t, rows(truth), d.exportedRows())

	a := d.draw(6)
	a.name, a.department = strings.TrimSuffix(a.name, " alone"), department
	if want := place(public, a.player()); want == "" {
		d.Me(a.name, department).Fails(404, "not_ranked")
	} else {
		within := d.table(true, department)
		rank := within[slices.IndexFunc(within, func(l line) bool { return l.player() == a.player() })].rank
		d.Me(a.name, department).OK().Has(`{%s, "department_rank": %d}`, want, rank)
	}
}

func (d *contestDay) exportedRows() []string {
	records, err := csv.NewReader(bytes.NewReader(d.Admin().Get(quizAdmin + "/export").OK().Body)).ReadAll()
	require.NoError(d.t, err)
	rows := []string{}
	for _, cells := range records[1:] {
		at, err := time.Parse(time.DateTime+"Z07:00", cells[5])
		require.NoError(d.t, err)
		rows = append(rows, strings.Join([]string{cells[0], cells[1], cmp.Or(cells[2], "-"), cells[3], cmp.Or(cells[4], "-"), at.UTC().Format(time.RFC3339)}, " "))
	}
	return rows
}

func TestALargeImportOrThawShowsAllAtOnce(t *testing.T) {
	stagetest.EachServer(t, "v2", func(t *testing.T, s *stagetest.Server) {
		const players = 1100
		sheet := func(prefix string) []byte {
			sheet := []byte("name,score\n")
			for i := range players {
				sheet = fmt.Appendf(sheet, "%s%d,1\n", prefix, i)
			}
			return sheet
		}
		// watch reads the first player's standing, which no reply is cached for, all through a request.
		watch := func(method, path string, body any, totals ...string) {
			var request errgroup.Group
			request.Go(func() error {
				_, err := s.Admin().Try(method, path, body)
				return err
			})
			backendtest.Until(t, "the change shows", func() bool {
				reply := s.Me("first", stagetest.Tech)
				return reply.Status != http.StatusServiceUnavailable &&
					(!assert.Contains(t, totals, reply.OK().Text("total")) || reply.Text("total") == totals[1])
			})
			require.NoError(t, request.Wait())
		}
		s.Play("first", 9, 9)
		watch(http.MethodPost, quizAdmin+"/import", sheet("a"), "1", fmt.Sprint(1+players))
		s.SetState("frozen", true)
		s.Import(sheet("b")).OK()
		watch(http.MethodPut, quizAdmin+"/state", `{"frozen": false}`, fmt.Sprint(1+players), fmt.Sprint(1+2*players))
	})
}
