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
	"ladder/backend/store/files"
	"ladder/backend/store/journal"
	"ladder/backend/store/memory"
)

// jsonFiles acknowledges from a journal, and writes scores.json behind it.
func jsonFiles(ctx context.Context, app *App) error {
	if err := app.dir.state.expectStage(ctx, app.config); err != nil {
		return err
	}
	wal, err := journal.Open(app.dir.file(filesJournal))
	if err != nil {
		return err
	}
	app.onClose(wal.Close)
	if err := app.moveToFiles(ctx, wal); err != nil {
		return err
	}
	log, err := files.Open(app.dir.path, wal)
	if err != nil {
		return err
	}
	if heads, _ := log.Heads(ctx); len(heads) == 0 {
		if err := app.dir.mayBeEmpty(); err != nil {
			return err
		}
	}
	app.log, app.sorter = log, log
	app.onClose(log.Close)
	app.background(log.Run)
	return nil
}

func memoryIndex(_ context.Context, app *App) error {
	app.ranks = memory.New()
	return nil
}

func sharedQuiz(ctx context.Context, app *App) error {
	_, err := app.log.Head(ctx, backend.QuizID)
	if errors.Is(err, backend.ErrUnknownGame) {
		err = app.log.Create(ctx, ranking.FirstRecord(ranking.NewQuiz(app.config.Timezone, app.Clock())))
	}
	if err != nil && !errors.Is(err, backend.ErrGameExists) {
		return err
	}
	if app.router == nil {
		app.router = follower.OneHome{Store: app.ranks}
	}
	followers := follower.New(follower.Options{
		Log: app.log, Router: app.router, Clock: app.Clock, Meters: &app.meters, Reconcile: app.every(3 * time.Second),
		Layout: ranking.Layout{Periods: app.plan.has(backend.CanKeepHistory), Regions: app.regions()},
	})
	followers.OnApply(app.hint)
	app.onClose(followers.Close)
	app.can.Followers = followers
	app.can.Intake = intake.New(intake.Options{
		Log: app.log, Followers: followers, Clock: app.Clock, Meters: &app.meters, Directory: app.directory, NoUsers: app.noUsers, Screen: app.screen(),
	})
	app.onClose(app.can.Intake.Close)
	app.can.Boards = boards.New(boards.Options{
		Followers: followers, Log: app.log, Clock: app.Clock, Archive: app.archive, Scratch: func() backend.Ranks { return memory.New() },
	})
	if err := followers.Survey(ctx); err != nil {
		return err
	}
	app.background(followers.Run)
	return nil
}

func organiserTools(_ context.Context, app *App) error {
	app.can.Internals = func(ctx context.Context) any { return app.Internals(ctx) }
	app.can.Organiser = organiser.New(organiser.Options{
		Log: app.log, Followers: app.can.Followers, Intake: app.can.Intake, Boards: app.can.Boards, Clock: app.Clock,
		Sorter: app.sorter, Directory: app.directory,
	})
	return nil
}
