package scores

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"ladder/backend"
	"ladder/backend/ranking"
)

const (
	historyRows = 100
	// defaultHistory is how many periods a history without a start goes back.
	defaultHistory = 30
)

// archived answers queries of one period that has left the ranks.
func (l *lane) archived(ctx context.Context, span ranking.Span, queries []backend.Query) ([]backend.Window, error) {
	periods, err := l.readArchive(ctx, backend.PeriodSelection{Dimension: span.Dimension, Start: span.Start, End: span.End}, queries)
	if err != nil || len(periods) == 0 {
		return make([]backend.Window, len(queries)), err
	}
	return periods[0].Windows, nil
}

// readArchive gives the archive's players the names that they have now, which only the ranks know.
func (l *lane) readArchive(ctx context.Context, selection backend.PeriodSelection, queries []backend.Query) ([]backend.ArchivedPeriod, error) {
	periods, err := l.Archive.Read(ctx, l.key, selection, queries)
	if err != nil {
		return nil, err
	}
	players := map[string][]*backend.Player{}
	for _, period := range periods {
		for _, window := range period.Windows {
			for _, player := range window.Players {
				players[player.UserID] = append(players[player.UserID], player)
			}
		}
	}
	for userIDs := range slices.Chunk(slices.Collect(maps.Keys(players)), stepSize) {
		found, _, err := l.lookUp(ctx, userIDs)
		if err != nil {
			return nil, err
		}
		for _, current := range found {
			for _, player := range players[current.UserID] {
				player.Person, player.Region = current.Person, current.Region
			}
		}
	}
	return periods, nil
}

// History implements backend.History.
func (s *Service) History(ctx context.Context, view backend.View, from, to, userID string) ([]backend.PastPeriod, error) {
	return onLane(ctx, s, view.GameID, func(l *lane) ([]backend.PastPeriod, error) {
		game := l.now().head.Game
		selection, err := l.historyRange(game, cmp.Or(view.Dimension, game.Dimensions[0]), from, to)
		if err != nil {
			return nil, err
		}
		query := backend.Query{Size: historyRows}
		if userID != "" {
			query = playerQuery(backend.Board{}, userID)
		}
		periods, err := l.readArchive(ctx, selection, []backend.Query{query})
		past := make([]backend.PastPeriod, len(periods))
		for i, period := range periods {
			span, window := ranking.SpanOf(period.Period, ranking.ZoneOf(game)), period.Windows[0]
			past[i] = backend.PastPeriod{
				Period: span.Label(), StartsAt: span.Start, Total: window.Total, Entries: ranking.Rows(game, span.Period, window),
			}
		}
		return past, err
	})
}

// historyRange covers the finished periods that hold any day from one date to another.
func (l *lane) historyRange(game *backend.Game, dimension backend.Dimension, from, to string) (backend.PeriodSelection, error) {
	if dimension == backend.AllTime {
		return backend.PeriodSelection{}, backend.ErrBadValue.On("dimension",
			backend.Text{English: "one that resets: all time has no history", Chinese: "会重置的周期：总榜没有历史"})
	}
	for field, date := range map[string]string{"from": from, "to": to} {
		if _, problem := ranking.ParseDate(field, date); problem != nil && date != "" {
			return backend.PeriodSelection{}, problem
		}
	}
	if from != "" && to != "" && from > to {
		return backend.PeriodSelection{}, backend.ErrBadValue.On("to", backend.Text{English: "on or after from", Chinese: "不早于 from 的日期"})
	}
	last, err := l.spanOf(game, backend.View{Dimension: dimension, Date: to})
	if err != nil {
		return backend.PeriodSelection{}, err
	}
	first := last
	if from != "" {
		first, err = l.spanOf(game, backend.View{Dimension: dimension, Date: from})
	} else {
		for range defaultHistory {
			first = ranking.SpanAt(dimension, first.Start.Add(-time.Millisecond), ranking.ZoneOf(game))
		}
	}
	selection := backend.PeriodSelection{Dimension: dimension, Start: first.Start, End: last.End}
	if now := l.Clock(); now.Before(selection.End) {
		selection.End = now
	}
	return selection, err
}
