package organiser

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"ladder/backend"
	"ladder/backend/follower"
	"ladder/backend/lib/batch"
	"ladder/backend/lib/heap"
)

// An import, or its undoing, is all or nothing. A small one is one append. A large one would keep submissions
// waiting, so it takes a lease on the game and appends in steps. The boards hold its records back meanwhile.
// The next edition of the ranks is then built with them, and the append that ends the lease switches to it.
// If the lease runs out, as after a crash, any instance undoes the steps that were made.

const (
	defaultStepSize = 5000
	leaseTime       = 20 * time.Second
)

var errTakenOver = backend.Define(backend.Unavailable, "unavailable",
	"the import was interrupted, and is being undone; send it again shortly", "导入被中断，正在撤销；请稍后重新导入")

// appender makes one step of an import.
type appender = func(decision) error

// task reads the log up to a head, and adds records whose first is a KindImport.
type task = func(ctx context.Context, head backend.Head, add appender) error

// flusher is a log that has a slower store behind it.
type flusher interface{ Flush(context.Context) error }

// commitTask runs a task that deals with about so many records.
func (s *Service) commitTask(ctx context.Context, gameID string, seen []backend.Seen, size int64, work task) error {
	if size > int64(s.options.StepSize) {
		return s.withLease(ctx, gameID, ifReady(seen, func(*backend.Batch) error { return nil }), work)
	}
	_, err := s.commit(ctx, gameID, seen, func(batch *backend.Batch) error {
		err := work(ctx, batch.Head, func(decide decision) error { return decide(batch) })
		if len(batch.Records) > 0 {
			marker := batch.Records[0]
			marker.Detail.Spans = batch.Seq - marker.Seq
		}
		return err
	})
	return err
}

// lease is this instance's hold on a game, for one task.
type lease struct {
	service *Service
	gameID  string
	holder  string
	// hasHeldBack is set once the present edition may lack some of the log.
	hasHeldBack bool
}

// withLease runs a task in steps, unless mayBegin refuses. It goes on even if the caller leaves.
func (s *Service) withLease(ctx context.Context, gameID string, mayBegin decision, work task) error {
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(s.life, cancel)()
	defer heap.Tighten()()
	l := &lease{service: s, gameID: gameID, holder: rand.Text()}
	s.leases.Store(l.holder, true)
	defer s.leases.Delete(l.holder)

	var head backend.Head
	_, err := s.options.Intake.Commit(ctx, gameID, func(batch *backend.Batch) error {
		if err := mayBegin(batch); err != nil {
			return err
		}
		l.hasHeldBack = batch.Game.Importer != nil
		err := l.renew(batch)
		head = batch.Head
		return err
	})
	if err != nil {
		return err
	}
	stop := l.keepAlive(ctx)
	defer stop()
	err = work(ctx, head, func(decide decision) error { return l.step(ctx, decide) })
	switch {
	case !l.hasHeldBack:
		return cmp.Or(err, l.commit(ctx, release))
	case err != nil:
		return err // and the lease runs out
	default:
		return l.switchEdition(ctx)
	}
}

func (l *lease) renew(batch *backend.Batch) error {
	until := backend.MillisOf(batch.Now.Add(leaseTime))
	batch.Change(backend.KindImporting, func(game *backend.Game) { game.SetImporter(&backend.Lease{Holder: l.holder, Until: until}) })
	return nil
}

func release(batch *backend.Batch) error {
	batch.Change(backend.KindImporting, func(game *backend.Game) { game.SetImporter(nil) })
	return nil
}

func (l *lease) keepAlive(ctx context.Context) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	done := make(chan struct{})
	go func() {
		defer close(done)
		for batch.Sleep(ctx, leaseTime/4) {
			_ = l.commit(ctx, l.renew) // the next step finds out if the lease is lost
		}
	}()
	return func() {
		cancel()
		<-done
	}
}

// commit appends what decide adds, unless another instance has taken the lease over.
func (l *lease) commit(ctx context.Context, decide decision) error {
	_, err := l.service.options.Intake.Commit(ctx, l.gameID, func(batch *backend.Batch) error {
		if importer := batch.Game.Importer; importer == nil || importer.Holder != l.holder {
			return errTakenOver
		}
		return decide(batch)
	})
	return err
}

// step waits for a journal to be copied too, or other games' reads would queue behind the whole import.
func (l *lease) step(ctx context.Context, decide decision) error {
	if err := ctx.Err(); err != nil {
		return backend.ErrStorage.Because(err) // the server is stopping
	}
	l.hasHeldBack = true
	if err := l.commit(ctx, decide); err != nil {
		return err
	}
	if log, ok := l.service.options.Log.(flusher); ok {
		return log.Flush(ctx)
	}
	return nil
}

func (l *lease) switchEdition(ctx context.Context) error {
	next, err := follower.With(ctx, l.service.options.Followers, l.gameID, func(t *follower.Tracker) (follower.Edition, error) {
		return t.NextEdition(ctx)
	})
	if err != nil {
		return backend.ErrCatchingUp.Because(err)
	}
	return l.commit(ctx, func(batch *backend.Batch) error {
		if err := next.Finish(ctx, batch.Head); err != nil {
			return backend.ErrCatchingUp.Because(err)
		}
		batch.Change(backend.KindImporting, func(game *backend.Game) {
			game.SetImporter(nil)
			game.Edition++
		})
		return nil
	})
}

// UndoInterrupted undoes each large import whose instance has given up or gone, and finishes each undoing.
func (s *Service) UndoInterrupted(ctx context.Context) error {
	var problems []error
	for _, head := range s.leased.Heads(func(head backend.Head) bool { return head.Game.Importer != nil }) {
		game := head.Game
		if !s.isAbandoned(game, s.options.Clock()) {
			continue
		}
		stillAbandoned := func(batch *backend.Batch) error {
			if !s.isAbandoned(batch.Game, batch.Now) {
				return backend.ErrImporting
			}
			return nil
		}
		if err := s.withLease(ctx, game.ID, stillAbandoned, s.undoAbandoned); !errors.Is(err, backend.ErrImporting) {
			problems = append(problems, err)
		}
	}
	return errors.Join(problems...)
}

func (s *Service) isAbandoned(game *backend.Game, now time.Time) bool {
	if game.Importer == nil {
		return false
	}
	_, isOurs := s.leases.Load(game.Importer.Holder)
	return !isOurs && now.After(game.Importer.Until.Time())
}

func (s *Service) undoAbandoned(ctx context.Context, head backend.Head, add appender) error {
	facts, err := s.options.Log.Read(ctx, backend.Selection{Game: head.Game.Key, After: head.Game.ImportAt, Only: backend.Facts, NotImported: true})
	if err != nil {
		return fmt.Errorf("look for the import that was interrupted: %w", err)
	}
	first := slices.IndexFunc(facts, func(fact backend.Record) bool { return fact.Kind == backend.KindImport })
	if first < 0 {
		return nil
	}
	marker, err := s.findImport(ctx, head.Game.Key, cmp.Or(facts[first].Detail.Undoes, facts[first].ID))
	if err != nil {
		return err
	}
	slog.Warn("undoing an import that was interrupted", "game", head.Game.ID, "import", marker.ID)
	return s.undoImport(ctx, head, marker, add)
}

// addImported adds facts that are an import's own, with those about people together.
func addImported(batch *backend.Batch, facts []backend.Record) {
	var ofPeople []backend.Record
	for _, fact := range facts {
		fact.Source = backend.FromImport
		switch fact.Kind {
		case backend.KindEdit, backend.KindMerge, backend.KindAbsorb, backend.KindWithdraw:
			ofPeople = append(ofPeople, fact)
		default:
			batch.Add(fact)
		}
	}
	changePeople(batch, ofPeople)
}
