package postgres_test

import (
	"errors"
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ladder/backend"
	"ladder/backend/backendtest"
	"ladder/backend/ranking"
	"ladder/backend/store/journal"
	"ladder/backend/store/postgres"
)

// A step is one append.
type step = func(*backend.Batch)

func score(name string) step {
	return func(b *backend.Batch) {
		b.Add(backend.Record{Kind: backend.KindScore, ID: b.Game.RepeatableID(name), UserID: name, Name: name, Score: 1})
	}
}

func void(name string) step {
	return func(b *backend.Batch) {
		b.Add(ranking.About(backend.KindVoid, &backend.Record{ID: b.Game.RepeatableID(name), UserID: name}))
	}
}

func verdict(name string, status backend.Status) step {
	return func(b *backend.Batch) {
		b.Add(ranking.VerdictOn(&backend.Record{ID: b.Game.RepeatableID(name), UserID: name}, &backend.Verdict{Status: status}))
	}
}

func erase(name string) step {
	return func(b *backend.Batch) { b.Add(backend.Record{Kind: backend.KindErase, UserID: name}) }
}

func importOf(names ...string) step {
	return func(b *backend.Batch) {
		b.Add(backend.Record{Kind: backend.KindImport, Detail: &backend.Detail{Spans: int64(len(names))}})
		for _, name := range names {
			score(name)(b)
		}
	}
}

func change(kind backend.RecordKind, edit func(*backend.Game)) step {
	return func(b *backend.Batch) { b.Change(kind, edit) }
}

var (
	reset    = change(backend.KindReset, func(g *backend.Game) { g.Round, g.RoundStart, g.FrozenAt = g.Round+1, g.Revision, 0 })
	freeze   = change(backend.KindFreeze, func(g *backend.Game) { g.FrozenAt = g.Revision })
	unfreeze = change(backend.KindUnfreeze, func(g *backend.Game) { g.FrozenAt = 0 })
	cents    = change(backend.KindSettings, func(g *backend.Game) { g.Decimals = 2 })
	prizes   = change(backend.KindSettings, func(g *backend.Game) { g.Prizes = 9 })
	rename   = change(backend.KindSettings, func(g *backend.Game) { g.Name = "renamed" })
	roster   = func(b *backend.Batch) {
		b.SetRoster(backend.Roster{People: []backend.Invitee{{Person: backend.Person{UserID: "listed"}}}})
	}
)

// restoreCase is a database that was restored under a journal.
type restoreCase struct {
	copied    []step // what the database had when it was copied
	lost      []step // what left the journal after that
	journal   []step
	meanwhile []step // what another directory has added to the copy
	noGame    bool   // the copy is older than the game
	noPins    bool   // the journal is an older Ladder's

	want     string // the log after its first record
	conflict string
}

var restoreCases = map[string]restoreCase{
	"a reset in the journal": {
		copied: []step{score("a")}, lost: []step{score("b")}, journal: []step{score("c"), reset, score("d")},
		want: "[a c reset d]",
	},
	"resets in the gap": {
		copied: []step{score("a"), freeze}, lost: []step{score("b"), reset, reset}, journal: []step{score("c")},
		want: "[a freeze reset reset c]",
	},
	"a freeze in the journal": {
		lost: []step{score("a")}, journal: []step{score("b"), freeze, score("c"), roster},
		want: "[b freeze c roster]",
	},
	"a freeze in the gap": {
		lost: []step{score("a"), freeze, roster}, journal: []step{score("b"), unfreeze, freeze},
		want: "[freeze b unfreeze freeze]",
	},
	"another freeze in the gap": {
		copied: []step{freeze, score("a")}, lost: []step{unfreeze, freeze}, journal: []step{score("b")},
		want: "[freeze a unfreeze freeze b]",
	},
	"rules in the gap": {
		lost: []step{score("x"), cents}, journal: []step{score("a")},
		want: "[settings(2 3 game) a]",
	},
	"a new round with new rules in the gap": {
		copied: []step{score("a")}, lost: []step{reset, cents}, journal: []step{score("b")},
		want: "[a reset settings(2 3 game) b]",
	},
	"a new round with new rules in the journal": {
		copied: []step{score("a")}, lost: []step{score("b")}, journal: []step{score("c"), reset, cents, score("d")},
		want: "[a c reset settings(2 3 game) d]",
	},
	"a round that was made again together with its rules": {
		copied: []step{score("a")}, lost: []step{score("b")},
		journal: []step{change(backend.KindReset, func(g *backend.Game) { g.StartRound(); g.Decimals = 2 }), score("c")},
		want:    "[a reset c]",
	},
	"new rules in a round that has scores elsewhere": {
		meanwhile: []step{reset, score("a")}, journal: []step{reset, cents, score("b")},
		conflict: "made under other rules than the journal's [decimals]",
	},
	"the game in the gap": {
		noGame: true, lost: []step{cents, score("a"), reset, freeze}, journal: []step{score("b")},
		want: "[reset freeze b]",
	},
	"a fork of the same length": {
		lost: []step{reset}, meanwhile: []step{score("a")}, journal: []step{score("b")},
		want: "[a reset b]",
	},
	"a fork that ends with a repeat": {
		meanwhile: []step{score("a"), score("c")}, journal: []step{score("b"), score("c")},
		want: "[a c b]",
	},
	"settings on both sides": {
		lost: []step{score("a")}, meanwhile: []step{rename}, journal: []step{prizes},
		want: "[settings(0 3 renamed) settings(0 9 renamed)]",
	},
	"the same round started on both sides": {
		meanwhile: []step{reset, score("a")}, journal: []step{reset, score("b")},
		want: "[reset a b]",
	},
	"a freeze that was ended elsewhere": {
		copied: []step{freeze}, meanwhile: []step{unfreeze}, journal: []step{score("a")},
		want: "[freeze unfreeze a]",
	},
	"facts about lost scores": {
		copied: []step{score("a"), verdict("a", backend.Rejected)}, lost: []step{score("b")},
		journal: []step{verdict("a", backend.Confirmed), verdict("b", backend.Confirmed), void("b"), score("c"), void("c"), void("a")},
		want:    "[a verdict verdict c void void]",
	},
	"an import that is partly there": {
		meanwhile: []step{score("b")}, journal: []step{importOf("a", "b", "c"), score("d")},
		want: "[b import(2) a c d]",
	},
	"an erasure": {
		copied: []step{score("a"), score("b")}, lost: []step{score("c")}, journal: []step{erase("a")},
		want: "[erased b erase]",
	},
	"no pins, and nothing lost": {
		noPins: true, copied: []step{score("a")}, journal: []step{freeze, score("b"), reset},
		want: "[a freeze b reset]",
	},
	"no pins, and only scores": {
		noPins: true, meanwhile: []step{score("a")}, journal: []step{score("b")},
		want: "[a b]",
	},
	"no pins, and a gap that may hide a reset": {
		noPins: true, lost: []step{reset}, journal: []step{score("b")},
		conflict: "the journal does not say whether a new round or a freeze was among them",
	},
	"no pins, and a reset in both the gap and the journal": {
		noPins: true, lost: []step{score("a"), reset}, journal: []step{score("b"), reset, freeze},
		want: "[reset b reset freeze]",
	},
	"a later round": {
		meanwhile: []step{reset}, journal: []step{score("a")},
		conflict: "is in round 2 in the database, but the journal has records of round 1",
	},
	"other rules": {
		meanwhile: []step{cents}, journal: []step{score("a")},
		conflict: "has other rules in the database",
	},
	"scores under other rules": {
		meanwhile: []step{score("a")}, lost: []step{cents}, journal: []step{score("b")},
		conflict: "made under other rules than the journal's [decimals]",
	},
}

// history writes a game's records a second apart.
type history struct {
	head backend.Head
	now  time.Time
}

func (h *history) write(steps []step) (records []backend.Record) {
	for _, step := range steps {
		h.now = h.now.Add(time.Second)
		batch := backend.NewBatch(h.head, h.now)
		step(batch)
		h.head, records = batch.Head, append(records, batch.Records...)
	}
	return records
}

// prepare fills the database and a journal, and returns the game's state at the journal's end.
func (c restoreCase) prepare(t *testing.T, store *postgres.Store, id string) (*journal.File, *backend.Game) {
	game := ranking.NewGame(id, "UTC", backendtest.Epoch)
	game.Name = "game"
	first := ranking.FirstRecord(game)
	own := history{now: backendtest.Epoch}
	own.head.Advance(&first)
	copied := own.write(c.copied)
	other := history{head: own.head, now: own.now.Add(time.Hour)}
	if !c.noGame {
		require.NoError(t, store.Create(t.Context(), first))
		require.NoError(t, store.Extend(t.Context(), append(copied, other.write(c.meanwhile)...)))
	}
	wal, err := journal.Open(filepath.Join(t.TempDir(), "journal.db"))
	require.NoError(t, err)
	t.Cleanup(func() { wal.Close() })
	own.write(c.lost)
	if !c.noPins {
		require.NoError(t, wal.Pin([]backend.Head{own.head}))
	}
	_, err = wal.Append(own.write(c.journal))
	require.NoError(t, err)
	return wal, own.head.Game
}

// spell names a log's records after the first, and checks that each state's positions point into that log.
func spell(t *testing.T, store *postgres.Store, game backend.GameKey) string {
	records, err := store.Read(t.Context(), backend.Selection{Game: game})
	require.NoError(t, err)
	var words []string
	for _, record := range records[1:] {
		word, state := string(record.Kind), record.Details().State
		switch record.Kind {
		case backend.KindScore:
			word = record.Name
		case backend.KindImport:
			word = fmt.Sprintf("import(%d)", record.Detail.Spans)
		case backend.KindSettings:
			word = fmt.Sprintf("settings(%d %d %s)", state.Decimals, state.Prizes, state.Name)
		}
		words = append(words, word)
		if state == nil {
			continue
		}
		assert.Equal(t, record.Seq, state.Revision)
		for kind, seq := range map[backend.RecordKind]int64{
			backend.KindReset: state.RoundStart, backend.KindFreeze: state.FrozenAt, backend.KindRoster: state.RosterAt,
		} {
			if seq > 1 {
				assert.Equal(t, kind, records[seq-1].Kind)
			}
		}
	}
	return fmt.Sprint(words)
}

var errCrash = errors.New("killed")

// unreleased is a journal whose owner dies just before emptying it.
type unreleased struct{ journal.Journal }

func (unreleased) Release(uint64) error { return errCrash }

func entriesIn(wal journal.Journal) (count int) {
	for range wal.Replay(0) {
		count++
	}
	return count
}

func TestRecoveryKeepsWhatEachRecordMeans(t *testing.T) {
	t.Parallel()
	store := open(t, backendtest.NewDatabase(t))
	for name, c := range restoreCases {
		t.Run(name, func(t *testing.T) {
			wal, state := c.prepare(t, store, name)
			if c.conflict != "" {
				before := spell(t, store, state.Key)
				err := store.Recover(t.Context(), wal)
				require.ErrorIs(t, err, postgres.ErrConflict)
				assert.ErrorContains(t, err, c.conflict)
				assert.Equal(t, before, spell(t, store, state.Key))
				assert.Equal(t, 1, entriesIn(wal))
				return
			}
			require.ErrorIs(t, store.Recover(t.Context(), unreleased{wal}), errCrash)
			assert.Equal(t, c.want, spell(t, store, state.Key))
			require.NoError(t, store.Recover(t.Context(), wal))
			assert.Equal(t, c.want, spell(t, store, state.Key), "after a repeat")
			assert.Zero(t, entriesIn(wal))

			head, err := store.Head(t.Context(), name)
			require.NoError(t, err)
			assert.Equal(t, state.Round, head.Game.Round)
			assert.Equal(t, state.Rules, head.Game.Rules)
		})
	}
}

func TestRecoveryDoesNotBringBackADeletedGame(t *testing.T) {
	t.Parallel()
	store := open(t, backendtest.NewDatabase(t))
	wal, game := restoreCase{journal: []step{score("a")}}.prepare(t, store, "gone")
	require.NoError(t, store.Delete(t.Context(), game.Key))
	assert.ErrorContains(t, store.Recover(t.Context(), wal), "game gone has been deleted from the database")
}
