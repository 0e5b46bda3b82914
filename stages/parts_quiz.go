package stages

import (
	"context"
	"errors"
	"time"

	"ladder/backend"
	"ladder/backend/store/files"
	"ladder/backend/store/journal"
	"ladder/backend/store/memory"
	"ladder/backend/organiser"
	"ladder/backend/ranking"
	"ladder/backend/scores"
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
	service := scores.New(scores.Options{
		Log: app.log, Ranks: app.ranks, Clock: app.Clock, Meters: &app.meters, Changed: app.changed,
		Periods: app.plan.has(backend.CanKeepHistory), Archive: app.archive, Directory: app.directory, NoUsers: app.noUsers, Applied: app.hint,
		Router: app.router, Regions: app.regions(), Scratch: func() backend.Ranks { return memory.New() },
		Reconcile: app.every(3 * time.Second), Screen: app.screen(),
	})
	app.scores = service
	app.can.Games, app.can.Intake, app.can.Boards, app.can.Quiz = service, service, service, service
	app.onClose(service.Close)
	if err := service.Survey(ctx); err != nil {
		return err
	}
	app.background(service.Run)
	return nil
}

func organiserTools(_ context.Context, app *App) error {
	app.can.Inspector = app
	tools := organiser.New(app.scores, app.log, app.Clock)
	tools.Sorter, tools.Directory = app.sorter, app.directory
	app.can.Control, app.can.Corrections, app.can.Records, app.can.Results, app.can.Roster = tools, tools, tools, tools, tools
	return nil
}
