// Package boards is every read of a leaderboard. An answer is right, or it is an error.
//
// A View names a board, and the Service finds where that is kept: in the ranks, in the archive of finished
// periods, or in a board that is made when it is asked for, from everyone's or from a past round's log.
package boards

import (
	"cmp"
	"context"
	"slices"
	"sync/atomic"
	"time"

	"ladder/backend"
	"ladder/backend/calendar"
	"ladder/backend/follower"
	"ladder/backend/lookup"
	"ladder/backend/ranking"
)

// expiryMargin is how long before a board expires it stops being read, in case the clocks disagree.
const expiryMargin = time.Minute

var errBeforeSeasons = backend.ErrBadValue.On("date", backend.Text{English: "on or after the first season's first day", Chinese: "不早于第一个赛季首日的日期"})

// Options wire a Service.
type Options struct {
	Followers *follower.Service
	Log       backend.Log   // for the scores that a freeze holds back, and those that a filtered board lacks
	Sorter    lookup.Sorter // for past rounds
	Clock     backend.Clock
	// Archive serves the periods that have expired, at the stages that keep periods.
	Archive Archive
	// Scratch makes an empty store for a group's board that the ranks do not keep.
	Scratch func() backend.Ranks
}

// Service reads the boards of every game.
type Service struct {
	options    Options
	layout     ranking.Layout
	results    Results
	filtered   filteredCache
	scans      scanQueue
	use        useCounts
	held       follower.PerTracker[*atomic.Pointer[heldBack]]
	heldGroups follower.PerTracker[*heldGroups]
}

// New returns a service that is usable at once.
func New(options Options) *Service {
	s := &Service{options: options, layout: options.Followers.Layout(), scans: newScanQueue()}
	s.filtered.entries = map[filteredKey]*cacheEntry{}
	s.use.boards = map[useKey]*RegionUse{}
	s.held.New = func(*follower.Tracker) *atomic.Pointer[heldBack] { return new(atomic.Pointer[heldBack]) }
	s.heldGroups.New = func(*follower.Tracker) *heldGroups { return new(heldGroups) }
	return s
}

// View picks one of a game's boards. The zero Round is the current one, and the zero Dimension is all time.
type View struct {
	GameID    string
	Round     int
	Dimension calendar.Dimension
	// At most one of these picks a period: by a day in it, or by its label. With neither it is the round's latest.
	Date, Period string
	Group        backend.Group
	// Compare, if set, adds the groups of that kind: their ranking to a table, and the player's rank within
	// their own to a standing.
	Compare backend.GroupKind

	ofGroups bool // a table of groups is read
}

// Page picks rows by position.
type Page struct{ Offset, Size int }

// reader reads one board, under one state of its game.
type reader struct {
	service   *Service
	tracker   *follower.Tracker
	game      *backend.Game
	span      calendar.Span
	group     backend.Group
	board     backend.Board
	now       time.Time
	leftRanks bool       // the period has expired, or the round is past
	ofGroups  bool       // the answer depends on who is in which group
	past      *pastRound // nil for the current round

	finality backend.Finality // set by withFinality
}

// withReader runs do on a view's board. It runs it again if the game has changed meanwhile, since the
// answer might then mix one round's scores with another's rules.
func withReader[T any](ctx context.Context, s *Service, view View, do func(*reader) (T, error)) (T, error) {
	return follower.With(ctx, s.options.Followers, view.GameID, func(tracker *follower.Tracker) (result T, err error) {
		for {
			r, err := s.newReader(ctx, tracker, view)
			if err != nil {
				return result, err
			}
			result, err = do(r)
			if err != nil && tracker.Replaced() {
				// The read was cut short. The next try finds the game's new tracker, or that the game is gone.
				return result, backend.ErrCatchingUp.Because(follower.ErrReplaced)
			}
			if err != nil || r.past != nil || tracker.Game().Revision == r.game.Revision {
				return result, err
			}
		}
	})
}

func (s *Service) newReader(ctx context.Context, tracker *follower.Tracker, view View) (*reader, error) {
	r := &reader{service: s, tracker: tracker, game: tracker.Game(), group: view.Group, now: s.options.Clock()}
	if view.Round != 0 && view.Round != r.game.Round {
		var err error
		if r.past, err = findPast(ctx, tracker, view.Round); err != nil {
			return nil, err
		}
		if r.past == nil { // it has become the current round meanwhile
			return s.newReader(ctx, tracker, view)
		}
		r.game = r.past.Game
	}
	if err := r.pickPeriod(view); err != nil {
		return nil, err
	}
	if view.Group.Kind == backend.Region && !slices.Contains(s.layout.Regions.IDs, view.Group.Name) {
		return nil, backend.ErrUnknownRegion.With(view.Group.Name)
	}
	r.ofGroups = view.ofGroups || view.Group != backend.Everyone
	return r, nil
}

// pickPeriod turns the reader to its group's board for a view's period.
func (r *reader) pickPeriod(view View) (err error) {
	latest := r.now
	if r.past != nil {
		latest = *r.past.EndedAt
	}
	if r.span, err = r.service.SpanOf(r.game, view, latest); err != nil {
		return err
	}
	r.board = ranking.BoardOf(r.group, r.span.Period)
	r.leftRanks = r.past != nil || r.span.ExpiredAt(r.now.Add(expiryMargin))
	return nil
}

// SpanOf returns the period that a view picks, or if it picks none, the one at a moment.
func (s *Service) SpanOf(game *backend.Game, view View, otherwise time.Time) (calendar.Span, error) {
	dimension := cmp.Or(view.Dimension, calendar.AllTime)
	if kept := s.layout.Dimensions(game); !slices.Contains(kept, dimension) {
		return calendar.Span{}, backend.ErrNotOneOf.On("dimension", backend.List(kept...), dimension)
	}
	switch {
	case view.Period != "":
		span, found := game.Calendar.Find(dimension, view.Period)
		if !found {
			example := game.Calendar.SpanAt(dimension, otherwise).Period.Label()
			return calendar.Span{}, backend.ErrBadValue.On("period", backend.Text{
				English: "the name of a period of that dimension, such as " + example, Chinese: "该周期的名称，例如 " + example,
			})
		}
		return span, nil
	case view.Date != "":
		day, problem := ranking.ParseDate("date", view.Date)
		if problem != nil {
			return calendar.Span{}, problem
		}
		if dimension == calendar.Season && game.Calendar.IsBeforeSeasons(day) {
			return calendar.Span{}, errBeforeSeasons
		}
		return game.Calendar.SpanOn(dimension, day), nil
	default:
		return game.Calendar.SpanAt(dimension, otherwise), nil
	}
}

// isKept reports whether the ranks hold a group's board for the reader's period.
func (r *reader) isKept(group backend.Group) bool {
	return r.service.layout.Keeps(r.game, group, r.span.Dimension) && !r.leftRanks
}

// answer is what a read has found.
type answer struct {
	windows []backend.Window
	frozen  bool
	asOf    time.Time // of a filtered board
}

// read answers a request from wherever the board is kept.
func (r *reader) read(ctx context.Context, request backend.Request) (answer, error) {
	switch {
	case r.isKept(r.group):
		r.countKept()
		return r.readRanks(ctx, request)
	case r.past != nil: // one fold makes the boards of everyone and of all groups
		return r.readFiltered(ctx, filter{}, request.Queries)
	case r.group == backend.Everyone:
		windows, err := r.readArchived(ctx, request.Queries)
		return answer{windows: windows, frozen: r.game.FrozenAt != 0}, err
	default:
		return r.readFiltered(ctx, filter{group: r.group}, request.Queries)
	}
}

func (r *reader) countKept() {
	r.service.use.count(r.group, r.span.Dimension, func(use *RegionUse) { use.Kept++ })
}

func (r *reader) readRanks(ctx context.Context, request backend.Request) (answer, error) {
	reading, err := r.tracker.Read(ctx, request)
	return answer{windows: reading.Windows, frozen: reading.FrozenAt != 0}, err
}

// readTogether is rowQuery for several readers of one game, each with its own queries. Those whose boards
// the ranks keep share one read.
func readTogether(ctx context.Context, readers []*reader, queries [][]backend.Query) (_ []answer, err error) {
	var kept []backend.Query
	for i, r := range readers {
		if r.isKept(r.group) {
			r.countKept()
			kept = append(kept, queries[i]...)
		}
	}
	var shared answer
	if len(kept) > 0 {
		if shared, err = readers[0].readRanks(ctx, readers[0].withParts(kept...)); err != nil {
			return nil, err
		}
	}
	answers := make([]answer, len(readers))
	for i, r := range readers {
		if r.isKept(r.group) {
			answers[i] = answer{windows: shared.windows[:len(queries[i])], frozen: shared.frozen}
			shared.windows = shared.windows[len(queries[i]):]
		} else if answers[i], err = r.rowQuery(ctx, queries[i]...); err != nil {
			return nil, err
		}
	}
	return answers, nil
}

func (r *reader) query(ctx context.Context, queries ...backend.Query) (answer, error) {
	return r.read(ctx, backend.Request{Queries: queries})
}

// rowQuery is query for rows that are to be shown, and so have their parts.
func (r *reader) rowQuery(ctx context.Context, queries ...backend.Query) (answer, error) {
	return r.read(ctx, r.withParts(queries...))
}

func (r *reader) withParts(queries ...backend.Query) backend.Request {
	return backend.Request{Queries: queries, Parts: r.game.Parts.AreShown()}
}

func (r *reader) pageQuery(page Page) backend.Query {
	return backend.Query{Board: r.board, Offset: page.Offset, Size: page.Size}
}

func (r *reader) playerQueries(userIDs []string) []backend.Query {
	queries := make([]backend.Query, len(userIDs))
	for i, userID := range userIDs {
		queries[i] = backend.PlayerQuery(r.board, userID)
	}
	return queries
}

func (r *reader) rows(window backend.Window) []ranking.Row {
	return ranking.Rows(r.game, r.span.Period, window)
}
