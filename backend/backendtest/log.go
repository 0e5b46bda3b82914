package backendtest

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"ladder/backend"
	"ladder/backend/ranking"
)

// Log checks an empty store against the guarantees of backend.Log, with the quiz as its only game.
// open is called several times for the same storage, and closes its log when the test it is given ends.
func Log(t *testing.T, open func(t *testing.T) backend.Log) {
	quiz := &logModel{game: ranking.NewQuiz("UTC", Epoch)}
	run := func(name string, steps ...func(*logModel)) bool {
		return t.Run(name, func(t *testing.T) {
			quiz.T, quiz.log = t, open(t)
			for _, step := range steps {
				step(quiz)
			}
		})
	}
	if run("new", logStartsEmpty, logTakesAContest, logSelects, logHoldsEverything) {
		run("reopened", logSelects, logHoldsEverything, logAppendsAllOrNothing, logAppendsOneAtATime, logScansInChunks, logHoldsEverything)
	}
}

// LogOfManyGames checks an empty store that can hold more than the quiz.
func LogOfManyGames(t *testing.T, log backend.Log) {
	var games [2]*logModel
	for i := range games {
		l := &logModel{T: t, log: log, game: ranking.NewGame(fmt.Sprint("game-", i), "UTC", Epoch)}
		l.create()
		games[i] = l
	}
	var group errgroup.Group
	for i, l := range games {
		group.Go(func() error {
			for _, score := range []int64{backend.MaxScore, -backend.MaxScore, int64(i)} {
				if err := l.try(func(batch *backend.Batch) { batch.Add(scoreOf("Shared:ID", "Mei", score)) }); err != nil {
					return err
				}
			}
			return nil
		})
	}
	require.NoError(t, group.Wait())
	heads, err := log.Heads(t.Context())
	require.NoError(t, err)
	assert.ElementsMatch(t, []backend.Head{games[0].head, games[1].head}, heads)
	for _, l := range games {
		l.expect(backend.Selection{}, 1, 2, 3, 4)
		l.expect(backend.Selection{Users: []string{"Shared:ID"}}, 2, 3, 4)
		l.expect(backend.Selection{NameContains: "shared:", Limit: 1}, 2)
		l.expect(backend.Selection{IDs: []string{games[0].records[2].ID, games[1].records[2].ID}}, 3)
		found, err := log.Read(t.Context(), backend.Selection{IDs: []string{l.records[3].ID}, Only: backend.Scores})
		require.NoError(t, err)
		assert.Equal(t, l.records[3:4], found)
	}
}

func logStartsEmpty(l *logModel) {
	heads, err := l.log.Heads(l.Context())
	require.NoError(l, err)
	assert.Empty(l, heads)
	_, err = l.log.Head(l.Context(), l.game.ID)
	require.ErrorIs(l, err, backend.ErrUnknownGame)
	require.ErrorIs(l, l.try(func(*backend.Batch) {}), backend.ErrUnknownGame)
	l.expect(backend.Selection{})
}

// logTakesAContest writes the records that logSelects picks from, with every field in use somewhere.
func logTakesAContest(l *logModel) {
	l.create()
	require.ErrorIs(l, l.log.Create(l.Context(), ranking.FirstRecord(ranking.NewQuiz("UTC", Epoch))), backend.ErrGameExists)
	l.append(func(batch *backend.Batch) {
		batch.Add(scoreOf(mei, "Ｍei Lin", 0))
		full := scoreOf("u2", `100%_"李\`, 100)
		full.TimeSpent, full.SubmittedAt, full.Source = ranking.MaxTimeSpent, 1, backend.FromImport
		full.ID, full.Detail = l.game.RepeatableID("again"), &backend.Detail{Metadata: `{"z":1.50,"a":"\u0000"}`, Renames: true, Part: "第一轮"}
		full.Charge = backend.Charge{Players: 1, Bytes: 1234}
		joinEveryKind(&full.Groups)
		batch.Add(full)
	})
	l.append(func(batch *backend.Batch) { batch.Add(ranking.About(backend.KindVoid, &l.records[2])) })
	l.append(func(batch *backend.Batch) {
		batch.Add(scoreOf(mei, "mei lin", 70))
		detail := batch.Change(backend.KindRoster, func(game *backend.Game) { game.RosterAt, game.ClosesAt = game.Revision, &Epoch })
		detail.Roster, detail.Fields, detail.Count, detail.Spans = []backend.Invitee{{Person: backend.Person{UserID: "u3", Name: "Omar"}, Cells: []string{"o@example.com"}}}, []string{"x"}, 2, 1
		batch.Add(scoreOf("u3", "Omar", 55))
	})
}

func logSelects(l *logModel) {
	type selection = backend.Selection
	id := func(seq int) string { return l.records[seq-1].ID }
	l.expect(selection{}, 1, 2, 3, 4, 5, 6, 7)
	l.expect(selection{After: 2, UpTo: 4}, 3, 4)
	l.expect(selection{After: 5, UpTo: 99}, 6, 7)
	l.expect(selection{After: 7})
	l.expect(selection{After: 99})
	l.expect(selection{After: 5, UpTo: 2})
	l.expect(selection{Limit: 2}, 1, 2)
	l.expect(selection{NewestFirst: true, UpTo: 6, Limit: 3}, 6, 5, 4)
	l.expect(selection{Only: backend.Scores, After: 2}, 3, 5, 7)
	l.expect(selection{Only: backend.Facts}, 1, 4, 6)
	l.expect(selection{Only: backend.Facts, NewestFirst: true, UpTo: 5, Limit: 1}, 4)
	l.expect(selection{Kinds: []backend.RecordKind{backend.KindRoster, backend.KindCreate}, Only: backend.Facts}, 1, 6)
	l.expect(selection{Kinds: []backend.RecordKind{backend.KindScore}, After: 3}, 5, 7)
	l.expect(selection{Users: []string{"u3", mei, mei, "nobody"}}, 2, 5, 7)
	l.expect(selection{Users: []string{mei}, After: 2}, 5)
	l.expect(selection{Users: []string{mei, "u2"}, UpTo: 4, NewestFirst: true, Limit: 2}, 4, 3)
	l.expect(selection{Users: []string{"u2"}, Only: backend.Facts}, 4)
	l.expect(selection{IDs: []string{id(7), id(3), id(3), id(4), backend.NewID(1)}}, 3, 4, 7)
	l.expect(selection{IDs: []string{id(3), id(7)}, After: 3}, 7)
	l.expect(selection{IDs: []string{id(3), id(4)}, Only: backend.Scores}, 3)
	l.expect(selection{IDs: []string{id(3), id(7)}, Users: []string{"u3"}}, 7)
	l.expect(selection{IDs: []string{l.game.RepeatableID("never")}})
	l.expect(selection{Positions: []int64{7, 2, 4, 4, 99}}, 2, 4, 7)
	l.expect(selection{Positions: []int64{2, 3, 4, 7}, After: 2, Only: backend.Scores, NewestFirst: true}, 7, 3)
	l.expect(selection{Positions: []int64{2, 3}, Users: []string{mei}}, 2)
	for part, seqs := range map[string][]int64{"ei l": {2, 5}, "%": {3}, "_": {3}, `李\`: {3}, "m%n": nil, mei[:6]: nil, "u3": {7}} {
		l.expect(selection{NameContains: part, Only: backend.Scores}, seqs...)
	}
	l.expect(selection{NameContains: "m", Only: backend.Scores, NewestFirst: true, Limit: 2}, 7, 5)

	found, err := l.log.Read(l.Context(), selection{IDs: []string{id(3), id(4)}, Only: backend.Scores})
	require.NoError(l, err)
	assert.Equal(l, l.records[2:3], found, "a fact is not a score")
	others, err := l.log.Read(l.Context(), selection{Game: l.game.Key ^ 1})
	require.NoError(l, err)
	assert.Empty(l, others)
}

func logHoldsEverything(l *logModel) {
	head, err := l.log.Head(l.Context(), l.game.ID)
	require.NoError(l, err)
	l.head.Epoch = head.Epoch // which is the store's own, and may be new when it is reopened
	assert.Equal(l, l.head, head)
	heads, err := l.log.Heads(l.Context())
	require.NoError(l, err)
	assert.Equal(l, []backend.Head{l.head}, heads)
	var scanned []backend.Record
	for record, err := range backend.Scan(l.Context(), l.log, backend.Selection{Game: l.game.Key}) {
		require.NoError(l, err)
		scanned = append(scanned, *record)
	}
	assert.Equal(l, l.records, scanned)
}

func logAppendsAllOrNothing(l *logModel) {
	refusal := errors.New("second thoughts")
	err := l.log.Append(l.Context(), l.game.Key, func(head backend.Head) ([]backend.Record, error) {
		batch := backend.NewBatch(head, Epoch)
		batch.Add(scoreOf("u9", "Never", 1))
		return batch.Records, refusal
	})
	require.ErrorIs(l, err, refusal)
	l.append(func(*backend.Batch) {})
	l.expect(backend.Selection{After: l.head.Seq})
}

// logAppendsOneAtATime has each writer add one to the last score that it reads from the log.
func logAppendsOneAtATime(l *logModel) {
	const writers, repeats = 6, 8
	var group errgroup.Group
	for range writers {
		group.Go(func() error {
			for range repeats {
				err := l.try(func(batch *backend.Batch) {
					last, err := l.log.Read(l.Context(), backend.Selection{Game: l.game.Key, Users: []string{"counter"}, NewestFirst: true, Limit: 1})
					assert.NoError(l, err)
					batch.Add(scoreOf("counter", "Counter", append(last, backend.Record{})[0].Score+1))
				})
				if err != nil {
					return err
				}
			}
			return nil
		})
	}
	require.NoError(l, group.Wait())
	assert.EqualValues(l, writers*repeats, l.records[len(l.records)-1].Score)
}

func logScansInChunks(l *logModel) {
	l.append(func(batch *backend.Batch) {
		for i := range 5001 {
			batch.Add(scoreOf(fmt.Sprint("bulk", i%50), strings.Repeat("n", 1+i%3), int64(i%101)))
		}
	})
}

// joinEveryKind makes the suites fail for a store that drops a kind of group, or mixes two up.
func joinEveryKind(groups *backend.Groups) {
	for _, kind := range backend.GroupKinds {
		groups.Join(backend.Group{Kind: kind, Name: "R&D " + string(kind)})
	}
}

func scoreOf(userID, name string, score int64) backend.Record {
	return backend.Record{Kind: backend.KindScore, UserID: userID, Name: name, Score: score, Source: backend.FromPlayer}
}

// logModel appends to one game's log, and remembers what the log should then hold.
type logModel struct {
	*testing.T
	log  backend.Log
	game *backend.Game

	mu      sync.Mutex
	head    backend.Head
	records []backend.Record
}

func (l *logModel) create() {
	l.records = []backend.Record{ranking.FirstRecord(l.game)}
	l.head.Advance(&l.records[0])
	require.NoError(l, l.log.Create(l.Context(), l.records[0]))
	created, err := l.log.Head(l.Context(), l.game.ID)
	require.NoError(l, err)
	l.head.Epoch = created.Epoch
}

func (l *logModel) try(fill func(*backend.Batch)) error {
	return l.log.Append(l.Context(), l.game.Key, func(head backend.Head) ([]backend.Record, error) {
		batch := backend.NewBatch(head, head.At.Time().Add(time.Millisecond))
		fill(batch)
		l.remember(head, batch)
		return batch.Records, nil
	})
}

func (l *logModel) remember(before backend.Head, batch *backend.Batch) {
	l.mu.Lock()
	defer l.mu.Unlock()
	assert.Equal(l, l.head, before)
	l.head, l.records = batch.Head, append(l.records, batch.Records...)
}

func (l *logModel) append(fill func(*backend.Batch)) { require.NoError(l, l.try(fill)) }

// expect checks that a selection from the game gives the records with those numbers.
func (l *logModel) expect(selection backend.Selection, seqs ...int64) {
	l.Helper()
	selection.Game = l.game.Key
	records, err := l.log.Read(l.Context(), selection)
	require.NoError(l, err)
	var want []backend.Record
	for _, seq := range seqs {
		want = append(want, l.records[seq-1])
	}
	assert.Equal(l, want, append([]backend.Record(nil), records...), "%+v", selection)
}

// mei is an id that was derived from a name, and which a search must therefore pass over.
var mei = ranking.IDOfName("Mei Lin", "")
