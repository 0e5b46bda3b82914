package check

import (
	"context"
	"errors"
	"fmt"
	"time"

	"golang.org/x/sync/errgroup"

	"ladder/backend"
	"ladder/backend/audit"
	"ladder/backend/follower"
	"ladder/backend/store/postgres"
	"ladder/stages"
)

const (
	// gamesAtOnce keeps the waits for many stuck games from adding up.
	gamesAtOnce = 32
	// auditTries is how often a game that changes under the audit is begun again.
	auditTries = 3
)

// ranks compares every game's boards with its log.
func (c *checker) ranks(ctx context.Context, db *postgres.Store, router follower.Router) {
	heads, err := db.Heads(ctx)
	if err != nil {
		c.fail("ranks", err)
		return
	}
	auditor := stages.NewAuditor(c.config, db, router, time.Now)
	served := hasServer(ctx, db)
	if !served {
		auditor.Patience = 0 // nothing will move
	}
	counts := make([]int, len(heads))
	verdicts := make([]error, len(heads))
	var audits errgroup.Group
	audits.SetLimit(gamesAtOnce)
	for i, head := range heads {
		audits.Go(func() error {
			counts[i], verdicts[i] = compareGame(ctx, auditor, head.Game.ID)
			return nil
		})
	}
	_ = audits.Wait() // each has left its own verdict
	served = served && hasServer(ctx, db)

	var players, agreeing, others int
	for i, verdict := range verdicts {
		switch {
		case verdict == nil:
			agreeing++
			players += counts[i]
		case errors.Is(verdict, backend.ErrUnknownGame): // deleted meanwhile
		default:
			others++
			c.reportGame(heads[i].Game.ID, verdict, served)
		}
	}
	detail := fmt.Sprintf("Redis agrees with the log; games: %d, players: %d", agreeing, players)
	if others > 0 {
		detail = "for the other games, " + detail
	}
	if agreeing > 0 {
		c.report("ranks", detail, nil)
	}
}

// hasServer reports whether a Ladder on any host has claimed the database.
func hasServer(ctx context.Context, db *postgres.Store) bool { return db.Inspect(ctx).Instances > 0 }

func compareGame(ctx context.Context, auditor *audit.Auditor, gameID string) (players int, err error) {
	for range auditTries {
		players, err = auditor.Compare(ctx, gameID)
		if !errors.Is(err, audit.ErrChanged) {
			break
		}
	}
	return players, err
}

// reportGame only warns of whatever a server will mend as part of its ordinary work.
func (c *checker) reportGame(gameID string, verdict error, served bool) {
	problem := fmt.Errorf("%s: %w", gameID, verdict)
	switch {
	case errors.Is(verdict, audit.ErrChanged), errors.Is(verdict, audit.ErrAdvancing):
		c.warn("ranks", problem.Error()+"; check again in a while")
	case errors.Is(verdict, audit.ErrStuck) && !served:
		c.warn("ranks", problem.Error()+"; no Ladder is running, and the next to start brings them level")
	case errors.Is(verdict, backend.ErrWrongRanks):
		c.fail("ranks", fmt.Errorf("%w; a running Ladder rebuilds them when its own audit gets there", problem))
	case errors.Is(verdict, audit.ErrStuck):
		c.fail("ranks", fmt.Errorf("%w; a Ladder is running, and its log should say why", problem))
	default:
		c.fail("ranks", problem)
	}
}
