// Package boards is every read of a leaderboard. An answer is right, or it is an error.
//
// A View names a board, and the Service finds where that is kept: in the ranks, in the archive of finished
// periods, or in a board that is filtered from everyone's when it is asked for.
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
	"ladder/backend/ranking"
)

// expiryMargin is how long before a board expires it stops being read, in case the clocks disagree.
const expiryMargin = time.Minute

// Options wire a Service.
type Options struct {
	Followers *follower.Service
	Log       backend.Log // for the scores that a freeze holds back, and those that a filtered board lacks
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

// View picks one of a game's boards. The zero Dimension is all time, and an empty Date is today.
type View struct {
	GameID    string
	Dimension calendar.Dimension
	Date      string
	Group     backend.Group
	// Compare, if set, adds the groups of that kind: their ranking to a table, and the player's rank within
	// their own to a standing.
	Compare backend.GroupKind
}

// Page picks rows by position.
type Page struct{ Offset, Size int }

// reader reads one board, under one state of its game.
type reader struct {
	service *Service
	tracker *follower.Tracker
	game    *backend.Game
	span    calendar.Span
	group   backend.Group
	board   backend.Board
	expired bool // the period has left the ranks
}

// withReader runs do on a view's board. It runs it again if the game has changed meanwhile, since the
// answer might then mix one round's scores with another's rules.
func withReader[T any](ctx context.Context, s *Service, view View, do func(*reader) (T, error)) (T, error) {
	return follower.With(ctx, s.options.Followers, view.GameID, func(tracker *follower.Tracker) (result T, err error) {
		for {
			r, err := s.newReader(tracker, view)
			if err != nil {
				return result, err
			}
			result, err = do(r)
			if err != nil && tracker.Replaced() {
				// The read was cut short. The next try finds the game's new tracker, or that the game is gone.
				return result, backend.ErrCatchingUp.Because(follower.ErrReplaced)
			}
			if err != nil || tracker.Game().Revision == r.game.Revision {
				return result, err
			}
		}
	})
}

func (s *Service) newReader(tracker *follower.Tracker, view View) (*reader, error) {
	game := tracker.Game()
	span, err := s.SpanOf(game, view.Dimension, view.Date)
	if err != nil {
		return nil, err
	}
	if view.Group.Kind == backend.Region && !slices.Contains(s.layout.Regions.IDs, view.Group.Name) {
		return nil, backend.ErrUnknownRegion.With(view.Group.Name)
	}
	return &reader{
		service: s, tracker: tracker, game: game, span: span, group: view.Group, board: ranking.BoardOf(view.Group, span.Period),
		expired: span.ExpiredAt(s.options.Clock().Add(expiryMargin)),
	}, nil
}

// SpanOf returns the period that holds a date, or the current one if the date is empty.
func (s *Service) SpanOf(game *backend.Game, dimension calendar.Dimension, date string) (calendar.Span, error) {
	dimension = cmp.Or(dimension, calendar.AllTime)
	if kept := s.layout.Dimensions(game); !slices.Contains(kept, dimension) {
		return calendar.Span{}, backend.ErrNotOneOf.On("dimension", backend.List(kept...), dimension)
	}
	if date == "" {
		return game.Calendar.SpanAt(dimension, s.options.Clock()), nil
	}
	day, problem := ranking.ParseDate("date", date)
	if problem != nil {
		return calendar.Span{}, problem
	}
	return game.Calendar.SpanOn(dimension, day), nil
}

// isKept reports whether the ranks hold a group's board for the reader's period.
func (r *reader) isKept(group backend.Group) bool {
	return r.service.layout.Keeps(r.game, group, r.span.Dimension) && !r.expired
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
		r.service.use.count(r.group, r.span.Dimension, func(use *RegionUse) { use.Kept++ })
		reading, err := r.tracker.Read(ctx, request)
		return answer{windows: reading.Windows, frozen: reading.FrozenAt != 0}, err
	case r.group == backend.Everyone:
		windows, err := r.readArchived(ctx, request.Queries)
		return answer{windows: windows, frozen: r.game.FrozenAt != 0}, err
	default:
		return r.readFiltered(ctx, filter{group: r.group}, request.Queries)
	}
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
