package stages

import (
	"context"
	"errors"
	"time"

	"ladder/backend"
	"ladder/backend/boards"
	"ladder/backend/follower"
	"ladder/backend/intake"
	"ladder/backend/organiser"
	"ladder/backend/ranking"
	"ladder/backend/screening"
	"ladder/backend/store/memory"
	"ladder/backend/store/postgres"
	"ladder/configs"
)

// core is a score's whole way: into the log, from there into the ranks, and out to the readers.
type core struct {
	intake    *intake.Service
	followers *follower.Service
	boards    *boards.Service
}

// sharedQuiz builds the core, and gives a new log its first game. queue is nil at a stage without screening.
func sharedQuiz(ctx context.Context, e *env, stores stores, ranks ranks, queue screening.Queue) (core, error) {
	_, err := stores.log.Head(ctx, backend.QuizID)
	if errors.Is(err, backend.ErrUnknownGame) {
		err = stores.log.Create(ctx, ranking.FirstRecord(ranking.NewQuiz(e.config.Timezone, e.clock())))
	}
	if err != nil && !errors.Is(err, backend.ErrGameExists) { // another instance may have been first
		return core{}, err
	}

	var screen func(pending *backend.Record)
	if queue != nil && e.config.Anticheat.Enabled {
		relay := screening.NewRelay(queue)
		e.life.OnClose(relay.Close)
		screen = relay.Send
	}
	var c core
	c.followers = follower.New(follower.Options{
		Log: stores.log, Router: ranks.router, Layout: layoutOf(e.config), Clock: e.clock, Meters: e.meters,
		Reconcile: e.life.Paced(3 * time.Second), Checkpoints: checkpointsOf(stores),
	})
	e.life.OnClose(c.followers.Close)
	c.intake = intake.New(intake.Options{
		Log: stores.log, Followers: c.followers, Clock: e.clock, Meters: e.meters,
		Directory: stores.directory, Bans: stores.bans, Screen: screen,
	})
	e.life.OnClose(c.intake.Close)
	c.boards = boards.New(boards.Options{
		Followers: c.followers, Log: stores.log, Sorter: stores.sorter, Clock: e.clock, Archive: stores.archive,
		Scratch: func() backend.Ranks { return memory.New() },
	})
	if err := c.followers.Survey(ctx); err != nil {
		return core{}, err
	}
	e.life.Go(c.followers.Run)
	if stores.db != nil {
		e.life.Every(3*time.Second, "advance the checkpoints", follower.NewCheckpointer(c.followers).Sweep)
	}
	// The quiz must know its players before a score can be taken, and the database may be down by then.
	head, err := c.followers.KnownHead(ctx, backend.QuizID)
	if err == nil {
		_, err = c.followers.People(ctx, head)
	}
	return c, err
}

// checkpointsOf keeps checkpoints in the database, if there is one. They are made from the log as the database has
// it, since such reads would make a journal flush early.
func checkpointsOf(stores stores) follower.Checkpoints {
	if stores.db == nil {
		return follower.Checkpoints{}
	}
	return follower.Checkpoints{Store: postgres.Checkpoints{Store: stores.db}, Log: stores.db}
}

// layoutOf says which boards the configured stage keeps.
func layoutOf(config configs.Config) ranking.Layout {
	layout := ranking.Layout{Periods: Has(config.Stage, backend.CanKeepHistory)}
	if Has(config.Stage, backend.CanLocate) {
		layout.Regions = ranking.Regions{IDs: config.Regions.IDs, Cold: append([]string{}, config.Regions.Cold...)}
	}
	return layout
}

// organiserTools are the settings, the corrections, and import and export.
func organiserTools(e *env, stores stores, core core) *organiser.Service {
	tools := organiser.New(organiser.Options{
		Log: stores.log, Followers: core.followers, Intake: core.intake, Boards: core.boards, Clock: e.clock,
		Sorter: stores.sorter, Directory: stores.directory, Timezone: e.config.Timezone,
	})
	e.life.Every(3*time.Second, "undo interrupted imports", tools.UndoInterrupted)
	e.life.OnClose(tools.Close)
	return tools
}
