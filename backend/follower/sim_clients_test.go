package follower_test

import (
	"context"
	"fmt"
	"slices"

	"github.com/stretchr/testify/assert"

	"ladder/backend"
	"ladder/backend/auth"
	"ladder/backend/boards"
	"ladder/backend/follower"
	"ladder/backend/intake"
	"ladder/backend/organiser"
	"ladder/backend/ranking"
	"ladder/backend/sheets"
)

// act has a client make some request of an instance.
func (s *simulation) act(in *instance) {
	switch roll := s.random.IntN(100); {
	case roll < 35:
		s.read(in)
	case roll < 45:
		s.sweep(in)
	case roll < 60:
		s.survey(in)
	case roll < 88:
		s.submit(in)
	default:
		s.organise(in)
	}
}

func (in *instance) table() (string, error) {
	table, err := in.boards.Table(context.Background(), boards.View{GameID: gameID}, boards.Page{Size: 100})
	return describe(table), err
}

func (s *simulation) read(in *instance) {
	known := slices.Clone(in.known)
	s.client(in, func() {
		table, err := in.table()
		s.locked(func() {
			if err != nil {
				s.seen.outages++
				assert.ErrorIs(s.t, err, backend.ErrCatchingUp, "a table is right, or a 503")
				return
			}
			s.seen.tables++
			assert.True(s.t, s.db.explains(table, known), "%s served %q; the log is at %v, with %q",
				in.name, table, s.db.end(), fold(s.db.current().records))
		})
	})
}

func (s *simulation) survey(in *instance) {
	if in.surveying {
		return
	}
	in.surveying = true
	began := s.db.end()
	s.client(in, func() {
		err := in.followers.Survey(context.Background())
		s.locked(func() {
			in.known, in.surveying = append(in.known, in.surveyed), false
			if err == nil {
				in.surveyed = began
			}
		})
	})
}

// sweep has an instance advance the checkpoint. That may fail in any way.
func (s *simulation) sweep(in *instance) {
	if in.sweeping {
		return
	}
	in.sweeping = true
	s.client(in, func() {
		_ = in.checkpointer.Sweep(context.Background())
		s.locked(func() { in.sweeping = false })
	})
}

// erase takes the same two steps as the users' service does.
func (in *instance) erase(userID string) error {
	for _, keptFacts := range []int64{1, 0} {
		var fact backend.Record
		_, err := in.intake.Commit(context.Background(), gameID, func(batch *backend.Batch) error {
			fact = batch.Add(backend.Record{Kind: backend.KindErase, UserID: userID})
			return nil
		})
		if err == nil {
			err = in.log.scrub(fact, fact.Seq-keptFacts)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *simulation) newDraft() ranking.Draft {
	s.started++
	return ranking.Draft{
		UserID: fmt.Sprint("p", s.random.IntN(5)), Score: fmt.Sprint(1 + s.random.IntN(1e9)), SubmissionID: fmt.Sprint(s.started),
	}
}

// submit sends a new score, or again one that got a 503.
func (s *simulation) submit(in *instance) {
	draft := s.newDraft()
	if len(s.retries) > 0 && s.random.IntN(2) == 0 {
		draft, s.retries = s.retries[0], s.retries[1:]
	}
	submission := intake.Submission{
		GameID: gameID, Drafts: []ranking.Draft{draft}, Caller: auth.Caller{Role: auth.RoleServer}, Wait: s.random.IntN(4) > 0,
	}
	s.client(in, func() {
		receipts, err := in.intake.Submit(context.Background(), submission)
		s.locked(func() {
			if err != nil {
				assert.ErrorIs(s.t, err, backend.ErrStorage, "a score is taken, or a 503")
				s.retries = append(s.retries, draft)
				return
			}
			at := s.db.find(receipts[0].ID)
			s.acknowledged = append(s.acknowledged, at)
			if receipts[0].Status == backend.Confirmed {
				s.seen.confirmed++
				in.known = append(in.known, at)
			}
		})
	})
}

// organise makes one of the organiser's changes. Any may be refused. If one is not, the instance has seen
// the log at least as far as it went beforehand.
func (s *simulation) organise(in *instance) {
	ctx, tools := context.Background(), in.organiser
	record, on := pick(s, s.db.current().records), s.random.IntN(2) == 0
	order := pick(s, []backend.Order{backend.Ascending, backend.Descending})
	home := follower.Home{Shard: pick(s, shardIDs), Of: 1}
	rows := sheet{{Draft: s.newDraft()}, {Draft: s.newDraft()}, {Draft: s.newDraft()}}
	void := func() error { return errorOf(tools.SetVoided(ctx, record.ID, on)) }
	freeze := func() error { return errorOf(tools.SetState(ctx, gameID, &on, nil)) }
	change := pick(s, []func() error{
		void, void, freeze, freeze,
		func() error {
			return errorOf(tools.EditPlayer(ctx, gameID, rows[0].UserID, organiser.PlayerEdit{Hidden: &on}))
		},
		func() error { return in.erase(rows[0].UserID) },
		func() error { return errorOf(tools.Reset(ctx, gameID)) },
		func() error { return errorOf(tools.Configure(ctx, gameID, ranking.Edit{Order: &order})) },
		func() error { return errorOf(tools.Import(ctx, gameID, rows, organiser.ImportOptions{})) },
		func() error { return in.rehomer.Rehome(ctx, gameID, home, func(int64, int64) {}) },
	})
	began := s.db.end()
	s.client(in, func() {
		if change() == nil {
			s.locked(func() { in.known = append(in.known, began) })
		}
	})
}

type sheet []sheets.Row

func (s sheet) Len() int             { return len(s) }
func (s sheet) Row(i int) sheets.Row { return s[i] }
func (s sheet) Has(string) bool      { return true }

func errorOf[T any](_ T, err error) error { return err }
