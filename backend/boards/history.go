package boards

import (
	"cmp"
	"context"
	"time"

	"ladder/backend"
	"ladder/backend/calendar"
	"ladder/backend/ranking"
)

const (
	historyRows = 100
	// defaultHistory is how many periods a history without a start goes back.
	defaultHistory = 30
)

// PastPeriod is one finished period.
type PastPeriod struct {
	Period   string    `json:"period"`
	StartsAt time.Time `json:"starts_at"`
	calendar.Days
	Total   int           `json:"total"`
	Entries []ranking.Row `json:"entries"`
}

// History returns, oldest first, those periods from one date to another that have anyone ranked: with the
// top 100, or with just that player's line if userID is given. The zero Dimension is the game's first.
func (s *Service) History(ctx context.Context, view View, from, to, userID string) ([]PastPeriod, error) {
	return withReader(ctx, s, View{GameID: view.GameID}, func(r *reader) ([]PastPeriod, error) {
		selection, err := s.historyRange(r.game, cmp.Or(view.Dimension, r.game.Dimensions[0]), from, to)
		if err != nil {
			return nil, err
		}
		query := backend.Query{Size: historyRows}
		if userID != "" {
			query = backend.PlayerQuery(backend.Board{}, userID)
		}
		periods, err := r.readArchive(ctx, selection, []backend.Query{query})
		past := make([]PastPeriod, len(periods))
		for i, period := range periods {
			span, window := r.game.Calendar.SpanOf(period.Period), period.Windows[0]
			past[i] = PastPeriod{
				Period: span.Period.Label(), StartsAt: span.Start, Days: span.Days(),
				Total: window.Total, Entries: ranking.Rows(r.game, span.Period, window),
			}
		}
		return past, err
	})
}

// historyRange covers the finished periods that hold any day from one date to another.
func (s *Service) historyRange(game *backend.Game, dimension calendar.Dimension, from, to string) (PeriodSelection, error) {
	if dimension == calendar.AllTime {
		return PeriodSelection{}, backend.ErrBadValue.On("dimension",
			backend.Text{English: "one that resets: all time has no history", Chinese: "会重置的周期：总榜没有历史"})
	}
	now := s.options.Clock()
	last, err := s.SpanOf(game, View{Dimension: dimension}, now)
	if err != nil {
		return PeriodSelection{}, err
	}
	if to != "" {
		date, problem := ranking.ParseDate("to", to)
		if problem != nil {
			return PeriodSelection{}, problem
		}
		last = game.Calendar.SpanAt(dimension, game.Calendar.SpanOn(calendar.Daily, date).End.Add(-time.Millisecond))
	}
	first := last
	if from == "" {
		for range defaultHistory {
			first = game.Calendar.Before(first)
		}
	} else {
		date, problem := ranking.ParseDate("from", from)
		if problem != nil {
			return PeriodSelection{}, problem
		}
		first = game.Calendar.SpanAt(dimension, game.Calendar.SpanOn(calendar.Daily, date).Start)
	}
	if to != "" && from > to {
		return PeriodSelection{}, backend.ErrBadValue.On("to", backend.Text{English: "on or after the first date", Chinese: "不早于起始日期的日期"})
	}
	selection := PeriodSelection{Dimension: dimension, Start: first.Start, End: last.End}
	if now.Before(selection.End) {
		selection.End = now
	}
	return selection, nil
}
